"""How much a node's split owes to chance."""

import numpy as np
import pandas as pd

from explorer.base.threads import map_threads
from explorer.data.division import Division
from explorer.learn.grower import grow_stump, node_rows
from explorer.learn.scores import NodeScores

RESAMPLES = 200


def resampled_splits(
    scores: NodeScores, repeats: int = RESAMPLES, division: Division | None = None
) -> pd.DataFrame:
    """The grower's choice on each bootstrap sample of the node's rows: `column` (-1 for none) and `cut`."""
    rows, fractions = scores.members

    division = division or Division()

    def choose(repeat: int) -> tuple[int, float]:
        drawn = division.resample(rows, np.random.default_rng([0, repeat]))
        kept = drawn > 0
        stump = grow_stump(
            scores.plan, node_rows(scores.plan, rows[kept], (fractions * drawn)[kept], depth=0)
        )[0]
        root = stump.node(0)
        return root.column_index, float(root.cuts[0]) if len(root.cuts) == 1 else np.nan

    choices = map_threads(choose, range(repeats), len(rows) * len(scores.tree.schema.columns), report=True)
    return pd.DataFrame(choices, columns=["column", "cut"])
