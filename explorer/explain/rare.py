"""Targets with a rare class, where a tree's rates say more than its predictions."""

from explorer.model import FittedTree

_SELDOM = 0.15  # of the rare class's rows


def suggested_cutoff(model: FittedTree) -> float | None:
    """Twice the rare class's rate, if the tree hardly ever predicts that class and then would."""
    rare = model.rare_class
    tree = model.tree
    settings = model.settings
    if rare is None or settings.cutoff is not None or settings.class_weight or settings.costs:
        return None
    cases = tree.weighted_counts[tree.is_leaf, rare]
    rows = tree.total_weights[tree.is_leaf]
    cutoff = max(round(float(2 * cases.sum() / rows.sum()), 2), 0.01)
    found, within_reach = (
        cases[flagged].sum()
        for flagged in (model.node_predictions[tree.is_leaf] == rare, cases >= cutoff * rows)
    )
    return cutoff if found < min(_SELDOM * cases.sum(), within_reach) else None
