"""Training and test error before and after pruning, with intervals and the baseline.

They are plain HTML because they follow the slider, and Streamlit builds a changed Plotly chart anew.
"""

import streamlit as st

from explorer.base.wording import error_text
from explorer.evaluate.metrics import Estimate
from explorer.evaluate.pruning_effect import Effect
from explorer.ui.shell import Page


def show_bars(page: Page, effect: Effect, baseline: float) -> None:
    study = page.need_study()
    theme = page.theme
    is_amount = study.schema.regression or effect.after.is_cost
    stages = [(", before", effect.before, theme.line), (", after", effect.after, theme.accent)]
    if effect.before.leaves == effect.after.leaves:
        stages = [("", effect.after, theme.accent)]
    bars = [(f"Training{stage}", figures.train, colour) for stage, figures, colour in stages]
    bars += [
        (study.test_name.capitalize() + stage, figures.test, colour) for stage, figures, colour in stages
    ]
    end = 1.04 * max(baseline, *(estimate.high for _, estimate, _ in bars)) or 1.0
    rows = "".join(_row(name, estimate, colour, end, is_amount) for name, estimate, colour in bars)
    guessing = f'<small class="guessing">guessing {error_text(baseline, is_amount)}</small>'
    st.html(f'<div class="error-bars" style="--guess: {baseline / end:.2%}">{guessing}{rows}</div>')


def _row(name: str, estimate: Estimate, colour: str, end: float, is_amount: bool) -> str:
    value, low, high = (error_text(error, is_amount) for error in estimate)
    interval = f"left: {estimate.low / end:.2%}; width: {(estimate.high - estimate.low) / end:.2%}"
    return (
        f'<span class="label">{name} <b>{value}</b></span>'
        f'<span class="track" title="{value} (95% interval {low} to {high})">'
        f'<span class="bar" style="width: {estimate.value / end:.2%}; background: {colour}"></span>'
        f'<span class="interval" style="{interval}"></span></span>'
    )
