import numpy as np
import pandas as pd

import explorer
from explorer.base.wording import shorten_apart, text_width
from explorer.draw.axes import between_values
from explorer.draw.folding import Folding, whole_tree
from explorer.draw.picture import Marks, make_picture
from explorer.draw.theme import LIGHT, class_colours
from explorer.ui.samples import SAMPLES


def test_names_that_differ_only_in_the_middle_stay_apart():
    short = shorten_apart([f"家用电器与智能设备类别第{i}号产品线" for i in range(10, 20)], 8)
    assert short == [f"…别第{i}号产…" for i in range(10, 20)]
    assert max(map(text_width, short)) <= 8
    assert shorten_apart(["class a", "class b"], 8) == ["class a", "class b"]


def test_the_branches_of_a_wide_split_read_differently():
    areas = [f"华东地区第{i}销售分公司直属营业部及其下属网点" for i in range(12)]
    frame = pd.DataFrame({"area": areas, "y": list("ab") * 6})
    model = explorer.fit(frame, target="y", algorithm="id3")
    colours = class_colours(model.schema.labels)
    picture = make_picture(model, whole_tree(model.tree), colours, LIGHT)
    assert len({tuple(card.title) for card in picture.cards}) == 13


def test_a_whole_number_cut_is_drawn_between_its_rows():
    assert between_values(np.array([3.0]), np.array([3, np.nan, 4])) == [3.5]
    assert between_values(np.array([3.0]), np.array([2.9, 3.1])) == [3]


def test_a_tag_is_faded_only_if_all_that_it_hides_is():
    sample = SAMPLES["Titanic"]
    model = explorer.fit(explorer.read_table(sample.path), target=sample.target)
    cut, kept = model.tree.children(0)
    faded = np.array([cut in model.tree.path(node)[:-1] for node in range(len(model.tree))])
    colours = class_colours(model.schema.labels)
    picture = make_picture(model, Folding().unfold(0), colours, LIGHT, marks=Marks(faded))
    assert {tag.node: tag.faded for tag in picture.tags} == {cut: True, kept: False}
