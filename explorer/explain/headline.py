"""What a tree found, and how well that holds on rows it has not seen."""

import math
from typing import NamedTuple

import numpy as np

from explorer.base.wording import count, error_name, error_text, joined, number, percent, shorten
from explorer.data.values import amount_text, display_name, display_names
from explorer.evaluate.costs import cheapest_guess
from explorer.evaluate.metrics import roc
from explorer.evaluate.node_figures import tree_figures
from explorer.evaluate.outcome import Outcome
from explorer.evaluate.study import Study
from explorer.model import FittedTree

_NAME_WIDTH = 14  # font sizes
_CLEARLY_LOWER = 0.9  # of the error of guessing
TOP_SHARE = 0.1
_TELLING_LIFT = 1.5


class Headline(NamedTuple):
    finding: str
    evidence: str  # empty without the table

    def __str__(self) -> str:
        return " ".join(self).strip()


def headline(model: FittedTree, study: Study | None) -> Headline:
    if model.is_recounted:
        return Headline(_finding(model), "Counted on all rows, so no test error remains.")
    return Headline(_finding(model), _evidence(model, study) if study else "")


def figure_text(model: FittedTree, value: float) -> str:
    """A rate, or a mean of the target."""
    return amount_text(value, model.schema.target) if model.schema.regression else percent(value)


def target_error_text(model: FittedTree, error: float) -> str:
    """An error rate, or an RMSE in the target's unit."""
    return figure_text(model, error) if model.schema.regression else error_text(error, False)


def _finding(model: FittedTree) -> str:
    schema = model.schema
    figures = tree_figures(model.tree)
    target = shorten(display_name(schema.target), _NAME_WIDTH)
    if not (schema.regression or model.has_two_classes):
        return _main_columns(model, target)
    values = figures.values[:, 0 if schema.regression else model.positive]
    overall = figure_text(model, values[0])
    if schema.regression:
        start = f"{target} averages {overall}"
    else:
        start = f"{target} is {_class_name(model, model.positive)} for {overall}"
    if len(model.tree) == 1:
        return f"{start}; the tree makes no split."
    # A handful of rows reaches 0% or 100% by chance, so on each side the larger segments speak if they can.
    leaves = model.tree.is_leaf & (figures.weights > 0)
    solid = values[leaves & ~figures.is_few]
    lowest = (solid if (solid < values[0]).any() else values[leaves]).min()
    highest = (solid if (solid > values[0]).any() else values[leaves]).max()
    low, high = figure_text(model, lowest), figure_text(model, highest)
    return f"{start}: {low} in one segment, {high} in another."


def _main_columns(model: FittedTree, target: str) -> str:
    if len(model.tree) == 1:
        commonest = _class_name(model, model.tree.weighted_counts[0].argmax())
        return f"{target} is most often {commonest}; the tree makes no split."
    shares = model.importance()
    names = display_names(model.schema)
    main = [shorten(names[name], _NAME_WIDTH) for name in shares.index[: min(len(model.used_columns), 2)]]
    n_others = len(model.used_columns) - len(main)
    if n_others and shares.iloc[:2].sum() > 0.5:
        return f"The tree tells {target} mostly by {joined(main)}."
    others = [count(n_others, "more column")] if n_others else []
    return f"The tree tells {target} by {joined([*main, *others])}."


def _evidence(model: FittedTree, study: Study) -> str:
    if len(model.tree) == 1 and len(study.test) == 0:  # the folds' trees may split, and score far better
        return "It gives every row the same answer."
    regression = model.schema.regression
    tested = study.test_outcome(model)
    if model.costs is not None:
        cost = number(tested.cost(model.costs))
        plain_cost = number(cheapest_guess(study, model.costs).cost)
        return f"{study.test_name.capitalize()} cost {cost} a row; guessing gives {plain_cost}."
    guessed = study.test_outcome(study.baseline).error
    if tested.error >= _CLEARLY_LOWER * guessed and (ranking := _ranking(model, study)):
        return ranking
    name = error_name(regression, study.test_name.capitalize())
    cutoff = "" if model.settings.cutoff is None else f" at cutoff {percent(model.settings.cutoff)}"
    error, guess = (target_error_text(model, each) for each in (tested.error, guessed))
    return f"{name} {error}{cutoff}; guessing gives {guess}."


def _ranking(model: FittedTree, study: Study) -> str:
    """A tree that finds good segments of a rare class can have no lower an error than a guess."""
    if model.rare_class is None or len(model.tree) == 1:
        return ""
    gain = top_gain(study.test_outcome(model), model.positive)
    if math.isnan(gain) or gain < _TELLING_LIFT * TOP_SHARE:
        return ""
    rows = "test rows" if len(study.test) else "left-out rows"
    label = _class_name(model, model.positive)
    return f"Its top {percent(TOP_SHARE)} of {rows} hold {percent(gain)} of all {label}."


def top_gain(outcome: Outcome, code: int) -> float:
    """How much of a class lies in the `TOP_SHARE` of rows that rank highest; NaN if no row has it."""
    curve = roc(outcome, code)
    return math.nan if curve is None else float(curve.lift(np.array(TOP_SHARE))) * TOP_SHARE


def _class_name(model: FittedTree, code: int) -> str:
    return f"“{shorten(model.schema.labels[code], _NAME_WIDTH)}”"
