"""A split's scores, worked out as on a blackboard."""

import numpy as np
import pandas as pd

from explorer.base.arrays import Array
from explorer.explain.conditions import answer_text
from explorer.learn.scores import Arithmetic, NodeScores
from explorer.tree.conditions import branch_conditions
from explorer.tree.counts import impurity
from explorer.tree.tree import Stop, Tree

_MOST_TERMS = 4


def no_split_reason(scores: NodeScores) -> str:
    """Why a column has no split to work out at the node."""
    tree = scores.tree
    node = scores.node
    one_class = not tree.schema.regression and np.count_nonzero(tree.counts[node]) == 1
    if one_class or tree.stops[node] == Stop.PURE:
        return "These rows all have the same answer, so no split can gain anything."
    return "This column offers no split here: it has no two values, or bins, to set apart."


def counts_table(tree: Tree, node: int, sums: Arithmetic | None) -> pd.DataFrame:
    """A row a branch of the node's split: its rows by class and impurity, or its mean and variance."""
    children = tree.children(node)
    conditions = branch_conditions(tree, node)
    names = [answer_text(condition, most_labels=4) for condition in conditions]
    if sums is None:
        nodes = [*children, node]
        rows = tree.total_weights[nodes]
        variance = tree.squared_errors[nodes] / np.maximum(rows, 1e-300)
        return pd.DataFrame(
            {"branch": [*names, "all"], "rows": rows, "mean": tree.means[nodes], "variance": variance}
        )
    counts = np.vstack([sums.branches, sums.branches.sum(axis=0)])
    names = [*names, "all"]
    if sums.shared_out.any():
        counts = np.vstack([counts, sums.shared_out])
        names = [
            *(answer_text(condition.for_known_values(), 4) for condition in conditions),
            "all known",
            "missing",
        ]
    present = np.flatnonzero(counts.sum(axis=0))
    # The prefix keeps a class named "rows" apart from the column of that name.
    by_class = {f"= {tree.schema.labels[code]}": counts[:, code] for code in present}
    figures = {
        "rows": counts.sum(axis=1),
        "entropy": impurity(counts, "gain"),
        "Gini": impurity(counts, "gini"),
    }
    return pd.DataFrame({"branch": names} | by_class | figures)


def class_steps(sums: Arithmetic, penalty: float) -> list[tuple[str, str]]:
    """Each step's name and its sum."""
    classes = sums.branches.sum(axis=0)
    sizes = sums.branches.sum(axis=1)
    scale = (
        f"{_ratio(sizes.sum(), sizes.sum() + sums.shared_out.sum())} known × "
        if sums.shared_out.any()
        else ""
    )
    gain = sums.fall("gain")

    def fall(criterion: str) -> str:
        difference = f"{sums.before(criterion):.4f} − {sums.after(criterion):.4f}"
        return f"{scale}({difference})" if scale else difference

    def after(criterion: str) -> str:
        return f"{_weighted(sizes, impurity(sums.branches, criterion))} = {sums.after(criterion):.4f}"

    steps = [
        ("Entropy before", f"{_entropy(classes)} = {sums.before('gain'):.4f}"),
        ("Entropy after", after("gain")),
        ("Information gain", f"{fall('gain')} = {gain:.4f} bits"),
        ("Split information", f"{_entropy(np.append(sizes, sums.shared_out.sum()))} = {sums.split_info:.4f}"),
        ("Gain ratio", f"{gain:.4f} / {sums.split_info:.4f} = {sums.gain_ratio:.4f}"),
    ]
    if penalty and sums.split_info:
        steps.append(
            (
                "Less C4.5's threshold penalty",
                f"({gain:.4f} − {penalty:.4f}) / {sums.split_info:.4f} = "
                f"{(gain - penalty) / sums.split_info:.4f}",
            )
        )
    squares = _joined([f"({_ratio(part, classes.sum())})²" for part in classes if part], " − ")
    steps += [("Gini before", f"1 − {squares} = {sums.before('gini'):.4f}"), ("Gini after", after("gini"))]
    if scale:
        steps.append(
            (
                "Gini index, all rows",
                f"{sums.gini + sums.fall('gini'):.4f} − {fall('gini')} = {sums.gini:.4f}",
            )
        )
    return steps


def variance_steps(table: pd.DataFrame) -> list[tuple[str, str]]:
    """From the `counts_table` of a regression split."""
    rows = table["rows"].to_numpy()[:-1]
    variance = table["variance"].to_numpy()
    before = variance[-1]
    after = rows @ variance[:-1] / rows.sum()
    return [
        ("Variance before", f"mean squared distance from the mean = {before:.6g}"),
        ("Variance after", f"{_weighted(rows, variance[:-1], '.6g')} = {after:.6g}"),
        ("Variance reduction", f"{before:.6g} − {after:.6g} = {before - after:.6g}"),
    ]


def _ratio(part: float, whole: float) -> str:
    return "/".join(f"{amount:.2f}".removesuffix(".00") for amount in (part, whole))


def _entropy(parts: Array) -> str:
    shares = [_ratio(part, parts.sum()) for part in parts if part]
    return "− " + _joined([f"{share} log₂({share})" for share in shares], " − ")


def _weighted(sizes: Array, values: Array, style: str = ".4f") -> str:
    return _joined(
        [
            f"{_ratio(size, sizes.sum())} × {value:{style}}"
            for size, value in zip(sizes, values, strict=True)
            if size
        ],
        " + ",
    )


def _joined(terms: list[str], sign: str) -> str:
    return sign.join(terms if len(terms) <= _MOST_TERMS + 1 else [*terms[: _MOST_TERMS - 1], "…", terms[-1]])
