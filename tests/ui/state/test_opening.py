"""Changes of reading, the second test file, and the command's file."""

import io

import pandas as pd
import pytest

from explorer.base.errors import InputError
from explorer.evaluate.holdout import Holdout
from explorer.ui.state.files import Reading, Upload
from explorer.ui.state.opening import first_workspace
from explorer.ui.state.workspace import Workspace
from tests.ui.app import reread, tree_of, upload

GRADES = upload("grades.csv", "size,code,grade", *["1.5,7,1", "2.5,8,2", "3.5,7,3"] * 5)


def test_confirming_the_encoding_keeps_retyped_columns():
    text = "\n".join(["Größe,code,Käufer", *["1.5,7,Müller", "2.5,8,Schäfer"] * 9])
    workspace = Workspace(Reading(Upload("a.csv", text.encode("cp1252"))))
    reread(workspace, kinds={"code": "categorical"})
    reread(workspace, encoding=workspace.table.options.encoding)
    assert (workspace.table.kinds["code"], workspace.notes) == ("categorical", [])


def test_choices_for_columns_that_a_reading_loses_are_named_and_come_back_with_undo():
    workspace = Workspace(GRADES)
    reread(workspace, kinds={"code": "categorical"})
    reread(workspace, header_row=0)
    assert "no column “code”" in workspace.notes[0]
    assert workspace.target in workspace.table.kinds
    workspace.history.undo()
    assert (workspace.table.kinds["code"], workspace.target) == ("categorical", "grade")


def test_a_target_and_an_ignored_column_that_an_encoding_renames_are_named_until_they_are_back():
    text = "\n".join(["père,code,mère", *["1.5,7,a", "2.5,8,b"] * 9])
    workspace = Workspace(Reading(Upload("a.csv", text.encode("cp1252")), {"encoding": "cp1252"}), "mère")
    workspace.ignore_columns(["père"])
    reread(workspace, encoding="cp1250")
    assert "no column “mère”, “père”" in workspace.notes[0]
    workspace.undo()
    assert (workspace.target, workspace.ignore, workspace.notes) == ("mère", {"père"}, [])
    for encoding in ("cp1250", "cp1252"):
        reread(workspace, encoding=encoding)
    assert (workspace.target, workspace.ignore, workspace.notes) == ("mère", {"père"}, [])


def test_another_sheet_is_read_with_the_header_row_given_for_it():
    content = io.BytesIO()
    with pd.ExcelWriter(content) as book:
        for name, n in (("May", 9), ("June", 4)):
            pd.DataFrame({"fee": [1.5, 2] * n, "plan": ["x", "y"] * n}).to_excel(
                book, sheet_name=name, index=False
            )
    workspace = Workspace(Reading(Upload("book.xlsx", content.getvalue())))
    reread(workspace, sheet="June", header_row=0)
    assert (workspace.work.sheet, len(workspace.table.frame)) == ("June", 9)


def test_each_sheet_keeps_its_own_work():
    content = io.BytesIO()
    with pd.ExcelWriter(content) as book:
        pd.DataFrame({"code": [7, 8] * 9, "kind": ["a", "b"] * 9}).to_excel(
            book, sheet_name="May", index=False
        )
        pd.DataFrame({"fee": [1.5, 2] * 4, "plan": ["x", "y"] * 4}).to_excel(
            book, sheet_name="June", index=False
        )
    workspace = Workspace(Reading(Upload("book.xlsx", content.getvalue())))
    reread(workspace, kinds={"code": "categorical"})
    reread(workspace, sheet="May")  # confirms the guess
    workspace.set_options("Limit", max_depth=1)
    reread(workspace, sheet="June")
    assert (workspace.work.title, workspace.target, workspace.options) == ("June · book.xlsx", "plan", {})
    reread(workspace, sheet="May")
    assert (workspace.table.kinds["code"], workspace.options) == ("categorical", {"max_depth": 1})


def test_a_retyped_target_gets_choices_that_suit_it_and_its_own_back():
    workspace = Workspace(GRADES)
    workspace.set_target("grade", "regression")
    workspace.set_options("Alpha", alpha=3.0)
    reread(workspace, kinds={"grade": "categorical"})
    assert tree_of(workspace).n_leaves == 3
    reread(workspace, kinds={})
    workspace.set_target("grade", "regression")
    assert workspace.options == {"alpha": 3.0}


def test_picked_rows_come_back_with_a_word_when_the_rows_shift():
    workspace = Workspace(GRADES)
    workspace.set_roles("Leave out", picked_out=(2,))
    reread(workspace, decimal=".")
    assert workspace.roles.picked_out == (2,)
    reread(workspace, header_row=0)
    assert (workspace.roles.picked_out, "are back in" in workspace.notes[0]) == ((), True)


def with_test_file(first, second):
    workspace = Workspace(upload("first.csv", *first))
    workspace.change("Test", holdout=Holdout("file"), test_file=upload("second.csv", *second))
    return workspace


def error_on_test_rows(workspace):
    return workspace.study().test_outcome(tree_of(workspace)).error


def test_the_test_file_follows_the_date_order():
    days = [f"{day:02}/{month:02}/2024,{'ab'[month > 6]}" for day in range(1, 13) for month in range(1, 13)]
    workspace = with_test_file(["day,class", *days], ["day,class", *days])
    reread(workspace, date_order="mdy")
    error_on_test_rows(workspace)
    reread(workspace, date_order="dmy")
    assert (tree_of(workspace).n_leaves, error_on_test_rows(workspace)) == (2, 0)


@pytest.mark.parametrize("confirmed", ["mdy", {"day": "mdy"}])
def test_a_date_order_confirmed_for_the_test_file_gives_way_only_to_a_change_of_the_tables(confirmed):
    days = [f"{day:02}/{month:02}/2024,{'ab'[month > 6]}" for day in range(1, 13) for month in range(1, 13)]
    workspace = with_test_file(["day,class", *days], ["day,class", *days])
    own = Reading(workspace.work.test_file.source, {"date_order": confirmed})
    workspace.change("Confirm", test_file=own)
    reread(workspace, date_order="mdy")
    assert workspace.work.test_file == own
    reread(workspace, date_order="dmy")
    assert (tree_of(workspace).n_leaves, error_on_test_rows(workspace)) == (2, 0)


@pytest.mark.parametrize("purpose", ["test", "validation"])
def test_a_column_that_a_second_file_lacks_is_not_blamed_on_the_table(purpose):
    workspace = Workspace(GRADES)
    second = {f"{purpose}_file": upload("second.csv", "size,grade", "1.5,1", "2.5,2")}
    workspace.change("Second file", holdout=Holdout("file"), **second)
    with pytest.raises(InputError, match=f"The {purpose} file has no column “code”"):
        workspace.study()


def test_the_test_file_follows_the_missing_markers():
    lines = ["score,class", *(f"{n % 9 + 1},{'ab'[n % 9 > 4]}" for n in range(45)), *["0,b"] * 9]
    workspace = with_test_file(lines, lines)
    assert not workspace.test_table.frame["score"].isna().any()
    reread(workspace, missing=["0"])
    assert workspace.test_table.frame["score"].isna().sum() == 9
    assert error_on_test_rows(workspace) == 0


def test_the_test_file_needs_only_the_columns_in_use_and_may_be_one_row():
    workspace = with_test_file(["size,code,class", *["1.5,7,a", "2.5,7,b"] * 5], ["size,class", "2.5,b"])
    workspace.ignore_columns(["code"])
    assert (len(workspace.study().test), error_on_test_rows(workspace)) == (1, 0)


@pytest.mark.parametrize(("target", "hint"), [("Wrong", ""), ("SIZE", " Did you mean “size”?")])
def test_a_wrong_target_on_the_command_line_is_named(target, hint):
    workspace = first_workspace(GRADES.source, target)
    assert workspace.notes == [f"grades.csv has no column “{target}”, so the target is “grade”.{hint}"]
    assert workspace.choices.is_guess
