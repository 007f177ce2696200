"""Whether one contender is better than another by more than noise."""

import math
from dataclasses import dataclass

import pandas as pd

from explorer.base.errors import InputError

CONFIDENCE = 0.95
_UNITS = {"accuracy": (100, "points"), "rmse": (1, "in RMSE"), "cost": (1, "in cost a row")}
_ROUNDING = 1e-12  # scores that differ by less than this share of their size are equal


@dataclass(frozen=True)
class Verdict:
    """`leader` has the better mean score. `lead` and its 95% interval are in the scores' own units."""

    leader: str
    other: str
    metric: str
    lead: float
    low: float
    high: float
    p_value: float

    @property
    def winner(self) -> str | None:
        """None if it is too close to call."""
        return self.leader if self.low > 0 else None

    @property
    def margin(self) -> str:
        """The lead in words, such as "1.9 points (0.4 to 3.4)"."""
        scale, unit = _UNITS[self.metric]
        width = scale * max(abs(self.low), abs(self.high))
        decimals = max(1 - math.floor(math.log10(width)), 1) if width else 1
        # The verdict turns on the sign of the lower end, so that is not rounded to zero.
        if 1e-6 < abs(scale * self.low) < 0.5 * 10**-decimals:
            decimals = -math.floor(math.log10(abs(scale * self.low)))
        lead, low, high = (f"{scale * value:z,.{decimals}f}" for value in (self.lead, self.low, self.high))
        return f"{lead} {unit} ({low} to {high})".replace("-", "−")

    def __str__(self) -> str:
        if self.winner is not None:
            return f"{self.leader} is better than {self.other} by {self.margin}."
        if self.high == 0:
            return f"{self.leader} and {self.other} are too close to call: they score the same every time."
        return f"{self.leader} and {self.other} are too close to call: {self.leader} leads by {self.margin}."


def ranking(scores: pd.DataFrame) -> list[str]:
    """The contenders, best mean score first."""
    if not {"metric", "test_size"} <= scores.attrs.keys():
        raise InputError("These scores did not come from compare: their attrs lack metric and test_size.")
    return (
        scores.mean()
        .sort_values(ascending=scores.attrs["metric"] != "accuracy", kind="stable")
        .index.tolist()
    )


def verdict(scores: pd.DataFrame, *names: str) -> Verdict:
    """Nadeau and Bengio's corrected t-test on the result of `compare`: for two names, or else the best two.

    Training sets overlap, so the repeats are not independent, and the plain test would find any
    difference significant given enough of them. The variance gets a part that repeats cannot shrink.
    """
    from scipy.stats import t  # slow to import

    for name in names:
        if name not in scores:
            raise InputError(f"The scores have no contender named “{name}”.")
    pair = [name for name in ranking(scores) if name in names or not names][:2]
    if len(pair) < 2 or len(names) > 2 or len(scores) < 2:
        raise InputError("A verdict needs two different contenders and at least two repeats.")
    (leader, other) = pair
    metric = scores.attrs["metric"]
    share = scores.attrs["test_size"]
    leads = (scores[leader] - scores[other]) * (1 if metric == "accuracy" else -1)
    leads = leads.where(leads.abs() > _ROUNDING * scores[leader].abs(), 0.0)
    lead = max(float(leads.mean()), 0.0)
    freedom = len(leads) - 1
    error = math.sqrt(leads.var() * (1 / len(leads) + share / (1 - share)))
    reach = float(t.ppf((1 + CONFIDENCE) / 2, freedom)) * error
    p_value = float(2 * t.sf(lead / error, freedom)) if error else float(lead == 0)
    return Verdict(leader, other, metric, lead, lead - reach, lead + reach, p_value)
