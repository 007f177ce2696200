"""Tree Explorer: exact, readable decision trees."""

from typing import TYPE_CHECKING, Any

from explorer.api.fitting import fit, load
from explorer.api.importing import from_sklearn
from explorer.api.model import Model
from explorer.base.errors import InputError
from explorer.evaluate.comparison import compare
from explorer.evaluate.paired import verdict
from explorer.table import Table, read_table

if TYPE_CHECKING:
    from explorer.api.estimators import TreeClassifier, TreeRegressor

__all__ = [
    "InputError",
    "Model",
    "Table",
    "TreeClassifier",
    "TreeRegressor",
    "compare",
    "fit",
    "from_sklearn",
    "load",
    "read_table",
    "verdict",
]


def __getattr__(name: str) -> Any:
    """The estimators, on first use: scikit-learn takes longer to import than all the rest."""
    if name not in ("TreeClassifier", "TreeRegressor"):
        raise AttributeError(f"module 'explorer' has no attribute {name!r}")
    from explorer.api import estimators

    return getattr(estimators, name)
