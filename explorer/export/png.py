"""The picture as PNG, drawn by Pillow with the fonts that this computer has."""

import io
import math
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from explorer.base.errors import InputError
from explorer.draw.picture import FONT_SIZE
from explorer.export.drawing import Words, make_drawing
from explorer.export.rules import one_line
from explorer.model import FittedTree

if TYPE_CHECKING:
    from PIL.ImageFont import FreeTypeFont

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
_SIMPLER = str.maketrans({"≤": "<=", "✎": "*", "…": "...", "·": "-"})


def to_png(model: FittedTree, sideways: bool = False, top: bool = False) -> bytes:
    """Two pixels to each of the SVG's, or fewer for a large tree."""
    from PIL import Image, ImageDraw  # slow to import

    drawing = make_drawing(model, sideways, top)
    width, height = drawing.width, drawing.height
    scale = min(2.0, MOST_SIDE / max(width, height), math.sqrt(MOST_PIXELS / (width * height)))
    image = Image.new("RGB", (round(width * scale), round(height * scale)), drawing.paper)
    pen, fonts = ImageDraw.Draw(image), _Fonts(FONT_SIZE * scale)
    for edge in drawing.edges:
        points = [(x * scale, y * scale) for x, y in edge.points]
        pen.line(points, edge.colour, max(round(edge.width * scale), 1), "curve")
    for box in drawing.boxes:
        corners = [scale * side for side in (box.x, box.y, box.x + box.width, box.y + box.height)]
        pen.rectangle(corners, box.fill, box.border, max(round(box.border_width * scale), 1))
    for words in drawing.words:
        text, font = fonts.for_words(words)
        if words.room and (excess := font.getlength(text) / (words.room * scale)) > 1:
            font = font.font_variant(size=font.size / excess)
        pen.text((words.x * scale, words.y * scale), text, words.colour, font, "ms" if words.room else "ls")
    file = io.BytesIO()
    image.save(file, "PNG", dpi=(96 * scale, 96 * scale))
    return file.getvalue()


class _Fonts:
    """Pillow does not borrow a missing letter from another font, so each line gets one that has them all."""

    def __init__(self, size: float) -> None:
        from PIL import ImageFont

        self._by_weight: list[list[Any]] = [[], []]
        self._known: dict[tuple[FreeTypeFont, str], bool] = {}
        for bold, fonts in enumerate(self._by_weight):
            for names in FONTS:
                with suppress(OSError):  # not installed
                    fonts.append(ImageFont.truetype(names[bold], size))
            fonts.append(ImageFont.load_default(size))

    def for_words(self, words: Words) -> tuple[str, "FreeTypeFont"]:
        fonts, written = self._by_weight[words.bold] + self._by_weight[False], one_line(words.text)
        for text in (written, written.translate(_SIMPLER)):
            for font in fonts:
                if all(self._has(font, letter) for letter in text):
                    return text, font
        raise InputError(
            f"No font on this computer can draw “{written}”. Use the SVG, or install a font that has "
            "these letters, such as Noto Sans CJK for Chinese."
        )

    def _has(self, font: "FreeTypeFont", letter: str) -> bool:
        """A font draws the same box for every letter that it lacks."""
        if (font, letter) not in self._known:
            own, box = (bytes(font.getmask(sign)) for sign in (letter, "\uffff"))
            self._known[font, letter] = letter == " " or own != box
        return self._known[font, letter]
