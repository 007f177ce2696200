"""The tree as a Python module with no dependencies.

The nodes are a flat table and not nested `if`s, which Python limits to 100 levels and which cannot
send a row with a missing value down several branches.
"""

import inspect
import math
import re
from collections.abc import Callable
from typing import Any

from explorer.data.schema import Column, Schema
from explorer.explain.conditions import answer_text, prediction_text
from explorer.export import cleaning, python_cells
from explorer.export.expects import title_line
from explorer.export.rules import node_values, one_line
from explorer.model import FittedTree
from explorer.table.missing import USUAL_MARKERS
from explorer.tree.conditions import walk
from explorer.tree.decision import TIE

_RECORDED_STRAYS = 20  # a format lists no more of the texts that were not numbers or dates

_IMPORTS = """
from __future__ import annotations

import re
import unicodedata
from bisect import bisect_left
from datetime import datetime, timedelta
from math import inf, isfinite
from typing import Any
"""

_NODES = """
# A split is (column, test, branch of any other category, [(child, its share of a missing value), ...]).
# The test is {{category: branch}}, or cuts: a value up to the first cut takes the first branch, and so on.
# Dates are seconds since 1970. A leaf is a list: {leaf}.
NODES = {{"""

_ROUTING = '''

def _outputs(row):
    """The mean of the leaves that the row reaches, each weighted by the part of the row that gets there."""
    values = _values(row)
    reached, waiting = [], [(0, 1.0)]
    while waiting:
        node, part = waiting.pop()
        if isinstance(NODES[node], list):
            reached.append([part * output for output in NODES[node]])
            continue
        column, test, other, children = NODES[node]
        value, branch = values[column], None
        if value is not None:
            branch = test.get(value, other) if isinstance(test, dict) else bisect_left(test, value)
        if branch is None:
            waiting += [(child, part * share) for child, share in children if share]
        else:
            waiting.append((children[branch][0], part))
    return [sum(parts) for parts in zip(*reached)]

'''

_NUMBER = '''
def predict(row: dict):
    """The predicted number for {column: value}."""
    return _outputs(row)[0]
'''

_CLASS = '''
def predict_proba(row: dict):
    """{class: probability} for {column: value}."""
    return dict(zip(CLASSES, _outputs(row)))


def predict(row: dict):
    """The predicted class for {column: value}."""
    scores = _outputs(row)
'''


def to_python(model: FittedTree) -> str:
    regression = model.schema.regression
    lines = [
        "# coding: utf-8",  # a comment in the first two lines could otherwise declare another
        f"# {title_line(model)}",
        "# A row holds typed values, with None for a gap, or the file's own cells from csv.DictReader.",
        _IMPORTS,
    ]
    if not regression:
        lines.append(f"CLASSES = {list(model.schema.classes)!r}")
    lines.append(_NODES.format(leaf="the predicted number" if regression else "each class's probability"))
    lines += [*_node_lines(model), "}"]
    predicting = _ROUTING + (_NUMBER if regression else _CLASS + _decision(model))
    return "\n".join(lines) + "\n" + predicting + "\n\n" + _reading(model)


def _node_lines(model: FittedTree) -> list[str]:
    values = node_values(model)
    lines = []
    for node, own, _ in walk(model.tree):
        remark = f"{own.column.name} {answer_text(own, most_labels=5)}" if own else "all rows"
        if model.tree.is_leaf[node]:
            entry = repr(model.tree.outputs[node].tolist())
            remark += f": {prediction_text(values[node], model.schema.regression)}"
        else:
            entry = _split(model, node)
        lines.append(f"    {node}: {entry},  # {one_line(remark)}")
    return lines


def _split(model: FittedTree, node: int) -> str:
    split = model.tree.node(node)
    column = split.column
    children = [(child, float(model.tree.shares[child])) for child in model.tree.children(node)]
    if column.kind == "categorical":
        branches = {column.labels[code]: branch for code, branch in split.branch_by_code.items()}
        return repr((column.name, branches, split.other_branch, children))
    cuts = split.cuts.tolist()
    if column.kind == "date":
        cuts = [math.floor(cut) if cut < math.inf else cut for cut in cuts]
    return repr((column.name, cuts, None, children))


def _reading(model: FittedTree) -> str:
    """`_values`, which reads a row, then the functions and constants that it needs."""
    lines = [f"        {column.name!r}: {_reader(model.schema, column)}," for column in model.used_columns]
    opening = ["def _values(row):", '    """Each cell as the tree compares it, or None if it is missing."""']
    source = "\n".join([*opening, "    return {", *lines, "    }\n"])
    functions: dict[str, Callable[..., Any]] = {
        name: function
        for name, function in vars(python_cells).items()
        if getattr(function, "__module__", None) == python_cells.__name__
    }
    while needed := [name for name in functions if re.search(rf"\b{name}\(", source)]:
        source += "".join("\n\n" + inspect.getsource(functions.pop(name)) for name in needed)
    constants = {name: value for name, value in vars(python_cells).items() if name.isupper()}
    constants["MISSING"] = list(USUAL_MARKERS)
    labelled = [column for column in model.schema.inputs(model.used_columns) if column.kind == "categorical"]
    constants["LABELS"] = {column.name: list(column.format.labels or column.labels) for column in labelled}
    return (
        source
        + "\n\n"
        + "".join(
            f"{name} = {value!r}\n" for name, value in constants.items() if re.search(rf"\b{name}\b", source)
        )
    )


def _reader(schema: Schema, column: Column) -> str:
    """A call of the function in `python_cells` that reads this column."""
    if column.part:
        return f"_date_part({_reader(schema, column.input)}, {column.part!r})"
    form = column.format
    options: dict[str, Any]
    if column.kind == "categorical":
        function = "_label"
        options = {"keep_case": form.keep_case}
    elif column.kind == "date":
        function = "_date"
        options = {"order": form.date_order}
    elif form.time_format:
        function = "_seconds"
        options = {"two_parts": form.time_format, "codes": form.missing_numbers}
    else:
        function = "_number"
        options = {"replace": cleaning.number_replacements(form), "codes": form.missing_numbers}
    strays = [text for text in form.missing if text not in USUAL_MARKERS]
    options["lenient"] = column.kind != "categorical" and len(strays) >= _RECORDED_STRAYS
    if form.markers is None:
        missing = f"MISSING + {strays!r}" if strays else "MISSING"
    else:
        missing = repr([text for text in cleaning.markers(form) if text])
    cell = _call("_cell", ["row", repr(column.name)], _heading_options(schema, column))
    labels = [f"LABELS[{column.name!r}]"] if column.kind == "categorical" else []
    return _call(function, [cell, missing, *labels], options)


def _heading_options(schema: Schema, column: Column) -> dict[str, str]:
    """How to find a column whose heading is blank or repeated."""
    header = column.format.header
    if header is None or (header.split() and not cleaning.repeats_heading(column)):
        return {}
    sharing = [other for other in (*schema.columns, schema.target) if other.format.header == header]
    last = max(sharing, key=lambda other: other.format.position or 0)
    if last is not column:
        return {"hidden_by": last.name}
    return {"hidden_by": f"{column.name} (2)"} if column.name == header else {"heading": header or " "}


def _call(function: str, arguments: list[str], options: dict[str, Any]) -> str:
    named = [f"{name}={value!r}" for name, value in options.items() if value]
    return f"{function}({', '.join(arguments + named)})"


def _decision(model: FittedTree) -> str:
    if threshold := model.decision_rule.threshold:
        code, least, other = threshold
        return f"    return CLASSES[{code} if scores[{code}] >= {least!r} else {other}]\n"
    weighing = ""
    if (payoffs := model.decision_rule.payoffs) is not None:
        weighing = (
            "    # Each prediction's worth under each actual class: the lower its cost, the higher.\n"
            f"    payoffs = {payoffs.T.tolist()!r}\n"
            "    scores = [sum(p * worth for p, worth in zip(scores, worths)) for worths in payoffs]\n"
        )
    return weighing + (
        f"    least = max(scores) - {TIE!r}  # the first class wins a tie\n"
        "    return next(label for label, score in zip(CLASSES, scores) if score >= least)\n"
    )
