"""A thumbnail of a whole tree, with the part that is shown picked out."""

from collections.abc import Collection
from dataclasses import replace

from explorer.base.wording import count
from explorer.draw.lettering import SMALL
from explorer.draw.shapes import Box, Line, Picture, Placing, Shape, Text
from explorer.draw.theme import Theme
from explorer.tree.tree import Tree

_WIDTH = 132
_HEIGHT = 58
_CAPTION = 14
_FINEST = 1.0  # pixels; a narrower subtree is one stroke


def with_overview(picture: Picture, tree: Tree, scale: float) -> Picture:
    """In a corner that is free, or else under the tree."""
    width, height = _WIDTH * scale, _HEIGHT * scale
    right, bottom = picture.width - width, picture.height - height
    taken = [card.box for card in picture.cards] + [
        _around(branch.line, scale) for branch in picture.branches
    ]
    corners = [Box(x, y, width, height) for y in (0, bottom) for x in (0, right) if min(right, bottom) >= 0]
    free = (corner for corner in corners if not any(map(corner.overlaps, taken)))
    corner = next(free, Box(0, picture.height, width, height))
    shown = {card.node for card in picture.cards}
    shapes = [
        shape.placed(Placing(corner.x, corner.y, scale)) for shape in _thumbnail(tree, shown, picture.theme)
    ]
    return replace(
        picture,
        extras=picture.extras + shapes,
        width=max(picture.width, width),
        height=max(picture.height, corner.y + height),
    )


def _around(line: Line, scale: float) -> Box:
    """A branch, with room for its answer."""
    (x0, y0), (x1, y1) = line.points[0], line.points[-1]
    return Box(min(x0, x1) - 30 * scale, y0, abs(x1 - x0) + 60 * scale, y1 - y0 + 40 * scale)


def _thumbnail(tree: Tree, shown: Collection[int], theme: Theme) -> list[Shape]:
    """Each subtree is as wide as it has leaves."""
    per_leaf = (_WIDTH - 12) / tree.leaves_below[0]
    per_level = (_HEIGHT - _CAPTION - 8) / max(tree.depth, 1)
    on_the_way = set(tree.path(min(shown)))
    lines = []
    waiting = [(0, 6.0)]
    for node, left in waiting:
        top = (left + tree.leaves_below[node] * per_leaf / 2, 5 + tree.depths[node] * per_level)
        for child in tree.children(node):
            span = tree.leaves_below[child] * per_leaf
            points = (top, (left + span / 2, top[1] + per_level))
            is_shown = child in shown and node in shown
            lines.append(Line(points, 1.5, theme.accent) if is_shown else Line(points, 0.6, theme.line))
            if span >= _FINEST or child in shown or child in on_the_way:
                waiting.append((child, left))
            left += span
    caption = f"part of {count(tree.n_leaves, 'leaf', 'leaves')}"
    return [
        Box(0.5, 0.5, _WIDTH - 1, _HEIGHT - 1, border=theme.line, border_width=0.6, radius=2),
        *sorted(lines, key=lambda line: line.width),
        Text(_WIDTH / 2, _HEIGHT - _CAPTION / 2 - 1, caption, SMALL, theme.muted),
    ]
