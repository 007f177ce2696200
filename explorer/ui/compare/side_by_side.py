"""The tab with every contender's tree and figures."""

from collections.abc import Sequence
from functools import partial

import pandas as pd
import streamlit as st

from explorer.base.wording import error_name, error_text, shorten, text_width
from explorer.evaluate.contenders import ONE_LEAF
from explorer.evaluate.metrics import error_estimate, roc
from explorer.evaluate.outcome import Outcome
from explorer.evaluate.standings import Standing, scikit_learn_standing, standing
from explorer.evaluate.study import Study
from explorer.explain.lookahead import against_cart
from explorer.tree.decision import Costs
from explorer.ui.compare.contest import Contest, choose_yardsticks
from explorer.ui.compare.lineup import YARDSTICKS
from explorer.ui.compare.trees import show_trees
from explorer.ui.text import plain

_NAMES_WIDTH = 15  # in font sizes


def side_by_side(contest: Contest) -> None:
    show_trees(contest, contest.models, "side")
    for model in contest.models.values():
        if model.settings.searches:
            compare = partial(against_cart, contest.study, model)
            st.markdown(plain(contest.prepare("Growing CART at the same size", model, compare)))
    standings = {name: standing(contest.study, model) for name, model in contest.models.items()}
    costs = contest.page.model.settings.costs
    for yardstick in choose_yardsticks(contest):
        name = YARDSTICKS[yardstick]
        fit = partial(_yardstick, contest.study, yardstick, costs)
        standings[name] = contest.prepare(f"Fitting {name}", costs, fit)
    _table(contest, standings)
    contest.offer_report()


def _yardstick(study: Study, yardstick: str, costs: Costs | None) -> Standing:
    if yardstick == "sklearn":
        return scikit_learn_standing(study)
    return standing(study, study.fit(ONE_LEAF | {"costs": costs}) if costs else study.baseline)


def _table(contest: Contest, standings: dict[str, Standing]) -> None:
    regression = contest.study.schema.regression
    column = st.column_config.Column
    measure = error_name(regression)
    wrong = "The typical size of a miss on" if regression else "The share of wrong predictions among"
    whole = partial(st.column_config.NumberColumn, format="localized", width=70)
    columns = {
        "Contender": column(width=20 + 7 * max(len(name) for name in ["Contender", *standings])),
        f"{contest.study.test_name.capitalize()} {measure}": column(
            help=f"{wrong} rows that the tree never saw, and its 95% interval."
        ),
        f"Training {measure}": column(help=f"{wrong} the rows that the tree learned from."),
        "Leaves": whole(help="The tree's end points. Each is one rule."),
        "Depth": whole(help="The most questions on the way to a leaf."),
        "Columns used": column(help="How many, and the first few. The Tree page ranks them all.", width=240),
    }
    rows = [
        (
            name,
            _with_interval(found.test),
            error_text(found.train.error, regression),
            found.n_leaves,
            found.depth,
            _some_names(found.columns),
        )
        for name, found in standings.items()
    ]
    table = pd.DataFrame(rows, columns=list(columns))
    if (rare := contest.study.baseline.rare_class) is not None:  # then the error says little
        curves = [roc(found.test, rare) for found in standings.values()]
        table.insert(2, "AUC", [curve.area if curve else None for curve in curves])
        hint = "The chance that a row of the rare class is ranked above another row. 0.5 is guessing."
        columns["AUC"] = st.column_config.NumberColumn(format="%.3f", width=70, help=hint)
    if (costs := contest.page.model.costs) is not None:
        table.insert(1, "Cost", [found.test.cost(costs) for found in standings.values()])
        hint = "Of a row that the tree never saw, by the costs on the Accuracy page."
        columns["Cost"] = st.column_config.NumberColumn(format="%.3g", width=70, help=hint)
    st.dataframe(table, hide_index=True, column_config=columns, row_height=30)


def _some_names(names: Sequence[str]) -> str:
    """As many as fit the table's column."""
    shown = [shorten(name, _NAMES_WIDTH) for name in names[:10]]
    while len(shown) > 1 and text_width(", ".join(shown)) > _NAMES_WIDTH:
        shown.pop()
    return f"{len(names):,}: {', '.join(shown + ['…'] * (len(shown) < len(names)))}" if names else "none"


def _with_interval(outcome: Outcome) -> str:
    return "{} ({} to {})".format(*(error_text(end, outcome.regression) for end in error_estimate(outcome)))
