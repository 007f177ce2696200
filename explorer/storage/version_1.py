"""The migration of format version 1."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from explorer.data.roles import Roles
from explorer.evaluate.holdout import Holdout
from explorer.model import FittedTree
from explorer.storage.exploration import Exploration

# Tied leaves went to the class of interest; a cutoff of exactly one half now gives them to the first.
_HALF = 0.5 - 1e-12
# What version 1 never did to a file.
_PLAIN_READING = {
    "order": False,
    "header_levels": 1,
    "fill_across": False,
    "keep_index": True,
    "wrap_dates": True,
}
# What it may have guessed where today's reader guesses otherwise. The saved counts tell which it was.
_GUESSES: list[dict[str, Any]] = [
    {},
    *({"total_rows": rows} for rows in ([], [-1])),
    *({"note_rows": rows} for rows in ([], [1])),
    {"note_rows": [1], "total_rows": []},
    {"header_row": 0},
    *({"encoding": encoding} for encoding in ("gb18030", "cp1252", "cp950", "cp1251")),
]


def migrate(model: FittedTree, found: Exploration | None) -> tuple[FittedTree, Exploration]:
    """Every entry that version 1 lacks has a default, so only those whose meaning differs are set here."""
    found = found or Exploration(holdout=Holdout("random", 0.0))  # saved from Python
    holdout = found.holdout
    has_file = found.holdout.method == "file"
    # Nothing was grouped by default, and a column that grouped the test rows could still be split on.
    is_in_use = any(column.name == holdout.column for column in model.schema.columns)
    holdout = replace(holdout, keep_column=has_file or (holdout.method == "groups" and is_in_use))
    keys = model.tree.keys.copy()
    keys["value"] = [_as_typed(cut) for cut in keys["value"].tolist()]
    model = replace(model, tree=replace(model.tree, keys=keys))
    if model.settings.cutoff == 0.5 and model.positive == 1:
        model = replace(model, settings=replace(model.settings, cutoff=_HALF))
    return model, replace(
        found,
        holdout=holdout,
        roles=Roles(date_parts=False),
        test_file="" if has_file else None,
        from_version_1=True,
    )


def readings(given: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """The options of `read_table` under which the file may have been read, the likeliest first."""
    for guess in _GUESSES:
        if not guess.keys() & given.keys():
            yield {**_PLAIN_READING, **guess, **given}


def _as_typed(cut: float) -> float:
    """Single precision was widened bit for bit, so C4.5 cut at 0.699999988079071 for a cell that said 0.7."""
    is_long = abs(cut) < 1e7 and float(f"{cut:.11g}") != cut
    return float(str(np.float32(cut))) if is_long and float(np.float32(cut)) == cut else cut
