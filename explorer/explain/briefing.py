"""What the report and the slides say, as plain text and tables of text."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from explorer.base.arrays import Array
from explorer.base.wording import count, error_text, number, percent
from explorer.data.values import amount_text, display_name, display_names
from explorer.evaluate.costs import cheapest_guess
from explorer.evaluate.outcome import Outcome
from explorer.evaluate.segments import Segments
from explorer.evaluate.study import Study
from explorer.explain.headline import TOP_SHARE, headline, top_gain
from explorer.explain.segments import (
    FEW_NOTE,
    cell_text,
    figures,
    holding_sentence,
    interval_texts,
    lead_sentence,
    segment_texts,
    shortened_note,
    subject,
    value_name,
    value_texts,
    weights_note,
)
from explorer.model import FittedTree

_MOST_COLUMNS = 10


@dataclass(frozen=True)
class TextTable:
    """The first `n_wordy` columns hold words, and the others figures."""

    headings: list[str]
    rows: list[list[str]]
    n_wordy: int = 1
    note: str = ""


def finding(segments: Segments) -> list[str]:
    sentences = [headline(segments.model, None).finding, lead_sentence(segments), holding_sentence(segments)]
    return [sentence for sentence in sentences[: 1 if len(segments.model.tree) == 1 else None] if sentence]


def segment_table(segments: Segments, most: int) -> TextTable:
    """Of more than `most` segments, the largest, still in order of rate."""
    model = segments.model
    table = segments.table.loc[segments.largest(most)]
    known = figures(segments)

    def column(key: str, source: pd.DataFrame = table) -> list[str]:
        return [cell_text(model, value, known[key].style) for value in source[key]]

    words = [("Segment", segment_texts(model, table.index))]
    if not (model.schema.regression or model.has_two_classes):
        words.append(
            ("Predicts", [model.schema.labels[code] for code in model.node_predictions[table.index]])
        )
    heading = known[value_name(segments)].heading
    columns = [*words, ("Rows", column("rows")), ("Share of rows", column("share"))]
    columns += [(heading, value_texts(segments, table)), ("95% interval", interval_texts(segments, table))]
    more = (
        ("median", "spread") if model.schema.regression else ("lift", "share_of_positives", "cumulative_gain")
    )
    columns += [
        (known[key].heading, column(key)) for key in more if key in table and table[key].notna().any()
    ]
    few = table["few_rows"].any()
    if segments.test_table is not None:
        test = segments.test_table.loc[table.index]
        columns += [
            ("Test rows", column("rows", test)),
            (f"{heading} on test rows", value_texts(segments, test)),
        ]
        few |= (test["few_rows"] & (test["rows"] > 0)).any()
    notes = [note for note in (shortened_note(segments, len(table)), weights_note(model)) if note]
    if "lift" in table and not model.schema.regression:
        notes.append(f"Lift is the rate as a multiple of the overall {percent(segments.overall, 1)}.")
    rows = [list(row) for row in zip(*(cells for _, cells in columns), strict=True)]
    return TextTable([name for name, _ in columns], rows, len(words), " ".join(notes + [FEW_NOTE] * int(few)))


def main_columns(model: FittedTree) -> pd.Series:
    """The largest shares of `importance`, by display name."""
    shares = model.importance()
    return shares[shares > 0].head(_MOST_COLUMNS).rename(display_names(model.schema))


def columns_note(model: FittedTree) -> str:
    used = len(model.used_columns)
    available = count(len(model.schema.columns), "column")
    return (
        f"The tree asks about {used:,} of {available}. Each figure is a column's share of what the splits "
        "explain. It shows what goes with the outcome, which need not be what causes it."
    )


def holding(segments: Segments, study: Study | None) -> list[str]:
    """How well it holds on unseen rows."""
    sentences = [lead_sentence(segments) + " " + text for text in [holding_sentence(segments)] if text]
    if segments.model.is_recounted and not sentences:
        return ["Its figures were counted on all rows, so none is left to test it on."]
    if study is None:
        return sentences or [
            "No unseen rows were given. A tree looks better on its training rows than on new ones."
        ]
    if not len(study.test):
        sentences.append("No rows were set aside, so each was predicted by a tree grown without it.")
    return sentences + _errors(segments, study)


def _errors(segments: Segments, study: Study) -> list[str]:
    model = segments.model
    schema = segments.model.schema
    tested = study.test_outcome(model)
    guessed = study.test_outcome(study.baseline)
    if schema.regression:
        miss, plain_miss = (amount_text(each.error, schema.target) for each in (tested, guessed))
        return [
            f"For one unseen row, its figure for {display_name(schema.target)} is typically off by {miss} "
            f"(root mean squared error). Always giving the mean is off by {plain_miss}."
        ]
    if model.costs is not None:
        cost = number(tested.cost(model.costs))
        plain_cost = number(cheapest_guess(study, model.costs).cost)
        return [f"Its errors cost {cost} for each unseen row. The cheapest fixed answer costs {plain_cost}."]
    guess = schema.labels[study.baseline.node_predictions[0]]
    error, plain_error = (error_text(each.error, False) for each in (tested, guessed))
    sentences = [f"It gets {error} of unseen rows wrong; always saying “{guess}” gets {plain_error} wrong."]
    if model.has_two_classes and not (model.node_predictions[model.tree.is_leaf] == segments.rate_of).any():
        sentences.append(
            f"It predicts {subject(segments)} nowhere, so use it to rank rows by their segment's rate."
        )
    elif (
        model.rare_class is not None
        and len(model.tree) > 1
        and np.isclose(tested.error, guessed.error, rtol=0.15)
    ):
        sentences.append(
            f"With {subject(segments)} so rare, the segments' rates say more than that count does."
        )
    return sentences


def error_table(models: dict[str, FittedTree], study: Study) -> TextTable:
    """A row for each of the trees, and one for guessing."""
    schema = study.schema
    first = next(iter(models.values()))
    costs = shared_costs(models.values())
    guess = study.baseline
    if costs is not None:  # the cheapest class, which need not be the commonest
        guess = replace(guess, settings=replace(guess.settings, costs=first.settings.costs))
    answer = "the mean" if schema.regression else f"“{schema.labels[guess.node_predictions[0]]}”"
    measure = "Typical miss" if schema.regression else "Wrong"
    headings = ["", "Leaves", f"{measure} on training rows", f"{measure} on unseen rows"]
    if costs is not None:
        headings.append("Cost of an unseen row")
    elif first.rare_class is not None:
        headings.append(f"Unseen “{schema.labels[first.rare_class]}” in its top {percent(TOP_SHARE)} of rows")

    def row(name: str, model: FittedTree, tested: Outcome) -> list[str]:
        errors = [study.train_outcome(model).error, tested.error]
        cells = [
            amount_text(each, schema.target) if schema.regression else percent(each, 1) for each in errors
        ]
        if costs is not None:
            cells.append(number(tested.cost(costs)))
        elif first.rare_class is not None:
            cells.append(cell_text(model, top_gain(tested, first.rare_class), "percent"))
        return [name, f"{model.n_leaves:,}", *cells]

    guessed = study.test_outcome(study.baseline)
    guessed = replace(guessed, predicted=guess.decide(guessed.outputs))
    rows = [row(name, model, study.test_outcome(model)) for name, model in models.items()]
    return TextTable(headings, [*rows, row(f"Always saying {answer}", guess, guessed)])


def shared_costs(models: Collection[FittedTree]) -> Array | None:
    """The costs of errors, if all the trees have the same."""
    return next(iter(models)).costs if len({model.settings.costs for model in models}) == 1 else None
