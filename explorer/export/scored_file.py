"""Scoring a whole file."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from explorer.base.arrays import Array
from explorer.base.errors import InputError
from explorer.base.wording import free_name, quoted
from explorer.data.schema import UNSEEN, Schema
from explorer.evaluate.study import Outcome
from explorer.export.rules import leaf_rules
from explorer.export.sheets import to_csv, to_xlsx
from explorer.model import FittedTree
from explorer.table import Table, read_cells, read_table
from explorer.table.source import Source, load_bytes
from explorer.tree.routing import in_batches, outputs

MOST_LABELS = 20  # of one condition in a rule; the rest are counted


@dataclass(frozen=True)
class Unseen:
    """The categories of one column that training never saw, commonest first."""

    column: str
    labels: tuple[str, ...]
    n_rows: int

    def __str__(self) -> str:
        rows = "1 row has" if self.n_rows == 1 else f"{self.n_rows:,} rows have"
        return f"In “{self.column}”, {rows} a category that the tree never saw: {quoted(self.labels, 5)}."


@dataclass(frozen=True, eq=False)
class Scored:
    table: Table
    cells: pd.DataFrame  # the file's own text
    added: pd.DataFrame  # the prediction, each class's probability, and the rule
    unseen: tuple[Unseen, ...]
    outcome: Outcome | None  # for the rows that have a target
    notices: tuple[str, ...]

    @cached_property
    def frame(self) -> pd.DataFrame:
        return pd.concat([self.cells, self.added], axis="columns")

    def to_csv(self) -> bytes:
        """A file of semicolons stays one, for the spreadsheet that wrote it."""
        if self.table.options.separator != ";":
            return to_csv(self.frame)
        points = {form.decimal for form in self.table.formats.values()} - {None} == {"."}
        return to_csv(self.frame, ";", "." if points else ",")

    def to_xlsx(self) -> bytes:
        """Numerals become numbers only where they were read as such: 1.234 may have meant 1234."""
        forms = self.table.formats.items()
        return to_xlsx(self.frame, [n for n, f in forms if f.kind == "numeric" and f.decimal != ","])


def score_file(model: FittedTree, source: Source, **reading: Any) -> Scored:
    """Predict every row of a file. `reading` takes the options of `read_table`."""
    schema, data = model.schema, bytes(load_bytes(source)[0])  # each reading would copy a view
    formats = {column.name: column.format for column in (*model.used_columns, schema.target)}
    cells = read_cells(data, formats=formats, **reading)
    names = _file_names(schema, list(formats), list(cells.columns))
    used = {names.get(name, name): form for name, form in formats.items()}
    notices: list[str] = []
    try:
        table = read_table(data, formats=used, **reading)
    except InputError as error:  # the target may be waiting for its answers; anything else fails again
        used.popitem()
        table = read_table(data, formats=used, **reading)
        notices.append(f"The error can't be measured. {error}")
    if used.keys() != formats.keys():  # the names help to find the header, and both readings must agree on it
        cells = read_cells(data, formats=used, **reading)
    frame = table.frame.rename(columns={own: name for name, own in names.items()})
    values = schema.encode(frame, model.tree.used_columns)
    found, outcome = outputs(model.tree, values), None
    if schema.target.name in frame and not notices:
        outcome, notices = _measured(model, found, schema.encode_target(frame))
    notices += [str(notice) for notice in table.notices if notice.column in (None, *names.values())]
    notices += [f"“{own}” was taken for “{name}”." for name, own in names.items() if own != name]
    notices += [f"“{c.name}” has no values." for c in model.used_columns if frame[c.name].isna().all()]
    added = _added(model, values, found)
    added.columns = _free_names(list(added.columns), list(cells.columns))
    return Scored(table, cells, added, _unseen(model, frame, values), outcome, tuple(dict.fromkeys(notices)))


def _file_names(schema: Schema, wanted: list[str], header: list[str]) -> dict[str, str]:
    """{name in training: name in the file}. Letter case may differ, where that leaves no doubt."""
    trained = {column.name for column in (*schema.columns, schema.target)}
    strangers = [own for own in header if own not in trained]
    names: dict[str, str] = {}
    for name in wanted:
        alike = [name] if name in header else [own for own in strangers if own.casefold() == name.casefold()]
        if len(alike) == 1 and alike[0] not in names.values():
            names[name] = alike[0]
    return names


def _measured(model: FittedTree, found: Array, truth: Array) -> tuple[Outcome | None, list[str]]:
    known, regression = ~np.isnan(truth), model.schema.regression
    if not known.any():
        return None, []
    n_new = 0 if regression else int((truth == UNSEEN).sum())
    note = f"“{model.schema.target.name}” is a class that the tree never saw in {n_new:,} of the rows."
    return Outcome(regression, truth[known], found[known], model.decide(found[known])), [note] * (n_new > 0)


def _added(model: FittedTree, values: Array, found: Array) -> pd.DataFrame:
    schema, predicted = model.schema, model.decide(found)
    columns = {
        "prediction": predicted if schema.regression else pd.Series(schema.classes).take(predicted).array
    }
    columns |= {f"probability of {label}": found[:, code] for code, label in enumerate(schema.labels)}
    return pd.DataFrame(columns | {"rule": _rules(model, values)})


def _rules(model: FittedTree, values: Array) -> pd.Categorical:
    """For a row that is shared among leaves, the rule of the one that takes most of it."""
    outcomes = np.empty(values.shape[1], np.int64)
    for batch, (positions, leaves, fractions) in in_batches(model.tree, values):
        n_leaves = np.bincount(positions)
        heaviest = leaves[np.lexsort((-fractions, positions))[np.cumsum(n_leaves) - n_leaves]]
        outcomes[batch] = heaviest * len(model.tree) + n_leaves - 1
    codes, pairs = pd.factorize(outcomes)
    rules, texts = leaf_rules(model, MOST_LABELS), []
    for leaf, others in zip(*np.divmod(pairs, len(model.tree)), strict=True):
        texts.append(rules[leaf] + (f" (the likeliest of {others + 1:,} rules)" if others else ""))
    return pd.Categorical(texts).take(codes)


def _free_names(names: list[str], taken: list[str]) -> list[str]:
    for name in names:
        taken = [*taken, free_name(name, taken)]
    return taken[-len(names) :]


def _unseen(model: FittedTree, frame: pd.DataFrame, values: Array) -> tuple[Unseen, ...]:
    found = []
    for column in model.used_columns:
        is_new = values[model.schema.column_index(column.name)] == UNSEEN
        if column.kind == "categorical" and is_new.any():
            counts = frame[column.name][is_new].astype("str").value_counts()
            found.append(Unseen(column.name, tuple(counts.index), int(is_new.sum())))
    return tuple(found)
