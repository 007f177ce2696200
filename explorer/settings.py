"""Settings, and the algorithms as presets of them."""

import math
import sys
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from numbers import Integral, Real
from typing import Any

from explorer.base.errors import InputError
from explorer.data.partitions import SMALL_TABLE
from explorer.data.schema import Schema
from explorer.tree.decision import Costs

ALGORITHMS = {"id3": "ID3", "c45": "C4.5", "cart": "CART", "lookahead": "Lookahead"}
PRESETS: dict[str, dict[str, Any]] = {
    "id3": {
        "criterion": "gain",
        "categories": "multiway",
        "discretize": "mdl",
        "missing": "fractional",
        "pruning": "none",
    },
    "c45": {
        "criterion": "gain_ratio",
        "categories": "multiway",
        "missing": "fractional",
        "pruning": "pessimistic",
        "min_samples_leaf": 2,
    },
    "cart": {},
    "lookahead": {"pruning": "none"},
}
CHOICES = {
    "algorithm": tuple(ALGORITHMS),
    "criterion": ("gain", "gain_ratio", "gini", "variance"),
    "categories": ("multiway", "subsets", "one_vs_rest"),
    "discretize": ("none", "mean", "median", "best_gain", "equal_width", "equal_frequency", "mdl"),
    "missing": ("fractional", "learned"),
    "pruning": (
        "none",
        "validation_stop",
        "reduced_error",
        "pessimistic",
        "cost_complexity",
        "entropy_loss",
        "merge_leaves",
    ),
}
NO_LIMIT = 2**30  # the largest `max_leaves`
_CLASSES_ONLY = {"id3", "c45", "gain", "gain_ratio", "gini", "mdl", "pessimistic", "entropy_loss"}
# The search scores two-way splits of whole rows, by Gini or variance.
_NOT_FOR_LOOKAHEAD = {"gain", "gain_ratio", "multiway", "fractional"}
# The type, and the lowest and highest value.
_RANGES: dict[str, tuple[type, float, float]] = {
    "bins": (Integral, 2, 1_000),
    "max_depth": (Integral, 0, 2**30),
    "min_samples_split": (Integral, 2, 2**30),
    "min_samples_leaf": (Integral, 1, 2**30),
    "max_leaves": (Integral, 1, NO_LIMIT),
    "max_grouped": (Integral, 1, 2**30),
    "seed": (Integral, 0, 2**32 - 1),
    "min_gain": (Real, 0, math.inf),
    "alpha": (Real, 0, math.inf),
    "confidence": (Real, 1e-6, 0.5),
    "validation_size": (Real, 0.01, 0.9),
    "cutoff": (Real, 0, 1),
}


@dataclass(frozen=True)
class Settings:
    """Everything that decides a tree, the table aside. Make one with `make_settings`."""

    algorithm: str = "cart"
    criterion: str = "gini"
    categories: str = "subsets"
    max_grouped: int | None = None  # `subsets` splits a column of more categories one against the rest
    discretize: str = "none"
    bins: int = 4
    missing: str = "learned"
    max_depth: int | None = None
    max_leaves: int | None = None
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    min_gain: float | None = None
    class_weight: str | tuple[tuple[str, float], ...] | None = None
    pruning: str = "cost_complexity"
    alpha: float | None = None
    prefer_smaller: bool = False
    confidence: float = 0.25
    subtree_raising: bool = True
    validation_size: float = 0.25
    seed: int = 0
    positive: str | None = None  # the label of the class of interest, of two; by default the rarer
    cutoff: float | None = None  # predict that class from this probability up
    costs: Costs | None = None

    @property
    def searches(self) -> bool:
        """Whether the tree is searched for at a given size, rather than grown greedily."""
        return self.algorithm == "lookahead"

    def for_growth(self) -> "Settings":
        """Without what only acts after growth, so that trees which differ in that alone are grown once."""
        later = {name: getattr(Settings, name) for name in _AFTER_GROWTH}
        if self.searches:
            later["algorithm"] = self.algorithm
        if self.searches or self.criterion == "gain_ratio":  # C4.5 drops useless branches as it grows
            later["costs"] = self.costs
        return replace(self, **later, min_gain=None if self.pruning == "merge_leaves" else self.min_gain)


_AFTER_GROWTH = (
    *("algorithm", "pruning", "alpha", "prefer_smaller", "confidence", "subtree_raising"),
    *("validation_size", "seed", "positive", "cutoff", "max_leaves", "costs"),
)
_PRUNING_STRENGTHS = {"alpha", "prefer_smaller", "confidence"}
_NAMES = frozenset(field.name for field in fields(Settings))


def choices(name: str, regression: bool, algorithm: str = "cart") -> list[str]:
    """The values of a setting that suit the task and the algorithm."""
    unsuited = _CLASSES_ONLY if regression else {"variance"}
    if algorithm == "lookahead":
        unsuited = unsuited | _NOT_FOR_LOOKAHEAD
    return [value for value in CHOICES[name] if value not in unsuited]


def make_settings(schema: Schema, n_rows: int, options: Mapping[str, Any]) -> Settings:
    """The algorithm's preset with `options` laid over it. An option of None keeps the preset's value."""
    if unknown := options.keys() - _NAMES:
        raise InputError(f"There is no setting named “{min(unknown)}”.")
    given = {name: _checked(name, value, schema) for name, value in options.items() if value is not None}
    preset = dict(PRESETS[given.get("algorithm", "cart")])
    if schema.regression:
        preset["criterion"] = "variance"
    if n_rows < SMALL_TABLE and not {"alpha", "prefer_smaller"} & given.keys():
        preset.setdefault("pruning", "none")
    if "max_leaves" in given and not _PRUNING_STRENGTHS & given.keys():
        preset["pruning"] = "none"  # so that a tree can be larger than pruning would leave it
    settings = Settings(**(preset | given))
    if settings.costs is not None and settings.cutoff is not None:
        raise InputError("Costs decide the cutoff by themselves. Give costs or a cutoff, not both.")
    for name in CHOICES:
        suitable = choices(name, schema.regression, settings.algorithm)
        if getattr(settings, name) not in suitable:
            raise InputError(
                f"{ALGORITHMS[settings.algorithm]} cannot use {name} “{getattr(settings, name)}”. "
                f"Use {' or '.join(suitable)}, or another algorithm."
            )
    return settings


def _checked(name: str, value: Any, schema: Schema) -> Any:
    if name in CHOICES:
        return _checked_choice(name, value, schema)
    if name in _RANGES:
        kind, low, high = _RANGES[name]
        is_number = isinstance(value, kind) and not isinstance(value, bool)
        if not (is_number and low <= value <= high and value <= sys.float_info.max):
            number = "a whole number" if kind is Integral else "a number"
            span = f"of at least {low:g}" if high > 1e6 else f"from {low:g} to {high:g}"
            raise InputError(f"{name} must be {number} {span}, not {value!r}.")
    if name in ("class_weight", "positive", "cutoff", "costs") and schema.regression:
        raise InputError(f"{name} needs classes, and “{schema.target.name}” is a number.")
    if name in _RANGES:
        return int(value) if _RANGES[name][0] is Integral else float(value)
    if name == "positive":
        return _label(value, schema)
    if name == "class_weight":
        return _checked_weights(value, schema)
    if name == "costs":
        return _checked_costs(value, schema)
    if value not in (True, False):
        raise InputError(f"{name} must be True or False, not {value!r}.")
    return bool(value)


def _checked_choice(name: str, value: Any, schema: Schema) -> str:
    suitable = choices(name, schema.regression)
    if value in suitable:
        return value
    target = schema.target.name
    if value not in CHOICES[name]:
        raise InputError(f"{name} must be one of {', '.join(suitable)}, not {value!r}.")
    if name == "algorithm":
        raise InputError(
            f"{ALGORITHMS[value]} measures how mixed classes are, so it cannot predict a number such as "
            f"“{target}”. Use CART, or set the task to classification."
        )
    task = "a number" if schema.regression else "classes"
    raise InputError(
        f"{name} “{value}” cannot predict {task}, as in “{target}”. Use one of {', '.join(suitable)}."
    )


def _label(value: Any, schema: Schema) -> str:
    if str(value) in schema.labels:
        return str(value)
    if value in schema.classes:
        return schema.labels[schema.classes.index(value)]
    raise InputError(f"“{value}” is not a class of “{schema.target.name}”.")


def _checked_weights(value: Any, schema: Schema) -> str | tuple[tuple[str, float], ...]:
    if isinstance(value, str) and value == "balanced":
        return value
    try:
        weights = {label: float(weight) for label, weight in dict(value).items()}
    except (TypeError, ValueError, OverflowError):
        raise InputError(
            f"class_weight must be “balanced” or a weight for each class, not {value!r}."
        ) from None
    if not all(1e-6 <= weight <= 1e6 for weight in weights.values()):
        raise InputError("Each class weight must be between 0.000001 and 1,000,000.")
    return tuple(sorted((_label(label, schema), weight) for label, weight in weights.items()))


def _checked_costs(value: Any, schema: Schema) -> Costs | None:
    """From a mapping, or from another tree's `Settings.costs`. None if every error costs 1."""
    try:
        listed = [(*pair, cost) for pair, cost in value.items()] if isinstance(value, Mapping) else value
        given = [(actual, predicted, float(cost)) for actual, predicted, cost in listed]
    except (TypeError, ValueError, OverflowError):
        example = {(schema.labels[1], schema.labels[0]): 5}
        raise InputError(f"costs must map (actual, predicted) to a cost, as in {example}.") from None
    costs = {(_label(actual, schema), _label(predicted, schema)): cost for actual, predicted, cost in given}
    if not all(0 <= cost <= 1e6 for cost in costs.values()):
        raise InputError("Each cost must be between 0 and 1,000,000.")
    if any(cost for (actual, predicted), cost in costs.items() if actual == predicted):
        raise InputError("A right prediction costs nothing. Give the costs of errors only.")
    errors = {pair: cost for pair, cost in costs.items() if pair[0] != pair[1]}
    if not any(errors.values()) and len(errors) == len(schema.labels) * (len(schema.labels) - 1):
        raise InputError("At least one error must cost more than 0.")
    return tuple(sorted((*pair, cost) for pair, cost in errors.items() if cost != 1)) or None
