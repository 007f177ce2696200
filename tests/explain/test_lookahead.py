"""The sentences on the lookahead search and on rounding."""

import re

import explorer
from explorer.evaluate.outcome import outcome_of
from explorer.evaluate.study import Study
from explorer.explain.lookahead import against_cart, reason_sentence, rounding_sentence
from tests.reference import ROOT


def study_of(name, target):
    return Study(explorer.read_table(ROOT / "data" / f"{name}.csv"), target)


def test_the_reason_counts_the_errors_that_the_greedy_split_would_add():
    study = study_of("xor", "light")
    model = study.fit({"algorithm": "lookahead", "max_leaves": 4})
    own, greedy = (outcome_of(each, study.train).losses.sum() for each in (model, model.split(0, "humming")))
    assert reason_sentence(model, 0).endswith(
        f"dial” gains less now than “humming”, but makes {greedy - own:.0f} fewer training errors after the "
        "next splits."
    )
    assert reason_sentence(model, 1) == ""
    assert against_cart(study, model).startswith("Lookahead beats CART")


def test_it_says_where_it_is_no_better_than_cart():
    study = study_of("iris", "species")
    sentence = against_cart(study, study.fit({"algorithm": "lookahead", "max_leaves": 3}))
    assert re.fullmatch(
        r"Lookahead is no better than CART .* 3 leaves, its test error is (\S+) and CART's is \1\.", sentence
    )


def test_rounding_says_what_it_moved_and_cost():
    study = study_of("iris", "species")
    model = study.fit({"max_leaves": 2})
    rounded = model.round_cuts()
    assert rounding_sentence(study, model, rounded).startswith(
        "Rounded 1 cut. The training error stays at 33."
    )
    assert rounding_sentence(study, rounded, rounded.round_cuts()).startswith("No cut")
