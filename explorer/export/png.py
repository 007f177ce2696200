"""The picture as PNG, drawn by Pillow with the fonts that this computer has."""

import io
import math
from contextlib import suppress
from functools import cache
from typing import Any

from PIL import Image, ImageDraw, ImageFont
from PIL.ImageFont import FreeTypeFont

from explorer.base.errors import InputError
from explorer.draw.shapes import Box, Line, Picture, Placing, Text
from explorer.export.drawing import plain_picture
from explorer.export.rules import one_line
from explorer.model import FittedTree

MOST_PIXELS, MOST_SIDE = 40_000_000, 32_000  # beyond these, viewers refuse an image
# Regular and bold, as Linux, Windows and macOS name them. From Noto to Arial Unicode they cover Chinese.
FONTS = (
    ("LiberationSans-Regular.ttf", "LiberationSans-Bold.ttf"),
    ("arial.ttf", "arialbd.ttf"),
    ("Arial.ttf", "Arial Bold.ttf"),
    ("NotoSansCJK-Regular.ttc", "NotoSansCJK-Bold.ttc"),
    ("msyh.ttc", "msyhbd.ttc"),
    ("Hiragino Sans GB.ttc", "Hiragino Sans GB.ttc"),
    ("wqy-zenhei.ttc", "wqy-zenhei.ttc"),
    ("Arial Unicode.ttf", "Arial Unicode.ttf"),
    ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf"),
)
_MOST_SMOOTHED = 1_500_000
_ANCHORS = {"start": "ls", "middle": "ms", "end": "rs"}
_SIMPLER = str.maketrans({"≤": "<=", "✎": "*", "…": "...", "·": "-", "→": "->", "–": "-", "“": '"', "”": '"'})


def to_png(model: FittedTree, sideways: bool = False) -> bytes:
    return png_of(plain_picture(model, sideways))


def png_of(picture: Picture) -> bytes:
    """Two pixels to each of the SVG's, or fewer for a large tree."""
    width, height = picture.width, picture.height
    scale = min(2.0, MOST_SIDE / max(width, height), math.sqrt(MOST_PIXELS / (width * height)))
    # Pillow does not smooth lines, so a small picture is drawn larger and then reduced.
    excess = 2 if width * height < _MOST_SMOOTHED else 1
    large = picture.placed(Placing(scale=scale * excess))
    image = Image.new("RGB", (round(large.width), round(large.height)), picture.theme.paper)
    pen = ImageDraw.Draw(image)
    fonts = cache(_Fonts)
    for shape in large.shapes():
        if isinstance(shape, Line):
            pen.line(shape.points, shape.colour, max(round(shape.width), 1), "curve")
        elif isinstance(shape, Box):
            corners = (shape.x, shape.y, shape.x + shape.width, shape.y + shape.height)
            pen.rounded_rectangle(
                corners, shape.radius, shape.fill, shape.border, max(round(shape.border_width), 1)
            )
        else:
            text, font = fonts(shape.size).for_words(shape)
            pen.text((shape.x, shape.baseline), text, shape.colour, font, _ANCHORS[shape.anchor])
    file = io.BytesIO()
    image.reduce(excess).save(file, "PNG", dpi=(96 * scale, 96 * scale))
    return file.getvalue()


class _Fonts:
    """Pillow does not borrow a missing letter from another font, so each line gets one that has them all."""

    def __init__(self, size: float) -> None:
        self._by_weight: list[list[Any]] = [[], []]
        self._known: dict[tuple[FreeTypeFont, str], bool] = {}
        for bold, fonts in enumerate(self._by_weight):
            for names in FONTS:
                with suppress(OSError):  # not installed
                    fonts.append(ImageFont.truetype(names[bold], size))
            fonts.append(ImageFont.load_default(size))

    def for_words(self, words: Text) -> tuple[str, FreeTypeFont]:
        fonts = self._by_weight[words.bold] + self._by_weight[False]
        written = one_line(words.text)
        for text in (written, written.translate(_SIMPLER)):
            for font in fonts:
                if all(self._has(font, letter) for letter in text):
                    return text, font
        raise InputError(
            f"No font on this computer can draw “{written}”. Use the SVG, or install a font that has "
            "these letters, such as Noto Sans CJK for Chinese."
        )

    def _has(self, font: FreeTypeFont, letter: str) -> bool:
        """A font draws the same box for every letter that it lacks."""
        if (font, letter) not in self._known:
            own, box = (bytes(font.getmask(sign)) for sign in (letter, "\uffff"))
            self._known[font, letter] = letter == " " or own != box
        return self._known[font, letter]
