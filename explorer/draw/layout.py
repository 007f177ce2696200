"""A tidy layout of a rooted tree whose nodes differ in size, after Reingold and Tilford."""

from collections.abc import Mapping
from dataclasses import dataclass

import networkx as nx
import numpy as np

from explorer.base.arrays import Array


@dataclass(frozen=True)
class Slot:
    """The room that a node takes, with its label. Its children's slots start below its `bottom`."""

    width: float
    top: float
    bottom: float


def tidy_layout(graph: nx.DiGraph, root: int, slots: Mapping[int, Slot], gap: float) -> dict[int, float]:
    """The middle of each node, with the tree's left side at 0.

    Subtrees keep their order and are pushed together until their contours are `gap` apart. A parent is midway
    between its outer children, and the space that its branches cross counts as part of its contour.
    """
    heights = sorted({y for slot in slots.values() for y in (slot.top, slot.bottom)})
    band = {y: index for index, y in enumerate(heights)}
    contours: dict[int, Array] = {}  # how far a subtree reaches left and right of its root, in each band
    offsets: dict[int, float] = {}  # from the parent
    for node in nx.dfs_postorder_nodes(graph, root):
        slot = slots[node]
        children = list(graph[node])
        contour = np.full((2, len(heights)), -np.inf)
        if children:
            shifts = _push_together(contour, [contours.pop(child) for child in children], gap)
            middle = shifts[-1] / 2
            offsets.update((child, shift - middle) for child, shift in zip(children, shifts, strict=True))
            contour += [[middle], [-middle]]
            crossed = contour[:, band[slot.bottom] : band[max(slots[child].top for child in children)]]
            np.maximum(crossed, middle, out=crossed)
        contour[:, band[slot.top] : band[slot.bottom]] = slot.width / 2
        contours[node] = contour
    middles = {root: float(contours[root][0].max())}
    for parent, child in nx.bfs_edges(graph, root):
        middles[child] = middles[parent] + offsets[child]
    return middles


def _push_together(contour: Array, subtrees: list[Array], gap: float) -> list[float]:
    """How far each subtree is from the first. `contour` becomes that of them all."""
    shifts: list[float] = []
    for left, right in subtrees:
        shift = float((contour[1] + left).max()) + gap if shifts else 0.0
        np.maximum(contour[0], left - shift, out=contour[0])
        np.maximum(contour[1], right + shift, out=contour[1])
        shifts.append(shift)
    return shifts
