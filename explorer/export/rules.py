"""The tree in words: a table of rules, indented text and a nested dictionary."""

import json
import unicodedata
from typing import Any

import numpy as np
import pandas as pd

from explorer.base.arrays import Array
from explorer.base.errors import InputError
from explorer.base.wording import count, percent
from explorer.data.schema import ClassValue
from explorer.explain.conditions import bare_answer, condition_text, prediction_text, rule_text
from explorer.model import FittedTree
from explorer.tree.conditions import walk
from explorer.tree.routing import mistakes, squared_errors

DEEPEST_INDENT = 40  # further down, a number gives the level, so that the text stays linear in size
DEEPEST_JSON = 200  # JSON readers recurse, twice a level


def node_values(model: FittedTree) -> list[ClassValue]:
    """What each node predicts, in the target's own values."""
    predictions = model.node_predictions.tolist()
    return predictions if model.schema.regression else [model.schema.classes[code] for code in predictions]


def leaf_rules(model: FittedTree, most_labels: int | None = None) -> dict[int, str]:
    """{leaf: its merged conditions}, from left to right."""
    tree = model.tree
    return {node: rule_text(path, most_labels) for node, _, path in walk(tree) if tree.is_leaf[node]}


def to_rules(model: FittedTree, test_tally: Array | None = None) -> pd.DataFrame:
    """A row a leaf, indexed by node. With `Study.test_tally`, the test rows are scored too."""
    tree, rules = model.tree, leaf_rules(model)
    regression, predicted = tree.schema.regression, model.node_predictions
    columns: dict[str, Any] = {"prediction": node_values(model)}
    losses = tree.squared_errors if regression else mistakes(tree.counts, predicted)
    columns |= _scores("training", tree.rows, losses, regression)
    if test_tally is not None:
        rows = test_tally[:, 0] if regression else test_tally.sum(axis=1)
        losses = squared_errors(tree, test_tally) if regression else mistakes(test_tally, predicted)
        columns |= _scores("test", rows, losses, regression)
    if len(tree.schema.classes) == 2:  # with a rare class, its rate tells the leaves apart
        tallies = {"training": tree.counts} | ({} if test_tally is None else {"test": test_tally})
        for part, counts in tallies.items():
            columns[f"{part}_rate"] = counts[:, model.positive] / np.where(
                counts.any(axis=1), counts.sum(axis=1), np.nan
            )
    frame = pd.DataFrame(columns).loc[list(rules)].rename_axis("node")
    frame.insert(0, "rule", list(rules.values()))
    return frame


def _scores(part: str, rows: Array, losses: Array, regression: bool) -> dict[str, Array]:
    loss = losses / np.where(rows > 0, rows, np.nan)
    score = {f"{part}_rmse": np.sqrt(loss)} if regression else {f"{part}_accuracy": 1 - loss}
    return {f"{part}_rows": rows, f"{part}_coverage": rows / (rows[0] or np.nan), **score}


def one_line(text: str) -> str:
    """With line breaks and other unprintable characters spelled out."""
    if text.isprintable():
        return text
    unprintable = ("Cc", "Cf", "Cs", "Cn", "Zl", "Zp")
    return "".join(ascii(sign)[1:-1] if unicodedata.category(sign) in unprintable else sign for sign in text)


def to_text(model: FittedTree) -> str:
    tree, values, lines = model.tree, node_values(model), []
    for node, own, _ in walk(tree):
        level = int(tree.depths[node]) - 1
        line = "|   " * min(level, DEEPEST_INDENT) + (f"[{level + 1}] " if level > DEEPEST_INDENT else "")
        line += condition_text(own) if own else "all rows"
        if tree.is_leaf[node]:
            line += f": {prediction_text(values[node], tree.schema.regression)} ({_evidence(model, node)})"
        if own or tree.is_leaf[node]:
            lines.append(one_line(line))
    return "\n".join(lines) + "\n"


def _evidence(model: FittedTree, leaf: int) -> str:
    rows = float(model.tree.rows[leaf])
    size = count(rows, "row")
    if model.schema.regression or not rows:
        return size
    return f"{size}, {percent(model.tree.counts[leaf, model.node_predictions[leaf]] / rows)} right"


def to_dict(model: FittedTree) -> dict[str, Any] | ClassValue:
    """{column: {branch: a subtree or a prediction}}. A tree of one leaf is just its prediction."""
    tree, values = model.tree, node_values(model)
    branches: dict[int, dict[str, Any]] = {-1: {}}
    for node, own, _ in walk(tree):
        siblings = branches[int(tree.parents[node]) if own else -1]
        key = bare_answer(own) if own else "root"
        key += f" (node {node})" * (key in siblings)
        if tree.is_leaf[node]:
            siblings[key] = values[node]
        else:
            branches[node] = {}
            siblings[key] = {tree.schema.columns[tree.split_columns[node]].name: branches[node]}
    return branches[-1]["root"]


def dict_as_json(model: FittedTree) -> str:
    if model.depth > DEEPEST_JSON:
        raise InputError(
            f"The tree is {model.depth:,} levels deep, and JSON readers stop at about {DEEPEST_JSON}. "
            "Prune it, or use the rules."
        )
    return json.dumps(to_dict(model), ensure_ascii=False, indent=2) + "\n"
