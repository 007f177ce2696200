import numpy as np
import pytest

import explorer
from explorer.evaluate.study import Study
from explorer.explain.steps import Stage, growth_steps, step_sentence
from explorer.ui.samples import SAMPLES


def study_of(name):
    return Study(explorer.read_table(SAMPLES[name].path), SAMPLES[name].target)


def test_each_step_adds_one_split_until_the_tree_is_grown():
    study = study_of("Iris")
    model = study.fit({})
    steps = growth_steps(model, range(len(model.unpruned.tree)))
    sizes = [steps.after(number).n_leaves for number in range(steps.fully_grown + 1)]
    assert sizes == list(range(1, model.unpruned.n_leaves + 1))
    errors = steps.errors(study)
    assert errors[steps.fully_grown].tolist() == [0, study.test_outcome(model.unpruned).error]
    assert errors[1, 0] == pytest.approx(1 / 3, abs=0.01)


@pytest.mark.parametrize(
    "options",
    [{}, {"algorithm": "c45"}, {"max_leaves": 5}, {"pruning": "reduced_error"}, {"pruning": "none"}],
)
def test_growth_and_pruning_end_in_the_tree_itself_however_little_is_shown(options):
    study = study_of("Titanic")
    model = study.fit(options)
    grown = model.unpruned.tree
    steps = growth_steps(model, set(np.flatnonzero(grown.depths < 3).tolist()))
    sizes = [steps.after(number).n_leaves for number in range(len(steps.steps))]
    assert (sizes[0], max(sizes), sizes[-1]) == (1, grown.n_leaves, model.n_leaves)
    assert sizes[steps.fully_grown :] == sorted(sizes[steps.fully_grown :], reverse=True)
    assert steps.errors(study)[-1, 1] == study.test_outcome(model).error
    assert all(grown.depths[step.node] <= 3 for step in steps.steps if step.stage in (Stage.SPLIT, Stage.CUT))
    assert all(step_sentence(steps, number).endswith(".") for number in range(len(sizes)))
