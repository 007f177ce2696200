"""Sentences that must be true of the tree and the rows that they speak of."""

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.base.wording import text_width
from explorer.evaluate.pruning_effect import effect_of
from explorer.evaluate.study import Study
from explorer.explain.arithmetic import no_split_reason
from explorer.explain.briefing import error_table
from explorer.explain.choice import why_this_split
from explorer.explain.conditions import condition_text, rule_lines, short_rule, whole_rule
from explorer.explain.divergence import divergence, same_splits_note
from explorer.explain.headline import headline
from explorer.explain.node import LINE, describe_node, stop_reason
from explorer.explain.pruning import Cuts, before_note, sentence
from explorer.explain.segments import segment_texts
from explorer.explain.settings import method_sentences
from explorer.explain.short_cuts import worded_tree
from explorer.explain.steps import growth_steps, step_sentence
from explorer.tree.conditions import path_conditions
from explorer.ui.samples import SAMPLES


def study_of(title):
    return Study(explorer.read_table(SAMPLES[title].path), SAMPLES[title].target)


@pytest.fixture(scope="module")
def titanic():
    return study_of("Titanic")


def test_a_shortened_rule_ends_in_the_nodes_own_condition_and_counts_the_rest():
    study = study_of("Diabetes")
    model = study.fit({"pruning": "none"})
    tree = worded_tree(model)
    assert max(len(path_conditions(tree, node)) for node in range(len(tree))) > 5
    for node in range(1, len(tree), 3):
        conditions = {condition.column.name: condition for condition in path_conditions(tree, node)}
        own = condition_text(conditions[tree.node(tree.parents[node]).column.name])
        omitted = len(conditions) - 2
        assert rule_lines(tree, node, 2)[-1] == own
        assert own in describe_node(model, node, study)
        assert (f"(and {omitted} earlier" in short_rule(tree, node, 2)) == (omitted > 0)
        assert all(condition_text(condition) in whole_rule(tree, node) for condition in conditions.values())
    steps = growth_steps(model, range(len(model.tree)))
    assert len({step_sentence(steps, step) for step in range(101)}) == 101
    assert rule_lines(model.tree, steps.steps[100].node)[-1] in step_sentence(steps, 100)


@pytest.mark.parametrize("title", ["Titanic", "Penguins", "Diabetes", "Weather"])
def test_the_headline_and_each_nodes_sentence_fit_one_line(title):
    study = study_of(title)
    model = study.fit({})
    assert text_width(str(headline(model, study))) <= 1_040 / 17
    for node in range(len(model.tree)):
        assert text_width(describe_node(model, node, study)) <= LINE


def test_the_headline_gives_the_rates_of_the_rows(titanic):
    model = titanic.fit({"max_leaves": 2})
    train = titanic.table.frame.take(titanic.train.numbers)
    label = model.schema.labels[model.positive]
    hit = train[model.schema.target.name] == label
    low, high = sorted(hit.groupby(train["sex"]).mean())
    finding, evidence = headline(model, titanic)
    assert finding.endswith(
        f"“{label}” for {hit.mean():.0%}: {low:.0%} in one segment, {high:.0%} in another."
    )
    assert evidence.startswith(f"Test error {titanic.test_outcome(model).error:.1%}; guessing gives")


def test_a_cutoff_is_named_as_the_cause_of_disagreement(titanic):
    plain, cautious = titanic.fit({}), titanic.fit({"cutoff": 0.1})
    assert divergence(plain, cautious) is None
    assert same_splits_note(plain, cautious, True).endswith("their cutoffs differ (none against 10%).")
    assert "gap" in same_splits_note(plain, plain, True)


def test_a_pure_leaf_has_the_same_answer_not_the_same_value():
    model = study_of("Iris").fit({})
    assert "same answer" in no_split_reason(model.scores_at(1))
    assert "same answer" not in no_split_reason(model.scores_at(2))


def test_a_split_on_the_way_to_an_edit_is_not_called_hand_made(titanic):
    edits = titanic.fit({}).split(0, "sex").hand_back(0).make_leaf(5).edits
    model = titanic.fit({"algorithm": "id3", "discretize": "median", "max_depth": 0}, edits)
    assert "stays because an edit lies below" in why_this_split(model, model.scores_at(0))[0]
    assert "by hand" not in divergence(model, titanic.fit({"max_depth": 0})).reasons[0]


def test_before_says_when_its_tree_grew_on_fewer_rows(titanic):
    model = titanic.fit({"pruning": "reduced_error"})
    grown_on = round(model.unpruned.tree.rows[0])
    assert f"grown on {grown_on} of the {len(titanic.train)} training rows" in before_note(model, titanic)
    assert before_note(titanic.fit({}), titanic) == ""


def test_cuts_made_by_the_limit_on_leaves_are_not_blamed_on_pruning(titanic):
    model = titanic.fit({"max_leaves": 4})
    reasons = [stop_reason(model, leaf) for leaf in np.flatnonzero(model.tree.is_leaf)]
    assert set(reasons) == {"The limit of 4 leaves left no room for its split."}
    assert all("limit of 4 leaves" in Cuts(model).note(node) for node in np.flatnonzero(Cuts(model).made))
    assert sentence(effect_of(titanic, model), titanic, "none", 4).startswith("The limit on leaves cut")


def test_a_shortened_list_of_categories_starts_with_the_largest():
    towns = [*"abcdefgh", *"z" * 20, *"mnopqrstuvw" * 2]
    frame = pd.DataFrame({"town": pd.Categorical(towns), "y": [*"p" * 28, *"q" * 22]})
    model = explorer.fit(frame, "y", pruning="none").fitted
    assert describe_node(model, 1, None).startswith("Where town is z, a or 7 others: ")
    assert segment_texts(model, [1]) == ["town is z, a, b, c or 5 others"]


def test_large_numbers_are_grouped():
    frame = pd.DataFrame({"price": [100_000.0, 120_000.0, 130_000.5, 150_000.0], "y": [*"aabb"]})
    assert whole_rule(explorer.fit(frame, "y").tree, 1) == "price ≤ 125,000.25"
    for start, rule in ((2_468, "x ≤ 2,469"), (1_998, "x ≤ 1999")):
        assert whole_rule(explorer.fit(frame[["y"]].assign(x=start + frame.index), "y").tree, 1) == rule


def test_the_headlines_ends_lie_either_side_of_the_overall_rate():
    """The only large segments have no "y" at all."""
    frame = pd.DataFrame({"x": [*"a" * 30, *"b" * 30, *"ccc"], "y": [*"n" * 60, *"yyy"]})
    model = explorer.fit(frame, "y", algorithm="id3").fitted
    assert headline(model, None).finding == "y is “y” for 5%: 0% in one segment, 100% in another."


def test_with_costs_the_sentences_speak_of_costs(titanic):
    plain = titanic.fit({"max_leaves": 2})
    model = titanic.fit({"max_leaves": 2, "costs": {("survived", "died"): 9}})
    test = titanic.table.frame.take(titanic.test.numbers)
    died, said_died = test["outcome"] == "died", model.predict(test) == "died"
    cost = (9 * (~died & said_died) + (died & ~said_died)).mean()
    assert (
        headline(model, titanic).evidence == f"Test cost {cost:.4g} a row; guessing gives {died.mean():.4g}."
    )
    assert sentence(effect_of(titanic, model), titanic, "none", 2).endswith(f" to {cost:.4g}.")
    assert error_table({"It": model}, titanic).rows[1][::4] == [
        "Always saying “survived”",
        f"{died.mean():.4g}",
    ]
    assert same_splits_note(plain, model, True).endswith("they give errors different costs.")
    assert "taking “survived” for “died” costs 9" in " ".join(method_sentences(model))


def test_a_searched_split_is_not_said_to_have_the_best_score():
    table = explorer.read_table(SAMPLES["Iris"].path.with_name("xor.csv"))
    model = explorer.fit(table, "light", algorithm="lookahead", max_leaves=4).fitted
    assert "gains less now" in why_this_split(model, model.scores_at(0))[0]
