"""scikit-learn estimators. Importing this imports scikit-learn, so `explorer` does so only when asked."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import Tags, check_array, check_consistent_length, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from explorer.api.fitting import fit
from explorer.api.frames import add_column, as_frame, name_of
from explorer.api.model import Model
from explorer.base.arrays import Array
from explorer.base.errors import InputError
from explorer.base.wording import quoted
from explorer.data.partitions import SMALL_TABLE


@dataclass(repr=False, eq=False, kw_only=True)
class _TreeEstimator(BaseEstimator):
    """The parameters are the settings of `fit`; None keeps the algorithm's own."""

    algorithm: str = "cart"
    criterion: str | None = None
    categories: str | None = None
    max_grouped: int | None = None
    discretize: str | None = None
    bins: int | None = None
    missing: str | None = None
    max_depth: int | None = None
    max_leaves: int | None = None
    min_samples_split: int | None = None
    min_samples_leaf: int | None = None
    min_gain: float | None = None
    pruning: str | None = None
    alpha: float | None = None
    prefer_smaller: bool | None = None
    validation_size: float | None = None
    date_parts: bool | None = None
    seed: int | None = None

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.string = True
        tags.input_tags.sparse = True
        return tags

    def apply(self, X: Any) -> Array:
        """Each row's leaf."""
        frame = self._frame(X, reset=False)
        return self.model_.apply(frame) if self.model_ else np.zeros(len(frame), np.int64)

    @property
    def feature_importances_(self) -> Array:
        check_is_fitted(self)
        if self.model_ is None:
            return np.zeros(len(self._names))
        sources = {column.name: column.input.name for column in self.model_.schema.columns}
        return self.model_.importance().groupby(sources).sum().reindex(self._names, fill_value=0.0).to_numpy()

    def _settings(self, target: Array) -> dict[str, Any]:
        settings = {setting: value for setting, value in self.get_params().items() if value is not None}
        weights = settings.get("class_weight")
        # A fold may lack a class. As in scikit-learn, that is no misspelling if all the others are named.
        if isinstance(weights, dict) and (present := set(pd.unique(target))) <= weights.keys():
            settings["class_weight"] = {label: one for label, one in weights.items() if label in present}
        return _without_absent_classes(settings, target)

    def _predict(self, X: Any) -> Array:
        frame = self._frame(X, reset=False)
        return self.model_.predict(frame) if self.model_ else np.full(len(frame), self._only_value)

    def _frame(self, X: Any, reset: bool) -> pd.DataFrame:
        if not reset:
            check_is_fitted(self)
        if not isinstance(X, pd.DataFrame):
            X = check_array(X, accept_sparse=True, dtype=None, ensure_all_finite=False, estimator=self)
        validate_data(self, X, reset=reset, skip_check_array=True)
        return as_frame(X, None if reset else self._names)

    def _target(self, y: Any, **checks: Any) -> Array:
        if y is None:
            raise InputError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        return check_array(column_or_1d(y, warn=True), ensure_2d=False, input_name="y", **checks)

    def _fit(self, X: Any, name: str, target: Array, task: str, sample_weight: Any, groups: Any) -> Self:
        frame = self._frame(X, reset=True)
        check_consistent_length(frame, target)
        self._names = list(frame.columns)
        roles: dict[str, Any] = {}
        counted = target
        if groups is not None:
            roles["groups"] = add_column(frame, "group", column_or_1d(groups))
        if sample_weight is not None:
            weights = column_or_1d(sample_weight, dtype=np.float64)
            if not weights.any():
                raise InputError("Every sample_weight is zero, so no row counts.")
            # Repeating a row would put it on both sides of a fold, so only a few rows are taken for counts.
            are_counts = len(frame) < SMALL_TABLE and (weights % 1 == 0).all()
            roles["frequency" if are_counts else "weights"] = add_column(frame, "sample_weight", weights)
            counted = target[weights != 0]
        self.model_: Model | None = None
        if (counted == counted[0]).all():  # as in a fold without the rare class; a search must go on
            self._only_value = counted[0]
            return self
        settings = self._settings(counted)
        self.model_ = fit(frame, add_column(frame, name, target), task=task, **roles, **settings)
        return self


def _without_absent_classes(settings: dict[str, Any], target: Array) -> dict[str, Any]:
    """A fold may lack a class, which cannot be told from a misspelling: so a warning, and no error."""
    if "costs" not in settings and "positive" not in settings:
        return settings
    present = {name for label in pd.unique(target) for name in (label, str(label))}
    absent = set()
    if settings.get("positive", target[0]) not in present:
        absent.add(settings.pop("positive"))
    if isinstance(costs := settings.get("costs"), Mapping):
        unknown = {label for pair in costs if isinstance(pair, tuple) for label in pair} - present
        settings["costs"] = {
            pair: cost
            for pair, cost in costs.items()
            if not isinstance(pair, tuple) or unknown.isdisjoint(pair)
        }
        absent |= unknown
    if absent:
        warnings.warn(
            f"y has no {quoted(sorted(map(str, absent)))}, so what names it is ignored.", stacklevel=5
        )
    return settings


@dataclass(repr=False, eq=False, kw_only=True)
class TreeClassifier(ClassifierMixin, _TreeEstimator):
    """A tree that predicts classes. The fitted `explorer.Model` is `model_`, or None for a constant y."""

    class_weight: str | dict[Any, float] | None = None
    costs: dict[tuple[Any, Any], float] | None = None
    confidence: float | None = None
    subtree_raising: bool | None = None
    positive: Any = None
    cutoff: float | None = None

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        target = self._target(y, dtype=None)
        check_classification_targets(target)
        self.classes_ = np.unique(target)
        return self._fit(X, name_of(y), target, "classification", sample_weight, groups)

    def predict(self, X: Any) -> Array:
        return self._predict(X).astype(self.classes_.dtype)

    def predict_proba(self, X: Any) -> Array:
        """A column for each of `classes_`."""
        frame = self._frame(X, reset=False)
        if self.model_ is None:
            return np.tile(self.classes_ == self._only_value, (len(frame), 1)).astype(float)
        return self.model_.predict_proba(frame).reindex(columns=self.classes_, fill_value=0.0).to_numpy()


@dataclass(repr=False, eq=False, kw_only=True)
class TreeRegressor(RegressorMixin, _TreeEstimator):
    """A tree that predicts a number. The fitted `explorer.Model` is `model_`, or None for a constant y."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        return self._fit(
            X, name_of(y), self._target(y, dtype=np.float64), "regression", sample_weight, groups
        )

    def predict(self, X: Any) -> Array:
        return self._predict(X).astype(float)
