"""The tree as a SELECT, and each leaf as a WHERE clause."""

from typing import Literal

import numpy as np

from explorer.base.arrays import Array
from explorer.base.errors import InputError
from explorer.base.wording import free_name
from explorer.data.schema import ClassValue
from explorer.export.dialects import Dialect, dialect_named
from explorer.export.expects import expectations, title_line
from explorer.export.rules import one_line
from explorer.export.sql_columns import ALWAYS, TABLE, SqlColumns
from explorer.export.sql_expressions import Writer, shares_rows, too_large
from explorer.export.sql_syntax import Expression, Named, Subquery, after
from explorer.model import FittedTree
from explorer.tree.conditions import walk
from explorer.tree.decision import TIE

# What the table's columns hold: numbers, dates and NULLs, or the file's own cells.
ColumnTypes = Literal["typed", "text"]


def to_sql(
    model: FittedTree,
    table: str = "data",
    dialect: str = "sqlite",
    *,
    details: bool = False,
    columns: ColumnTypes | None = None,
) -> str:
    """A SELECT of the table's columns, then `prediction`. Dots in `table` part a schema from its table."""
    spelling = dialect_named(dialect)
    if not isinstance(table, str) or not all(part.strip() for part in table.split(".")):
        raise InputError("Give the name of the table to score, such as loans or sales.loans.")
    as_text = _reads_text(spelling, columns)
    source = SqlColumns(model, spelling, as_text)
    results = {"prediction": _prediction(model, Writer(model.tree, source))}
    if details and not model.schema.regression:
        results["probability"] = _probability(model, Writer(model.tree, source))
    if details:
        results["leaf"] = Writer(model.undivided, source).choice(list(map(str, range(len(model.tree)))))
    # Spark fills in ${variables} even in comments.
    lines = ["-- " + line.replace("${", "$ {") for line in _notes(model, spelling, as_text, details)]
    lines.append(f"SELECT {TABLE}.*")
    taken = [column.name for column in (*model.schema.columns, model.schema.target)]
    for name, result in results.items():
        lines[-1] += ","
        lines += source.around(result).wrapped("  ", f" AS {free_name(name, taken)}")
    lines += [f"FROM {spelling.name(*table.split('.'))} AS {TABLE}", *source.joins()]
    query = "\n".join(lines) + "\n"
    if len(query.encode()) > spelling.most_bytes:
        raise too_large(spelling, "large")
    return query


def leaf_clauses(
    model: FittedTree, dialect: str = "sqlite", columns: ColumnTypes | None = None
) -> dict[int, str]:
    """{leaf: the condition, for WHERE, of the rows that reach it whole}."""
    spelling = dialect_named(dialect)
    source = SqlColumns(model, spelling, _reads_text(spelling, columns), in_query=False)
    paths = ((node, path) for node, _, path in walk(model.tree) if model.tree.is_leaf[node])
    return {leaf: "\n  AND ".join(map(source.test, path)) or ALWAYS for leaf, path in paths}


def _reads_text(dialect: Dialect, columns: ColumnTypes | None) -> bool:
    """SQLite's cells have types of their own, so its query for text takes typed values too."""
    if columns not in (None, "typed", "text"):
        raise InputError(f"columns must be 'typed' or 'text', not {columns!r}.")
    return columns == "text" or (columns is None and dialect.key == "sqlite")


def _notes(model: FittedTree, dialect: Dialect, as_text: bool, details: bool) -> list[str]:
    notes = [title_line(model)]
    if as_text:
        typed_too = ", or typed values" * (dialect.key == "sqlite")
        notes.append(f"The columns hold text, written as in the training file{typed_too}.")
    else:
        notes.append("The columns are typed, and missing values are NULL.")
        notes += [f"  {line}" for line in expectations(model)]
    if any(column.part == "weekday" for column in model.used_columns):
        notes.append("Weekdays are numbered from Monday, 0, to Sunday, 6.")
    if shares_rows(model.tree):
        notes.append("A missing value goes down every branch in part, so the leaves' scores are weighted.")
    if details and not model.schema.regression:
        code = _class_of_interest(model)
        subject = "the predicted class" if code is None else f"“{model.schema.labels[code]}”"
        notes.append(one_line(f"The probability is that of {subject}."))
    return notes


def _class_of_interest(model: FittedTree) -> int | None:
    """The class whose probability tells the leaves apart; of many classes, only one that the user named."""
    return model.positive if model.has_two_classes or model.settings.positive is not None else None


def _prediction(model: FittedTree, writer: Writer) -> Expression:
    if model.schema.regression:
        return _output(writer, model.tree.outputs[:, 0])
    labels = _class_literals(model.schema.classes, writer.dialect)
    if not shares_rows(model.tree):
        return writer.choice([labels[code] for code in model.node_predictions.tolist()])
    if threshold := model.decision_rule.threshold:  # the two scores add up to 1, so one is enough
        code, least, other = threshold
        decision = f") >= {writer.dialect.real(least)} THEN {labels[code]} ELSE {labels[other]} END"
        return Expression(writer.score(model.tree.outputs[:, code]).wrapped("CASE WHEN (", decision))
    return _for_best_class(model, writer, labels)


def _probability(model: FittedTree, writer: Writer) -> Expression:
    outputs = model.tree.outputs
    if (code := _class_of_interest(model)) is not None:
        return _output(writer, outputs[:, code])
    if not shares_rows(model.tree):
        return _output(writer, outputs[np.arange(len(outputs)), model.node_predictions])
    return _for_best_class(model, writer, [f"s.p{code}" for code in range(outputs.shape[1])])


def _output(writer: Writer, by_node: Array) -> Expression:
    """A number that each leaf has, averaged over the leaves that a row reaches."""
    dialect = writer.dialect
    is_shared = shares_rows(writer.tree)
    value = writer.score(by_node) if is_shared else writer.choice(list(map(dialect.real, by_node)))
    before, after = dialect.as_result.split("{}")
    return Expression(value.wrapped(before, after)) if before else value


def _class_literals(classes: tuple[ClassValue, ...], dialect: Dialect) -> list[str]:
    """A CASE gives one type, so a mixture is written as text."""
    if all(isinstance(value, bool) for value in classes):
        return [str(int(value)) if dialect.key == "tsql" else str(value).upper() for value in classes]
    if any(isinstance(value, str | bool) for value in classes):
        return [dialect.text(str(value)) for value in classes]
    return [str(value) if isinstance(value, int) else dialect.real(float(value)) for value in classes]


def _for_best_class(model: FittedTree, writer: Writer, results: list[str]) -> Expression:
    """The result of the predicted class. The classes' probabilities are named s.p0, s.p1 and so on."""
    tree = writer.tree
    dialect = writer.dialect
    payoffs = model.decision_rule.payoffs
    # With costs, even a class that no leaf has can be the safest prediction.
    codes = [
        code for code in range(len(results)) if payoffs is not None or tree.outputs[tree.is_leaf, code].any()
    ]
    if len(codes) > dialect.most_height // 2:
        raise too_large(dialect, "rich in classes")
    steps = [
        Subquery("s", [Named(f"p{code}", _output(writer, tree.outputs[:, code]), "number") for code in codes])
    ]
    if payoffs is not None:
        steps.append(Subquery("payoff", [_payoff(dialect, code, payoffs[:, code]) for code in codes]))
    scores = [f"{steps[-1].alias}.p{code}" for code in codes]
    lines = []
    # No earlier class was the best, so each has only the later ones to beat.
    for position, code in enumerate(codes[:-1]):
        wins = " AND ".join(f"{scores[position]} >= {rival} - {TIE!r}" for rival in scores[position + 1 :])
        lines.append(f"  WHEN {wins} THEN {results[code]}")
    last = results[codes[-1]]
    return after(dialect, steps, Expression(["CASE", *lines, f"  ELSE {last}", "END"] if lines else [last]))


def _payoff(dialect: Dialect, code: int, by_class: Array) -> Named:
    terms = [f"s.p{actual} * {dialect.real(payoff)}" for actual, payoff in enumerate(by_class) if payoff]
    return Named(f"p{code}", Expression.of(" + ".join(terms) or dialect.real(0.0)), "number")
