"""Which columns' scores are drawn at a node, and their figure."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from explorer.data.values import display_names
from explorer.draw.scores import scores_figure
from explorer.explain.choice import deciding_measure, ranked, shortlist
from explorer.explain.scores import describe, own_scores
from explorer.explain.short_cuts import worded_stump, worded_tree
from explorer.learn.learned import LearnedTree
from explorer.learn.scores import NodeScores
from explorer.tree.counts import impurity
from explorer.tree.split import split_at

MOST_BARS = 60


def best_scores(model: LearnedTree, scores: NodeScores, table: pd.DataFrame, most: int) -> pd.DataFrame:
    """The rows of `table`, which is `split_scores(scores)`, that get a bar.

    The node's own split always has one, so its column can have two.
    """
    top = _with_a_bar(model, scores, table, most)
    # Shortening a cut takes a pass over the rows, so it is done for these few columns alone.
    splits = [
        describe(scores, worded_tree(model), scores.node)
        if is_chosen
        else describe(scores, worded_stump(scores, model.schema.column_index(name)))
        for name, is_chosen in top["chosen"].items()
    ]
    return top.assign(split=splits)


def _with_a_bar(model: LearnedTree, scores: NodeScores, table: pd.DataFrame, most: int) -> pd.DataFrame:
    measure = deciding_measure(model)
    if model.tree.is_leaf[scores.node] or is_its_columns_best(scores):
        return shortlist(ranked(table, measure), most)
    own = own_scores(scores, worded_tree(model))
    is_alike = table["chosen"] & np.isclose(table[measure], own[measure].iloc[0], rtol=1e-9, atol=1e-12)
    if is_alike.all():
        return own
    others = ranked(table[~is_alike].assign(chosen=False), measure)
    if len(table) > most:
        others = shortlist(others, most - 1)
    return ranked(pd.concat([others, own]), measure)


def node_scores_figure(
    model: LearnedTree, node: int, top: pd.DataFrame, dark: bool, narrow: bool = False, hint: str = ""
) -> go.Figure:
    """`top` is from `best_scores`. `hint` ends each bar's hover text."""
    tree = model.tree
    before = (
        tree.node(node).spread ** 2
        if tree.schema.regression
        else float(impurity(tree.weighted[node], "gini"))
    )
    return scores_figure(top, deciding_measure(model), before, display_names(tree.schema), dark, narrow, hint)


def is_its_columns_best(scores: NodeScores) -> bool:
    """A split that was edited, rounded, imported or found by looking ahead may not be."""
    tree = scores.tree
    node = scores.node
    if tree.is_leaf[node]:
        return False
    stump = scores.best_splits[tree.split_columns[node]].stump
    return len(stump) > 1 and split_at(stump, 0).test == split_at(tree, node).test
