"""Seeded tables of different shapes, and the clock."""

import time

import numpy as np
import pandas as pd


def make_table(rows, columns=20, classes=2, missing=0.0, categories=0, levels=8, ties=False, seed=0):
    """A noisy, non-linear target "y" of the first ten columns; `classes=0` makes it a number."""
    random = np.random.default_rng(seed)
    values = random.normal(size=(columns, rows))
    signal = random.normal(size=8) @ values[:8] + values[8] * values[9] + random.normal(size=rows)
    if ties:
        values = values.round()
    frame = {f"x{i}": column for i, column in enumerate(values)}
    for name in list(frame)[:categories]:
        codes = random.permutation(levels)[pd.qcut(frame[name], levels, labels=False)]
        frame[name] = pd.Categorical.from_codes(codes, [f"c{i:05}" for i in range(levels)])
    for column in frame.values() if missing else ():
        column[random.random(rows) < missing] = np.nan
    return pd.DataFrame(frame | {"y": pd.qcut(signal, classes, labels=False) if classes else signal})


def customer_table(rows, seed=0):
    """As a business exports it: an id, a time, money as text, and postcodes that say nothing."""
    random = np.random.default_rng(seed)
    price, age = random.gamma(2, 30, rows).round(2), random.integers(18, 90, rows)
    plan, calls = random.choice(["basic", "plus", "premium"], rows), random.poisson(1.5, rows)
    city = np.minimum(random.zipf(1.4, rows), 3_000)
    odds = (
        1.2 * (price > 80) + 0.9 * (age < 30) + 0.8 * (plan == "basic") + 0.4 * calls + 0.7 * (city % 7 == 0)
    )
    columns = {
        "id": np.arange(rows),
        "at": (np.datetime64("2020-01-01T00:00:00") + random.integers(10**8, size=rows)).astype(str),
        "city": [f"city {number}" for number in city],
        "postcode": [f"{number:05}" for number in random.integers(100, 3_000, rows)],
        "paid": [f"${amount:,.2f}" for amount in random.gamma(2, 900, rows)],
        "age": np.where(random.random(rows) < 0.08, np.nan, age),
    }
    left = np.where(odds + random.logistic(size=rows) > 3, "left", "stayed")
    return pd.DataFrame(columns | {"price": price, "plan": plan, "calls": calls, "y": left})


def seconds(function, budget=2.0):
    """The least time of up to seven calls; work that outlasts the budget runs once."""
    times = []
    while len(times) < 7 and sum(times) < budget:
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return min(times)
