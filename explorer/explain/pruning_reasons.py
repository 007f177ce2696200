"""Why pruning removed a split, in words."""

import numpy as np
import pandas as pd

from explorer.base.arrays import Array
from explorer.base.wording import count
from explorer.learn.learned import LearnedTree
from explorer.learn.prune.pruned import Action
from explorer.tree.tree import Tree

REMOVALS = (Action.CUT, Action.RAISED, Action.LIMITED)
_EITHER_WAY = "{without} as one leaf and {within} with the branches."
_SENTENCES = {
    "validation_stop": "On the validation rows, {errors} {without} without this split and {within} with it.",
    "reduced_error": "On the validation rows, {errors} " + _EITHER_WAY,
    "pessimistic": "It is expected to make {without} {unit} as one leaf and {within} with the branches.",
    "cost_complexity": "With each leaf priced at {strength}, it costs " + _EITHER_WAY,
    "entropy_loss": "With each leaf priced at {strength}{bits}, it costs " + _EITHER_WAY,
    "merge_leaves": "Merging raises the {measure} from {within} to {without}, by less than {strength}.",
}
_RAISED = "Its largest branch took its place: {without} {unit} expected that way, {within} with this split."


def reason(decision: np.void, model: LearnedTree) -> str:
    """For a node that pruning acted on."""
    settings = model.settings
    if decision["action"] == Action.LIMITED:
        return f"The limit of {count(settings.max_leaves or 1, 'leaf', 'leaves')} left no room for its split."
    figures = {
        "without": decision["without"],
        "within": decision["within"],
        "strength": model.strength or 0.0,
    }
    words = {name: f"{value:,.0f}" if value >= 1e4 else f"{value:.4g}" for name, value in figures.items()}
    errors = "the squared error is" if settings.criterion == "variance" else "the mistakes are"
    if settings.costs is not None:
        errors = "the mistakes cost"
    words["unit"] = "errors" if settings.costs is None else "cost-weighted errors"
    by_cost = settings.costs is not None and not model.has_two_classes
    words |= {"bits": "", "measure": "cost of a row"} if by_cost else {"bits": " bits", "measure": "impurity"}
    return (_RAISED if decision["action"] == Action.RAISED else _SENTENCES[settings.pruning]).format(
        errors=errors, **words
    )


def lost_splits(grown: Tree, pruned: Tree) -> Array:
    """Whether each node of the grown tree has a split that the pruned tree lacks."""
    lost = ~grown.is_leaf
    lost[pruned.origins[~pruned.is_leaf]] = False
    return lost


def removed_nodes(model: LearnedTree) -> pd.DataFrame:
    grown = model.training.grown
    decisions = model.training.decisions
    nodes = np.flatnonzero(lost_splits(grown, model.tree))
    parents = grown.parents
    cause: dict[int, int] = {}
    for node in nodes.tolist():  # parents come first
        cause[node] = node if decisions["action"][node] in REMOVALS else cause[int(parents[node])]
    reasons = [
        reason(decisions[node], model) if why == node else f"It went with node {why}, above it."
        for node, why in cause.items()
    ]
    columns = [grown.schema.columns[column_index].name for column_index in grown.split_columns[nodes]]
    return pd.DataFrame(
        {"column": columns, "rows": grown.rows[nodes], "reason": reasons}, pd.Index(nodes, name="node")
    )
