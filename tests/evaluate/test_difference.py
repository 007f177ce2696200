"""Where two trees part, and the rows on which they disagree."""

import re
from itertools import product

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.evaluate.difference import disagreement, first_divergence
from explorer.evaluate.study import Study
from explorer.explain.divergence import divergence
from explorer.settings import choices
from explorer.table import as_table
from explorer.ui.samples import SAMPLES


def study_of(title):
    return Study(explorer.read_table(SAMPLES[title].path), SAMPLES[title].target)


def nodes(study, first, second):
    return first_divergence(first.tree, second.tree, study.train.values)


def test_a_tree_parts_from_an_edited_copy_at_the_edit():
    study = study_of("Titanic")
    model = study.fit({"pruning": "none"})
    assert nodes(study, model, model) is None
    for node in np.flatnonzero(~model.tree.is_leaf)[:8].tolist():
        assert nodes(study, model, model.make_leaf(node)) == (node, node)
    assert nodes(study, model, model.split(0, "age")) == (0, 0)


def test_cuts_are_the_same_if_they_divide_the_rows_alike():
    study = study_of("Iris")
    model = study.fit({"max_depth": 1, "pruning": "none"})
    low, high, beyond = (model.split(0, "petal length (cm)", threshold=cut) for cut in (1.9, 2.9, 4.0))
    assert nodes(study, low, high) is None
    assert nodes(study, low, beyond) == (0, 0)


def test_branches_are_matched_by_their_rows_and_not_by_their_order():
    study = study_of("Titanic")
    model = study.fit({"max_depth": 2, "pruning": "none"})
    one = model.split(0, "sex", groups=[["female"], ["male"]])
    other = model.split(0, "sex", groups=[["male"], ["female"]])
    assert nodes(study, one, other) is None
    assert nodes(study, one.make_leaf(1), other) == (1, 2)
    three = model.split(0, "class", groups=[["1st"], ["2nd"], ["3rd"]])
    assert nodes(study, three, model.split(0, "class", groups=[["1st"]])) == (0, 0)


@pytest.mark.parametrize("title", ["Titanic", "Diabetes"])
def test_the_rows_are_those_that_predict_tells_apart(title):
    study = study_of(title)
    models = {"small": study.fit({"max_depth": 1}), "full": study.fit({"pruning": "none"})}
    test = study.table.frame.take(study.test.numbers)
    small, full = (pd.Series(model.predict(test), test.index + 1) for model in models.values())
    found = disagreement(study, models)
    rows, truth = found.rows.sort_index(), test[SAMPLES[title].target].to_numpy()
    assert rows.index.tolist() == small.index[small != full].tolist() != []
    assert rows["small says"].tolist() == small[rows.index].tolist()
    assert rows["full says"].tolist() == full[rows.index].tolist()
    assert found.n_tested == len(test)
    losses = [abs(says - truth) if title == "Diabetes" else says != truth for says in (small, full)]
    assert found.wins == ((losses[0] < losses[1]).sum(), (losses[1] < losses[0]).sum())


def test_without_test_rows_each_row_is_left_out_and_headings_stay_distinct():
    frame = explorer.read_table(SAMPLES["Weather"].path).frame.rename(columns={"windy": "ID3 says"})
    study = Study(as_table(frame), "play")
    found = disagreement(study, {"ID3": study.fit({"algorithm": "id3"}), "guess": study.baseline})
    assert found.n_tested == 14 and found.rows.columns.is_unique
    assert len(found.rows) == sum(found.wins) > 0


def test_each_tree_gives_its_own_reason():
    """Quinlan's table: outlook gains 0.2467 bits, and humidity 0.1518."""
    study = study_of("Weather")
    id3, gini = study.fit({"algorithm": "id3"}), study.fit({"categories": "one_vs_rest"})
    found = divergence(id3, gini)
    assert found.where == "at the root"
    assert "highest information gain. It gives each category a branch." in found.reasons[0]
    assert "It sets one category against the rest." in found.reasons[1]
    found = divergence(id3, id3.split(0, "humidity"))
    assert found.reasons[0].endswith("gain is 0.2467 for “outlook” and 0.1518 for “humidity”.")
    assert found.reasons[1].endswith("chosen by hand.")
    found = divergence(study.fit({"algorithm": "id3", "max_depth": 1}), id3)
    assert found.where == "where outlook = rainy"
    assert found.reasons[0].startswith("stops here.") and "maximum depth" in found.reasons[0]
    assert divergence(id3, study.fit({"algorithm": "c45"})) is None


@pytest.mark.parametrize("title", ["Titanic", "Penguins", "Iris", "Diabetes"])
@pytest.mark.slow
def test_every_pruning_method_can_explain_itself(title):
    study = study_of(title)
    regression = study.schema.regression
    for algorithm, method in product(choices("algorithm", regression), choices("pruning", regression)):
        pruned = study.fit({"algorithm": algorithm, "pruning": method})
        found = divergence(pruned, pruned.unpruned)
        assert (found is None) == (len(pruned.tree) == len(pruned.unpruned.tree))
        assert found is None or re.search("pruned|raised", found.reasons[0])
