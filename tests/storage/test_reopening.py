"""A tree opens with its table, in whichever form the table comes."""

import pickle
from dataclasses import replace
from io import BytesIO

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.data.roles import Roles, RowCondition
from explorer.evaluate.holdout import Holdout
from explorer.evaluate.study import Study
from explorer.export.rules import to_text
from explorer.storage.exploration import after_recount, exploration_of
from explorer.storage.restore import reopen
from explorer.storage.saved import read_saved, to_json

SCALE = ["Low", "Medium", "High"]


def survey(classes, n=150):
    random = np.random.default_rng(0)
    level = random.integers(3, size=n)
    days = pd.Timestamp("2021-01-01") + pd.to_timedelta(random.integers(300, size=n), "D")
    score = level + (days.month > 5) + (random.random(n) < 0.1)
    frame = pd.DataFrame({"level": np.take(SCALE, level), "unused": "Low", "day": days})
    frame.loc[0, "unused"] = "High"
    frame.loc[1, "unused"] = "Medium"
    return frame.assign(y=np.take(classes, score % len(classes))).to_csv(index=False).encode()


def forms(content):
    return {"file": content, "table": explorer.read_table(content), "frame": pd.read_csv(BytesIO(content))}


def saved(model):
    return to_json(model.fitted, model.exploration).encode()


@pytest.mark.parametrize("classes", [SCALE, [False, True]])
@pytest.mark.parametrize("grown_from", ["table", "frame"])
def test_every_form_of_the_table_gives_the_same_tree_and_values(grown_from, classes):
    content = survey(classes)
    given = forms(content)
    model = explorer.fit(given[grown_from], "y", pruning="none", max_depth=3)
    assert "level" in model.to_text()
    assert to_text(reopen(read_saved(saved(model)), content, "survey.csv").model) == model.to_text()
    for table in given.values():
        opened = explorer.load(saved(model), table)
        assert opened.make_leaf(0).undo().to_text() == model.to_text()
        assert opened.predict(given["frame"]).tolist() == model.predict(given["frame"]).tolist()
        assert [c.ordered for c in opened.schema.columns] == [c.ordered for c in model.schema.columns]


def test_opening_with_a_frame_keeps_how_the_file_was_read():
    content = b"price,y\n" + b"".join(b"$%d,%s\n" % (i, b"a" if i < 20 else b"b") for i in range(40))
    table = explorer.read_table(content)
    model = explorer.fit(table, "y")
    assert saved(explorer.load(saved(model), table.frame)) == saved(model)


def test_a_pickle_remembers_which_rows_pruning_held_back():
    table = explorer.read_table(survey(SCALE))
    grown = explorer.fit(table, "y", pruning="reduced_error").unpruned
    assert explorer.load(saved(pickle.loads(pickle.dumps(grown))), table).to_text() == grown.to_text()


def test_a_recounted_tree_stays_one_and_counts_rows_that_had_been_left_out():
    table = explorer.read_table(survey(SCALE))
    study = Study(table, "y", roles=Roles(left_out=(RowCondition("level", ("Low",)),), picked_out=(3,)))
    model = explorer.load(to_json(study.fit({}), exploration_of(study, "")).encode()).recount(table)
    opened = explorer.load(saved(model), table)
    assert opened.fitted.is_recounted
    assert opened.tree.rows[0] == len(table.frame)


def test_a_tree_recounted_on_two_files_opens_with_their_rows_in_one():
    table = explorer.read_table(survey(SCALE))
    first, second = (replace(table, frame=rows) for rows in (table.frame[:100], table.frame[100:]))
    study = Study(first, "y", holdout=Holdout("file"), test_table=second)
    explored = after_recount(exploration_of(study, "a.csv", "b.csv"))
    file = to_json(study.recounted(study.fit({})), explored).encode()
    assert reopen(read_saved(file), survey(SCALE), "both.csv").model.tree.rows[0] == 150
    with pytest.raises(explorer.InputError, match="recounted on 150 rows, and this gives 100"):
        explorer.load(file, first)
