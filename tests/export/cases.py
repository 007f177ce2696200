"""Random tables and settings with awkward names, and rows to try their trees on."""

from contextlib import suppress
from functools import cache

import numpy as np
import pandas as pd

import explorer
from explorer.export.sql_check import boundary_cases

NAMES = ["select", 'a "b"', "it's", "back\\slash", "two\nlines", "年龄", "x]y`z", "%s ? :a", "-- */ ${v}"]
LABELS = [
    "O'Hara",
    'say "hi"',
    "end\\",
    "a\\\nb",
    "NULL",
    "=1+1",
    "<b>&",
    "红",
    "a",
    "A",
    "'; DROP TABLE t; --",
    "${x}",
]


def random_table(rng, n_rows):
    def labels(most):
        return rng.choice(rng.choice(LABELS, rng.integers(2, most), replace=False), n_rows)

    start = pd.Timestamp(rng.choice(["1969-12-25", "2024-02-20"]).item())
    columns = [
        rng.normal(size=n_rows) * 10.0 ** rng.integers(-8, 14),
        rng.integers(-3, 6, n_rows),
        rng.normal(size=n_rows).round(2),
        labels(5),
        labels(len(LABELS)),
        start + pd.to_timedelta(rng.integers(0, 20, n_rows), "D"),
        start + pd.to_timedelta(rng.integers(0, 40_000, n_rows), "ms"),
        rng.random(n_rows) < 0.5,
    ]
    frame = pd.DataFrame(dict(zip(rng.permutation(NAMES).tolist(), columns, strict=False)))
    signal = sum(rng.normal() * frame[name].rank(pct=True) for name in frame) + rng.normal(0, 0.2, n_rows)
    for name in frame.columns[:-1]:
        gaps = rng.random(n_rows) < rng.choice([0, 0.15])
        frame[name] = frame[name].mask(gaps)
        signal += gaps * rng.normal()
    return frame, signal


def extras(frame, seed):
    """Options of `fit` for counts, weights and date parts. Adds their columns, and orders some labels."""
    rng = np.random.default_rng([seed, 1])
    options = {"date_parts": seed % 3 == 1}
    if seed % 5 == 2:
        frame.insert(0, "count", rng.integers(1, 5, len(frame)))
        options["frequency"] = "count"
    if seed % 5 == 4:
        frame.insert(0, "weight", rng.uniform(0.2, 3, len(frame)))
        options["weights"] = "weight"
    if seed % 2:
        name = frame.select_dtypes("str").columns[0]
        frame[name] = pd.Categorical(frame[name], rng.permutation(LABELS), ordered=True)
    return options


@cache
def random_case(seed):
    """A model, and rows that it was and was not trained on, with rows at each of its boundaries."""
    rng = np.random.default_rng(seed)
    frame, signal = random_table(rng, 160)
    regression = seed % 4 == 3

    def pick(*values):
        return values[rng.integers(len(values))]

    settings = {
        "algorithm": "cart" if regression else pick("id3", "c45", "cart"),
        "missing": pick("fractional", "learned"),
        "categories": pick("multiway", "subsets", "one_vs_rest"),
        "discretize": pick("none", "none", "equal_width", "equal_frequency", "median"),
        "pruning": pick("none", "none", "reduced_error", "merge_leaves" if regression else "pessimistic"),
    }
    if regression:
        frame["y"] = signal * 10.0 ** rng.integers(-3, 6)
    else:
        classes = pick(LABELS[:2], [False, True], [0, 1], LABELS[2:7], [-1, 2, 30])
        frame["y"] = np.array(classes)[pd.qcut(signal, len(classes), labels=False)]
        settings["class_weight"] = pick(None, "balanced", {classes[0]: 3.5})
        settings["cutoff"] = pick(None, 0.3, 0.5, 1.0) if len(classes) == 2 else None
        if seed % 3 == 2:
            costs = {(classes[-1], classes[0]): 4, (classes[0], classes[1]): 0.5}
            settings |= {"costs": costs, "cutoff": None}
    settings |= extras(frame, seed)
    model = explorer.fit(frame.head(100), "y", **settings)
    for _ in range(pick(0, 0, 2)):
        with suppress(explorer.InputError):  # the column may offer no split there
            model = model.split(
                int(rng.integers(len(model.tree))), pick(*(column.name for column in model.schema.columns))
            )
    if pick(False, False, True) and len(model.tree) > 3:
        model = model.make_leaf(len(model.tree) // 2)
    edges = boundary_cases(model.fitted, 300)
    rows = model.schema.typed(frame, model.schema.inputs(model.schema.columns))
    rows = rows.astype({name: "str" for name in rows if rows[name].dtype == "category"})
    return model, pd.concat([rows, edges], ignore_index=True), frame.head(100)


def python_rows(frame):
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


def assert_same(model, frame, found):
    expected = model.predict(frame)
    if model.schema.regression:
        np.testing.assert_allclose(found, expected, rtol=0, atol=1e-12 * np.abs(model.tree.outputs).max())
    else:
        assert list(found) == expected.tolist()


@cache
def staircase(levels, missing="learned", n_classes=2):
    """Classes that alternate along one column, which gives a tree one level a row."""
    frame = pd.DataFrame({"x": np.arange(levels + 1.0), "y": (np.arange(levels + 1) % n_classes).astype(str)})
    return explorer.fit(frame, "y", pruning="none", missing=missing), frame


def module_of(model):
    module = {}
    exec(compile(model.to_python().encode(), "tree_model.py", "exec"), module)
    return module
