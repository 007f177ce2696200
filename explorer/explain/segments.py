"""Segments in words: their lead sentence, their rules, and the headings of their figures."""

import math
from typing import Literal, NamedTuple

import pandas as pd

from explorer.base.wording import count, percent, shorten
from explorer.data.values import amount_text, display_name
from explorer.evaluate.node_figures import FEW_ROWS
from explorer.evaluate.segments import Segments
from explorer.explain.conditions import rule_text
from explorer.explain.headline import figure_text
from explorer.model import FittedTree
from explorer.tree.conditions import walk

Style = Literal["count", "percent", "ratio", "amount"]

FEW_MARK = "*"
FEW_NOTE = f"{FEW_MARK} On fewer than {FEW_ROWS} rows, so it may be chance."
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
    return f"“{shorten(schema.labels[segments.rate_of], 20)}”"


def lead_sentence(segments: Segments) -> str:
    """Such as "Three segments, 18% of rows, hold 52% of all “Yes”"."""
    model, table, n = segments.model, segments.table, segments.n_leading
    overall, what = figure_text(model, segments.overall), subject(segments)
    if n == 0:
        return f"No segment stands out from the overall {value_name(segments)} of {what}, {overall}."
    if not segments.has_gains:
        high, low = (figure_text(model, mean) for mean in (table["mean"].max(), table["mean"].min()))
        return f"The mean of {what} runs from {high} in the highest segment to {low} in the lowest."
    number = _SMALL_NUMBERS[n] if n < len(_SMALL_NUMBERS) else f"{n:,}"
    noun, verb = ("segment", "holds") if n == 1 else ("segments", "hold")
    share, gain = table[["cumulative_share", "cumulative_gain"]].iloc[n - 1]
    return f"{number} {noun}, {percent(share)} of rows, {verb} {percent(gain)} of {whole(segments)}."


def holding_sentence(segments: Segments) -> str:
    """The lead sentence's figures on the test rows; empty if there are none to give."""
    table, n = segments.test_table, segments.n_leading
    if table is None or n == 0 or not segments.has_gains:
        return ""
    share, gain = table[["cumulative_share", "cumulative_gain"]].iloc[n - 1]
    if math.isnan(gain):
        return f"No test row is {subject(segments)}, so this could not be checked."
    start = "it is" if n == 1 else "they are"
    return (
        f"On unseen test rows {start} {percent(share)}, and {'holds' if n == 1 else 'hold'} {percent(gain)}."
    )


def whole(segments: Segments) -> str:
    """What the gains are shares of."""
    schema = segments.model.schema
    if schema.regression:
        return f"total {subject(segments)}"
    return f"all cases where {shorten(display_name(schema.target), 20)} is {subject(segments)}"


def figures(segments: Segments) -> dict[str, Figure]:
    """By column of the table, in its order."""
    what, total = subject(segments), whole(segments)
    known = {
        "rows": Figure(
            "Rows", "count", "The rows in the segment. One with a missing value can count in part."
        ),
        "share": Figure("Share of rows", "percent", "The segment's share of all rows."),
        "rate": Figure(f"{what} rate", "percent", f"The share of the segment's rows that are {what}."),
        "mean": Figure(f"Mean {what}", "amount", "What the tree predicts for the segment."),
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
            "Cumulative gain", "percent", f"The share of {total} down to this segment."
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
            return count(value, "row").partition(" ")[0]
        case "percent":
            return percent(value)
        case "ratio":
            return f"{value:.1f}×"
        case "amount":
            return amount_text(value, model.schema.target)


def value_texts(segments: Segments, table: pd.DataFrame) -> list[str]:
    """Each segment's rate or mean, marked if it rests on a handful of rows."""
    values = zip(table[value_name(segments)], table["few_rows"] & (table["rows"] > 0), strict=True)
    return [
        cell_text(segments.model, value, _value_style(segments)) + FEW_MARK * few for value, few in values
    ]


def interval_texts(segments: Segments, table: pd.DataFrame) -> list[str]:
    model = segments.model
    return [
        "–" if math.isnan(low) else f"{figure_text(model, low)} to {figure_text(model, high)}"
        for low, high in zip(table["low"], table["high"], strict=True)
    ]


def leaf_rules(model: FittedTree, most_labels: int | None = None) -> dict[int, str]:
    """{leaf: its merged conditions}, from left to right."""
    tree = model.tree
    return {node: rule_text(path, most_labels) for node, _, path in walk(tree) if tree.is_leaf[node]}


def segments_frame(segments: Segments) -> pd.DataFrame:
    """See `Model.segments`."""
    model, leaves = segments.model, segments.leaves.tolist()
    rules, predicted = leaf_rules(model), model.node_predictions[leaves]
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
