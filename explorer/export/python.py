"""The tree as a Python module with no dependencies.

The nodes are a flat table and not nested `if`s, which Python limits to 100 levels and which cannot
send a row with a missing value down several branches.
"""

import math

from explorer.explain.conditions import condition_text, prediction_text
from explorer.export.expects import preamble
from explorer.export.rules import node_values, one_line
from explorer.model import FittedTree
from explorer.tree.conditions import walk
from explorer.tree.decision import TIE

_IMPORTS = """
from bisect import bisect_left
from datetime import datetime, timedelta
from math import inf, isfinite
"""

_NODES = """
# A split is (column, test, branch of any other category, [(child, its share of a missing value), ...]).
# The test is {{category: branch}}, or cuts: a value up to the first cut takes the first branch, and so on.
# Dates are seconds since 1970. A leaf is a list: {leaf}.
NODES = {{"""

_ROUTING = '''

def _read(value, kind):
    """A value as the tree compares it, or None if it is missing."""
    if isinstance(value, str):
        if value == "" and "blank" not in kind:
            return None
    elif value is None or str(value) in ("nan", "NaT", "<NA>"):
        return None
    if "categorical" in kind:
        if isinstance(value, datetime):
            return str(value).removesuffix(" 00:00:00")
        return str(int(value) if isinstance(value, float) and value.is_integer() else value)
    if kind == "date":
        moment = datetime.fromisoformat(str(value)[:19]).replace(tzinfo=None)  # the time on the clock
        return (moment - datetime(1970, 1, 1)) // timedelta(seconds=1)
    value = value.total_seconds() if isinstance(value, timedelta) else value
    return float(value) if isfinite(float(value)) else None


def _outputs(row):
    """The mean of the leaves that the row reaches, each weighted by the part of the row that gets there."""
    values = {column: _read(row[column], kind) for column, kind in COLUMNS.items()}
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
    lines = [f"# {line}" for line in preamble(model, "None")]
    # A comment in the first two lines could otherwise declare an encoding.
    lines[:0] = ["# coding: utf-8"]
    kinds = {c.name: c.kind + ", with a blank label" * ("" in c.format.labels) for c in model.used_columns}
    lines += [_IMPORTS, f"COLUMNS = {kinds!r}"]
    if not regression:
        lines.append(f"CLASSES = {list(model.schema.classes)!r}")
    lines.append(_NODES.format(leaf="the predicted number" if regression else "each class's probability"))
    lines += [*_node_lines(model), "}"]
    return "\n".join(lines) + "\n" + _ROUTING + (_NUMBER if regression else _CLASS + _decision(model))


def _node_lines(model: FittedTree) -> list[str]:
    tree, values, lines = model.tree, node_values(model), []
    for node, own, _ in walk(tree):
        remark = condition_text(own, most_labels=5) if own else "all rows"
        if tree.is_leaf[node]:
            entry = repr(tree.outputs[node].tolist())
            remark += f": {prediction_text(values[node], tree.schema.regression)}"
        else:
            entry = _split(model, node)
        lines.append(f"    {node}: {entry},  # {one_line(remark)}")
    return lines


def _split(model: FittedTree, node: int) -> str:
    tree, record = model.tree, model.tree.nodes[node]
    column, keys = tree.schema.columns[record["column"]], tree.keys_of(node).tolist()
    children = [(child, float(tree.shares[child])) for child in tree.children(node)]
    if record["ordered"]:
        cuts = [math.floor(cut) if column.kind == "date" and cut < math.inf else cut for cut, _ in keys]
        return repr((column.name, cuts, None, children))
    other = int(record["other"]) if record["other"] >= 0 else None
    test = {text: branch for code, branch in keys for text in column.spellings(int(code))}
    return repr((column.name, test, other, children))


def _decision(model: FittedTree) -> str:
    if threshold := model.decision_rule.threshold:
        code, least = threshold
        return f"    return CLASSES[{code} if scores[{code}] >= {least!r} else {1 - code}]\n"
    return (
        f"    least = max(scores) - {TIE!r}  # the first class wins a tie\n"
        "    return next(label for label, score in zip(CLASSES, scores) if score >= least)\n"
    )
