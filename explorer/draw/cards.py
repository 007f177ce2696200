"""The cards of the top-down layout, each with its middle at x = 0 and its top at y = 0."""

from dataclasses import dataclass, replace

from explorer.base.wording import count
from explorer.data.values import display_name
from explorer.draw.lettering import LARGE, NORMAL, SMALL, line_height, width_of, wrap
from explorer.draw.shapes import Box, Card, CardKind, Text
from explorer.draw.summary import Summary
from explorer.draw.theme import blend, ink_on

_NARROWEST = 44
_BAR_HEIGHT = 5
_ROUND = 10
TAG_HEIGHT = 15


@dataclass(frozen=True)
class _Words:
    text: str
    size: float
    colour: str
    bold: bool = False


def split_card(summary: Summary, node: int, width: float, is_folded: bool) -> Card:
    """The question, and under it the rate, the mean or the class bar. Folded, it is tinted as a leaf is."""
    theme = summary.theme
    split = summary.model.tree.node(node)
    name = wrap("✎ " * split.is_edited + display_name(split.column), width, NORMAL, bold=True, most_lines=4)
    words = [_Words(line, NORMAL, theme.ink, bold=True) for line in name]
    if not summary.has_class_bars:
        words.append(_Words(summary.lead(node), SMALL, theme.ink if is_folded else theme.muted))
    if _shows_counts(summary):
        words += [_Words(line, SMALL, theme.ink) for line in _count_lines(summary, node, width)]
    fill = summary.tint(node) if is_folded and not summary.has_class_bars else theme.paper
    box = Box(0, 0, 0, 0, fill, theme.muted if split.is_edited else theme.line, 1.2, _ROUND)
    card = _stacked(node, "split", box, words, padding=6)
    return _with_class_bar(summary, card, inset=7) if summary.has_class_bars else card


def leaf_card(summary: Summary, node: int, width: float) -> Card:
    ink = summary.theme.ink
    model = summary.model
    if summary.has_class_bars:
        words = [_Words(line, NORMAL, ink, True) for line in wrap(summary.lead(node), width, NORMAL, True)]
    else:
        lead = summary.lead(node)
        words = [_Words(lead, LARGE if width_of(lead, LARGE, True) <= width else NORMAL, ink, bold=True)]
    if name := model.segment_names.get(node):
        words = [_Words(line, SMALL, ink, bold=True) for line in wrap(name, width, SMALL, True)] + words
    details = [summary.spread(node)] if model.schema.regression else []
    details += _count_lines(summary, node, width) if _shows_counts(summary) else [summary.rows(node)]
    details += summary.effective_rows(node)
    if model.tree.is_leaf[node] and model.tree.node(node).is_edited:
        details.append("✎ edited")
    words += [_Words(line, SMALL, ink) for line in details]
    box = Box(0, 0, 0, 0, summary.tint(node), blend(summary.tint(node), summary.theme.muted, 0.45), radius=2)
    if summary.rate_of is not None:
        return _with_prediction(summary, node, box, words, width)
    card = _stacked(node, "leaf", box, words, padding=3)
    return _with_class_bar(summary, card, inset=0) if summary.has_class_bars else card


def more_card(summary: Summary, node: int, hidden: list[int]) -> Card:
    tree = summary.model.tree
    theme = summary.theme
    words = [
        _Words(f"+{tree.widths[hidden].sum():,} more", NORMAL, theme.accent, bold=True),
        _Words(count(tree.rows[hidden].sum(), "row"), SMALL, theme.muted),
    ]
    card = _stacked(node, "more", Box(0, 0, 0, 0, theme.paper, theme.line, radius=2), words, padding=4)
    return replace(card, hover=("Click to show more branches",))


def tag_card(summary: Summary, node: int) -> Card:
    """Says what a folded node hides."""
    theme = summary.theme
    # Sized for all its leaves, so that it does not change the layout while they grow.
    widest, text = (
        "+" + count(leaves[node], "leaf", "leaves")
        for leaves in (summary.model.tree.leaves_below, summary.leaves_below)
    )
    grown = summary.model.tree.leaves_below[node]
    kept = summary.marks.kept
    if summary.is_cut(node):
        widest = text = f"{grown:,} cut"
    elif kept is not None and 0 < kept[node] < grown:
        widest = text = f"+{kept[node]:,} kept of {grown:,}"
    box = Box(0, 0, 0, 0, blend(theme.paper, theme.accent, 0.1), radius=TAG_HEIGHT / 2 - 1)
    card = _stacked(node, "tag", box, [_Words(widest, SMALL, theme.accent)], padding=4)
    return replace(card, texts=(replace(card.texts[0], text=text),), hover=("Click to unfold",))


def _shows_counts(summary: Summary) -> bool:
    return summary.look.counts and not summary.model.schema.regression


def _count_lines(summary: Summary, node: int, width: float) -> list[str]:
    counts = summary.class_counts(node) or [summary.rows(node)]
    together = " · ".join(counts)
    return [together] if width_of(together, SMALL) <= width else counts


def _stacked(node: int, kind: CardKind, box: Box, words: list[_Words], padding: float) -> Card:
    """`box`, sized to hold the lines."""
    width = max(_NARROWEST, *(width_of(line.text, line.size, line.bold) + 2 * padding for line in words))
    texts = []
    y = 1.0
    for line in words:
        height = line_height(line.size)
        texts.append(Text(0, y + height / 2, line.text, line.size, line.colour, line.bold))
        y += height
    return Card(node, kind, replace(box, x=-width / 2, width=width, height=y + 1), texts=tuple(texts))


def _with_prediction(summary: Summary, node: int, box: Box, words: list[_Words], width: float) -> Card:
    """A foot in the predicted class's colour, with its name.

    An arrow keeps the rate above it from being read as that class's.
    """
    colour = summary.class_colour(summary.model.node_predictions[node])
    has_room = all(width_of(f"→ {label}", SMALL) <= width for label in summary.model.schema.labels)
    name = wrap("→ " * has_room + summary.prediction(node), width, SMALL, most_lines=2)
    card = _stacked(node, "leaf", box, words + [_Words(line, SMALL, ink_on(colour)) for line in name], 3)
    height = len(name) * line_height(SMALL) + 1
    return replace(card, bars=(Box(card.box.x, card.box.height - height, card.box.width, height, colour),))


def _with_class_bar(summary: Summary, card: Card, inset: float) -> Card:
    box = card.box
    bars = class_bar(summary, card.node, Box(box.x + inset, box.height, box.width - 2 * inset, _BAR_HEIGHT))
    return replace(card, box=replace(box, height=box.height + _BAR_HEIGHT + inset / 2), bars=bars)


def class_bar(summary: Summary, node: int, room: Box) -> tuple[Box, ...]:
    bars = []
    left = room.x
    for colour, share in summary.class_bar(node):
        bars.append(Box(left, room.y, share * room.width, room.height, colour))
        left += share * room.width
    return tuple(bars)
