"""The pages' figures, for a notebook."""

import plotly.graph_objects as go

from explorer.base.errors import InputError
from explorer.draw import size_curve as size_drawing
from explorer.draw import tree as tree_drawing
from explorer.draw.node_scores import MOST_BARS, best_scores, node_scores_figure
from explorer.draw.theme import LIGHT
from explorer.evaluate.pruning_effect import measure
from explorer.evaluate.size_curve import size_curve
from explorer.evaluate.study import Study
from explorer.explain.scores import split_scores
from explorer.export.drawing import plain_picture
from explorer.learn.learned import LearnedTree
from explorer.model import FittedTree

_CURVE_HEIGHT = 320  # on its page the curve shares a narrow panel


def tree_figure(model: FittedTree, sideways: bool) -> go.Figure:
    return _on_paper(tree_drawing.tree_figure(plain_picture(model, sideways)))


def scores_figure(model: LearnedTree, node: int) -> go.Figure:
    scores = model.scores_at(node)
    table = split_scores(scores)
    if table.empty:
        raise InputError(f"No column can split node {node}, so it has no scores.")
    top = best_scores(model, scores, table, MOST_BARS)
    return _on_paper(node_scores_figure(model, scores.node, top, dark=False))


def size_figure(model: LearnedTree, study: Study) -> go.Figure:
    sizes = size_curve(study, model).sizes
    in_use = measure(study, model)
    figure = size_drawing.size_figure(sizes, in_use, study, dark=False)
    return _on_paper(figure).update_layout(height=_CURVE_HEIGHT)


def _on_paper(figure: go.Figure) -> go.Figure:
    """A page shows through its figures, but a notebook may be dark without our knowing."""
    return figure.update_layout(paper_bgcolor=LIGHT.paper)
