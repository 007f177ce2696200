"""Why a node's column was chosen, and where the criteria disagree."""

import math

import numpy as np
import pandas as pd

from explorer.base.arrays import Array
from explorer.base.wording import quoted
from explorer.data.values import display_name, display_names
from explorer.explain.lookahead import reason_sentence
from explorer.learn.learned import LearnedTree
from explorer.learn.learner import Given, Manual
from explorer.learn.rules import growth_rules
from explorer.learn.scores import Barred, NodeScores
from explorer.tree.tree import CLOSE

_NEGLIGIBLE = 1e-5
TOP_COLUMNS = 6  # that get a bar at first
MEASURES = {
    "gain": "information gain",
    "gain_ratio": "gain ratio",
    "gini": "Gini index",
    "variance_reduction": "variance reduction",
}


def deciding_measure(model: LearnedTree) -> str:
    return "variance_reduction" if model.schema.regression else model.settings.criterion


def _merit(table: pd.DataFrame, measure: str) -> Array:
    """The measure, turned so that higher is better."""
    return table[measure].to_numpy(float) * (-1 if measure == "gini" else 1)


def ranked(table: pd.DataFrame, measure: str) -> pd.DataFrame:
    """Best first; among equals the chosen column, then the earlier."""
    merits = np.array([float(f"{value:.9g}") for value in _merit(table, measure)])
    return table.iloc[np.lexsort((~table["chosen"].to_numpy(bool), -merits))]


def shortlist(table: pd.DataFrame, most: int) -> pd.DataFrame:
    """The first `most` rows, making room for the chosen column and for each measure's favourite."""
    favourites = [_leaders(table, measure)[0] for measure in MEASURES if measure in table]
    wanted = table["chosen"].to_numpy(bool) | table.index.isin(favourites)
    return table[wanted | ((~wanted).cumsum() <= most - wanted.sum())]


def _leaders(table: pd.DataFrame, measure: str) -> list[str]:
    scores = _merit(table, measure)
    return list(table.index[scores >= scores.max() - 1e-9 * abs(scores.max())])


def why_this_split(model: LearnedTree, scores: NodeScores) -> list[str]:
    """Sentences for an inner node."""
    measure = deciding_measure(model)
    table = ranked(scores.table, measure)
    chosen = display_name(model.tree.node(scores.node).column)
    reason = model.reason_at(scores.node)
    if reason is Manual.EDITED:
        return [f"This split on “{chosen}” was made by hand. The other bars are each column's best."]
    if reason is Manual.KEPT_FOR_EDIT:
        return [f"This split on “{chosen}” is from earlier settings. It stays because an edit lies below it."]
    if isinstance(reason, Given):
        return [f"This split on “{chosen}” came with the tree. The other bars are each column's best."]
    if searched := reason_sentence(model, scores.node):
        return [searched]
    if _was_raised(model, scores.node):
        return [f"Pruning raised this split on “{chosen}” from further down, where fewer rows chose it."]
    notes = (
        _how_it_won(table, model),
        "" if model.schema.regression else _other_criteria(table, model),
        _held_back_by_leaf_size(model, scores),
        _not_grouped(model, scores, table),
    )
    return [note for note in notes if note]


def _how_it_won(table: pd.DataFrame, model: LearnedTree) -> str:
    measure = deciding_measure(model)
    names = display_names(model.schema)
    chosen = table["chosen"].idxmax()
    leaders = _leaders(table, measure)
    best = f"the {'lowest' if measure == 'gini' else 'highest'} {MEASURES[measure]}"
    others = [name for name in leaders if name != chosen]
    if chosen not in leaders:
        rival = f"“{names[others[0]]}” has {best}"
        if overruled := _overruled(table.loc[others[0]], model):
            return f"{rival}, but {overruled}. “{names[chosen]}” is the best that is left."
        if math.isclose(table.at[chosen, measure], table.at[others[0], measure], abs_tol=_NEGLIGIBLE):
            return f"{rival}, but by too little to count. “{names[chosen]}” was chosen."
        return f"{rival} on these rows. The split on “{names[chosen]}” was chosen on slightly other ones."
    if not others:
        return f"“{names[chosen]}” has {best}."
    rules = table.loc[[chosen, *others], table.columns.intersection(["barred", "penalty"])]
    decider = "the earlier column wins"
    if rules.nunique().max() > 1:
        by_ratio = growth_rules(model.settings.criterion).by_ratio
        decider = "C4.5's rules decide" if by_ratio else "the leaf-size limit decides"
    return f"“{names[chosen]}” ties with {quoted([names[name] for name in others])} for {best}; {decider}."


def _other_criteria(table: pd.DataFrame, model: LearnedTree) -> str:
    measure = deciding_measure(model)
    names = display_names(model.schema)
    chosen = table["chosen"].idxmax()
    rivals = {other: _leaders(table, other) for other in ("gain", "gain_ratio", "gini") if other != measure}
    picks = [
        f"{MEASURES[other]} would pick “{names[leaders[0]]}”"
        for other, leaders in rivals.items()
        if chosen not in leaders
    ]
    if picks:
        return f"The criteria disagree: {' and '.join(picks)}."
    return "The other criteria agree." if chosen in _leaders(table, measure) else ""


def _not_grouped(model: LearnedTree, scores: NodeScores, table: pd.DataFrame) -> str:
    """Said wherever such a column is split, and at the root if it is among the first bars."""
    in_view = shortlist(table, TOP_COLUMNS).index if scores.node == 0 else table.index[table["chosen"]]
    column_indices = [
        column_index
        for column_index in scores.plan.ungrouped
        if model.schema.columns[column_index].name in in_view
    ]
    if not column_indices:
        return ""
    names = quoted([display_name(model.schema.columns[column_index]) for column_index in column_indices])
    return f"The many categories of {names} are tried one at a time, as groups of them can fit by chance."


def _was_raised(model: LearnedTree, node: int) -> bool:
    """Whether the node has more rows than when its split was chosen."""
    return bool(model.tree.rows[node] > model.training.grown.rows[model.tree.origins[node]] + CLOSE)


def _overruled(row: pd.Series, model: LearnedTree) -> str:
    if row["barred"] == Barred.LEAF_SIZE:
        return f"its split breaks the leaf-size limit of {model.settings.min_samples_leaf}"
    if row.get("penalty", 0) > 0:
        penalty = f"C4.5 takes {row['penalty']:.3g} bits off its gain for having many thresholds to try"
        return penalty + (
            ", and what remains is below average" if row["barred"] == Barred.BELOW_AVERAGE else ""
        )
    if row["barred"] == Barred.BELOW_AVERAGE:
        return "its gain is below average, so C4.5 passes it over"
    return ""


def _held_back_by_leaf_size(model: LearnedTree, scores: NodeScores) -> str:
    """A better cut that the bars do not show."""
    if growth_rules(model.settings.criterion).by_ratio:
        return ""
    best_splits = scores.best_splits
    column_index = max(range(len(best_splits)), key=lambda i: best_splits[i].gain_without_limits)
    best_gain = max(best_split.gain for best_split in best_splits)
    if best_splits[column_index].gain_without_limits <= best_gain * (1 + 1e-9):
        return ""
    name = display_name(model.schema.columns[column_index])
    return f"Without the leaf-size limit, a cut on “{name}” would be better."
