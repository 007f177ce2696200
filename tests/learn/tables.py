"""Small seeded tables, and a plain description of a tree for comparing two."""

from dataclasses import replace

import numpy as np
import pandas as pd

import explorer
from explorer.learn.trainer import Trainer
from explorer.tree.split import split_at
from explorer.ui.samples import SAMPLES

TARGETS = ("two classes", "three classes", "number")


def random_table(seed, target="two classes", gaps=0.0, n_rows=70):
    """Numbers with ties and categories of uneven size, which all bear on a noisy target `y`."""
    random = np.random.default_rng(seed)
    colour, shape = random.choice(5, n_rows, p=[0.35, 0.3, 0.2, 0.1, 0.05]), random.integers(0, 3, n_rows)
    size, count = random.normal(size=n_rows).round(1), random.integers(0, 6, n_rows)
    signal = (
        size + random.normal(size=5)[colour] + (shape == 1) * (count - 2) / 2 + random.normal(size=n_rows)
    )
    frame = pd.DataFrame(
        {
            "size": size,
            "colour": np.array(["blue", "green", "pink", "red", "white"])[colour],
            "count": count,
            "shape": np.array(["flat", "long", "round"])[shape],
        }
    ).mask(random.random((n_rows, 4)) < gaps)
    edges = np.quantile(signal, [0.6] if target == "two classes" else [0.4, 0.75])
    return frame.assign(y=signal if target == "number" else np.array(list("abc"))[np.digitize(signal, edges)])


def sample_model(title, **settings):
    return explorer.fit(explorer.read_table(SAMPLES[title].path), SAMPLES[title].target, **settings)


def learned(data, **options):
    """A model of an encoded table."""
    trainer = Trainer(data)
    return trainer.fit(trainer.settings(options))


def outline(tree, digits=None):
    """Each node's split (None at a leaf), by the branches that lead to it. `digits` rounds the cuts."""
    paths, splits = {0: ()}, {}
    for node in range(len(tree)):
        paths |= {child: (*paths[node], branch) for branch, child in enumerate(tree.children(node))}
        split = None if tree.is_leaf[node] else split_at(tree, node)
        if split and digits:
            split = replace(split, cuts=tuple(round(cut, digits) for cut in split.cuts))
        splits[paths[node]] = split
    return splits


def assert_same_tree(one, other, digits=None):
    assert outline(one, digits) == outline(other, digits)
    np.testing.assert_allclose(one.counts, other.counts, atol=1e-9)
    np.testing.assert_allclose(one.outputs, other.outputs, atol=1e-9)
