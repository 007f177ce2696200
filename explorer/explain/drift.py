"""Whether the segments still hold, in words."""

import math

import numpy as np
import pandas as pd

from explorer.base.wording import count, joined, percent
from explorer.data.values import amount_text, display_name
from explorer.evaluate.drift import Drift
from explorer.explain.briefing import TextTable
from explorer.explain.headline import figure_text
from explorer.explain.segments import cell_text, segment_texts

_MOST_ROWS = 100


def drift_sentence(drift: Drift) -> str:
    table = drift.table
    rows = count(drift.n_rows, "row")
    figure = "mean" if drift.model.schema.regression else "rate"
    shifts = {f"the {figure}": table["shifted"].sum(), "the share of rows": table["share_shifted"].sum()}
    found = [
        f"{what} has shifted in {n:,} of {count(len(table), 'segment')}" for what, n in shifts.items() if n
    ]
    if found:
        return f"On these {rows}, {joined(found)}."
    if table["few_rows"].all():
        return f"With {rows}, no segment has enough of them to tell whether its {figure} still holds."
    n_few = int(table["few_rows"].sum())
    doubt = f" For {count(n_few, 'segment')} there are too few rows to tell." if n_few else ""
    return f"It still holds: on these {rows}, no segment's share or {figure} has clearly shifted.{doubt}"


def bias_sentence(drift: Drift) -> str:
    """Empty for classes."""
    if drift.bias is None:
        return ""
    target = drift.model.schema.target
    size = amount_text(abs(drift.bias), target)
    side = "high" if drift.bias > 0 else "low"
    return f"Bias: on average the tree predicts {display_name(target)} {size} too {side}."


def drift_note(drift: Drift) -> str:
    """What was compared, and how."""
    then = "the rows that the tree was recounted on" if drift.model.is_recounted else "the training rows"
    sentences = [f"“Then” is {then}. A shift is flagged if it is beyond chance and large enough to matter."]
    if drift.has_test_rows:
        sentences.append("A rate or mean must differ from that of the test rows too.")
    else:
        sentences.append("Training figures flatter a tree, so small segments can seem to have shifted.")
    if drift.n_left_out:
        sentences.append(f"Left out: {count(drift.n_left_out, 'row')} with no target, or a new class.")
    return " ".join(sentences)


def drift_table(drift: Drift) -> TextTable:
    """Shifted segments come first."""
    model = drift.model
    table = drift.table
    table = table.iloc[np.argsort(~(table["shifted"] | table["share_shifted"]), kind="stable")[:_MOST_ROWS]]
    figure = "Mean" if model.schema.regression else "Rate"
    rows = []
    for name, (_, row) in zip(segment_texts(model, table.index), table.iterrows(), strict=True):
        of_class = "" if model.schema.regression else f" “{model.schema.labels[row['rate_of']]}”"
        values = [
            "–" if math.isnan(row[time]) else figure_text(model, row[time]) + of_class
            for time in ("then", "now")
        ]
        shares = [percent(row["share_then"], 1), percent(row["share_now"], 1)]
        rows.append(
            [name, _verdict(row, figure), cell_text(model, row["rows_now"], "count"), *shares, *values]
        )
    headings = ["Segment", "Shift", "Rows now", "Share then", "Share now", f"{figure} then", f"{figure} now"]
    note = (
        f"These are {len(rows):,} of {len(drift.table):,} segments." if len(rows) < len(drift.table) else ""
    )
    return TextTable(headings, rows, 2, note)


def _verdict(row: pd.Series, figure: str) -> str:
    changes = {figure: row["now"] - row["then"]} if row["shifted"] else {}
    if row["share_shifted"]:
        changes["Share"] = row["share_now"] - row["share_then"]
    shifts = [f"▲ {what} up" if change > 0 else f"▼ {what} down" for what, change in changes.items()]
    return ", ".join(shifts) or ("Too few rows" if row["few_rows"] else "Holds")
