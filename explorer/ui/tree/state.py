"""What the Tree page keeps for a table and target."""

from dataclasses import dataclass


@dataclass
class TreeState:
    edited_node: int | None = None
    column: str | None = None
    column_for: object = None  # the tree and node for which `column` was picked
    colour_by: int | None = None
    split_how: str | None = None
    step: int = 1
    which_rows: str = "Training"
    resampled: object = None  # the tree and node for which it was asked
    map_across: str | None = None
    map_up: str | None = None
    all_columns: bool = False
