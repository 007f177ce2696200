"""How well a tree does on rows that it never saw, in sentences."""

from explorer.base.wording import count, error_text, number, percent, shorten
from explorer.evaluate.costs import cheapest_guess
from explorer.evaluate.metrics import confusion
from explorer.evaluate.outcome import Outcome
from explorer.evaluate.study import Study
from explorer.explain.case import predicted_text
from explorer.model import FittedTree


def accuracy_sentence(model: FittedTree, study: Study) -> str:
    error, guessing = (study.test_outcome(each).error for each in (model, study.baseline))
    where = on_which_rows(study)
    if model.schema.regression:
        return (
            f"{where}, the tree's RMSE is {error_text(error, True)}, "
            f"against {error_text(guessing, True)} for always guessing the mean."
        )
    if model.costs is not None:
        cheapest = cheapest_guess(study, model.costs)
        guess = shorten(model.schema.labels[cheapest.code], 14)
        return (
            f"{where}, the tree's errors cost {number(study.test_outcome(model).cost(model.costs))} a row, "
            f"against {number(cheapest.cost)} for always guessing “{guess}”."
        )
    guess = shorten(predicted_text(study.baseline, study.baseline.node_predictions[0].item()), 14)
    return (
        f"{where}, the tree gets {percent(1 - error, 1)} right, "
        f"against {percent(1 - guessing, 1)} for always guessing “{guess}”."
    )


def on_which_rows(study: Study) -> str:
    return f"On {count(study.test.count, 'test row')}" if len(study.test) else "In cross-validation"


def tested_rows(study: Study) -> str:
    if len(study.test):
        return f"the {count(study.test.count, 'test row')}, which the tree never saw"
    return (
        f"{count(study.test_outcome(study.baseline).count, 'row')}, each predicted by a tree grown without it"
    )


def flagging_sentence(model: FittedTree, outcome: Outcome) -> str:
    """For two classes: what the cutoff in force catches, and at what price."""
    counts = confusion(outcome)
    positive = model.positive
    hits = counts[positive, positive]
    flagged = counts[:, positive].sum()
    actual = counts[positive].sum()
    label = shorten(model.schema.labels[positive], 14)
    if not flagged:
        return f"The tree flags no row as “{label}”. Lower the cutoff, or raise the cost of missing one."
    start = f"The tree flags {percent(flagged / counts.sum(), 1)} of the rows as “{label}”"
    if not actual:
        return f"{start}, but none of these rows is."
    return (
        f"{start}: a recall of {percent(hits / actual, 1)}, with a precision of {percent(hits / flagged, 1)}."
    )
