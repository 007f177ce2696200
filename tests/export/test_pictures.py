import io
from html.parser import HTMLParser
from xml.etree import ElementTree

import pandas as pd
import pytest
from PIL import Image

import explorer
from explorer.export.drawing import MOST_CARDS
from explorer.ui.samples import SAMPLES
from tests.draw.trees import mixed_table

MARKUP = pd.DataFrame({"<img src=x>": ["<script>", "a&b\x01"] * 3, "</title><a>": ["<i>", "]]>"] * 3})


def svg_words(model, **options):
    return [node.text for node in ElementTree.fromstring(model.to_svg(**options)).findall("{*}text")]


def parsed(page):
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda *tag: tags.append(tag), texts.append
    parser.feed(page)
    return tags, texts


def test_svg_keeps_markup_as_text():
    words = svg_words(explorer.fit(MARKUP, "</title><a>"))
    assert {"<img src=x>", "<script>", "<i>", "]]>"} <= set(words)


def test_png_is_the_svg_at_twice_the_size():
    model = explorer.fit(explorer.read_table(SAMPLES["Iris"].path), "species")
    root, image = ElementTree.fromstring(model.to_svg()), Image.open(io.BytesIO(model.to_png()))
    assert image.size == pytest.approx((2 * int(root.get("width")), 2 * int(root.get("height"))), abs=2)
    cards = [box for box in root.findall("{*}rect") if box.get("stroke")]
    assert len(cards) == len(model.tree)
    for card in cards:
        x, y, width, height = (2 * float(card.get(name)) for name in ("x", "y", "width", "height"))
        inside = image.crop((x + 6, y + 6, x + width - 6, y + height - 6))
        assert "#{:02X}{:02X}{:02X}".format(*max(inside.getcolors(2**16))[1]) == card.get("fill")
        assert inside.convert("L").getextrema()[0] < 80  # its words


def test_letters_that_no_font_has_are_refused_and_not_drawn_as_boxes(monkeypatch):
    monkeypatch.setattr("explorer.export.png.FONTS", ())
    assert explorer.fit(pd.DataFrame({"age": [1, 2], "y": ["a", "b"]}), "y").to_png().startswith(b"\x89PNG")
    model = explorer.fit(pd.DataFrame({"年龄": [1, 2], "y": ["a", "b"]}), "y")
    with pytest.raises(explorer.InputError, match=r"年龄.*Use the SVG"):
        model.to_png()
    assert "年龄" in svg_words(model)


def test_a_large_tree_is_folded_to_suit_a_slide():
    model = explorer.fit(mixed_table(0), "y", pruning="none")
    root = ElementTree.fromstring(model.to_svg())
    assert int(root.get("width")) <= 1_280
    assert int(root.get("height")) <= 800
    assert f"part of {model.n_leaves} leaves" in svg_words(model)
    assert (
        MOST_CARDS - 2
        <= sum(text[0].isdigit() and "%" in text for text in svg_words(model, sideways=True))
        <= MOST_CARDS
    )


def test_a_picture_has_a_title_and_a_key_to_its_groups():
    towns = [f"Little Snoring {n}" for n in range(14)]
    words = " ".join(
        svg_words(explorer.fit(pd.DataFrame({"town": towns * 3, "sold": ([0] * 7 + [1] * 7) * 3}), "sold"))
    )
    assert "What predicts sold" in words
    assert all(town in words for town in towns)
