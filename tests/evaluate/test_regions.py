"""The map must be true of the dots that it shows."""

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.data.roles import Roles
from explorer.draw.regions import map_figure
from explorer.draw.theme import class_colours
from explorer.evaluate.holdout import Holdout
from explorer.evaluate.regions import best_columns, region_map
from explorer.evaluate.study import Study
from explorer.explain.regions import map_caption
from explorer.ui.samples import SAMPLES


def study_of(title):
    return Study(explorer.read_table(SAMPLES[title].path), SAMPLES[title].target)


def colours_under_dots(regions):
    """{class: the predicted class code under each of its dots}, read from the figure."""
    background, *dots = map_figure(regions, class_colours(regions.model.schema.labels), False).data
    return {
        dot.name: background.z[
            np.searchsorted(background.y, dot.y) - 1, np.searchsorted(background.x, dot.x) - 1
        ]
        for dot in dots
    }


def test_each_penguin_lies_on_the_trees_answer_for_it():
    study = study_of("Penguins")
    model = study.fit({"pruning": "none"})
    pairs = [best_columns(model, study.train), (0, 1), (2, 4)]
    for regions in (region_map(model, study.train, pair) for pair in pairs):
        for label, beneath in colours_under_dots(regions).items():
            code = model.schema.labels.index(label)
            assert beneath.tolist() == regions.answers[regions.shown & (regions.target == code)].tolist()
    opening = region_map(study.fit({}), study.train, best_columns(study.fit({}), study.train))
    chinstraps = colours_under_dots(opening)["Chinstrap"]
    assert len(chinstraps) > 40 and set(chinstraps) == {model.schema.labels.index("Chinstrap")}
    assert f"{opening.shown.sum()} of {len(study.train)} training rows" in map_caption(opening)


def test_a_tree_of_two_columns_leaves_no_row_out():
    study = study_of("Noisy rectangle")
    regions = region_map(study.fit({"pruning": "none"}), study.train, (0, 1))
    assert map_caption(regions).startswith(f"The dots are all {len(study.train)} training rows")


@pytest.mark.parametrize("leaves", [1, 2, 9])
def test_a_number_is_mapped_at_any_size(leaves):
    study = study_of("Diabetes")
    model = study.fit({"max_leaves": leaves})
    regions = region_map(model, study.train, best_columns(model, study.train))
    background, dots = map_figure(regions, {}, True).data
    assert len(np.unique(background.z)) <= leaves
    assert len(dots.x) == regions.shown.sum() > len(study.train) / 2


def test_a_table_of_counts_has_a_dot_for_each_real_row():
    frame = pd.DataFrame({"a": [*"ppqq"], "b": [*"rsrs"], "y": [*"nnny"], "n": [50, 0, 3, 7]})
    study = Study(frame, "y", holdout=Holdout(share=0), roles=Roles(frequency="n"))
    regions = region_map(study.fit({"pruning": "none"}), study.train, (0, 1))
    assert (regions.target.sum(), map_caption(regions)[:33]) == (7, "The dots are all 60 training rows")
