"""A fitted scikit-learn tree as a model."""

from typing import Any

import numpy as np
import pandas as pd

from explorer.api.frames import add_column, as_frame, name_of
from explorer.api.model import Model
from explorer.base.arrays import Array
from explorer.base.errors import InputError
from explorer.data.dataset import Dataset
from explorer.data.roles import Roles
from explorer.evaluate.holdout import Holdout
from explorer.evaluate.study import Study
from explorer.learn.imported import ImportedTree
from explorer.learn.prune.validation import BY_VALIDATION
from explorer.storage.exploration import exploration_of
from explorer.table import Table
from explorer.table.values import merge_as_floats
from explorer.tree.builder import TreeBuilder
from explorer.tree.split import Split
from explorer.tree.tree import Stop, Tree

_OTHER_ROWS = "X and y are not the rows that this tree was fitted on. Give those."
_WRAPPERS = {
    "estimators_": " Give one of its estimators_.",
    "best_estimator_": " Give its best_estimator_.",
    "named_steps": " Give its last step, and X as the earlier steps transform it.",
}


def from_sklearn(
    fitted: Any, X: Any, y: Any, *, validation: Table | pd.DataFrame | None = None, **settings: Any
) -> Model:
    """The model that predicts as `fitted` does: a scikit-learn tree, or one of a forest's `estimators_`.

    `X` and `y` are what it, or its forest, was fitted on.
    Settings such as `pruning` or `max_leaves` cut it down.
    """
    is_classifier = _check(fitted)
    frame = _inputs(fitted, X)
    target = np.ravel(y)
    if not is_classifier:
        target = pd.to_numeric(target, errors="coerce").astype(float)  # it takes True for 1
    name = add_column(frame, name_of(y), target)
    roles = Roles()
    leaves = fitted.tree_.apply(np.ascontiguousarray(frame.drop(columns=name).to_numpy(np.float32)))
    _check_rows(fitted.tree_, leaves)
    if not is_classifier:
        _check_means(fitted.tree_, leaves, frame[name])
    else:
        weights = _row_weights(fitted, leaves, target)
        if not np.allclose(weights, 1.0):
            roles = Roles(weights=add_column(frame, "weight", weights))
    task = "classification" if is_classifier else "regression"
    study = Study(frame, name, task, holdout=Holdout("random", 0.0), roles=roles, validation_table=validation)
    options = _own_settings(fitted, is_classifier) | settings
    chosen = study.settings(options)
    if chosen.pruning in BY_VALIDATION and validation is None:
        raise InputError(f"The tree has seen all its rows, so {chosen.pruning} needs others as validation=.")
    study.trainer.imported = ImportedTree(_tree(fitted.tree_, study.trainer.data), chosen)
    return Model(study.fit(options), exploration_of(study, ""), study)


def _check(fitted: Any) -> bool:
    """Whether it predicts classes."""
    from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor  # slow to import

    kind = type(fitted).__name__
    if not isinstance(fitted, DecisionTreeClassifier | DecisionTreeRegressor):
        advice = next((text for attribute, text in _WRAPPERS.items() if hasattr(fitted, attribute)), "")
        raise InputError(f"A {kind} is not a scikit-learn decision tree.{advice}")
    if not hasattr(fitted, "tree_"):
        raise InputError(f"This {kind} is not fitted yet. Call its fit first.")
    if fitted.n_outputs_ > 1:
        raise InputError(f"This {kind} predicts {fitted.n_outputs_} targets at once, and a model has one.")
    if fitted.monotonic_cst is not None:
        raise InputError(f"This {kind} has monotonic_cst, so its leaves do not predict from their rows.")
    return isinstance(fitted, DecisionTreeClassifier)


def _inputs(fitted: Any, X: Any) -> pd.DataFrame:
    names = getattr(fitted, "feature_names_in_", None)
    if names is not None and isinstance(X, pd.DataFrame) and list(X.columns) != list(names):
        raise InputError("X must have the columns that the tree was fitted on, in the same order.")
    frame = as_frame(X, names)
    if frame.shape[1] != fitted.n_features_in_:
        raise InputError(f"The tree has {fitted.n_features_in_:,} columns, and X has {frame.shape[1]:,}.")
    try:
        return frame.astype({name: float for name, cells in frame.items() if not _is_read_as_numbers(cells)})
    except (TypeError, ValueError):
        raise InputError("X must hold numbers, as the tree saw them. Give it after any encoding.") from None


def _is_read_as_numbers(cells: pd.Series) -> bool:
    """Whole numbers too long for a float, such as times in nanoseconds, would be taken for labels."""
    return cells.dtype.kind == "f" or (cells.dtype.kind in "iu" and not merge_as_floats(cells))


def _check_rows(source: Any, leaves: Array) -> None:
    """A tree that weighed no row saw each once. Other rows, such as the test rows, must not pass for them."""
    if (source.weighted_n_node_samples == source.n_node_samples).all():
        counts = np.bincount(leaves, minlength=source.node_count)
        if (counts != source.n_node_samples)[source.children_left < 0].any():
            raise InputError(_OTHER_ROWS)


def _check_means(source: Any, leaves: Array, target: pd.Series) -> None:
    """However its rows were sampled or weighed, a leaf predicts within the range of their targets."""
    ranges = target.groupby(leaves).agg(["min", "max"])
    means = source.value[ranges.index, 0, 0]
    slack = 1e-6 * np.abs(means).max()
    if not ((ranges["min"] - slack <= means) & (means <= ranges["max"] + slack)).all():
        raise InputError(f"{_OTHER_ROWS} A boosted tree was fitted on residuals, not on y.")


def _row_weights(fitted: Any, leaves: Array, target: Array) -> Array:
    """Weights that give each leaf its class shares, which a bootstrap or weights may have shaped."""
    source = fitted.tree_
    classes, codes = np.unique(target, return_inverse=True)
    if len(classes) != fitted.n_classes_:
        raise InputError(_OTHER_ROWS)
    wanted = source.value[:, 0] * source.weighted_n_node_samples[:, None]
    counts = np.zeros_like(wanted)
    np.add.at(counts, (leaves, codes), 1.0)
    if ((wanted > 0) & (counts == 0))[source.children_left < 0].any():
        raise InputError(_OTHER_ROWS)
    return wanted[leaves, codes] / counts[leaves, codes]


def _tree(source: Any, data: Dataset) -> Tree:
    builder = TreeBuilder(data.schema)
    order = [0]  # scikit-learn's nodes, level by level as ours are
    for node, theirs in enumerate(order):
        if source.children_left[theirs] >= 0:
            column = data.schema.columns[source.feature[theirs]].name
            missing = 0 if source.missing_go_to_left[theirs] else 1
            builder.split(
                node, Split(column, (_last_double_left(source.threshold[theirs]),), missing=missing)
            )
            order += [source.children_left[theirs], source.children_right[theirs]]
    tree = builder.build(data.values, data.target, weights=data.scaled_weights(np.arange(len(data))))
    if (tree.rows == 0).any():
        raise InputError(_OTHER_ROWS)
    tree.stops[tree.stops == Stop.PRUNED] = Stop.NO_GAIN
    if data.schema.regression:  # its means may be of a bootstrap sample, or be medians
        means = source.value[order, 0, 0]
        tree.squared_errors[:] += tree.rows * (means - tree.means) ** 2
        tree.means[:] = means
    return tree


def _last_double_left(threshold: float) -> float:
    """scikit-learn rounds a value to single precision before it compares it with the threshold."""
    if threshold == np.inf:
        return np.inf
    below = np.float32(threshold)
    if float(below) > threshold:
        below = np.nextafter(below, np.float32(-np.inf))
    halfway = (float(below) + float(np.nextafter(below, np.float32(np.inf)))) / 2
    return halfway if np.float32(halfway) == below else float(np.nextafter(halfway, -np.inf))


def _own_settings(fitted: Any, is_classifier: bool) -> dict[str, Any]:
    """For node scores, and for what regrows below a hand split."""
    limits = {name: getattr(fitted, name) for name in ("max_depth", "min_samples_split", "min_samples_leaf")}
    criterion = ("gini" if fitted.criterion == "gini" else "gain") if is_classifier else "variance"
    whole = {name: limit for name, limit in limits.items() if isinstance(limit, int | np.integer)}
    return {"criterion": criterion, "pruning": "none", **whole}
