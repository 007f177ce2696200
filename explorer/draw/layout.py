"""A tidy layout of a rooted tree, after Reingold and Tilford."""

from collections.abc import Hashable

import networkx as nx


def tidy_layout(graph: nx.DiGraph, root: Hashable) -> dict[Hashable, tuple[float, int]]:
    """Each node's place across, from 0, and its level.

    Nodes on a level are at least 1 apart and keep their order, and a parent is midway between its outer
    children. Subtrees are pushed together until their outlines touch.
    """
    outlines: dict[Hashable, list[tuple[float, float]]] = {}  # leftmost and rightmost place on each level
    offsets: dict[Hashable, float] = {}  # from the parent
    for node in nx.dfs_postorder_nodes(graph, root):
        outline: list[tuple[float, float]] = []
        shifts = []
        for child in graph[node]:
            own = outlines.pop(child)
            shift = max(
                (right + 1 - left for (_, right), (left, _) in zip(outline, own, strict=False)), default=0.0
            )
            for level, (left, right) in enumerate(own):
                if level < len(outline):
                    outline[level] = (outline[level][0], right + shift)
                else:
                    outline.append((left + shift, right + shift))
            shifts.append(shift)
        middle = shifts[-1] / 2 if shifts else 0.0
        offsets.update((child, shift - middle) for child, shift in zip(graph[node], shifts, strict=True))
        outlines[node] = [(0.0, 0.0), *((left - middle, right - middle) for left, right in outline)]
    positions = {root: (-min(left for left, _ in outlines[root]), 0)}
    for parent, child in nx.bfs_edges(graph, root):
        positions[child] = (positions[parent][0] + offsets[child], positions[parent][1] + 1)
    return positions
