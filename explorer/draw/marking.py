"""The emphasis of `Marks`, for both layouts."""

from dataclasses import replace

from explorer.draw.shapes import Branch, Card, Line, Point, Text
from explorer.draw.summary import Summary
from explorer.draw.theme import Theme, blend


def branch(
    summary: Summary, parent: int, child: int, points: list[Point], width: float, texts: tuple[Text, ...] = ()
) -> Branch:
    theme = summary.theme
    marks = summary.marks
    if marks.is_faded(child if child >= 0 else parent):
        return Branch(parent, child, Line(tuple(points), 1.0, theme.line, dashed=True), _faint(texts, theme))
    if child >= 0 and marks.is_lit(child):
        return Branch(parent, child, Line(tuple(points), max(width, 2.0), theme.accent), texts)
    return Branch(parent, child, Line(tuple(points), width, theme.line), texts)


def faded_if_marked(summary: Summary, card: Card) -> Card:
    """A tag fades only if all that it hides does."""
    theme = summary.theme
    box = card.box
    nodes = summary.model.tree.children(card.node) if card.kind in ("tag", "more") else [card.node]
    if not all(map(summary.marks.is_faded, nodes)):
        return card
    box = replace(
        box, fill=box.fill and theme.paper, border=box.border and blend(theme.paper, theme.line, 0.55)
    )
    bars = tuple(replace(bar, fill=bar.fill and blend(theme.paper, bar.fill, 0.15)) for bar in card.bars)
    return replace(card, box=box, bars=bars, texts=_faint(card.texts, theme))


def _faint(texts: tuple[Text, ...], theme: Theme) -> tuple[Text, ...]:
    return tuple(replace(text, colour=blend(theme.paper, theme.muted, 0.8), bold=False) for text in texts)
