"""How much each column says about the target, on the training rows alone."""

import pandas as pd

from explorer.evaluate.study import Study


def column_gains(study: Study) -> pd.Series:
    """By column in use: the information gain in bits of its best split in two or, for regression, the
    share of the target's variance that the split removes. The tree's settings play no part."""
    regression = study.schema.regression
    trainer = study.trainer
    options = {"criterion": "variance" if regression else "gain", "max_depth": 0, "pruning": "none"}
    root = trainer.fit(trainer.settings(options))
    best_splits = root.scores_at(0).best_splits
    gains = pd.Series(
        [best_split.gain for best_split in best_splits], [column.name for column in study.schema.columns]
    )
    return gains / (root.tree.node(0).spread ** 2 or 1.0) if regression else gains
