"""Measuring and wrapping the words in a picture."""

import re
from collections.abc import Iterator
from functools import lru_cache

from explorer.base.wording import text_width

SMALL = 11  # pixels; nothing is smaller
NORMAL = 12
LARGE = 14
WIDEST_TEXT = 180
_WIDEST_WORD = 120  # a longer word is broken
_MOST_CHARACTERS = 3_000
_SPACES = re.compile(r"(?<=[^≤>→] )")  # a sign stays with what follows it
# After a joining sign, inside camelCase, or after a Chinese, Japanese or Korean character.
_JOINTS = re.compile(
    r"(?<=[^\W\d][-_/.])(?=\w)|(?<=[a-z]{2})(?=[A-Z][a-z])|(?<=[\u2e80-\ud7af\uff00-\uffef])"
)


def line_height(size: float) -> float:
    return size + 2


@lru_cache(8_192)
def width_of(text: str, size: float, bold: bool = False) -> float:
    return text_width(text) * size * (1.05 if bold else 1.0)


@lru_cache(8_192)
def wrap(text: str, width: float, size: float, bold: bool = False, most_lines: int = 3) -> tuple[str, ...]:
    """Lines grow wider than `width` rather than split a word or be too many. Only the end is ever lost."""
    text = " ".join(text[:_MOST_CHARACTERS].split())
    lines = _fill(text, width, size, bold)
    while len(lines) > most_lines and width < WIDEST_TEXT:
        width = min(width + 12, WIDEST_TEXT)
        lines = _fill(text, width, size, bold)
    if len(lines) > most_lines:
        lines = [*lines[: most_lines - 1], lines[most_lines - 1] + "…"]
    return tuple(lines)


def _fill(text: str, width: float, size: float, bold: bool) -> list[str]:
    lines = [""]
    for piece in _pieces(text, width, size, bold):
        if lines[-1] and width_of((lines[-1] + piece).rstrip(), size, bold) > width:
            lines.append("")
        lines[-1] += piece
    return [line.strip() for line in lines]


def _pieces(text: str, width: float, size: float, bold: bool) -> Iterator[str]:
    """Words; the parts of those that are wider than a line; and the letters of very long parts."""
    for word in _SPACES.split(text):
        for part in _JOINTS.split(word) if width_of(word.rstrip(), size, bold) > width else [word]:
            yield from part if width_of(part, size, bold) > max(width, _WIDEST_WORD) else [part]
