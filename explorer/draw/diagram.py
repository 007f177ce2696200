"""The top-down layout: a split asks its question, and its branches carry the answers."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain

import networkx as nx

from explorer.draw.cards import TAG_HEIGHT, leaf_card, more_card, split_card, tag_card
from explorer.draw.folding import Folding
from explorer.draw.layout import Slot, tidy_layout
from explorer.draw.lettering import SMALL, WIDEST_TEXT, line_height, width_of
from explorer.draw.marking import branch, faded_if_marked
from explorer.draw.shapes import Box, Branch, Card, Picture, Placing, Point, Text
from explorer.draw.summary import Summary

_MARGIN = 4
_MOST_ENLARGED = 1.3
_MOST_STRETCHED = 1.5
_TALLEST_DROP = 34
_HOPELESS = 1.1  # times the room; if the narrowest spacing takes more, no other is tried


@dataclass(frozen=True)
class Spacing:
    text_width: float  # of a leaf and its answer; a split's grows with the leaves under it
    gap: float  # between neighbours
    drop: float = 13  # the height that a branch takes to reach its answer
    level: bool = True  # whether the cards of one depth line up, or only siblings
    answer_lines: float = 1.8  # a group names as many labels as fill so many lines


ROOMY = Spacing(130, 12, 18)
SNUG = Spacing(76, 6)
# The first of these that fits is used.
_SPACINGS = (
    ROOMY,
    Spacing(96, 8),
    SNUG,
    Spacing(76, 6, level=False),
    Spacing(56, 5),
    Spacing(56, 4, 10, level=False),
    Spacing(76, 4, 9, level=False, answer_lines=1),
    Spacing(64, 3, 9, level=False, answer_lines=1),
    Spacing(52, 3, 9, level=False, answer_lines=1),
)


@dataclass(frozen=True)
class _Parts:
    """All that may be drawn in a node's slot."""

    card: Card
    unsplit: Card | None = None  # as a leaf, while its split is not made
    tag: Card | None = None
    answer: tuple[str, ...] = ()
    answer_room: float = 0.0

    @property
    def width(self) -> float:
        cards = (card.box.width for card in (self.card, self.unsplit, self.tag) if card)
        return max([*cards, *(width_of(line, SMALL) + 2 for line in self.answer)])

    @property
    def height(self) -> float:
        """Without the answer."""
        height = self.card.box.height + (TAG_HEIGHT + 2 if self.tag else 0)
        return max(height, self.unsplit.box.height) if self.unsplit and self.tag else height

    @property
    def answer_height(self) -> float:
        return len(self.answer) * line_height(SMALL) + 2 if self.answer else 0


@dataclass(frozen=True)
class Arrangement:
    folding: Folding
    spacing: Spacing
    graph: nx.DiGraph
    parts: dict[int, _Parts]
    tops: dict[int, float]  # of the cards
    middles: dict[int, float]

    @property
    def width(self) -> float:
        return max(self.middles[node] + parts.width / 2 for node, parts in self.parts.items()) + 2 * _MARGIN

    @property
    def height(self) -> float:
        return max(self.tops[node] + parts.height for node, parts in self.parts.items()) + 2 * _MARGIN


class Diagram:
    """Remembers the cards that it has made, since finding what fits takes many layouts."""

    def __init__(self, summary: Summary) -> None:
        self.summary = summary
        self._made: dict[tuple[int, float, float, bool], _Parts] = {}

    def fits(self, folding: Folding, at_ease: bool = False) -> bool:
        if at_ease:
            return self._excess(self._arrange(folding, SNUG)) <= 1
        narrowest = self._arrange(folding, _SPACINGS[-1])
        if narrowest.width > _HOPELESS * self.summary.look.room[0]:
            return False
        return any(self._excess(one) <= 1 for one in chain([narrowest], self._arrangements(folding)))

    def is_too_wide(self, folding: Folding) -> bool:
        return self._arrange(folding, _SPACINGS[-1]).width > self.summary.look.room[0]

    def _arrangements(self, folding: Folding) -> Iterator[Arrangement]:
        return (self._arrange(folding, spacing) for spacing in _SPACINGS)

    def _excess(self, arrangement: Arrangement) -> float:
        width, height = self.summary.look.room
        return max(arrangement.width / width, arrangement.height / height)

    def _best(self, folding: Folding) -> Arrangement:
        """If none fits, one that needs no scrolling sideways."""
        tried = []
        for arrangement in self._arrangements(folding):
            if self._excess(arrangement) <= 1:
                return arrangement
            tried.append(arrangement)
        narrow = (one for one in tried if one.width <= self.summary.look.room[0])
        return next(narrow, tried[_SPACINGS.index(SNUG)])

    def _arrange(self, folding: Folding, spacing: Spacing) -> Arrangement:
        graph = folding.graph(self.summary.model.tree)
        n_ends: dict[int, int] = {}
        for node in nx.dfs_postorder_nodes(graph, folding.root):
            n_ends[node] = sum(n_ends[child] for child in graph[node]) or 1
        parts = {node: self._parts(folding, node, spacing, n_ends[node]) for node in graph}
        tops = _tops(graph, folding.root, parts, spacing)
        slots = {
            node: Slot(own.width, tops[node] - own.answer_height, tops[node] + own.height)
            for node, own in parts.items()
        }
        middles = tidy_layout(graph, folding.root, slots, spacing.gap)
        return Arrangement(folding, spacing, graph, parts, tops, middles)

    def _parts(self, folding: Folding, node: int, spacing: Spacing, n_ends: int) -> _Parts:
        summary = self.summary
        tree = self.summary.model.tree
        if node < 0:
            return _Parts(more_card(summary, ~node, folding.branches(tree, ~node)[1]))
        width = min(spacing.text_width * max(0.8 * n_ends, 1), WIDEST_TEXT)
        key = (node, width, spacing.answer_lines, folding.hides_below(tree, node))
        if key not in self._made:
            self._made[key] = self._make_parts(*key)
        return self._made[key]

    def _make_parts(self, node: int, width: float, answer_lines: float, is_folded: bool) -> _Parts:
        summary = self.summary
        room = width * answer_lines
        answer = summary.answers[node].lines(width, room) if node else ()
        if summary.model.tree.is_leaf[node]:
            return _Parts(leaf_card(summary, node, width), answer=answer, answer_room=room)
        unsplit = None if summary.marks.made is None else leaf_card(summary, node, width)
        tag = tag_card(summary, node) if is_folded else None
        if is_folded and summary.is_cut(node):
            return _Parts(leaf_card(summary, node, width), None, tag, answer, room)
        return _Parts(split_card(summary, node, width, is_folded), unsplit, tag, answer, room)

    def picture(self, folding: Folding) -> Picture:
        """A small tree is enlarged and spread out, within limits, to fill the room."""
        summary = self.summary
        arrangement = self._best(folding)
        width, height = summary.look.room
        enlarged = min(max(1 / self._excess(arrangement), 1.0), _MOST_ENLARGED)
        arrangement = self._spread(arrangement, width / enlarged, height / enlarged)
        nodes = self._drawn(arrangement)
        cards = [faded_if_marked(summary, card) for node in nodes for card in self._cards(arrangement, node)]
        branches = [self._branch(arrangement, node) for node in nodes[1:]]
        groups = [
            summary.answers[node].group(arrangement.parts[node].answer_room) for node in nodes if node > 0
        ]
        picture = Picture(
            cards,
            branches,
            arrangement.width - _MARGIN,
            arrangement.height - _MARGIN,
            summary.theme,
            "tree",
            list(_answer_texts(summary, arrangement, folding.root)),
            groups=[group for group in groups if group],
        )
        return picture.placed(Placing(_MARGIN, _MARGIN)).placed(Placing(scale=enlarged * summary.look.scale))

    def _spread(self, arrangement: Arrangement, width: float, height: float) -> Arrangement:
        spacing = arrangement.spacing
        root = arrangement.folding.root
        n_levels = max(nx.single_source_shortest_path_length(arrangement.graph, root).values())
        spare = (height - arrangement.height) / max(n_levels, 1)
        if spare >= 1:
            taller = replace(spacing, drop=min(spacing.drop + spare // 1, _TALLEST_DROP))
            # Other heights bring other neighbours side by side.
            if (other := self._arrange(arrangement.folding, taller)).width <= max(width, arrangement.width):
                arrangement = other
        middles = arrangement.middles
        parts = arrangement.parts
        most = min((width - 2 * _MARGIN - parts[node].width / 2) / middles[node] for node in middles)
        stretch = min(max(most, 1.0), _MOST_STRETCHED)
        left = min(middles[node] * stretch - parts[node].width / 2 for node in middles)
        return replace(
            arrangement, middles={node: middle * stretch - left for node, middle in middles.items()}
        )

    def _drawn(self, arrangement: Arrangement) -> list[int]:
        nodes = [arrangement.folding.root]
        for node in nodes:
            if self.summary.marks.is_made(node):
                nodes.extend(arrangement.graph[node])
        return nodes

    def _cards(self, arrangement: Arrangement, node: int) -> list[Card]:
        parts = arrangement.parts[node]
        summary = self.summary
        placing = Placing(arrangement.middles[node], arrangement.tops[node])
        if node < 0:
            return [parts.card.placed(placing)]
        is_made = summary.marks.is_made(node)
        card = _marked(summary, parts.card if is_made or not parts.unsplit else parts.unsplit)
        cards = [replace(card, hover=summary.hover(node)).placed(placing)]
        if parts.tag and is_made:
            cards.append(parts.tag.placed(Placing(placing.x, placing.y + card.box.height + 2)))
        return cards

    def _branch(self, arrangement: Arrangement, child: int) -> Branch:
        parent = next(arrangement.graph.predecessors(child))
        middles = arrangement.middles
        tops = arrangement.tops
        parts = arrangement.parts
        start = (middles[parent], tops[parent] + parts[parent].card.box.height)
        # Every sibling's curve ends above the tallest of their answers.
        bend = tops[child] - max(parts[sibling].answer_height for sibling in arrangement.graph[parent])
        end = (middles[child], tops[child] - parts[child].answer_height)
        rows = self.summary.model.tree.rows
        share = rows[child] / (rows[arrangement.folding.root] or 1.0) if child >= 0 else 0.0
        points = [*_curve(start, (middles[child], bend)), end]
        texts = _answer_texts(self.summary, arrangement, child)
        return branch(self.summary, parent, child, points, 1 + round(12 * share) / 2, texts)


def _tops(graph: nx.DiGraph, root: int, parts: dict[int, _Parts], spacing: Spacing) -> dict[int, float]:
    tops = {root: parts[root].answer_height}
    for layer in nx.bfs_layers(graph, root):
        below = {
            node: tops[node]
            + parts[node].height
            + spacing.drop
            + max(parts[child].answer_height for child in graph[node])
            for node in layer
            if graph[node]
        }
        for node, top in below.items():
            tops.update(dict.fromkeys(graph[node], max(below.values()) if spacing.level else top))
    return tops


def _answer_texts(summary: Summary, arrangement: Arrangement, node: int) -> tuple[Text, ...]:
    parts = arrangement.parts[node]
    height = line_height(SMALL)
    top = arrangement.tops[node] - parts.answer_height
    return tuple(
        Text(arrangement.middles[node], top + (i + 0.5) * height, line, SMALL, summary.theme.ink)
        for i, line in enumerate(parts.answer)
    )


def _marked(summary: Summary, card: Card) -> Card:
    """Lit cards are outlined, with a gauge of their lit rows. A dot marks where trees part."""
    marks = summary.marks
    accent = summary.theme.accent
    box = card.box
    bars = list(card.bars)
    if share := marks.lit_share(card.node):
        bars.append(Box(box.x, box.height * (1 - share), 3, box.height * share, accent))
    if card.node in marks.parted:
        bars.append(Box(box.x - 3, -3, 9, 9, accent, summary.theme.paper, radius=4.5))
    if marks.is_lit(card.node) and not (card.kind == "leaf" and summary.is_cut(card.node)):
        box = replace(box, border=accent, border_width=2.0)
    return replace(card, box=box, bars=tuple(bars))


def _curve(start: Point, end: Point) -> list[Point]:
    """A cubic that leaves and arrives vertically."""
    (x0, y0) = start
    (x1, y1) = end
    steps = [i / 14 for i in range(15)]
    return [
        (x0 + (x1 - x0) * t * t * (3 - 2 * t), y0 + (y1 - y0) * t * (1.5 - 1.5 * t + t * t)) for t in steps
    ]
