"""Scoring a whole file."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
import pandas as pd

from explorer.base.arrays import Array
from explorer.base.errors import InputError
from explorer.base.wording import count, free_name, number, quoted
from explorer.data.amounts import Role, row_amounts
from explorer.data.schema import UNSEEN, Schema
from explorer.evaluate.outcome import Outcome
from explorer.explain.headline import target_error_text
from explorer.explain.row_rule import row_rule
from explorer.export.sheets import to_csv, to_xlsx
from explorer.model import FittedTree
from explorer.table import Table, read_cells, read_table
from explorer.table.source import Source, load_bytes
from explorer.tree.conditions import walk
from explorer.tree.routing import outputs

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
    values: pd.DataFrame  # the table's frame, under the names that training had
    cells: pd.DataFrame  # the file's own text
    added: pd.DataFrame  # the prediction, each class's probability, the leaf, any marks, and the rule
    probabilities: tuple[str, ...]  # the names of those columns
    unseen: tuple[Unseen, ...]
    outcome: Outcome | None  # for the rows that have a target
    notices: tuple[str, ...]
    model: FittedTree

    @cached_property
    def frame(self) -> pd.DataFrame:
        return pd.concat([self.cells, self.added], axis="columns")

    def summary(self, file_name: str) -> str:
        text = f"Predicted {count(len(self.cells), 'row')} of {file_name}."
        if (outcome := self.outcome) is None:
            return text
        rows = f" on the {len(outcome.truth):,} with an answer" * (len(outcome.truth) < len(self.cells))
        error = target_error_text(self.model, outcome.error)
        if outcome.regression:
            return f"{text} The typical error (RMSE){rows} is {error}."
        if (costs := self.model.costs) is not None and (outcome.truth >= 0).all():  # a new class has no cost
            text += f" Errors{rows} cost {number(outcome.cost(costs))} a row."
        if outcome.weights is not None:  # the error is then no share of the file's rows
            return f"{text} The weighted error{rows} is {error}."
        wrong = f"{round(outcome.error * outcome.count):,}"
        if outcome.frequency is not None:
            wrong += f" of the {outcome.count:,} that they stand for are"
        return f"{text} The error{rows} is {error}: {wrong} wrong."

    def to_csv(self) -> bytes:
        """A file of semicolons stays one, for the spreadsheet that wrote it."""
        if self.table.options.separator != ";":
            return to_csv(self.frame)
        points = {form.decimal for form in self.table.formats.values()} - {None} == {"."}
        return to_csv(self.frame, ";", "." if points else ",")

    def to_xlsx(self) -> bytes:
        """Text becomes a number, date or time only where it was read as one: 1.234 may have meant 1234."""
        forms = self.table.formats.items()
        times = [name for name, form in forms if form.time_format]
        numbers = [name for name, form in forms if form.kind == "numeric" and form.decimal != ","]
        from_workbook = self.table.options.sheet is not None  # where dates may lie among labels
        dates = [name for name, form in forms if form.kind == "date" or from_workbook]
        return to_xlsx(self.frame, numbers, dates, times, booleans=[*self.cells, self.added.columns[0]])


def score_file(model: FittedTree, source: Source, **reading: Any) -> Scored:
    """Predict every record of a file, in order. `reading` takes the options of `read_table`."""
    schema = model.schema
    data = bytes(load_bytes(source)[0])  # each reading would copy a view
    inputs = schema.inputs(model.used_columns)
    reading = {"every_record": True} | reading
    formats = {column.name: column.format for column in (*inputs, schema.target)}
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
    found = outputs(model.tree, values)
    outcome = None
    if schema.target.name in frame and not notices:
        outcome, notices = _measured(model, table, found, schema.encode_target(frame))
    notices += [str(notice) for notice in table.notices if notice.column in (None, *names.values())]
    notices += [f"“{own}” was taken for “{name}”." for name, own in names.items() if own != name]
    notices += [f"“{c.name}” has no values." for c in inputs if frame[c.name].isna().all()]
    added = _added(model, frame, values, found)
    added.columns = _free_names(list(added.columns), list(cells.columns))
    probabilities = tuple(added.columns[1 : 1 + len(schema.classes)])
    unseen = _unseen(model, frame, values)
    distinct = tuple(dict.fromkeys(notices))
    return Scored(table, frame, cells, added, probabilities, unseen, outcome, distinct, model)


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


def _measured(
    model: FittedTree, table: Table, found: Array, truth: Array
) -> tuple[Outcome | None, list[str]]:
    known = ~np.isnan(truth)
    regression = model.schema.regression
    if not known.any():
        return None, []
    n_new = 0 if regression else int((truth == UNSEEN).sum())
    note = f"“{model.schema.target.name}” is a class that the tree never saw in {n_new:,} of the rows."
    try:
        frequency = _amounts(table, model.schema.frequency, "frequency", known)
        weights = _amounts(table, model.schema.weights, "weights", known)
    except InputError as error:
        return None, [f"The error can't be measured. {error}"]
    outcome = Outcome(regression, truth[known], found[known], model.decide(found[known]), frequency, weights)
    return outcome, [note] * (n_new > 0)


def _amounts(table: Table, name: str | None, role: Role, among: Array) -> Array | None:
    """Counts and weights act in the error if the file has them."""
    return row_amounts(table, name, role, np.flatnonzero(among)) if name and name in table.kinds else None


def _added(model: FittedTree, frame: pd.DataFrame, values: Array, found: Array) -> pd.DataFrame:
    schema = model.schema
    predicted = model.decide(found)
    leaves = model.leaves_of(values)
    columns = {
        "prediction": predicted if schema.regression else pd.Series(schema.classes).take(predicted).array
    }
    columns |= {f"probability of {label}": found[:, code] for code, label in enumerate(schema.labels)}
    columns["leaf"] = leaves
    if named := model.segment_names:
        columns["segment"] = pd.Series(leaves).map(named).fillna("").astype("str")
    if (marks := _marks(model, frame, values)).any():
        columns["new category"] = pd.array(marks, dtype="str")
    return pd.DataFrame(columns | {"rule": _rules(model, values, leaves)})


def _unseen_rows(model: FittedTree, values: Array) -> dict[str, Array]:
    """{column: which rows have a category that training never saw}"""
    labelled = [
        column.name for column in model.schema.inputs(model.used_columns) if column.kind == "categorical"
    ]
    return {name: values[model.schema.column_index(name)] == UNSEEN for name in labelled}


def _marks(model: FittedTree, frame: pd.DataFrame, values: Array) -> Array:
    """For each row, its new categories, such as "sex: F"; empty for most."""
    marks = np.full(len(frame), "", dtype=object)
    for name, is_new in _unseen_rows(model, values).items():
        separators = np.where(marks[is_new] == "", "", "; ").astype(object)
        marks[is_new] += separators + f"{name}: " + frame[name][is_new].to_numpy(dtype=object)
    return marks


def _rules(model: FittedTree, values: Array, leaves: Array) -> pd.Categorical:
    """Rows share a text if they have the same leaf, and gaps and new categories in the same columns."""
    unseen = _unseen_rows(model, values)
    missing = {c.name: np.isnan(values[model.schema.column_index(c.name)]) for c in model.used_columns}
    groups = pd.factorize(leaves)[0]
    for mask in (*unseen.values(), *missing.values()):
        if mask.any():
            groups = pd.factorize(2 * groups + mask)[0]
    reached = set(np.unique(leaves).tolist())
    paths = {node: path for node, _, path in walk(model.tree) if node in reached}

    @cache
    def rule(leaf: int, gaps: tuple[str, ...], new: tuple[str, ...]) -> str:
        return row_rule(paths[leaf], gaps, new, MOST_LABELS)

    texts = []
    for row in np.unique(groups, return_index=True)[1].tolist():
        names = [condition.column.name for condition in paths[leaves[row]]]
        gaps = tuple(name for name in names if missing[name][row])
        texts.append(
            rule(leaves[row], gaps, tuple(name for name in names if name in unseen and unseen[name][row]))
        )
    return pd.Categorical(texts).take(groups)


def _free_names(names: list[str], taken: list[str]) -> list[str]:
    for name in names:
        taken = [*taken, free_name(name, taken)]
    return taken[-len(names) :]


def _unseen(model: FittedTree, frame: pd.DataFrame, values: Array) -> tuple[Unseen, ...]:
    found = []
    for name, is_new in _unseen_rows(model, values).items():
        if is_new.any():
            counts = frame[name][is_new].astype("str").value_counts()
            found.append(Unseen(name, tuple(counts.index), int(is_new.sum())))
    return tuple(found)
