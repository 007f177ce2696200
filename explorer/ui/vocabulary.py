"""What the pages call each setting and its values, and a line of help for each."""

from explorer.settings import ALGORITHMS

LABELS = {
    "pruning": "Method",
    "alpha": "Price of a leaf (alpha)",
    "prefer_smaller": "Prefer a smaller tree",
    "confidence": "Confidence",
    "subtree_raising": "Subtree raising",
    "validation_size": "Validation share",
    "max_depth": "Maximum depth",
    "max_leaves": "Most leaves",
    "min_samples_leaf": "Fewest rows in a leaf",
    "min_samples_split": "Fewest rows to split",
    "min_gain": "Minimum gain",
    "discretize": "Cut numbers into bins",
    "bins": "Number of bins",
    "criterion": "Choose splits by",
    "categories": "Split categories into",
    "max_grouped": "Most categories to group",
    "missing": "Missing values",
    "class_weight": "Class weights",
}

NAMES = {
    "algorithm": ALGORITHMS,
    "pruning": {
        "none": "No pruning",
        "validation_stop": "Validation stop",
        "reduced_error": "Reduced error",
        "pessimistic": "Pessimistic",
        "cost_complexity": "Cost-complexity",
        "entropy_loss": "Entropy loss",
        "merge_leaves": "Merge leaves",
    },
    "discretize": {
        "none": "No bins",
        "mean": "At the mean",
        "median": "At the median",
        "best_gain": "At the best gain",
        "equal_width": "Equal width",
        "equal_frequency": "Equal frequency",
        "mdl": "MDL (Fayyad–Irani)",
    },
    "criterion": {
        "gain": "Information gain",
        "gain_ratio": "Gain ratio",
        "gini": "Gini index",
        "variance": "Variance",
    },
    "categories": {
        "multiway": "A branch each",
        "subsets": "Two groups",
        "one_vs_rest": "One against the rest",
    },
    "missing": {"fractional": "Share among branches", "learned": "Learn the best side"},
}

HELP = {
    "algorithm": "ID3 gives each category a branch. C4.5 adds thresholds and pruning. CART splits in two. "
    "Lookahead searches for the best small tree. Only those two can predict a number.",
    "pruning": "Pruning removes branches that fit chance in the training rows.",
    "pruning validation_stop": "Splits only where that helps at once on held-back training rows.",
    "pruning reduced_error": "Removes branches that do not help on held-back training rows.",
    "pruning pessimistic": "Removes branches that do not lower a cautious estimate of the errors.",
    "pruning cost_complexity": "Keeps a branch only if it removes enough impurity to pay for its leaves.",
    "pruning entropy_loss": "Keeps a branch only if it removes enough bits of entropy to pay for its leaves.",
    "pruning merge_leaves": "Merges neighbouring leaves whose split gains less than the minimum gain.",
    "alpha": "A higher price gives a smaller tree. Left empty, cross-validation chooses it.",
    "prefer_smaller": "Take the smallest tree within one standard error of the best.",
    "confidence": "A lower confidence prunes more.",
    "subtree_raising": "Let a node's largest branch take the node's place.",
    "validation_size": "The share of the training rows that is held back to decide the pruning.",
    "max_depth": "The most questions on the way to a leaf.",
    "max_leaves": "Keeps the best tree of at most this size, in place of the algorithm's own pruning.",
    "min_samples_leaf": "A split must leave at least this many rows on each side.",
    "min_samples_split": "A node with fewer rows stays a leaf.",
    "min_gain": "A split must lower the node's impurity by at least this much.",
    "discretize": "Bins are learned once, from the training rows; splits can then use only their edges.",
    "discretize none": "Each node finds its own best threshold.",
    "discretize best_gain": "One cut, where it tells most about the target.",
    "discretize mdl": "As many cuts as the target gives evidence for, perhaps none.",
    "bins": "How many ranges each number column is cut into.",
    "criterion": "The measure of how well a split separates the classes.",
    "categories": "How a column of labels becomes branches.",
    "max_grouped": "A column with more is split one against the rest: large groups can fit by chance.",
    "missing": "A row with no value goes down every branch in part, or down the one that suits such rows.",
    "class_weight": "Balanced makes a rare class count as much as a common one.",
}

_WORDS = {
    ("pruning", "none"): "unpruned",
    ("discretize", "mean"): "mean cuts",
    ("discretize", "median"): "median cuts",
    ("discretize", "best_gain"): "best-gain cuts",
    ("discretize", "mdl"): "MDL cuts",
    ("criterion", "gini"): "Gini",
    ("missing", "fractional"): "missing shared",
    ("missing", "learned"): "missing learned",
    ("class_weight", "balanced"): "balanced",
}
_PATTERNS = {
    "bins": "{} bins",
    "max_grouped": "grouping up to {}",
    "max_depth": "depth {}",
    "max_leaves": "up to {} leaves",
    "min_samples_split": "{} to split",
    "min_samples_leaf": "{} a leaf",
    "min_gain": "gain {:.3g}",
    "class_weight": "weighted",
    "alpha": "alpha {:.3g}",
    "prefer_smaller": "smaller",
    "confidence": "confidence {:.3g}",
    "subtree_raising": "no raising",
    "validation_size": "{:.0%} validation",
    "cutoff": "cutoff {:.3g}",
    "costs": "error costs",
}


def setting_words(name: str, value: object) -> str | None:
    """A setting in a word or three, such as "depth 3". None for one that has no short form."""
    if (name, value) in _WORDS:
        return _WORDS[name, str(value)]
    if name in NAMES:
        return NAMES[name][str(value)].lower()
    return _PATTERNS[name].format(value) if name in _PATTERNS and value is not None else None
