"""Trees to draw, and the room that their words take."""

import numpy as np
import pandas as pd

import explorer
from explorer.draw.folding import whole_tree
from explorer.draw.lettering import width_of
from explorer.draw.look import Look
from explorer.draw.picture import make_picture
from explorer.draw.shapes import Box, Text
from explorer.ui.samples import SAMPLES


def fit(frame, **options):
    return explorer.fit(pd.DataFrame(frame), "y", **({"pruning": "none"} | options)).fitted


def sample(name, **options):
    return explorer.fit(explorer.read_table(SAMPLES[name].path), SAMPLES[name].target, **options).fitted


def mixed_table(seed, classes=2, n_rows=2_000):
    """Names and labels of ordinary lengths, numbers of all sizes, and gaps. No classes: a price."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "MonthlyCharges": random.uniform(18, 120, n_rows).round(2),
            "tenure": random.integers(0, 72, n_rows),
            "household income": random.lognormal(11, 1, n_rows),
            "Contract": random.choice(["Month-to-month", "One year", "Two year"], n_rows),
            "PaymentMethod": random.choice(["Bank transfer", "Credit card", "Mailed check", "Cash"], n_rows),
            "region": random.choice([f"District {i}" for i in range(12)], n_rows),
        }
    )
    ranks = frame.rank(pct=True).to_numpy()
    signal = np.sin(6 * ranks + random.uniform(0, 6, 6)) @ random.uniform(0.5, 1, 6) + random.normal(
        size=n_rows
    )
    frame.loc[random.random(n_rows) < 0.05, "MonthlyCharges"] = np.nan
    names = ["stayed", "left", "moved house"][:classes]
    return frame.assign(
        y=pd.qcut(signal, classes, names).astype(str) if classes else 200_000 + 30_000 * signal
    )


def whole(model, marks=None, **look):
    return make_picture(model, whole_tree(model.tree), Look(**look), marks=marks)


def answers(picture):
    return [" ".join(text.text for text in branch.texts) for branch in picture.branches]


def words(card):
    return [text.text for text in card.texts]


def texts(picture):
    return [shape for shape in picture.shapes() if isinstance(shape, Text)]


def box_of(text):
    width = width_of(text.text, text.size, text.bold)
    left = text.x - {"start": 0, "middle": width / 2, "end": width}[text.anchor]
    return Box(left, text.y - text.size / 2, width, text.size)
