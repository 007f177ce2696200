"""The gains chart, as plain shapes for the page, the report and the slides alike."""

import numpy as np
import pandas as pd

from explorer.base.wording import percent, shorten
from explorer.draw.shapes import Box, Line, Picture, Point, Shape, Text
from explorer.draw.theme import LIGHT, Theme, blend
from explorer.evaluate.segments import Segments
from explorer.explain.segments import whole

_SIZE = 13
_LEFT = 46
_RIGHT = 22
_TOP = 54
_BOTTOM = 44
_TICKS = (0.0, 0.25, 0.5, 0.75, 1.0)
_MOST_POINTS = 200
_MOST_DOTS = 20


def gains_picture(
    segments: Segments, theme: Theme = LIGHT, width: float = 420, height: float = 300
) -> Picture:
    """How much of the whole the segments hold, taken from the highest down. Needs `segments.has_gains`."""
    plot = Box(_LEFT, _TOP, width - _LEFT - _RIGHT, height - _TOP - _BOTTOM)
    caption = f"Share of {whole(segments)}"
    counted = "All rows" if segments.model.is_recounted else "Training rows"
    curves = {counted: Line(_points(segments.table, plot), 2.5, theme.accent)}
    if segments.test_table is not None and segments.test_table["cumulative_gain"].notna().all():
        curves["Test rows"] = Line(_points(segments.test_table, plot), 2, theme.ink, dashed=True)
    curves["At random"] = Line((_point(0, 0, plot), _point(1, 1, plot)), 1.5, theme.line)
    corners = _points(segments.table, plot)[1:]
    dots = [Box(x - 3, y - 3, 6, 6, theme.accent, radius=3) for x, y in corners if len(corners) <= _MOST_DOTS]
    shapes: list[Shape] = [
        Text(2, 10, shorten(caption, width / (1.1 * _SIZE)), _SIZE, theme.ink, True, "start"),
        *_axes(plot, theme),
    ]
    shapes += [*curves.values(), *dots, *_key(curves, theme)]
    return Picture([], [], width, height, theme, "tree", shapes, caption)


def _point(share: float, gain: float, plot: Box) -> Point:
    return plot.x + share * plot.width, plot.y + (1 - gain) * plot.height


def _points(table: pd.DataFrame, plot: Box) -> tuple[Point, ...]:
    corners = np.vstack([[0.0, 0.0], table[["cumulative_share", "cumulative_gain"]]])
    # Of very many, those at even steps along the curve.
    along = corners.sum(axis=1)
    if len(corners) > _MOST_POINTS:
        corners = corners[np.unique(np.searchsorted(along, np.linspace(0, along.max(), _MOST_POINTS)))]
    return tuple(_point(share, gain, plot) for share, gain in corners.tolist())


def _axes(plot: Box, theme: Theme) -> list[Shape]:
    bottom = plot.y + plot.height
    grid = blend(theme.paper, theme.line, 0.35)
    title = "Share of rows, highest segments first"
    shapes: list[Shape] = [Text(plot.x + plot.width / 2, bottom + 33, title, _SIZE, theme.muted)]
    for tick in _TICKS:
        x, y = _point(tick, tick, plot)
        shapes.append(Line((_point(0, tick, plot), _point(1, tick, plot)), 1, grid))
        shapes.append(Text(plot.x - 6, y, percent(tick), _SIZE - 1, theme.muted, anchor="end"))
        shapes.append(Text(x, bottom + 14, percent(tick), _SIZE - 1, theme.muted))
    return shapes


def _key(curves: dict[str, Line], theme: Theme) -> list[Shape]:
    shapes: list[Shape] = []
    for position, (name, line) in enumerate(curves.items()):
        x = 2 + 120 * position
        shapes.append(Line(((x, 32), (x + 20, 32)), line.width, line.colour, line.dashed))
        shapes.append(Text(x + 26, 32, name, _SIZE - 1, theme.ink, anchor="start"))
    return shapes
