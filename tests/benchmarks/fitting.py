"""Fitting and predicting against other tools, as ratios in one run.

    python -m tests.benchmarks.fitting [cart shapes c45 missing default predict scale hard]

Every time starts from a DataFrame and includes sorting. Peers that are not installed are left out.
"""

import re
import shutil
import subprocess
import sys
import tempfile
import tracemalloc
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import explorer
from explorer.base.threads import N_THREADS
from tests.benchmarks.tables import customer_table, make_table, seconds

ROWS = 100_000
WEKA = Path("/usr/share/java/weka.jar")


def ours(frame, **settings):
    task = "regression" if frame["y"].dtype == float else "classification"
    settings = {"pruning": "none", "task": task} | settings
    explorer.fit(frame[:: len(frame) // 2_000 + 1], "y", **settings)  # compiling is measured on its own
    return seconds(lambda: explorer.fit(frame, "y", **settings))


def scikit_learn(frame, max_depth=None):
    """It cannot split categories, so it is given their codes, which is less work."""
    kind = DecisionTreeRegressor if frame["y"].dtype == float else DecisionTreeClassifier
    columns = {n: c.cat.codes if c.dtype == "category" else c for n, c in frame.drop(columns="y").items()}
    table = pd.DataFrame(columns)
    return seconds(lambda: kind(max_depth=max_depth, random_state=0).fit(table, frame["y"]))


def yggdrasil(frame, max_depth=None):
    import ydf

    depth = -1 if max_depth is None else max_depth + 1  # it counts the root
    learner = ydf.CartLearner(
        label="y", max_depth=depth, min_examples=1, validation_ratio=0.0, num_threads=N_THREADS
    )
    return seconds(lambda: learner.train(frame, verbose=0))


def lightgbm(frame, max_depth):
    """With more than two classes a round grows a tree for each, so it gets one class against the rest."""
    import lightgbm

    regression = frame["y"].dtype == float
    target = frame["y"] if regression else frame["y"] == frame["y"].mode()[0]
    options = {
        "objective": "regression" if regression else "binary",
        "max_depth": max_depth,
        "num_leaves": 2**max_depth,
        "verbose": -1,
    }
    options |= {"min_data_in_leaf": 1, "num_threads": N_THREADS}
    table = frame.drop(columns="y")
    return seconds(lambda: lightgbm.train(options, lightgbm.Dataset(table, target), 1))


def j48(frame):
    """Weka's own figure for building the tree, which leaves out starting Java and reading the file."""
    head = [f"@attribute {name} numeric" for name in frame.columns[:-1]]
    lines = [
        "@relation r",
        *head,
        "@attribute y {0,1}",
        "@data",
        frame.to_csv(index=False, header=False, na_rep="?"),
    ]
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "table.arff").write_text("\n".join(lines))
        command = ["java", "-Xmx4g", "-cp", WEKA, "weka.classifiers.trees.J48", "-no-cv", "-t", path]
        printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return float(re.search(r"build model: ([\d.]+)", printed)[1])


def report(work, own, **peers):
    ratios = "".join(f" | {name} {time:.3g} s = {time / own:.1f}x" for name, time in peers.items())
    print(f"{work}: {own:.3g} s{ratios}", flush=True)


def cart():
    for rows in (ROWS, 10 * ROWS):
        frame = make_table(rows, seed=1)
        for depth in (8, None):
            peers = {"scikit-learn": scikit_learn(frame, depth)}
            if find_spec("ydf"):
                peers["ydf"] = yggdrasil(frame, depth)
            if find_spec("lightgbm") and depth:
                peers["LightGBM"] = lightgbm(frame, depth)
            report(f"CART, {rows:,} rows, depth {depth}", ours(frame, max_depth=depth), **peers)


def shapes():
    tables = {
        "regression": {"classes": 0},
        "30 classes": {"classes": 30},
        "5,000 rows by 2,000 columns": {"rows": 5_000, "columns": 2_000},
        "16 of 20 columns categorical": {"categories": 16},
        "a column of 10,000 categories": {"categories": 1, "levels": 10_000},
        "heavy ties": {"ties": True},
        "150 rows": {"rows": 150},
        "5,000 rows": {"rows": 5_000},
    }
    for name, shape in tables.items():
        frame = make_table(**({"rows": ROWS, "seed": 2} | shape))
        for depth in (8, None):
            report(
                f"{name}, depth {depth}",
                ours(frame, max_depth=depth),
                **{"scikit-learn": scikit_learn(frame, depth)},
            )


def c45():
    for share in (0.0, 0.1):
        frame = make_table(ROWS, missing=share, seed=3)
        peers = {"J48": j48(frame)} if WEKA.exists() and shutil.which("java") else {}
        report(
            f"C4.5, pruned, {share:.0%} missing", ours(frame, algorithm="c45", pruning="pessimistic"), **peers
        )


def missing():
    complete, gaps = ours(make_table(ROWS, seed=4), max_depth=8), make_table(ROWS, missing=0.1, seed=4)
    rules = {rule: ours(gaps, max_depth=8, missing=rule) for rule in ("learned", "fractional")}
    report("Nothing missing, depth 8, against 10% missing", complete, **rules)


def default():
    frame = make_table(ROWS, seed=5)
    report("Default settings", ours(frame, pruning=None), **{"unpruned scikit-learn": scikit_learn(frame)})


def predict():
    frame, new = make_table(ROWS, seed=6), make_table(10 * ROWS, seed=7).drop(columns="y")
    for depth in (8, None):
        model = explorer.fit(frame, "y", pruning="none", max_depth=depth)
        peer = DecisionTreeClassifier(max_depth=depth).fit(frame.drop(columns="y"), frame["y"])
        own, theirs = (seconds(lambda tree=tree: tree.predict(new)) for tree in (model, peer))
        report(f"Predicting {len(new):,} rows, depth {depth}", own, **{"scikit-learn": theirs})


def scale():
    before = None
    for rows in (ROWS, 10 * ROWS, 100 * ROWS):
        frame = make_table(rows, seed=8)
        ours(frame.head(ROWS), max_depth=8)
        tracemalloc.start()
        explorer.fit(frame, "y", pruning="none", max_depth=8 if rows > 10 * ROWS else None)
        peak = tracemalloc.get_traced_memory()[1] / (8 * frame.size)
        tracemalloc.stop()
        time = ours(frame, max_depth=8)
        growth = f", {time / before:.1f}x a tenth of the rows" if before else ""
        print(f"{rows:,} rows, depth 8: {time:.3g} s{growth}; peak memory {peak:.1f}x the table", flush=True)
        before = time


def hard():
    """Tables within the limits that could take minutes or gigabytes."""
    frame = make_table(10_000, columns=10, classes=1_000)
    explorer.fit(frame[:3_000], "y", task="classification")
    tracemalloc.start()
    explorer.fit(frame, "y", task="classification")
    print(f"1,000 classes, default settings: peak memory {tracemalloc.get_traced_memory()[1] / 1e9:.2f} GB")
    tracemalloc.stop()

    random = np.random.default_rng(0)
    codes = {f"x{n}": random.integers(n, size=ROWS) for n in (1_000, 2_000, 3_000)}
    labels = pd.DataFrame(codes).mask(random.random((ROWS, 3)) < 0.1).astype("category")
    labels["y"] = random.integers(2, size=ROWS)

    def refused():
        with pytest.raises(explorer.InputError, match="nodes"):
            explorer.fit(labels, "y", algorithm="id3")

    report("ID3 on thousands of labels with gaps, until it is refused", seconds(refused))

    table = explorer.read_table(customer_table(10 * ROWS).to_csv(index=False).encode())
    explorer.fit(make_table(3_000), "y", pruning="pessimistic")
    for name, limit in (("one against the rest", 20), ("grouped", 10_000)):
        fit = partial(explorer.fit, table, "y", max_grouped=limit)
        grown, pruned = (seconds(partial(fit, pruning=rule)) for rule in ("none", "pessimistic"))
        report(
            f"1,000,000 customers, postcodes {name}, growth", grown, **{"pessimistic pruning": pruned - grown}
        )


if __name__ == "__main__":
    for part in (cart, shapes, c45, missing, default, predict, scale, hard):
        if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            part()
