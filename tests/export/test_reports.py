"""The report, the slides and the workbook, read back as their own programs would."""

import io
import re
from html.parser import HTMLParser

import openpyxl
import pandas as pd
import pytest
from pptx import Presentation
from pptx.enum.shapes import MSO_SHAPE_TYPE
from pptx.oxml.ns import qn

import explorer
from explorer.draw.folding import Folding
from explorer.draw.look import Look
from explorer.evaluate.segments import segments_of
from explorer.evaluate.study import Study
from explorer.explain.segments import lead_sentence, segments_frame
from explorer.explain.settings import method_sentences
from explorer.export.comparison_report import comparison_html
from explorer.export.report import to_html
from explorer.export.segment_sheet import segments_xlsx
from explorer.export.slides import to_pptx
from explorer.settings import choices
from explorer.table import as_table
from explorer.tree.names import Names
from explorer.ui.samples import SAMPLES

NASTY = '=1+1<script src="x">&\x01'


def study_of(title):
    return Study(explorer.read_table(SAMPLES[title].path), SAMPLES[title].target)


@pytest.fixture(scope="module")
def titanic():
    study = study_of("Titanic")
    model = study.fit({"max_leaves": 5})
    best = segments_of(model).leaves[0]
    names = Names("Who lived").with_column("sex", "Gender").with_segment(model.tree, best, "Ladies upstairs")
    return study, model.named(names)


def read_html(page):
    tags, texts, parser = set(), [], HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.add(tag)
    parser.handle_data = texts.append
    parser.feed(page.partition("</style>")[2])
    return tags, [text for text in map(str.strip, texts) if text]


def all_shapes(shapes):
    for shape in shapes:
        yield from all_shapes(shape.shapes) if shape.shape_type == MSO_SHAPE_TYPE.GROUP else [shape]


def slide_texts(slide):
    return [shape.text_frame.text for shape in all_shapes(slide.shapes) if shape.has_text_frame]


def table_rows(deck):
    tables = [shape.table for slide in deck.slides for shape in slide.shapes if shape.has_table]
    return [[cell.text for cell in row.cells] for table in tables for row in list(table.rows)[1:]]


def test_the_report_leads_with_the_finding_and_ends_with_the_settings_in_use(titanic):
    study, model = titanic
    page = to_html(model, study)
    texts = read_html(page)[1]
    assert (
        texts[1] == "Who lived" and lead_sentence(segments_of(model)) in texts[2] and "error" not in texts[2]
    )
    assert re.findall("<h2>(.*?)</h2>", page) == [
        "The tree",
        "The segments",
        "Which columns matter",
        "How well it holds on unseen rows",
        "Before and after pruning",
        "How it was made",
    ]
    assert {"Ladies upstairs", "Gender", "“survived” rate", "The tree was held to at most 5 leaves."} <= set(
        texts
    )
    test = study.table.frame.take(study.test.numbers)
    for title, one in (("Before pruning", model.unpruned), ("After pruning", model)):
        _, leaves, _, error = texts[texts.index(title) :][:4]
        assert (leaves, error) == (
            f"{one.n_leaves:,}",
            f"{(one.predict(test) != test['outcome']).mean():.1%}",
        )
    assert not re.search("sex|confidence|seed|alpha", " ".join(texts))


def test_the_report_and_the_slides_keep_the_folding_and_colouring(titanic):
    study, model = titanic
    look, folding = Look(rate_of=model.schema.labels.index("died")), Folding().unfold(0)
    picture = to_html(model, study, look, folding).partition("<svg")[2].partition("</svg>")[0]
    slide = " ".join(slide_texts(Presentation(io.BytesIO(to_pptx(model, study, look, folding))).slides[0]))
    for words in (picture, slide):
        assert "62%" in words and "= died" in words and "Ladies" not in words


def test_the_slides_are_native_shapes_within_the_slide(titanic):
    study, model = titanic
    deck = Presentation(io.BytesIO(to_pptx(model, study)))
    assert deck.slides[0].shapes.title.text == "Who lived"
    assert sum(shape.name.startswith("Node ") for shape in deck.slides[0].shapes) == len(model.tree)
    assert any(text.startswith("Gender") for text in slide_texts(deck.slides[0]))
    for shape in (shape for slide in deck.slides for shape in all_shapes(slide.shapes)):
        assert shape.shape_type != MSO_SHAPE_TYPE.PICTURE
        assert 0 <= shape.left <= deck.slide_width - shape.width
        assert 0 <= shape.top <= deck.slide_height - shape.height
    frame = segments_frame(segments_of(model))
    rules = frame["rule"].mask(frame["name"] != "", frame["name"] + ": " + frame["rule"])
    expected = [[rule, f"{rows:.0f}"] for rule, rows in zip(rules, frame["rows"], strict=True)]
    assert [row[:2] for row in table_rows(deck)] == expected and expected[0][0].startswith(
        "Ladies upstairs: "
    )


def test_many_segments_run_over_several_slides():
    study = study_of("Diabetes")
    deck = Presentation(io.BytesIO(to_pptx(study.fit({"max_leaves": 24}), study)))
    tables = [shape for slide in deck.slides for shape in slide.shapes if shape.has_table]
    assert len(table_rows(deck)) == 24 and len(tables) > 1
    assert all(shape.top + shape.height <= deck.slide_height for shape in tables)


def test_the_workbook_holds_numbers_in_their_formats(titanic):
    study, model = titanic
    segments = segments_of(model, study)
    content = io.BytesIO(segments_xlsx(segments))
    sheets = pd.read_excel(content, sheet_name=None, header=4, engine="openpyxl")
    assert sheets["Segments"]["“survived” rate"].tolist() == pytest.approx(segments.table["rate"].tolist())
    assert sheets["On test rows"]["Rows"].sum() == len(study.test)
    sheet = openpyxl.load_workbook(content)["Segments"]
    assert (sheet["A1"].value, sheet["B6"].value, sheet["G6"].number_format) == (
        "Who lived",
        "Ladies upstairs",
        "0.0%",
    )


def test_users_text_stays_text_and_no_row_is_given_away():
    frame = pd.DataFrame(
        {NASTY: [NASTY, "b"] * 30, "secret": [7_654_321.25, 2.0, 3.0] * 20, "y": [NASTY, "n"] * 30}
    )
    study = Study(as_table(frame), "y")
    model = study.fit({})
    model = model.named(Names(NASTY).with_segment(model.tree, 1, NASTY))
    for page in (
        to_html(model, study),
        comparison_html({NASTY: model, "b": study.fit({"max_depth": 0})}, study),
    ):
        tags, texts = read_html(page)
        assert (
            "script" not in tags
            and texts[1].startswith('=1+1<script src="x">&')
            and "654" not in " ".join(texts)
        )
    assert (
        Presentation(io.BytesIO(to_pptx(model, study))).slides[0].shapes.title.text.startswith("=1+1<script")
    )
    sheet = openpyxl.load_workbook(io.BytesIO(segments_xlsx(segments_of(model)))).active
    assert {cell.data_type for row in sheet.iter_rows() for cell in row} == {"s", "n"}


@pytest.mark.parametrize("title", ["Weather", "Penguins", "Diabetes"])
@pytest.mark.parametrize("options", [{}, {"max_depth": 0}])
@pytest.mark.slow
def test_every_kind_of_tree_is_reported_with_its_table_and_without(title, options):
    study = study_of(title)
    model = study.fit(options)
    for arguments in ((model, study), (model.without_rows(),)):
        assert "nan" not in " ".join(read_html(to_html(*arguments))[1]).replace("%", " ").split()
        assert len(table_rows(Presentation(io.BytesIO(to_pptx(*arguments))))) == model.n_leaves


@pytest.mark.parametrize(
    "setting", ["algorithm", "criterion", "categories", "discretize", "missing", "pruning"]
)
def test_each_choice_has_its_own_words(titanic, setting):
    values = choices(setting, False)
    models = [titanic[0].fit({setting: value, "max_depth": 2}) for value in values]
    assert len({tuple(method_sentences(model)) for model in models}) == len(values)


def test_a_comparison_names_a_winner_only_beyond_chance(titanic):
    study = titanic[0]
    models = {"Stump": study.fit({"max_depth": 0}), "Five": study.fit({"max_leaves": 5})}
    assert "Five does best on unseen rows" in comparison_html(models, study)
    models["Twin"] = study.fit({"max_leaves": 5, "seed": 1})
    assert "are too close to call" in comparison_html(models, study)
    scores = explorer.compare(study.table, "outcome", repeats=3, contenders={"A": {}, "B": {"max_depth": 0}})
    assert "Over 3 repeated tests: A is better than B" in comparison_html(models, study, scores)


@pytest.mark.parametrize("layout", ["tree", "outline"])
def test_each_line_on_a_slide_is_glued_to_its_two_nodes(layout):
    model = explorer.fit(explorer.read_table(SAMPLES["Titanic"].path), "outcome", max_leaves=6).fitted
    shapes = Presentation(io.BytesIO(to_pptx(model, look=Look(layout=layout)))).slides[0].shapes
    groups = [group for group in shapes if group.name.startswith("Node ")]
    held = {part.shape_id: (int(group.name.split()[1]), part) for group in groups for part in group.shapes}
    joined = []
    for line in (shape for shape in shapes if shape.element.tag == qn("p:cxnSp")):
        (parent, start), (child, end) = (held[int(id)] for id in line.element.xpath(".//a:*[@idx]/@id"))
        joined.append((parent, child))
        # Where its two ends lie once it is flipped and turned, as points of the complex plane.
        half = complex(line.width * (-1 if line.element.flipH else 1), line.height) / 2
        half *= 1j ** round(line.rotation / 90)
        middle = complex(line.left + line.width / 2, line.top + line.height / 2)
        entry = complex(end.width / 2, 0) if layout == "tree" else complex(0, end.height / 2)
        exit = complex(start.left + start.width / 2, start.top + start.height)
        assert [middle - half, middle + half] == pytest.approx(
            [exit, complex(end.left, end.top) + entry], abs=3
        )
    assert sorted(joined) == sorted(
        (parent, child) for child, parent in enumerate(model.tree.parents) if child
    )
