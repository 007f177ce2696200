"""Contenders and yardsticks on a study's own training and test rows."""

from dataclasses import dataclass

from explorer.evaluate.contenders import FittedYardstick, ScikitLearnTree
from explorer.evaluate.outcome import Outcome
from explorer.evaluate.study import Study
from explorer.model import FittedTree


@dataclass(frozen=True, eq=False)
class Standing:
    train: Outcome
    test: Outcome  # as `Study.test_outcome`
    n_leaves: int
    depth: int
    columns: list[str]


def standing(study: Study, model: FittedTree) -> Standing:
    names = [column.name for column in model.tree.columns_from_the_top]
    return Standing(study.train_outcome(model), study.test_outcome(model), model.n_leaves, model.depth, names)


def scikit_learn_standing(study: Study) -> Standing:
    tree = FittedYardstick(study.trainer)
    names = [study.schema.columns[column_index].name for column_index in tree.used_columns]
    test = tree.outcome(study.test) if len(study.test) else study.cross_validated(ScikitLearnTree().test)
    return Standing(tree.outcome(study.train), test, tree.n_leaves, tree.depth, names)
