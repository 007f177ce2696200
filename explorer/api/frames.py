"""Arrays as the DataFrames that the rest of the package takes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from explorer.base.errors import InputError
from explorer.base.wording import free_name


def as_frame(data: Any, names: Sequence[str] | None = None) -> pd.DataFrame:
    """A DataFrame or a dense or sparse array, with its columns named by position: by default x0, x1…"""
    if not isinstance(data, pd.DataFrame):
        if np.ndim(data) != 2:
            raise InputError(f"Expected a DataFrame or an array of rows, not {type(data).__name__}.")
        data = pd.DataFrame(data.toarray() if is_sparse(data) else data).infer_objects()
        names = [f"x{i}" for i in data.columns] if names is None else names
    if names is None:
        names = [str(name) for name in data.columns]
    if len(names) != data.shape[1]:
        raise InputError(f"The tree has {len(names):,} columns, and these rows have {data.shape[1]:,}.")
    return data.set_axis(list(names), axis="columns").reset_index(drop=True)


def is_sparse(data: Any) -> bool:
    """Without importing SciPy's sparse package, which is slow."""
    return hasattr(type(data), "toarray")


def add_column(frame: pd.DataFrame, name: object, values: Any) -> str:
    """Under a name that the frame does not have yet, which is returned."""
    if len(values) != len(frame):
        raise InputError(f"There are {len(frame):,} rows, but {len(values):,} values of “{name}”.")
    free = free_name(str(name), frame.columns)
    frame[free] = values
    return free


def name_of(y: Any) -> str:
    name = getattr(y, "name", None)
    return "y" if name is None else str(name)
