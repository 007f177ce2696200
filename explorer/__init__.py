"""Tree Explorer: exact, readable decision trees."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from explorer.api.estimators import TreeClassifier as TreeClassifier
    from explorer.api.estimators import TreeRegressor as TreeRegressor
    from explorer.api.fitting import fit as fit
    from explorer.api.fitting import load as load
    from explorer.api.importing import from_sklearn as from_sklearn
    from explorer.api.model import Model as Model
    from explorer.api.showing import show as show
    from explorer.base.errors import InputError as InputError
    from explorer.evaluate.comparison import compare as compare
    from explorer.evaluate.paired import verdict as verdict
    from explorer.table import Table as Table
    from explorer.table import read_table as read_table

# Each name is imported on first use: reading a table needs no numba, and fitting needs no scikit-learn.
_MODULES = {
    "InputError": "base.errors",
    "Model": "api.model",
    "Table": "table",
    "TreeClassifier": "api.estimators",
    "TreeRegressor": "api.estimators",
    "compare": "evaluate.comparison",
    "fit": "api.fitting",
    "from_sklearn": "api.importing",
    "load": "api.fitting",
    "read_table": "table",
    "show": "api.showing",
    "verdict": "evaluate.paired",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'explorer' has no attribute {name!r}")
    return getattr(import_module(f"explorer.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
