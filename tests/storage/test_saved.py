import copy
import json
import os
import random
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer import InputError
from explorer.data.partitions import random_splits
from explorer.evaluate.holdout import Holdout
from explorer.evaluate.study import Study
from explorer.explain.node import describe_node
from explorer.export.rules import to_text
from explorer.learn.plan import make_plan
from explorer.storage.exploration import Exploration, exploration_of
from explorer.storage.restore import overrides, reopen
from explorer.storage.saved import VERSION, checksum, read_saved, to_json
from explorer.tree.names import Names
from explorer.ui.samples import SAMPLES
from tests.export.cases import random_case, staircase

TITANIC = SAMPLES["Titanic"].path


def saved(model):
    return to_json(model.fitted, model.exploration).encode()


@pytest.fixture(scope="module")
def model():
    return explorer.fit(explorer.read_table(TITANIC), "outcome", max_depth=3)


def test_a_model_fitted_with_validation_rows_opens_with_them():
    frame = explorer.read_table(TITANIC).frame.drop(columns="name")
    train, held = frame[::2], frame[1::2]
    model = explorer.fit(train, "outcome", pruning="reduced_error", validation=held)
    content = saved(model)
    again = explorer.load(content, train, validation=held)
    assert again.split(0, "age").to_text() == model.split(0, "age").to_text()
    assert explorer.load(content, train).to_text() == model.to_text()


def test_a_table_may_have_gained_columns_and_its_target_keeps_its_kind():
    rows = pd.DataFrame({"x": np.arange(60) / 2, "y": np.repeat([2, 10, 1], 20)})
    table = explorer.read_table(rows.to_csv(index=False).encode(), kinds={"y": "categorical"})
    model = Study(table, "y").fit({})
    wider = rows.assign(copy=rows["y"])[["copy", "x", "y"]].to_csv(index=False).encode()
    assert explorer.load(to_json(model, Exploration()).encode(), wider).to_text() == to_text(model)


def test_a_model_opened_alone_exports_as_before_but_cannot_be_edited(model):
    alone = explorer.load(saved(model))
    assert (alone.to_text(), alone.to_sql(), alone.to_svg()) == (
        model.to_text(),
        model.to_sql(),
        explorer.Model(model.fitted.without_rows()).to_svg(),  # with rows, a card may shorten a cut
    )
    assert alone.tree.nodes["parent"].tolist() == model.tree.nodes["parent"].tolist()
    with pytest.raises(InputError, match="Open it with its table"):
        alone.make_leaf(1)


def test_a_model_opened_alone_names_a_group_by_its_largest_category():
    towns = [*"abcdefgh", *"z" * 20, *"mnopqrstuvw" * 2]
    frame = pd.DataFrame({"town": pd.Categorical(towns), "y": [*"p" * 28, *"q" * 22]})
    alone = explorer.load(saved(explorer.fit(frame, "y", pruning="none")))
    assert ">z, a +7<" in alone.to_svg()
    assert describe_node(alone.fitted, 1, None).startswith("Where town is z, a or 7 others: ")


def test_a_very_deep_tree():
    model, frame = staircase(3_000)
    assert explorer.load(saved(model)).predict(frame).tolist() == frame["y"].tolist()


def test_with_its_table_the_whole_exploration_returns():
    table, holdout = explorer.read_table(TITANIC, missing=["?"]), Holdout(share=0.4, seed=7)
    study = Study(table, "outcome", ignore=["class"], holdout=holdout)
    options = {"algorithm": "c45", "confidence": 0.1, "class_weight": "balanced"}
    model = study.fit(options).split(0, "age", 20).make_leaf(1).named(Names("Who lived"))
    content = to_json(model, exploration_of(study, "titanic.csv")).encode()
    again = reopen(read_saved(content), TITANIC.read_bytes(), "titanic.csv")
    assert (to_text(again.model), again.model.title) == (to_text(model), "Who lived")
    assert to_text(again.model.reset()) == to_text(study.fit(options))
    assert again.study.test.numbers.tolist() == study.test.numbers.tolist()
    assert (again.exploration.ignore, again.table.formats) == (("class",), table.formats)
    assert overrides(again.model.settings, again.study) == options


@pytest.mark.parametrize("pruning", ["cost_complexity", "entropy_loss", "reduced_error", "pessimistic"])
def test_saved_work_outlives_other_random_draws_and_another_grower(pruning, monkeypatch):
    table = explorer.read_table(TITANIC)
    study = Study(table, "outcome")
    model = study.fit({"pruning": pruning})
    content = to_json(model, exploration_of(study, "titanic.csv")).encode()
    monkeypatch.setattr(
        "explorer.data.division.random_splits",
        lambda rows, share, seed, *others: random_splits(rows, share, seed + 1, *others),
    )
    monkeypatch.setattr(
        "explorer.learn.learner.make_plan",
        lambda data, rows, settings: make_plan(data, rows, replace(settings, min_samples_leaf=60)),
    )
    assert to_text(Study(table, "outcome").fit({"pruning": pruning})) != to_text(model)
    again = reopen(read_saved(content), TITANIC.read_bytes(), "titanic.csv")
    assert to_text(again.model) == to_text(again.model.make_leaf(1).undo()) == to_text(model)
    assert again.study.test_outcome(again.model).error == study.test_outcome(model).error


@pytest.mark.parametrize("seed", range(40))
@pytest.mark.slow
def test_any_model_opens_with_its_rows(seed):
    model, rows, training = random_case(seed)
    again = explorer.load(saved(model), training[training.columns[::-1]])
    assert again.to_text() == model.to_text()
    assert again.predict(rows).tolist() == model.predict(rows).tolist()


def test_a_split_of_known_from_missing_values_is_saved_in_an_edit():
    frame = pd.DataFrame({"x": [1.0, 2.0, None, None] * 10, "z": range(40), "y": list("aabb") * 10})
    model = explorer.fit(frame, "y").split(0, "x")
    assert explorer.load(saved(model)).edits == model.edits
    assert model.edits[0].action.cuts == (np.inf,)


def test_a_changed_cell_is_noticed(model):
    frame = explorer.read_table(TITANIC).frame.drop(columns="name")
    frame.loc[0, "sex"] = {"male": "female", "female": "male"}[frame.loc[0, "sex"]]
    with pytest.raises(InputError, match="other rows reach its leaves"):
        explorer.load(saved(model), frame)


def test_another_table_is_refused(model):
    frame, content = explorer.read_table(TITANIC).frame, saved(model)
    with pytest.raises(InputError, match="1,309 training rows, and this gives 900"):
        explorer.load(content, frame.head(900))
    with pytest.raises(InputError, match="no column “age”"):
        explorer.load(content, frame.drop(columns="age"))


def test_the_file_holds_no_rows_and_no_labels_of_unused_columns():
    frame = pd.DataFrame({"x": np.arange(200) + 0.123, "who": [f"secret {i % 7}" for i in range(200)]})
    text = saved(explorer.fit(frame.assign(y=frame["x"] > 100), "y")).decode()
    assert "secret" not in text
    assert ".123" not in text


def test_other_line_ends_and_indentation_do_no_harm(model):
    text = json.dumps(json.loads(saved(model).decode()), indent=4, sort_keys=True).replace("\n", "\r\n")
    for encoding in ("utf-8-sig", "utf-16"):
        assert explorer.load(text.encode(encoding)).to_text() == model.to_text()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[:-200], "cut short"),
        (lambda text: text.replace('"counts":[', '"counts":[1'), "changed since it was saved"),
        (
            lambda text: text.replace(f'"version": {VERSION}', f'"version": {VERSION + 1}'),
            "newer Tree Explorer",
        ),
        (lambda text: text.replace(f'"version": {VERSION}', '"version": "1"'), "no format version"),
        (lambda text: "a,b\n1,2\n", "not a tree saved by"),
        (lambda text: "[" * 100_000, "not a tree saved by"),
        (lambda text: "", "not a tree saved by"),
    ],
)
def test_refusals_name_the_cause(model, change, message):
    with pytest.raises(InputError, match=message):
        explorer.load(change(saved(model).decode()).encode())


def test_a_failed_save_leaves_the_old_file_and_nothing_else(model, tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    path = tmp_path / "a.tree.json"
    path.write_text("earlier work")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(InputError, match="No space left"):
        model.save(path)
    with pytest.raises(InputError, match="can't be written"):
        model.save(tmp_path / "absent" / "a.tree.json")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [(path.name, "earlier work")]


ODD_VALUES = [
    None,
    True,
    -1,
    0,
    1,
    2,
    3,
    99,
    -2,
    2**31 - 1,
    2**31,
    10**400,
    0.5,
    1e308,
    -1e308,
    "inf",
    "",
    "date",
    "categorical",
    "leaf",
    [],
    {},
    [[]],
]


def mutate(content, rng):
    """Change one value anywhere, and mend the checksum so that the other checks are reached."""
    holder, key = (
        content,
        rng.choice(
            ["tree", "tree", "tree", "schema", "settings", "edits", "exploration", "strength", "names"]
        ),
    )
    while isinstance(holder[key], list | dict) and holder[key] and rng.random() < 0.93:
        holder = holder[key]
        key = rng.choice(list(holder)) if isinstance(holder, dict) else rng.randrange(len(holder))
    way = rng.random()
    if way < 0.1:
        del holder[key]
    elif way < 0.3 and isinstance(holder, list):
        other = rng.randrange(len(holder))
        holder[key], holder[other] = holder[other], holder[key]
    elif way < 0.5 and type(holder[key]) in (int, float):
        holder[key] += rng.choice([-1, 1])
    else:
        holder[key] = rng.choice(ODD_VALUES)
    return json.dumps(content | {"checksum": checksum(content)}).encode()


def assert_indices_are_in_bounds(tree):
    """What the kernels take on trust, checked one node at a time."""
    seen = [0]
    for number, node in enumerate(tree.nodes):
        assert -1 <= node["column"] < len(tree.schema.columns)
        assert 0 <= node["first_key"] <= node["first_key"] + node["n_keys"] <= len(tree.keys)
        if node["column"] >= 0:
            branches = (
                [node["n_keys"]]
                if node["ordered"]
                else [*tree.keys_of(number)["branch"], max(node["other"], 0)]
            )
            assert all(0 <= branch < node["n_children"] for branch in branches)
            assert all(child > number == tree.nodes["parent"][child] for child in tree.children(number))
            seen += tree.children(number)
    assert seen == list(range(len(tree)))


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.slow
def test_a_mutated_file_gives_a_sound_model_or_an_input_error(seed):
    model, rows, training = random_case(seed)
    scores = model.split_scores(0)
    model = model.split(0, scores.index[scores["split"] != ""][-1]).make_leaf(2)
    state = (
        Exploration("a.csv", {"decimal": "."}, holdout=Holdout(share=0.0)) if seed % 2 else model.exploration
    )
    text, rng, n_opened = json.loads(to_json(model.fitted, state)), random.Random(seed), 0
    for _ in range(int(os.environ.get("EXPLORER_TEST_MUTATIONS", 100))):
        content = mutate(copy.deepcopy(text), rng)
        with suppress(InputError):
            opened = explorer.load(content)
            n_opened += 1
            assert_indices_are_in_bounds(opened.tree)
            for use in (opened.to_rules, opened.to_python, opened.to_html, opened.to_sql):
                use()
            opened.predict(rows)
            explorer.load(content, training)
    assert n_opened > 5
