"""Who is at a node, and why a leaf is one."""

from explorer.base.wording import count, shorten, text_width
from explorer.data.values import amount_text
from explorer.evaluate.node_figures import NodeFigures, figures_on, tree_figures
from explorer.evaluate.study import Study
from explorer.explain.conditions import short_rule
from explorer.explain.headline import figure_text
from explorer.explain.pruning_reasons import reason
from explorer.explain.short_cuts import worded_tree
from explorer.learn.learned import LearnedTree
from explorer.learn.prune.pruned import Action
from explorer.learn.scores import Barred, NodeScores
from explorer.model import FittedTree
from explorer.tree.tree import Stop

LINE = 72  # font sizes: 1,040 px at 14 px
_MOST_CONDITIONS = 6


def describe_node(model: FittedTree, node: int, study: Study | None, width: float = LINE) -> str:
    """Who is at the node, and their figures. It names as many of the latest conditions as fit `width`."""
    figures = _figures(model, node, figures_on(model.tree, study.test) if study and len(study.test) else None)
    if node == 0:
        return f"All rows: {figures}"
    name = model.segment_names.get(node)
    start = f"{shorten(name, 16)}, where" if name else "Where"
    for most in range(_MOST_CONDITIONS, 0, -1):
        sentence = f"{start} {short_rule(worded_tree(model), node, most, 3)}: {figures}"
        if text_width(sentence) <= width:
            break
    return sentence


def _figures(model: FittedTree, node: int, test: NodeFigures | None) -> str:
    schema = model.schema
    predicted = model.node_predictions[node]
    training = tree_figures(model.tree)
    answer = amount_text(predicted, schema.target) if schema.regression else f"“{schema.labels[predicted]}”"
    noun = "row" if model.is_recounted else "training row"
    if training.rows[node] == 0:
        return f"no {noun}s, so it predicts {answer}, as the node above does."
    code = 0 if schema.regression else model.positive if model.has_two_classes else predicted
    value = figure_text(model, training.values[node, code])
    text = f"mean {value}" if schema.regression else f"{value} “{schema.labels[code]}”"
    text += " (weighted)" * model.tree.is_weighted + f" in {count(training.rows[node], noun)}"
    if test is not None and test.weights[node] > 0:
        text += f", {figure_text(model, test.values[node, code])} in {count(test.rows[node], 'test row')}"
    elif test is not None:
        text += "; no test row comes here"
    predicts_another = not schema.regression and model.tree.is_leaf[node] and code != predicted
    return f"{text}. Predicts {answer}." if predicts_another else f"{text}."


def stop_reason(model: FittedTree, node: int, scores: NodeScores | None = None) -> str:
    """Why a leaf is not split. For a tree of one leaf, also what to change."""
    why, advice = _why_and_advice(model, node, scores)
    return f"{why} {advice}".strip() if len(model.tree) == 1 else why


def _why_and_advice(model: FittedTree, node: int, scores: NodeScores | None) -> tuple[str, str]:
    settings = model.settings
    match model.tree.node(node).stop:
        case Stop.PURE:
            return "It is pure: all its training rows have the same answer.", "Lower the test share."
        case Stop.EMPTY:
            return "No training row takes this branch.", ""
        case Stop.DEPTH:
            return (
                f"It is at the maximum depth, {settings.max_depth}.",
                "Raise the maximum depth under Pruning.",
            )
        case Stop.FEW_ROWS:
            needed = max(settings.min_samples_split, 2 * settings.min_samples_leaf)
            return f"It has too few rows: a split needs {needed:,}.", "Lower the fewest rows under Pruning."
        case Stop.LOW_GAIN:
            return (
                f"No split reaches the minimum gain, {settings.min_gain:g}.",
                "Lower the minimum gain under Pruning.",
            )
        case Stop.COLLAPSED:
            loss = "the training errors" if settings.costs is None else "the cost of the training errors"
            return (
                f"No split below it would lower {loss}, so C4.5 dropped them.",
                "Try CART, or give errors their costs on the Accuracy page.",
            )
        case Stop.BY_HAND:
            return "It was made a leaf by hand.", "Hand it back to the algorithm under Edit."
        case Stop.PRUNED:
            return _why_cut(model, node)
    return _why_no_gain(model, scores)


def _why_cut(model: FittedTree, node: int) -> tuple[str, str]:
    advice = "Choose No pruning to see the splits that did not hold up."
    if not isinstance(model, LearnedTree):
        return (
            "It was pruned." if model.settings.max_leaves is None else "It was cut to keep the tree small.",
            advice,
        )
    decision = model.training.decisions[model.tree.origins[node]]
    if decision["action"] == Action.LIMITED:
        return reason(decision, model), "Allow more leaves."
    if decision["action"] == Action.CUT:
        return f"It was pruned. {reason(decision, model)}", advice
    if model.settings.searches:
        size = count(model.n_leaves, "leaf", "leaves")
        return (
            f"The tree is limited to {size}, and the search found better uses for them.",
            "Allow more leaves.",
        )
    return "It was pruned.", advice


def _why_no_gain(model: FittedTree, scores: NodeScores | None) -> tuple[str, str]:
    best_splits = scores.best_splits if scores else []
    barred = {best_split.barred for best_split in best_splits if best_split.has_gain}
    if isinstance(model, LearnedTree) and not all(model.bins.values()) and len(model.tree) == 1:
        return (
            "No split has any gain, and discretization left some columns with no cut.",
            "Choose No bins under Discretization.",
        )
    if scores and all(best_split.barred == Barred.NO_SPLIT for best_split in best_splits):
        return (
            "No split has any gain: its rows look alike in every column, yet their answers differ.",
            "Use more columns.",
        )
    if Barred.LEAF_SIZE in barred:
        return (
            "Every split with any gain would leave too few rows in a branch.",
            "Lower the fewest rows in a leaf under Pruning.",
        )
    if barred & {Barred.PENALTY, Barred.BELOW_AVERAGE}:
        return "No split has enough gain to pass C4.5's rules.", "Try CART."
    return (
        "No split has any gain.",
        "Columns may matter only together: split on one by hand under Edit, or pick another target.",
    )
