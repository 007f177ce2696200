"""The Tree page's figures and sentences, against sums done here."""

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.evaluate.stability import resampled_splits
from explorer.evaluate.study import Study
from explorer.explain.arithmetic import class_steps, counts_table, variance_steps
from explorer.explain.choice import why_this_split
from explorer.explain.node import describe_node, stop_reason
from explorer.explain.thresholds import threshold_curve
from explorer.ui.samples import SAMPLES


def sample(title):
    return explorer.read_table(SAMPLES[title].path), SAMPLES[title].target


def entropy(weights):
    shares = weights[weights > 0] / weights.sum()
    return -(shares * np.log2(shares)).sum()


def test_the_arithmetic_is_the_textbooks():
    model = explorer.fit(*sample("Weather"), algorithm="id3").fitted
    sums = model.scores_at(0).arithmetic(model.tree, 0)
    assert counts_table(model.tree, 0, sums)[["= no", "= yes"]].to_numpy().tolist() == [
        [0, 4],
        [2, 3],
        [3, 2],
        [5, 9],
    ]
    steps = dict(class_steps(sums, 0))
    assert steps["Entropy before"] == "− 5/14 log₂(5/14) − 9/14 log₂(9/14) = 0.9403"
    assert steps["Information gain"] == "0.9403 − 0.6935 = 0.2467 bits"
    assert steps["Gain ratio"] == "0.2467 / 1.5774 = 0.1564"
    assert steps["Gini after"].endswith("= 0.3429")


def test_the_variance_arithmetic_matches_pandas():
    table, target = sample("Diabetes")
    model = explorer.fit(table, target, max_depth=1, pruning="none").fitted
    y = table.frame[target]
    reduction = y.var(ddof=0) - ((y - model.predict(table)) ** 2).mean()
    assert variance_steps(counts_table(model.tree, 0, None))[-1][1].endswith(f"= {reduction:.6g}")
    assert threshold_curve(model.scores_at(0), model.tree.split_columns[0])[1].max() == pytest.approx(
        reduction
    )


def test_the_threshold_curve_under_fractional_rows():
    table, target = sample("Titanic")
    model = explorer.fit(table, target, algorithm="c45").split(0, "age", threshold=30).fitted
    frame = table.frame
    weight = (frame.age <= 30) + frame.age.isna() * (frame.age <= 30).sum() / frame.age.count()

    def mass(side):
        weights = weight[side].groupby(frame[target]).sum().to_numpy()
        return weights.sum() * entropy(weights)

    thresholds, gains = threshold_curve(model.scores_at(1), model.schema.column_index("age"))
    expected = [
        (mass(frame.age.notna()) - mass(frame.age <= t) - mass(frame.age > t)) / weight.sum()
        for t in thresholds
    ]
    assert len(thresholds) == frame.age[frame.age <= 30].nunique() - 1
    assert gains == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("title", ["Titanic", "Diabetes"])
def test_a_nodes_sentence_counts_the_rows_that_reach_it(title):
    study = Study(*sample(title))
    model = study.fit({"max_depth": 1, "pruning": "none"})
    test = study.table.frame.iloc[study.test.numbers]
    for node, here in test[model.schema.target.name].groupby(model.apply(test)):
        sentence = describe_node(model, node, study)
        if model.schema.regression:
            assert f"{here.mean():.4g} in {len(here)} test rows" in sentence
        else:
            label = model.schema.labels[model.positive]
            assert f"“{label}” in" in sentence
            assert f"{(here == label).mean():.0%} in {len(here)} test rows" in sentence


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"max_depth": 0}, "Raise the maximum depth"),
        ({"min_samples_split": 5_000}, "too few rows"),
        ({"min_gain": 0.9}, "minimum gain"),
        ({"max_leaves": 1}, "The limit of 1 leaf left no room for its split. Allow more leaves."),
        ({"alpha": 0.5}, "It was pruned"),
        ({"ignore": ["age", "class"], "min_samples_leaf": 600}, "too few rows in a branch"),
    ],
)
def test_a_lone_leaf_says_why(settings, words):
    model = explorer.fit(*sample("Titanic"), **settings).fitted
    assert words in stop_reason(model, 0, model.scores_at(0))


def explanation(frame, **settings):
    model = explorer.fit(frame, "y", pruning="none", **settings).fitted
    return " ".join(why_this_split(model, model.scores_at(0)))


def test_ties_disagreements_and_overruling_are_named():
    y = [*"nnnnnnnnnnyyyyyyyyyy"]
    twins = pd.DataFrame({"a": [*"p" * 9, *"q" * 11], "b": [*"p" * 9, *"q" * 11], "y": y})
    assert "“a” ties with “b”" in explanation(twins)
    rare = pd.DataFrame({"rare": [*"rrr", *"c" * 17], "many": [*"aabbccddefefgghhiijj"], "y": y})
    rare["four"] = [*"aaaabbbbcd", *"abccccdddd"]
    assert "gain ratio would pick “rare”" in explanation(rare[["rare", "four", "y"]], algorithm="id3")
    assert "“rare” has the highest gain ratio, but its gain is below average" in explanation(
        rare[["rare", "four", "y"]], algorithm="c45"
    )
    assert "“rare” has the highest gain ratio, but its split breaks the leaf-size limit" in explanation(
        rare[["rare", "four", "y"]], algorithm="c45", min_samples_leaf=4
    )
    spread = pd.DataFrame(
        {"x": np.arange(20.0), "half": [*"p" * 9, *"q" * 11], "y": [*"nnnnnnnnnnyyyyyyynyy"]}
    )
    spread["half"] = np.where(spread.x.isin([*range(8), 17]), "p", "q")
    assert "bits off its gain" in explanation(spread, algorithm="c45")


def test_resampling_finds_a_strong_column_steady_and_noise_unsteady():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(300, 4)), columns=[*"abcd"])
    strong = resampled_splits(explorer.fit(frame.assign(y=frame.c > 0.5), "y").fitted.scores_at(0), 40)
    assert set(strong["column"]) == {2}
    assert strong["cut"].between(0.4, 0.6).all()
    noise = resampled_splits(
        explorer.fit(frame.assign(y=random.random(300) > 0.5), "y").fitted.scores_at(0), 40
    )
    assert noise["column"].nunique() >= 3
