"""The outline layout, one line a node: for narrow panels, long names and splits with many branches."""

from dataclasses import dataclass, replace

import networkx as nx

from explorer.base.wording import count, shorten_apart
from explorer.data.values import display_name
from explorer.draw.cards import TAG_HEIGHT, class_bar, tag_card
from explorer.draw.folding import Folding
from explorer.draw.lettering import NORMAL, SMALL, line_height, width_of, wrap
from explorer.draw.marking import branch, faded_if_marked
from explorer.draw.shapes import Box, Card, Picture, Placing, Shape, Text
from explorer.draw.summary import Summary
from explorer.draw.theme import blend, ink_on

_WIDEST = 820
_NARROW = 480
_LEFT = 8  # leaves room for the mark where trees part
_HEADING = 15
_GAP = 5
_SPACE = 2
_MOST_PADDING = 12
_LEAST_TEXT = 90


@dataclass(frozen=True)
class _Columns:
    """The left sides and widths of what follows the conditions."""

    gauge: Box  # the rate, mean or class bar
    prediction: Box  # or, for regression, the spread
    right: float  # where the row counts end
    names: dict[str, str]  # the classes, shortened to fit

    @property
    def left(self) -> float:
        return min(self.gauge.x, self.prediction.x)


@dataclass(frozen=True)
class _Row:
    node: int
    indent: float
    lines: tuple[str, ...]
    room: float
    size: float
    question: str = ""  # ends the last line, in bold

    @property
    def height(self) -> float:
        return len(self.lines) * line_height(self.size)


class Outline:
    def __init__(self, summary: Summary) -> None:
        self.summary = summary
        self._width = min(summary.look.room[0], _WIDEST)
        self._least_padding = 0 if summary.look.compact else 2
        self._columns = self._make_columns()

    def fits(self, folding: Folding, at_ease: bool = False) -> bool:
        rows = self._rows(folding, folding.graph(self.summary.model.tree))
        return self._spare(rows) >= self._least_padding + 3 * at_ease

    def _spare(self, rows: list[_Row]) -> float:
        """The height that is left for each row."""
        return (self.summary.look.room[1] - _HEADING - 2 - sum(row.height for row in rows)) / len(rows)

    @property
    def _shows_spread(self) -> bool:
        """In a narrow panel the conditions need its room. The hover text still has it."""
        return self._width >= _NARROW

    def _make_columns(self) -> _Columns:
        summary = self.summary
        labels = self.summary.model.schema.labels
        right = self._width - 4
        if summary.model.schema.regression:
            names = {}
            prediction = (width_of(summary.spread(0), SMALL) + 8) * self._shows_spread
            gauge = width_of(summary.lead(0), SMALL, bold=True) + 16
        else:
            most = self._width * (0.26 if summary.has_class_bars else 0.18) / SMALL
            names = dict(zip(labels, shorten_apart(labels, most), strict=True))
            prediction = max(34, *(width_of(name, SMALL) + 6 for name in names.values()))
            gauge = 34
        gauge = max(gauge, self._width / 6 - 22)
        left = right - max(width_of(self._rows_text(0), SMALL), 26) - 2 * _GAP - prediction - gauge
        if summary.model.schema.regression:
            return _Columns(Box(left, 0, gauge, 0), Box(left + gauge + _GAP, 0, prediction, 0), right, names)
        # A split has no prediction, so with that column first its condition can run on into it.
        return _Columns(Box(left + prediction + _GAP, 0, gauge, 0), Box(left, 0, prediction, 0), right, names)

    def _rows_text(self, node: int) -> str:
        model = self.summary.model
        by_class = self.summary.look.counts and 0 < len(model.schema.classes) <= 5
        amounts = model.tree.counts[node] if by_class else [model.tree.rows[node]]
        return " : ".join(count(amount, "row").split()[0] for amount in amounts)

    def _rows(self, folding: Folding, graph: nx.DiGraph) -> list[_Row]:
        depths = nx.single_source_shortest_path_length(graph, folding.root)
        is_narrow = self._width < _NARROW
        size = SMALL if is_narrow else NORMAL
        step = 18.0 if not is_narrow else 6.0 if self.summary.look.compact else 8.0
        step = min(step, (self._columns.left - _LEFT - _LEAST_TEXT) / max(*depths.values(), 1))
        rows = []
        for node in nx.dfs_preorder_nodes(graph, folding.root):
            indent = _LEFT + depths[node] * max(step, 0)
            room = self._text_end(folding, node) - indent - _GAP
            lines = wrap(self._condition(folding, node, room, size), room, size, most_lines=8)
            row = _Row(node, indent, lines, room, size)
            rows.append(self._with_question(row) if self.summary.look.compact and graph[node] else row)
        return rows

    def _with_question(self, row: _Row) -> _Row:
        name = display_name(self.summary.model.tree.node(row.node).column)
        *start, end = wrap(f"→ {name}?", row.room, row.size, bold=True, most_lines=8)
        if start or width_of(row.lines[-1], row.size) + _SPACE + width_of(end, row.size, True) > row.room:
            row = replace(row, lines=(*row.lines, *start, ""))
        return replace(row, question=end)

    def _is_leaf(self, node: int) -> bool:
        summary = self.summary
        return (
            bool(summary.model.tree.is_leaf[node]) or not summary.marks.is_made(node) or summary.is_cut(node)
        )

    def _text_end(self, folding: Folding, node: int) -> float:
        summary = self.summary
        is_split = node in folding.opened and not self._is_leaf(node) and summary.marks.made is None
        end = self._columns.gauge.x if is_split else self._columns.left
        return min(end, self._tag(node).box.x) if folding.hides_below(summary.model.tree, node) else end

    def _condition(self, folding: Folding, node: int, room: float, size: float) -> str:
        tree = self.summary.model.tree
        if node < 0:
            return f"+{tree.widths[folding.branches(tree, ~node)[1]].sum():,} more"
        name = self.summary.model.segment_names.get(node)
        suffix = f" → {name}" * bool(name) + " ✎" * tree.node(node).is_edited
        if node == 0:
            return "All rows" + suffix
        answer = self.summary.answers[node]
        text = answer.text(self._answer_room(node, room, size))
        if self.summary.look.compact and node != folding.root:
            return text + suffix
        return f"{answer.column}{' ' if text[:1] in '≤>' and not answer.labels else ': '}{text}{suffix}"

    def _answer_room(self, node: int, room: float, size: float) -> float:
        """What the line's other words leave for naming labels."""
        answer = self.summary.answers[node]
        tree = self.summary.model.tree
        others = f"{answer.column}: "
        if self.summary.look.compact:
            others = "" if tree.is_leaf[node] else f" → {display_name(tree.node(node).column)}?"
        return room * SMALL / size - width_of(others + " or missing" * answer.or_missing, SMALL)

    def _tag(self, node: int) -> Card:
        """In the prediction's place if it fits there, or else before the figures."""
        tag = tag_card(self.summary, node)
        room = self._columns.prediction
        columns = self._columns
        if self.summary.is_cut(node):
            return tag.placed(Placing(columns.left - tag.box.width / 2))
        if tag.box.width <= room.width:
            return tag.placed(Placing(room.x + room.width / 2))
        return tag.placed(Placing(columns.gauge.x - _GAP - tag.box.width / 2))

    def picture(self, folding: Folding) -> Picture:
        summary = self.summary
        tree = self.summary.model.tree
        graph = folding.graph(tree)
        rows = self._rows(folding, graph)
        padding = min(max(self._spare(rows) // 1, self._least_padding), _MOST_PADDING)
        cards = []
        branches = []
        groups = []
        corners: dict[int, tuple[float, float]] = {}  # where the lines to a drawn split's children start
        bottom = float(_HEADING)
        for row in rows:
            box = Box(0, bottom, self._width, row.height + padding)
            bottom += box.height
            parent = next(graph.predecessors(row.node), None)
            if parent is not None and parent not in corners:
                continue
            if summary.marks.is_made(row.node):
                corners[row.node] = (row.indent + 2, bottom - padding / 2)
            if parent is not None:
                y = box.y + padding / 2 + line_height(row.size) / 2
                points = [
                    corners[parent],
                    (corners[parent][0], y),
                    (max(row.indent - 2, corners[parent][0]), y),
                ]
                branches.append(branch(summary, parent, row.node, points, 1.0))
            cards += [faded_if_marked(summary, card) for card in self._cards(folding, row, box)]
            if row.node > 0:
                groups.append(
                    summary.answers[row.node].group(self._answer_room(row.node, row.room, row.size))
                )
        picture = Picture(
            cards, branches, self._width, bottom + 2, summary.theme, "outline", self._headings()
        )
        return replace(picture, groups=[group for group in groups if group]).placed(
            Placing(scale=summary.look.scale)
        )

    def _headings(self) -> list[Shape]:
        summary = self.summary
        columns = self._columns
        if summary.model.schema.regression:
            words = ["mean", "spread" * self._shows_spread]
        else:
            words = ["mix" if summary.rate_of is None else self._rate_heading(summary.rate_of), "predicts"]
        gauge = columns.gauge
        prediction = columns.prediction
        muted = summary.theme.muted
        return [
            Text(gauge.x + gauge.width - 2, _HEADING / 2, words[0], SMALL, muted, anchor="end"),
            Text(prediction.x + prediction.width / 2, _HEADING / 2, words[1], SMALL, muted),
            Text(columns.right, _HEADING / 2, "rows", SMALL, muted, anchor="end"),
        ]

    def _rate_heading(self, code: int) -> str:
        """The class, where it fits beside the heading of the predictions."""
        columns = self._columns
        label = self.summary.model.schema.labels[code]
        room = columns.gauge.width + (columns.prediction.width - width_of("predicts", SMALL)) / 2
        return next((text for text in (f"% {label}", label) if width_of(text, SMALL) <= room), "rate")

    def _cards(self, folding: Folding, row: _Row, box: Box) -> list[Card]:
        summary = self.summary
        node = row.node
        theme = self.summary.theme
        middle = box.y + box.height / 2
        first = middle - (row.height - line_height(row.size)) / 2
        colour = theme.accent if node < 0 else theme.ink
        texts = [
            Text(row.indent, first + i * line_height(row.size), line, row.size, colour, anchor="start")
            for i, line in enumerate(row.lines)
        ]
        if row.question:
            last = texts[-1]
            x = last.x + (width_of(last.text, row.size) + _SPACE) * bool(last.text)
            texts = [text for text in texts if text.text] + [replace(last, x=x, text=row.question, bold=True)]
        if node < 0:
            return [Card(~node, "more", box, texts=tuple(texts), hover=("Click to show more branches",))]
        is_leaf = self._is_leaf(node)
        texts.append(
            Text(self._columns.right, middle, self._rows_text(node), SMALL, theme.muted, anchor="end")
        )
        shapes = [*self._marks(node, box), *self._gauge(node, middle, is_leaf), *texts]
        shapes += self._prediction(node, middle) if is_leaf else []
        bars = tuple(shape for shape in shapes if isinstance(shape, Box))
        words = tuple(shape for shape in shapes if isinstance(shape, Text))
        cards = [Card(node, "leaf" if is_leaf else "split", box, bars, words, summary.hover(node))]
        if folding.hides_below(summary.model.tree, node) and summary.marks.is_made(node):
            cards.append(self._tag(node).placed(Placing(0, middle - TAG_HEIGHT / 2)))
        return cards

    def _marks(self, node: int, box: Box) -> list[Box]:
        """A lit row is shaded, as far as its share of lit rows."""
        marks = self.summary.marks
        theme = self.summary.theme
        boxes = []
        if marks.is_lit(node) and not self.summary.is_cut(node):
            width = max((marks.lit_share(node) or 1.0) * (self._columns.left - 7), 3)
            boxes.append(Box(5, box.y + 1, width, box.height - 2, blend(theme.paper, theme.accent, 0.22)))
        if node in marks.parted:
            boxes.append(Box(0, box.y + 1, 4, box.height - 2, theme.accent))
        return boxes

    def _centred(self, column: Box, middle: float) -> Box:
        height = 12 if self.summary.look.compact else 13  # so that those of the closest rows stay apart
        return replace(column, y=middle - height / 2, height=height)

    def _gauge(self, node: int, middle: float, is_leaf: bool) -> list[Shape]:
        summary = self.summary
        theme = self.summary.theme
        room = self._centred(self._columns.gauge, middle)
        if summary.has_class_bars:
            return list(class_bar(summary, node, room if is_leaf else replace(room, y=middle - 2, height=4)))
        colour = theme.ink if is_leaf else theme.muted
        text = Text(room.x + room.width - 2, middle, summary.lead(node), SMALL, colour, is_leaf, "end")
        if not is_leaf:
            return [text]
        share = summary.level(node) if summary.rate_of is None else summary.shares(node)[summary.rate_of]
        return [
            replace(room, fill=blend(theme.paper, theme.line, 0.2)),
            replace(room, width=room.width * share, fill=blend(theme.paper, summary.hue, 0.5)),
            text,
        ]

    def _prediction(self, node: int, middle: float) -> list[Shape]:
        summary = self.summary
        room = self._centred(self._columns.prediction, middle)
        x = room.x + room.width / 2
        if summary.model.schema.regression:
            return [Text(x, middle, summary.spread(node), SMALL, summary.theme.muted)] * self._shows_spread
        colour = summary.class_colour(summary.model.node_predictions[node])
        name = self._columns.names[summary.prediction(node)]
        return [replace(room, fill=colour), Text(x, middle, name, SMALL, ink_on(colour))]
