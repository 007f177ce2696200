"""What a node's card says, and its colours."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from explorer.base.wording import count, number, percent, shorten, shorten_apart, text_width
from explorer.data.schema import Column, Schema
from explorer.draw.theme import Theme, blend
from explorer.explain.conditions import answer_text, condition_text
from explorer.model import FittedTree
from explorer.tree.conditions import Condition, path_conditions

_STRONGEST_TINT = 0.42  # text stays legible on it
_MOST_SHORTENED = 200
_short_labels = lru_cache(64)(shorten_apart)  # every card asks, and there can be 1,000 classes


def short_names(schema: Schema, shown: Sequence[Column], width: float) -> dict[str, str]:
    """Told apart from all the table's columns or, in a wide table, from the others that are shown."""
    columns = schema.columns if len(schema.columns) <= _MOST_SHORTENED else shown
    names = tuple(dict.fromkeys(column.name for column in columns))
    return dict(zip(names, _short_labels(names, width), strict=True))


def title_lines(condition: Condition, short_name: str, width: float) -> list[str]:
    """A condition on one line if it fits, or else the column on one and its test on the next."""
    test = answer_text(condition, most_labels=4)
    if condition.column.kind == "numeric":
        test = _short_numbers(test.replace(" and ", ", "))
    line = " ".join(f"{condition.column.name} {test}".split())
    if text_width(line) <= width:
        return [line]
    if text_width(test) > width:
        test = _terse(condition, width)
    return [short_name, shorten(test, width)]


def _terse(condition: Condition, width: float) -> str:
    column = condition.column
    if column.kind != "categorical":
        return _short_numbers(answer_text(condition, terse=True).replace(" and ", ", "))
    test = answer_text(condition, terse=True)
    if text_width(test) <= width or len(column.labels) > _MOST_SHORTENED:
        return test
    # The labels are cut until it fits, and so that the branches do not all read alike.
    for room in np.arange(width - 1.5, 2.5, -1.0).tolist():
        short = replace(column, labels=tuple(_short_labels(column.labels, room)))
        if text_width(test := answer_text(replace(condition, column=short), terse=True)) <= width:
            break
    return test


def _short_numbers(text: str) -> str:
    """Drop the far digits of long decimals, visibly. The hover text has them in full."""

    def short(match: re.Match[str]) -> str:
        whole, decimals = match.groups()
        keep = max(6 - len(whole.lstrip("0")), 2) + (
            len(decimals) - len(decimals.lstrip("0")) if whole == "0" else 0
        )
        return match[0] if len(decimals) <= keep + 1 else f"{whole}.{decimals[:keep]}…"

    return re.sub(r"(\d+)\.(\d+)(?![\de])", short, text)


@dataclass(frozen=True, eq=False)
class Painter:
    """Cards are tinted by class and purity, by the rate of the class `rate_of`, or by their mean."""

    model: FittedTree
    colours: Mapping[str, str]
    theme: Theme
    rate_of: int | None = None

    def shares(self, node: int) -> np.ndarray:
        """Of real rows, whatever the class weights."""
        counts = self.model.tree.counts[node]
        return counts / (counts.sum() or 1.0)

    @cached_property
    def _span(self) -> tuple[float, float]:
        """The range of means or rates, among nodes large enough not to be flukes."""
        tree = self.model.tree
        large = np.flatnonzero(tree.rows >= max(tree.rows[0] / 200, 1e-9))
        values = (
            tree.means[large] if self.rate_of is None else tree.counts[large, self.rate_of] / tree.rows[large]
        )
        return float(values.min()), float(values.max())

    def _level(self, value: float) -> float:
        low, high = self._span
        return float(np.clip((value - low) / (high - low), 0, 1)) if high > low else 0.5

    def fill(self, node: int) -> str:
        labels, predicted = self.model.schema.labels, self.model.node_predictions[node]
        if self.model.tree.rows[node] == 0:
            return self.theme.paper
        if self.model.schema.regression:
            colour, strength = self.theme.accent, self._level(predicted)
        elif self.rate_of is not None:
            colour, strength = (
                self.colours[labels[self.rate_of]],
                self._level(self.shares(node)[self.rate_of]),
            )
        else:
            even = 1 / len(labels)
            colour, strength = (
                self.colours[labels[predicted]],
                max(self.shares(node)[predicted] - even, 0) / (1 - even),
            )
        return blend(self.theme.paper, colour, 0.05 + (_STRONGEST_TINT - 0.05) * strength)

    def strips(self, node: int) -> list[tuple[str, float]]:
        """The bar along the card's foot, as colours and their shares of its length."""
        if self.model.schema.regression:
            level = 0.03 + 0.97 * self._level(self.model.node_predictions[node])
            return [(self.theme.accent, level), (blend(self.theme.paper, self.theme.line, 0.5), 1 - level)]
        shares = zip(self.model.schema.labels, self.shares(node).tolist(), strict=True)
        return [(self.colours[label], share) for label, share in shares if share > 0]

    def prediction_line(self, node: int, width: float) -> str:
        predicted, labels = self.model.node_predictions[node], self.model.schema.labels
        if self.model.schema.regression:
            return f"mean {number(predicted)}"
        if self.model.tree.rows[node] == 0:
            return shorten(labels[predicted], width)
        shown = predicted if self.rate_of is None else self.rate_of
        share = percent(self.shares(node)[shown])
        if shown == predicted:
            return f"{_short_labels(labels, width - text_width(share) - 0.6)[shown]} · {share}"
        both = f"{labels[predicted]} · {share} {labels[shown]}"
        return both if text_width(both) <= width + 1 else f"{share} {shorten(labels[shown], width - 3)}"

    def rows_line(self, node: int) -> str:
        rows = self.model.tree.rows
        return f"{count(rows[node], 'row')} · {percent(rows[node] / rows[0])}" if rows[node] else "no rows"

    def hover_lines(self, node: int) -> list[str]:
        tree, labels = self.model.tree, self.model.schema.labels
        lines = [
            shorten(condition_text(condition, most_labels=8), 44)
            for condition in path_conditions(tree, node)[-8:]
        ] or ["All rows"]
        if not self.model.schema.regression:
            lines.append(f"→ predicts {shorten(labels[self.model.node_predictions[node]], 30)}")
            for code in np.argsort(-tree.counts[node], kind="stable")[:5]:
                if tree.counts[node, code] > 0:
                    lines.append(f"{shorten(labels[code], 30)}: {count(tree.counts[node, code], 'row')}")
        return lines

    def legend(self, nodes: list[int]) -> list[tuple[str, str]]:
        """Labels and colours: every class if they are few, or else those that `nodes` predict."""
        labels = self.model.schema.labels
        if self.model.schema.regression:
            return [(f"stronger colour: higher mean {self.model.schema.target.name}", self.theme.accent)]
        codes = (
            range(len(labels))
            if len(labels) <= 8
            else sorted(set(self.model.node_predictions[nodes].tolist()))
        )
        return [(labels[code], self.colours[labels[code]]) for code in codes]
