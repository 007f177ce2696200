"""Time `explorer.compare` against the plain scikit-learn loop, and its folds against single fits.

Run with: python -m tests.benchmarks.repeats
"""

from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeClassifier

import explorer
from explorer.ui.samples import SAMPLES
from tests.benchmarks.tables import make_table, seconds

REPEATS = 1_000
UNPRUNED = {"pruning": "none"}


def repeats_on_iris() -> None:
    frame = explorer.read_table(SAMPLES["Iris"].path).frame
    values, classes = frame.drop(columns="species").to_numpy(), frame["species"].cat.codes.to_numpy()

    def plain_loop() -> None:
        for seed in range(REPEATS):
            x, x_test, y, y_test = train_test_split(values, classes, test_size=0.25, random_state=seed)
            DecisionTreeClassifier().fit(x, y).score(x_test, y_test)

    ours = seconds(
        lambda: explorer.compare(
            frame, "species", contenders={"CART": UNPRUNED}, repeats=REPEATS, stratify=False
        ),
        budget=10,
    )
    theirs = seconds(plain_loop, budget=10)
    print(
        f"{REPEATS:,} repeats of unpruned CART on iris: compare {ours:.2f} s, scikit-learn {theirs:.2f} s, "
        f"ratio {ours / theirs:.2f} (target: at most 0.5)"
    )


def folds_on_a_large_table(name: str, settings: dict) -> None:
    frame = make_table(100_000)
    one = seconds(lambda: explorer.fit(frame, "y", **settings))
    ten = seconds(lambda: explorer.compare(frame, "y", contenders={name: settings}, folds=10), budget=6)
    print(
        f"100,000 × 20, {name}: ten folds {ten:.2f} s, one fit {one:.2f} s, "
        f"ratio {ten / one:.1f} (target: at most 8)"
    )


def main() -> None:
    repeats_on_iris()
    folds_on_a_large_table("CART to depth 8", UNPRUNED | {"max_depth": 8})
    folds_on_a_large_table("unpruned CART", UNPRUNED)
    folds_on_a_large_table("default CART", {})


if __name__ == "__main__":
    main()
