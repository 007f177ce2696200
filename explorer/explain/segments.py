"""Segments in words: their lead sentence, their rules, and the headings of their figures."""

import math
from collections.abc import Iterable
from typing import Literal, NamedTuple

import pandas as pd

from explorer.base.wording import count, percent, shorten
from explorer.data.values import amount_text, display_name
from explorer.evaluate.node_figures import FEW_ROWS
from explorer.evaluate.segments import Segments
from explorer.explain.conditions import rule_text
from explorer.explain.headline import figure_text
from explorer.explain.short_cuts import worded_tree
from explorer.model import FittedTree
from explorer.tree.conditions import path_conditions, walk
from explorer.tree.tree import Tree

Style = Literal["count", "percent", "ratio", "amount"]

FEW_MARK = "*"
FEW_NOTE = f"{FEW_MARK} On fewer than {FEW_ROWS} independent rows, so it may be chance."
_MOST_LABELS = 5
_SMALL_NUMBERS = ("No", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine")


class Figure(NamedTuple):
    """A column of `Segments.table`, for people."""

    heading: str
    style: Style
    meaning: str


def subject(segments: Segments) -> str:
    """What the rates count or the means measure, such as "“Yes”" or "price"."""
    schema = segments.model.schema
    if schema.regression:
        return shorten(display_name(schema.target), 20)
    if segments.rate_of is None:
        return "the predicted class"
    return f"“{shorten(schema.labels[segments.rate_of], 20)}”"


def lead_sentence(segments: Segments) -> str:
    """Such as "Three segments, 18% of rows, hold 52% of all cases where Attrition is “Yes”"."""
    if segments.rate_of is None:
        size = count((segments.table["rows"] > 0).sum(), "segment")
        right = _share_right(segments.table)
        return f"With {size}, {right} of rows are of their own segment's predicted class."
    n = segments.n_leading
    what = subject(segments)
    if n == 0:
        overall = figure_text(segments.model, segments.overall)
        return f"No segment stands out from the overall {value_name(segments)} of {what}, {overall}."
    number = _SMALL_NUMBERS[n] if n < len(_SMALL_NUMBERS) else f"{n:,}"
    share = percent(segments.table["share"].iloc[:n].sum())
    start = f"{number} {'segment' if n == 1 else 'segments'}, {share} of rows,"
    if segments.model.schema.regression:  # the total of a temperature or a score means nothing
        return (
            f"{start} {'has' if n == 1 else 'have'} a mean {what} of {_two_means(segments, segments.table)}."
        )
    gain = percent(segments.table["cumulative_gain"].iloc[n - 1])
    return f"{start} {'holds' if n == 1 else 'hold'} {gain} of {whole(segments)}."


def holding_sentence(segments: Segments) -> str:
    """The lead sentence's figures on the test rows; empty if there are none to give."""
    table = segments.test_table
    n = segments.n_leading
    if table is not None and segments.rate_of is None:
        return f"On unseen test rows, {_share_right(table)} are."
    if table is None or n == 0:
        return ""
    start = (
        f"On unseen test rows {'it is' if n == 1 else 'they are'} {percent(table['share'].iloc[:n].sum())}"
    )
    if segments.model.schema.regression:
        return f"{start}, with {_two_means(segments, table)}."
    if math.isnan(gain := table["cumulative_gain"].iloc[n - 1]):
        return f"No test row is {subject(segments)}, so this could not be checked."
    return f"{start}, and {'holds' if n == 1 else 'hold'} {percent(gain)}."


def _share_right(table: pd.DataFrame) -> str:
    return percent((table["rate"] * table["share"]).sum())


def _two_means(segments: Segments, table: pd.DataFrame) -> str:
    """Of the leading segments together, and of the others."""
    means = [
        figure_text(segments.model, (part["mean"] * part["share"]).sum() / part["share"].sum())
        if part["share"].any()
        else "no rows"
        for part in (table.iloc[: segments.n_leading], table.iloc[segments.n_leading :])
    ]
    return f"{means[0]}, against {means[1]} in the rest"


def whole(segments: Segments) -> str:
    """What the gains are shares of."""
    schema = segments.model.schema
    if schema.regression:
        return f"total {subject(segments)}"
    return f"all cases where {shorten(display_name(schema.target), 20)} is {subject(segments)}"


def figures(segments: Segments) -> dict[str, Figure]:
    """By column of the table, in its order."""
    what = subject(segments)
    total = whole(segments)
    rate = "Rate of that class" if segments.rate_of is None else f"{what} rate"
    known = {
        "rows": Figure(
            "Rows", "count", "The rows in the segment. One with a missing value can count in part."
        ),
        "share": Figure("Share of rows", "percent", "The segment's share of all rows."),
        "rate": Figure(rate, "percent", f"The share of the segment's rows that are {what}."),
        "mean": Figure("Mean", "amount", f"The mean of {what}, which is what the tree predicts."),
        "low": Figure("95% from", _value_style(segments), "The low end of the 95% interval."),
        "high": Figure("95% to", _value_style(segments), "The high end of the 95% interval."),
        "median": Figure("Median", "amount", "Half of the segment's rows lie below this."),
        "spread": Figure(
            "Spread", "amount", "The standard deviation: how far a row typically is from the mean."
        ),
        "lift": Figure("Lift", "ratio", "The segment's figure as a multiple of the overall one."),
        "share_of_positives": Figure(f"Share of {what}", "percent", f"The segment's share of {total}."),
        "share_of_total": Figure("Share of total", "percent", f"The segment's share of {total}."),
        "cumulative_share": Figure(
            "Rows so far", "percent", "The share of rows in this segment and those above."
        ),
        "cumulative_gain": Figure(
            "Cumulative gain", "percent", f"Cumulative gain: the share of {total} down to here."
        ),
    }
    return {name: known[name] for name in segments.table if name in known}


def _value_style(segments: Segments) -> Style:
    return "amount" if segments.model.schema.regression else "percent"


def value_name(segments: Segments) -> str:
    """The table's main column."""
    return "mean" if segments.model.schema.regression else "rate"


def cell_text(model: FittedTree, value: float, style: Style) -> str:
    if math.isnan(value):
        return "–"
    match style:
        case "count":
            return f"{round(value, 0 if value >= 100 else 1):,.15g}"
        case "percent":
            return percent(value)
        case "ratio":
            return f"{value:.1f}×"
        case "amount":
            return amount_text(value, model.schema.target)


def value_texts(segments: Segments, table: pd.DataFrame) -> list[str]:
    """Each segment's rate or mean, marked if it rests on a handful of rows."""
    values = zip(table[value_name(segments)], table["few_rows"] & (table["rows"] > 0), strict=True)
    return [_value_text(segments.model, value) + FEW_MARK * few for value, few in values]


def _value_text(model: FittedTree, value: float) -> str:
    """Whole percents would not tell the segments of a rare class apart."""
    return (
        cell_text(model, value, "amount")
        if model.schema.regression or math.isnan(value)
        else percent(value, 1)
    )


def interval_texts(segments: Segments, table: pd.DataFrame) -> list[str]:
    model = segments.model
    return [
        "–" if math.isnan(low) else f"{_value_text(model, low)} to {_value_text(model, high)}"
        for low, high in zip(table["low"], table["high"], strict=True)
    ]


def weights_note(model: FittedTree) -> str:
    name = model.schema.weights
    return f"Rows are real rows; the other figures are weighted by “{name}”." if name else ""


def shortened_note(segments: Segments, n_shown: int) -> str:
    """Empty if every segment with rows is shown."""
    n_segments = int((segments.table["rows"] > 0).sum())
    return f"These are the {n_shown:,} largest of {n_segments:,} segments." if n_shown < n_segments else ""


def segment_texts(model: FittedTree, leaves: Iterable[int]) -> list[str]:
    """Each one's rule with long lists of categories shortened, after its name if it has one."""
    tree = worded_tree(model)
    texts = []
    for leaf in leaves:
        rule = rule_text(path_conditions(tree, leaf), _MOST_LABELS)
        texts.append(f"{model.segment_names[leaf]}: {rule}" if leaf in model.segment_names else rule)
    return texts


def leaf_rules(tree: Tree, most_labels: int | None = None) -> dict[int, str]:
    """{leaf: its merged conditions}, from left to right."""
    return {node: rule_text(path, most_labels) for node, _, path in walk(tree) if tree.is_leaf[node]}


def segments_frame(segments: Segments) -> pd.DataFrame:
    """See `Model.segments`."""
    model = segments.model
    leaves = segments.leaves.tolist()
    rules = leaf_rules(worded_tree(model))
    predicted = model.node_predictions[leaves]
    words = {
        "name": [model.segment_names.get(leaf, "") for leaf in leaves],
        "rule": [rules[leaf] for leaf in leaves],
        "prediction": predicted
        if model.schema.regression
        else [model.schema.classes[code] for code in predicted],
    }
    tables = [pd.DataFrame(words, segments.table.index), segments.table]
    if segments.test_table is not None:
        tables.append(segments.test_table.add_prefix("test_"))
    return pd.concat(tables, axis=1)
