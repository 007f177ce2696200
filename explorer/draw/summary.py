"""What a picture says of each node, and in which colours."""

import textwrap
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from explorer.base.arrays import Array
from explorer.base.wording import count, percent, shorten
from explorer.data.values import amount_text, display_name
from explorer.draw.answers import Answers
from explorer.draw.look import Look, Marks
from explorer.draw.theme import Theme, blend
from explorer.explain.conditions import rule_lines
from explorer.explain.short_cuts import worded_tree
from explorer.model import FittedTree
from explorer.tree.tree import Tree

_STRONGEST_TINT = 0.5  # text stays legible on it
_MOST_LABELS = 30
_MOST_CLASSES = 5
_HOVER_LETTERS = 64
_RULES: WeakKeyDictionary[Tree, dict[int, list[str]]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Summary:
    model: FittedTree
    look: Look
    colours: Mapping[str, str]
    theme: Theme
    marks: Marks

    @cached_property
    def answers(self) -> Answers:
        return Answers(self.model)

    @cached_property
    def rate_of(self) -> int | None:
        """The class whose rate every node leads with."""
        n_classes = len(self.model.schema.classes)
        if self.look.rate_of is not None and self.look.rate_of < n_classes:
            return self.look.rate_of
        return self.model.positive if self.model.has_two_classes else None

    @property
    def has_class_bars(self) -> bool:
        return self.rate_of is None and not self.model.schema.regression

    @property
    def hue(self) -> str:
        """Of the rate or the mean."""
        return self.theme.accent if self.rate_of is None else self.class_colour(self.rate_of)

    def class_colour(self, code: int) -> str:
        return self.colours[self.model.schema.labels[code]]

    def is_cut(self, node: int) -> bool:
        """Whether it stays but all below it is faded, so that it is now a leaf."""
        children = self.model.tree.children(node)
        return bool(children) and not self.marks.is_faded(node) and all(map(self.marks.is_faded, children))

    def shares(self, node: int) -> Array:
        """Of the classes, whatever the class weights."""
        counts = self.model.tree.weighted_counts[node]
        return counts / (counts.sum() or 1.0)

    def lead(self, node: int) -> str:
        """The rate or the mean; with class bars, the predicted class."""
        if self.model.schema.regression:
            return amount_text(self.model.node_predictions[node], self.model.schema.target)
        if self.rate_of is None:
            return self.prediction(node)
        return percent(self.shares(node)[self.rate_of]) if self.model.tree.rows[node] else "–"

    def prediction(self, node: int) -> str:
        return self.model.schema.labels[self.model.node_predictions[node]]

    def spread(self, node: int) -> str:
        spread = self.model.tree.node(node).spread
        return "± " + amount_text(
            spread if spread >= 100 else float(f"{spread:.3g}"), self.model.schema.target
        )

    def rows(self, node: int) -> str:
        rows = self.model.tree.rows[node]
        return count(rows, "row") if rows else "no rows"

    def effective_rows(self, node: int) -> list[str]:
        """With survey weights: how many equal rows would be as precise."""
        tree = self.model.tree
        return [f"{tree.effective_rows[node]:,.0f} effective"] if tree.is_weighted and tree.rows[node] else []

    @cached_property
    def leaves_below(self) -> Array:
        """By node, counting only the splits that are made."""
        tree = self.model.tree
        if self.marks.made is None:
            return tree.leaves_below
        is_made = np.isin(np.arange(len(tree)), list(self.marks.made))
        return tree.sum_upwards((~is_made & is_made[tree.parents]) * np.maximum(tree.widths, 1))

    def class_counts(self, node: int) -> list[str]:
        """Such as "9 yes": both of two classes, or the largest of more."""
        counts = self.model.tree.counts[node]
        labels = self.model.schema.labels
        codes = [code for code in np.argsort(-counts, kind="stable") if counts[code] > 0]
        shown = range(len(labels)) if len(labels) == 2 else codes[:_MOST_CLASSES]
        lines = [count(counts[code], name := shorten(labels[code], 14), name) for code in shown]
        return lines + [f"+{count(len(codes) - len(shown), 'class', 'classes')}"] * (len(codes) > len(shown))

    def class_bar(self, node: int) -> list[tuple[str, float]]:
        """Colours and their shares of its length."""
        shares = self.shares(node)
        return [(self.class_colour(code), float(shares[code])) for code in np.flatnonzero(shares).tolist()]

    @cached_property
    def _values(self) -> Array:
        tree = self.model.tree
        if self.rate_of is None:
            return tree.means
        return tree.weighted_counts[:, self.rate_of] / np.maximum(tree.total_weights, 1e-300)

    @cached_property
    def _span(self) -> tuple[float, float]:
        """The range of means or rates, among nodes large enough not to be flukes."""
        rows = self.model.tree.rows
        values = self._values[rows >= max(rows[0] / 200, 1e-9)]
        return float(values.min()) if self.rate_of is None else 0.0, float(values.max())

    def level(self, node: int) -> float:
        """Where its rate or mean lies among the tree's, from 0 to 1."""
        low, high = self._span
        return min(max((float(self._values[node]) - low) / (high - low), 0.0), 1.0) if high > low else 0.5

    def tint(self, node: int) -> str:
        if self.model.tree.rows[node] == 0:
            return self.theme.paper
        if self.has_class_bars:
            predicted = self.model.node_predictions[node]
            colour = self.class_colour(predicted)
            strength = 0.6 * self.shares(node)[predicted]
        else:
            colour = self.hue
            strength = self.level(node)
        return blend(self.theme.paper, colour, 0.05 + (_STRONGEST_TINT - 0.05) * strength)

    def hover(self, node: int) -> tuple[str, ...]:
        tree = self.model.tree
        marks = self.marks
        lines = [self.model.segment_names.get(node, "")]
        lines += _rule(worded_tree(self.model), node)
        lines.append(f"{self.rows(node)}, {percent(tree.total_weights[node] / tree.total_weights[0])} of all")
        lines += self.effective_rows(node)
        if self.model.schema.regression:
            lines.append(f"→ mean {self.lead(node)} {self.spread(node)}")
        else:
            lines += [" · ".join(self.class_counts(node)), f"→ predicts {shorten(self.prediction(node), 40)}"]
        if marks.lit_share(node):
            lines.append(f"{percent(marks.lit_share(node))} of these rows are selected")
        lines += ["✎ edited by hand"] * tree.node(node).is_edited + [marks.note(node)]
        return tuple(part for line in lines for part in _wrapped(line))

    def caption(self, has_spread: bool) -> str:
        notes = [self._figures_caption(has_spread)]
        notes += ["Rows are weighted."] * self.model.tree.is_weighted
        notes += ["All rows are counted, so none is left for testing."] * self.model.is_recounted
        return " ".join(notes)

    def _figures_caption(self, has_spread: bool) -> str:
        target = shorten(display_name(self.model.schema.target), 24)
        if self.model.schema.regression:
            return f"Figures are the mean {target}{', ± its standard deviation' * has_spread}."
        if self.rate_of is None:
            return f"Bars show the mix of {target}; a leaf names its prediction."
        label = shorten(self.model.schema.labels[self.rate_of], 20)
        return f"Figures are the share with {target} = {label}; a leaf's label is its prediction."

    def legend(self, nodes: list[int]) -> list[tuple[str, str]]:
        """Labels and colours, largest first: every class if few, or else those that `nodes` predict."""
        labels = self.model.schema.labels
        codes = range(len(labels)) if len(labels) <= 8 else np.unique(self.model.node_predictions[nodes])
        rows = self.model.tree.counts[0]
        return [
            (labels[code], self.class_colour(code)) for code in sorted(codes, key=lambda code: -rows[code])
        ]


def _rule(tree: Tree, node: int) -> list[str]:
    """Kept, since the Pruning page draws the same nodes at each move of its slider."""
    rules = _RULES.setdefault(tree, {})
    if node not in rules:
        rules[node] = rule_lines(tree, node, most_labels=_MOST_LABELS) or ["All rows"]
    return rules[node]


def _wrapped(line: str) -> list[str]:
    if len(line) > _HOVER_LETTERS or not line.isprintable():
        return textwrap.wrap(line, _HOVER_LETTERS, max_lines=10)
    return [line] * bool(line)
