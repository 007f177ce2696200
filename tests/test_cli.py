import io
import re

import openpyxl
import pandas as pd
import pytest

import explorer
from explorer.cli import main
from explorer.export.scored_file import score_file

NEW = b"colour,size\nred,1\n,\npink,2\n"


@pytest.fixture
def model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model = explorer.fit(pd.DataFrame({"colour": ["red", "blue"] * 4, "y": ["a", "b"] * 4}), "y")
    model.save("tree.json")
    (tmp_path / "new.csv").write_bytes(NEW)
    return model


def run(monkeypatch, command):
    monkeypatch.setattr("sys.argv", ["tree-explorer", *command.split()])
    main()


def test_scoring_gives_the_pages_file_and_speaks_on_standard_error(model, tmp_path, monkeypatch, capsys):
    run(monkeypatch, "new.csv --predict tree.json --output out.csv")
    assert (tmp_path / "out.csv").read_bytes() == score_file(model.fitted, NEW).to_csv()
    out, error = capsys.readouterr()
    assert out == ""
    assert "“pink”" in error
    assert "Predicted 3 rows of new.csv." in error
    run(monkeypatch, "new.csv --predict tree.json --output out.xlsx")
    assert openpyxl.load_workbook(io.BytesIO((tmp_path / "out.xlsx").read_bytes())).active["C2"].value == "a"


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("old.csv --predict tree.json --output out.csv", "no column “colour”"),
        ("new.csv --predict new.csv --output out.csv", "not a tree saved"),
        ("new.csv --predict none.json --output out.csv", "no file none.json"),
        ("new.csv --predict tree.json", "give all of"),
        ("--predict tree.json --output out.csv", "give all of"),
        ("new.csv --predict tree.json --output ./new.csv", "would replace an input"),
        ("new.csv --predict tree.json --output none/out.csv", "no folder none"),
        ("new.csv --predict tree.json --output .", "not a file"),
    ],
)
def test_bad_input_fails_and_changes_no_file(model, tmp_path, monkeypatch, capsys, command, message):
    (tmp_path / "old.csv").write_text("a,b\n1,2\n")
    (tmp_path / "out.csv").write_text("earlier scores")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(SystemExit) as stop:
        run(monkeypatch, command)
    assert stop.value.code
    assert message in f"{stop.value.code}{capsys.readouterr().err}"
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_version(monkeypatch, capsys):
    with pytest.raises(SystemExit) as stop:
        run(monkeypatch, "--version")
    assert stop.value.code == 0
    assert re.fullmatch(r"tree-explorer \d+\.\d+\S*\n", capsys.readouterr().out)
