"""The tree in words: a table of rules, indented text and a nested dictionary."""

import json
import unicodedata
from typing import Any

import pandas as pd

from explorer.base.errors import InputError
from explorer.base.wording import count, percent
from explorer.data.schema import ClassValue
from explorer.evaluate.node_figures import tree_figures
from explorer.explain.conditions import bare_answer, condition_text, prediction_text
from explorer.explain.segments import leaf_rules
from explorer.model import FittedTree
from explorer.tree.conditions import walk

DEEPEST_INDENT = 40  # further down, a number gives the level, so that the text stays linear in size
DEEPEST_JSON = 200  # JSON readers recurse, twice a level


def node_values(model: FittedTree) -> list[ClassValue]:
    """What each node predicts, in the target's own values."""
    predictions = model.node_predictions.tolist()
    return predictions if model.schema.regression else [model.schema.classes[code] for code in predictions]


def to_rules(model: FittedTree) -> pd.DataFrame:
    """A row a leaf, indexed by node."""
    rules = leaf_rules(model.tree)
    figures = tree_figures(model.tree)
    columns: dict[str, Any] = {
        "prediction": node_values(model),
        "training_rows": figures.rows,
        "training_coverage": figures.weights / figures.weights[0],
    }
    if model.schema.regression:
        columns["training_rmse"] = figures.spreads
    else:
        columns["training_accuracy"] = figures.values_of(model.node_predictions)
    if model.has_two_classes:  # with a rare class, its rate tells the leaves apart
        columns["training_rate"] = figures.values[:, model.positive]
    frame = pd.DataFrame(columns).loc[list(rules)].rename_axis("node")
    frame.insert(0, "rule", list(rules.values()))
    return frame


def one_line(text: str) -> str:
    """With line breaks and other unprintable characters spelled out."""
    if text.isprintable():
        return text
    unprintable = ("Cc", "Cf", "Cs", "Cn", "Zl", "Zp")
    return "".join(ascii(sign)[1:-1] if unicodedata.category(sign) in unprintable else sign for sign in text)


def to_text(model: FittedTree) -> str:
    tree = model.tree
    values = node_values(model)
    lines = []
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
    tree = model.tree
    size = count(tree.rows[leaf], "row")
    if model.schema.regression or not tree.rows[leaf]:
        return size
    right = tree.weighted_counts[leaf, model.node_predictions[leaf]] / tree.total_weights[leaf]
    return f"{size}, {percent(right)} right"


def to_dict(model: FittedTree) -> dict[str, Any] | ClassValue:
    """{column: {branch: a subtree or a prediction}}. A tree of one leaf is just its prediction."""
    tree = model.tree
    values = node_values(model)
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
