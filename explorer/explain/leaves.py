"""A table of a tree's leaves."""

import numpy as np
import pandas as pd

from explorer.base.arrays import Array
from explorer.explain.conditions import rule_text
from explorer.model import FittedTree
from explorer.tree.conditions import path_conditions
from explorer.tree.tree import Stop

MOST_LEAVES = 500
_STOPS = {
    Stop.PURE: "pure",
    Stop.FEW_ROWS: "too few rows",
    Stop.DEPTH: "depth",
    Stop.NO_GAIN: "no gain",
    Stop.LOW_GAIN: "too little gain",
    Stop.EMPTY: "no rows",
    Stop.COLLAPSED: "no fewer errors",
    Stop.PRUNED: "pruned",
    Stop.BY_HAND: "by hand",
}


def leaf_table(model: FittedTree, test_tally: Array | None, rate_of: int | None) -> pd.DataFrame:
    """The largest leaves by node, with their mean, the rate of one class, or how often they are right."""
    tree, labels = model.tree, model.schema.labels
    leaves = np.flatnonzero(tree.is_leaf)
    leaves = leaves[np.argsort(-tree.rows[leaves], kind="stable")[:MOST_LEAVES]]
    predicted = model.node_predictions[leaves]
    table = {"Rule": [rule_text(path_conditions(tree, leaf), most_labels=6) for leaf in leaves.tolist()]}
    parts = {"Training": tree.counts[leaves]} | ({} if test_tally is None else {"Test": test_tally[leaves]})
    figures = {} if model.schema.regression else {"Predicts": np.array(labels)[predicted]}
    with np.errstate(invalid="ignore"):  # a leaf with no rows has no rate
        for name, sums in parts.items():
            if model.schema.regression:
                mean = predicted if name == "Training" else tree.means[0] + sums[:, 1] / sums[:, 0]
                figures |= {f"{name} rows": sums[:, 0], f"{name} mean": mean}
            else:
                hits = sums[np.arange(len(leaves)), predicted] if rate_of is None else sums[:, rate_of]
                figures |= {f"{name} rows": sums.sum(axis=1), f"{name} rate": hits / sums.sum(axis=1)}
    stops = {"Why it stops": [_STOPS[stop] for stop in tree.stops[leaves]]}
    return pd.DataFrame(table | figures | stops, pd.Index(leaves, name="Node"))
