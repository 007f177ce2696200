"""What the Tree page keeps."""

from collections.abc import Hashable
from dataclasses import dataclass


@dataclass
class TreeState:
    """For a table and target. A field that ends in `_for` holds the `Selection.identity` it applies to."""

    column: str | None = None
    column_for: Hashable = None
    previewed: str | None = None  # a column
    previewed_for: Hashable = None
    n_previews: int = 0
    resampled_for: Hashable = None
    split_how: str | None = None
    step: int = 1
    shows_steps: bool = False  # when presenting; otherwise the finished tree
    which_rows: str = "Training"
    map_across: str | None = None
    map_up: str | None = None
    all_columns: bool = False
    arithmetic: bool = False
    stability: bool = False


@dataclass
class Presenting:
    """For every table."""

    on: bool = False
    dark: bool | None = None  # as the app, unless chosen
