"""The tree as a SELECT, and each leaf as a WHERE clause."""

from explorer.base.errors import InputError
from explorer.base.wording import free_name
from explorer.data.schema import ClassValue
from explorer.export.dialects import ALWAYS, Dialect, dialect_named
from explorer.export.expects import preamble
from explorer.export.sql_expressions import TABLE, Expression, Writer, shares_rows, too_large
from explorer.model import FittedTree
from explorer.tree.conditions import walk
from explorer.tree.decision import TIE, Threshold


def to_sql(model: FittedTree, table: str = "data", dialect: str = "sqlite") -> str:
    """A SELECT of the table's columns, then `prediction`. Dots in `table` part a schema from its table."""
    spelling = _dialect_for(model, dialect)
    if not isinstance(table, str) or not all(part.strip() for part in table.split(".")):
        raise InputError("Give the name of the table to score, such as loans or sales.loans.")
    name = free_name("prediction", [column.name for column in (*model.schema.columns, model.schema.target)])
    notes = preamble(model, "NULL")
    if shares_rows(model.tree):
        notes.append("A NULL goes down every branch in part, so each leaf's score is weighted and summed.")
    # Spark fills in ${variables} even in comments.
    lines = ["-- " + line.replace("${", "$ {") for line in notes]
    lines += [f"SELECT {TABLE}.*,", *_prediction(model, spelling).wrapped("  ", f" AS {name}")]
    lines.append(f"FROM {'.'.join(map(spelling.name, table.split('.')))} AS {TABLE}")
    query = "\n".join(lines) + "\n"
    if len(query.encode()) > spelling.most_bytes:
        raise too_large(spelling, "large")
    return query


def leaf_clauses(model: FittedTree, dialect: str = "sqlite") -> dict[int, str]:
    """{leaf: the condition, for WHERE, of the rows that reach it whole}."""
    tree, spelling = model.tree, _dialect_for(model, dialect)
    paths = ((node, path) for node, _, path in walk(tree) if tree.is_leaf[node])
    return {leaf: " AND ".join(map(spelling.test, path)) or ALWAYS for leaf, path in paths}


def _dialect_for(model: FittedTree, name: str) -> Dialect:
    dialect = dialect_named(name)
    seen: dict[str, str] = {}
    for column in model.used_columns:
        twin = seen.setdefault(column.name.lower(), column.name)
        if dialect.ignores_case and twin != column.name:
            raise InputError(
                f"{dialect.title} cannot tell “{twin}” from “{column.name}”. Rename one of them."
            )
    return dialect


def _prediction(model: FittedTree, dialect: Dialect) -> Expression:
    tree, writer = model.tree, Writer(model.tree, dialect)
    if model.schema.regression:
        means = tree.outputs[:, 0]
        value = writer.score(means) if shares_rows(tree) else writer.choice(list(map(dialect.real, means)))
        return Expression(value.wrapped(*dialect.double.split("{}")))
    labels = _class_literals(model.schema.classes, dialect)
    if not shares_rows(tree):
        return writer.choice([labels[code] for code in model.node_predictions.tolist()])
    if threshold := model.decision_rule.threshold:
        return _one_of_two(model, threshold, writer, labels)
    return _most_likely(writer, labels)


def _class_literals(classes: tuple[ClassValue, ...], dialect: Dialect) -> list[str]:
    """A CASE gives one type, so a mixture is written as text."""
    if all(isinstance(value, bool) for value in classes):
        return [str(int(value)) if dialect.key == "tsql" else str(value).upper() for value in classes]
    if any(isinstance(value, str | bool) for value in classes):
        return [dialect.text(str(value)) for value in classes]
    return [str(value) if isinstance(value, int) else dialect.real(float(value)) for value in classes]


def _one_of_two(model: FittedTree, threshold: Threshold, writer: Writer, labels: list[str]) -> Expression:
    """The two scores add up to 1, so one is enough."""
    chosen, least = threshold
    score = writer.score(model.tree.outputs[:, chosen])
    decision = f") >= {writer.dialect.real(least)} THEN {labels[chosen]} ELSE {labels[1 - chosen]} END"
    return Expression(score.wrapped("CASE WHEN (", decision))


def _most_likely(writer: Writer, labels: list[str]) -> Expression:
    """A subquery names the scores without adding columns to the result."""
    tree = writer.tree
    codes = [code for code in range(len(labels)) if tree.outputs[tree.is_leaf, code].any()]
    if len(codes) == 1:
        return Expression([labels[codes[0]]])
    if len(codes) > writer.dialect.most_height // 2:
        raise too_large(writer.dialect, "rich in classes")
    lines = ["(SELECT CASE"]
    # No earlier class was the best, so each has only the later ones to beat.
    for position, code in enumerate(codes[:-1]):
        wins = " AND ".join(f"s.p{code} >= s.p{rival} - {TIE!r}" for rival in codes[position + 1 :])
        lines.append(f"  WHEN {wins} THEN {labels[code]}")
    lines += [f"  ELSE {labels[codes[-1]]}", "END FROM (SELECT"]
    for code in codes:
        lines += writer.score(tree.outputs[:, code]).wrapped("  ", f" AS p{code}" + "," * (code != codes[-1]))
    return Expression([*lines, f"{writer.dialect.once}) AS s)".lstrip()])
