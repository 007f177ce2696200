"""What the pages say where an error rate would mislead."""

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.evaluate.study import Study
from explorer.explain.headline import headline
from explorer.explain.node import describe_node
from explorer.explain.rare import suggested_cutoff

STUMP = {"max_depth": 1, "pruning": "none"}


@pytest.fixture(scope="module")
def study():
    """A fifth of the customers complain. Of those 30% leave, and of the others none."""
    place = np.arange(2_000)
    frame = pd.DataFrame(
        {"complained": np.where(place < 400, "y", "n"), "left": np.where(place < 120, "yes", "no")}
    )
    return Study(explorer.read_table(frame.to_csv(index=False).encode(), name="left.csv"), "left")


def test_a_cutoff_is_offered_until_the_rare_class_is_predicted(study):
    assert suggested_cutoff(study.fit(STUMP)) == 0.12
    assert suggested_cutoff(study.fit(STUMP | {"cutoff": 0.12})) is None
    assert suggested_cutoff(study.fit(STUMP | {"max_depth": 0})) is None


def test_one_leaf_is_not_credited_with_the_score_of_its_folds():
    cells = "a,b,y\n" + "p,p,0\np,q,1\nq,p,1\nq,q,0\n" * 3
    xor = Study(explorer.read_table(cells.encode(), name="xor.csv"), "y")
    assert headline(xor.fit({"algorithm": "c45"}), xor).evidence.endswith("every row the same answer.")


def test_sentences_speak_of_the_rare_class(study):
    model, test = study.fit(STUMP), study.table.frame.iloc[study.test.numbers]
    left = test.left[test.complained == "y"] == "yes"
    assert f"hold {0.1 * len(test) / len(left):.0%} of all “yes”" in headline(model, study).evidence
    sentence = describe_node(model, int(model.tree.rows.argmin()), study)
    assert "% “yes” in" in sentence and sentence.endswith("Predicts “no”.")
    assert f"{left.mean():.0%} in {len(left)} test rows" in sentence
