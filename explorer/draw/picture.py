"""The one picture of a tree, for every page and export."""

from collections.abc import Mapping
from dataclasses import replace

from explorer.base.arrays import Array
from explorer.draw.diagram import Diagram
from explorer.draw.folding import Folding, opening_view, whole_tree
from explorer.draw.look import Look, Marks
from explorer.draw.outline import Outline
from explorer.draw.overview import with_overview
from explorer.draw.shapes import Picture
from explorer.draw.summary import Summary
from explorer.draw.theme import LIGHT, Theme, class_colours
from explorer.model import FittedTree

_NARROWEST_DIAGRAM = 520
_MOST_LEAVES_WHOLE = 64  # no screen holds more, so it is not tried


def fitting_view(model: FittedTree, look: Look, root: int = 0, first: Array | None = None) -> Folding:
    """All that is under `root` if it fits the look's room, and otherwise its top. See `opening_view`."""
    tree = model.tree
    layout = _layout(_summary(model, look))
    if tree.leaves_below[root] <= _MOST_LEAVES_WHOLE and layout.fits(whole := whole_tree(tree, root)):
        return whole

    def has_room(folding: Folding) -> bool:
        is_wanted = first is not None and first[list(folding.opened)].all()
        return layout.fits(folding, at_ease=not is_wanted)

    return opening_view(tree, has_room, root, first)


def fits(model: FittedTree, folding: Folding, look: Look) -> bool:
    """Whether the picture can be made within the look's room."""
    return _layout(_summary(model, look)).fits(folding)


def make_picture(
    model: FittedTree,
    folding: Folding,
    look: Look | None = None,
    colours: Mapping[str, str] | None = None,
    theme: Theme = LIGHT,
    marks: Marks | None = None,
) -> Picture:
    """`colours` are by class. A top-down picture of part of a tree has an overview of the whole."""
    summary = _summary(model, look or Look(), colours, theme, marks)
    picture = _layout(summary).picture(folding)
    nodes = [card.node for card in picture.cards if card.kind in ("split", "leaf")]
    if picture.layout == "tree" and len(nodes) < len(model.tree) and summary.marks.made is None:
        picture = with_overview(picture, model.tree, summary.look.scale)
    has_spread = any(text.text.startswith("±") for card in picture.cards for text in card.texts)
    return replace(picture, caption=summary.caption(has_spread), legend=summary.legend(nodes))


def _summary(
    model: FittedTree,
    look: Look,
    colours: Mapping[str, str] | None = None,
    theme: Theme = LIGHT,
    marks: Marks | None = None,
) -> Summary:
    return Summary(model, look, colours or class_colours(model.schema.labels), theme, marks or Marks())


def _layout(summary: Summary) -> Diagram | Outline:
    """Unless one is chosen: top-down, if there is room for the first split."""
    look = summary.look
    diagram = Diagram(summary)
    if look.layout == "auto":
        is_narrow = look.room[0] < _NARROWEST_DIAGRAM or diagram.is_too_wide(Folding().unfold(0))
        return Outline(summary) if is_narrow else diagram
    return diagram if look.layout == "tree" else Outline(summary)
