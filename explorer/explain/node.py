"""Who is at a node, and why a leaf is one."""

import numpy as np

from explorer.base.arrays import Array
from explorer.base.wording import count, error_name, error_text, number, percent
from explorer.evaluate.metrics import roc
from explorer.evaluate.study import Study
from explorer.explain.conditions import rule_text
from explorer.explain.pruning_reasons import reason
from explorer.kernels import records as r
from explorer.learn.learned import LearnedTree
from explorer.learn.scores import LEAF_SIZE, NO_SPLIT, NodeScores
from explorer.model import FittedTree
from explorer.settings import ALGORITHMS
from explorer.tree.conditions import path_conditions

_MOST_CONDITIONS = 5


def tree_sentence(model: FittedTree, study: Study | None) -> str:
    target, regression = model.schema.target.name, model.schema.regression
    size = count(model.n_leaves, "leaf", "leaves")
    start = f"{ALGORITHMS[model.settings.algorithm]} predicts “{target}” with {size}"
    if model.settings.cutoff is not None:
        start += f" and a cutoff of {percent(model.settings.cutoff)}"
    if study is None:
        return f"{start}."
    if len(model.tree) == 1 and len(study.test) == 0:  # the folds' trees may split, and score far better
        return f"{start}: it gives every row the same answer."
    if ranking := _ranking(model, study):
        return f"{start}. {ranking}"
    error, plain_guess = (
        error_text(study.test_outcome(m).error, regression) for m in (model, study.baseline)
    )
    guess = "the mean" if regression else f"“{model.schema.labels[study.baseline.node_predictions[0]]}”"
    measure = error_name(regression)
    return (
        f"{start}. Its {study.test_name} {measure} is {error}; always guessing {guess} gives {plain_guess}."
    )


def _ranking(model: FittedTree, study: Study) -> str:
    """With a rare class, a tree that finds good segments can have no lower an error than a guess."""
    rare, tested = model.rare_class, study.test_outcome(model)
    if rare is None or len(model.tree) == 1 or tested.error < 0.9 * study.test_outcome(study.baseline).error:
        return ""
    if (curve := roc(tested, rare)) is None:
        return ""
    rows, held = "test rows" if len(study.test) else "left-out rows", float(curve.lift(np.array(0.1))) / 10
    return (
        f"The 10% of {rows} that it ranks highest hold {percent(held)} of all “{model.schema.labels[rare]}”."
    )


def node_sentence(model: FittedTree, node: int, test_tally: Array | None) -> str:
    tree, predicted = model.tree, model.node_predictions[node]
    conditions = path_conditions(tree, node)
    who = "Where " + rule_text(conditions[-_MOST_CONDITIONS:], most_labels=4) if node else "Over all rows"
    if len(conditions) > _MOST_CONDITIONS:
        who += f" (and {count(len(conditions) - _MOST_CONDITIONS, 'earlier condition')})"
    what = number(predicted) if model.schema.regression else f"“{model.schema.labels[predicted]}”"
    if tree.rows[node] == 0:
        return f"{who}, there are no training rows, so the prediction is the parent's: {what}."
    test = None if test_tally is None else test_tally[node]
    n_test = 0 if test is None else test[0] if model.schema.regression else test.sum()
    if model.schema.regression:
        spread = np.sqrt(tree.squared_errors[node] / tree.rows[node])
        results = [f"typically off by {number(spread)} on {count(tree.rows[node], 'training row')}"]
        if test is not None and n_test:
            shift = predicted - tree.means[0]
            spread = np.sqrt(max(test[2] - 2 * shift * test[1] + shift**2 * n_test, 0) / n_test)
            results.append(f"by {number(spread)} on {count(n_test, 'test row')}")
    else:
        rare = model.rare_class
        counted = predicted if rare is None else rare
        decision = "right for" if counted == predicted else f"“{model.schema.labels[counted]}” makes up"
        results = [
            f"{decision} {percent(tree.counts[node, counted] / tree.rows[node])} "
            f"of {count(tree.rows[node], 'training row')}"
        ]
        if test is not None and n_test:
            results.append(f"{percent(test[counted] / n_test)} of {count(n_test, 'test row')}")
    none = "; no test row comes here" if test is not None and not n_test else ""
    return f"{who}, the prediction is {what}: {' and '.join(results)}{none}."


def stop_reason(model: FittedTree, node: int, scores: NodeScores | None = None) -> str:
    """Why a leaf is not split. For a tree of one leaf, also what to change."""
    why, advice = _why_and_advice(model, node, scores)
    return f"{why} {advice}".strip() if len(model.tree) == 1 else why


def _why_and_advice(model: FittedTree, node: int, scores: NodeScores | None) -> tuple[str, str]:
    settings, record = model.settings, model.tree.nodes[node]
    match record["stop"]:
        case r.PURE:
            return "It is pure: all its training rows have the same answer.", "Lower the test share."
        case r.EMPTY:
            return "No training row takes this branch.", ""
        case r.DEPTH:
            return (
                f"It is at the maximum depth, {settings.max_depth}.",
                "Raise the maximum depth under Pruning.",
            )
        case r.FEW_ROWS:
            needed = max(settings.min_samples_split, 2 * settings.min_samples_leaf)
            return f"It has too few rows: a split needs {needed:,}.", "Lower the fewest rows under Pruning."
        case r.LOW_GAIN:
            return (
                f"No split reaches the minimum gain, {settings.min_gain:g}.",
                "Lower the minimum gain under Pruning.",
            )
        case r.COLLAPSED:
            return (
                "No split below it would lower the training errors, so C4.5 dropped them.",
                "Try CART, or balanced class weights under More.",
            )
        case r.BY_HAND:
            return "It was made a leaf by hand.", "Hand it back to the algorithm under Edit."
        case r.PRUNED:
            decision = model.training.decisions[record["origin"]] if isinstance(model, LearnedTree) else None
            detail = (
                reason(decision, settings, model.strength)
                if decision is not None and decision["action"] == r.CUT
                else ""
            )
            return (
                f"It was pruned. {detail}".strip(),
                "Choose No pruning to see the splits that did not hold up.",
            )
    barred = (
        {
            best_split.barred
            for best_split in scores.best_splits
            if best_split.gain > r.CLOSE or best_split.barred == NO_SPLIT
        }
        if scores
        else set()
    )
    if (
        settings.discretize != "none"
        and isinstance(model, LearnedTree)
        and not all(model.bins.values())
        and len(model.tree) == 1
    ):
        return (
            "No split has any gain, and discretization left some columns with no cut.",
            "Choose No bins under Discretization.",
        )
    if scores and all(best_split.barred == NO_SPLIT for best_split in scores.best_splits):
        return (
            "No split has any gain: its rows look alike in every column, yet their answers differ.",
            "Use more columns.",
        )
    if LEAF_SIZE in barred:
        return (
            "Every split with any gain would leave too few rows in a branch.",
            "Lower the fewest rows in a leaf under Pruning.",
        )
    if barred - {NO_SPLIT, ""}:
        return "No split has enough gain to pass C4.5's rules.", "Try CART."
    return (
        "No split has any gain.",
        "Columns may matter only together: split on one by hand under Edit, or pick another target.",
    )
