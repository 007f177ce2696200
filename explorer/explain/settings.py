"""How a tree was made, in sentences. Only what was in force is named."""

from explorer.base.wording import count, joined, number, percent, quoted
from explorer.data.roles import RowCondition
from explorer.data.schema import Column
from explorer.data.values import value_text
from explorer.evaluate.study import Study
from explorer.model import FittedTree
from explorer.settings import ALGORITHMS, Settings
from explorer.table import Table
from explorer.tree.edit import in_force

_CRITERIA = {
    "gain": "the highest information gain",
    "gain_ratio": "the highest gain ratio",
    "gini": "the lowest Gini index, a measure of how mixed its branches are",
    "variance": "the least spread within its branches",
}
_CATEGORIES = {
    "multiway": "Each category gets its own branch.",
    "subsets": "Categories are divided into two groups.",
    "one_vs_rest": "One category at a time is set against the rest.",
}
_BINS = {
    "mean": "in two at their mean",
    "median": "in two at their median",
    "best_gain": "in two where that tells most",
    "equal_width": "into {bins} ranges of equal width",
    "equal_frequency": "into {bins} ranges with equally many rows",
    "mdl": "into as many ranges as the data gave evidence for",
}
_MISSING = {
    "fractional": "A row with a missing value goes down every branch in part.",
    "learned": "A row with a missing value takes the branch that suited such rows best.",
}
_PRUNING = {
    "validation_stop": "A split was made only if it helped on rows that were held back.",
    "reduced_error": "Branches that did not help on rows that were held back were pruned.",
    "pessimistic": "Branches that did not lower a cautious estimate of the errors were pruned "
    "(confidence {confidence:g}).",
    "cost_complexity": "Branches that did not pay for their leaves were pruned, at {strength} a leaf.",
    "entropy_loss": "Branches that did not pay for their leaves were pruned, at {strength} bits a leaf.",
    "merge_leaves": "Neighbouring leaves were merged where their split gained less than {strength}.",
}


def rows_sentences(model: FittedTree, study: Study | None) -> list[str]:
    """Which rows and columns it learned from."""
    schema = model.schema
    start = "The tree's figures were recounted on" if model.is_recounted else "The tree learned from"
    sentences = [f"{start} {count(model.tree.rows[0], 'row')}."]
    if schema.frequency:
        sentences.append(f"“{schema.frequency}” says how many rows each line of the table stands for.")
    if schema.weights:
        sentences.append(f"Rates, means and shares are weighted by “{schema.weights}”.")
    if dates := list(dict.fromkeys(column.input.name for column in schema.columns if column.part)):
        sentences.append(f"Parts of {quoted(dates)}, such as the month and the weekday, served as columns.")
    if study is None:
        return sentences
    if len(study.test):  # it goes on from the first sentence
        sentences.insert(1, f"{_test_rows(study)} set aside to test it ({count(study.test.count, 'row')}).")
    if study.roles.left_out or study.roles.picked_out:
        choices = [_choice_text(condition, study.table) for condition in study.roles.left_out]
        picked = (
            [f"{count(len(study.roles.picked_out), 'row')} picked by hand"] if study.roles.picked_out else []
        )
        sentences.append(f"Not used at all: {'; '.join(choices + picked)}.")
    if study.ignore:
        sentences.append(f"Columns left out: {quoted(study.ignore, 12)}.")
    return sentences


def _choice_text(condition: RowCondition, table: Table) -> str:
    column = Column(condition.column, table.formats[condition.column])
    ends = {"at least": condition.low, "at most": condition.high}
    span = [f"{words} {value_text(end, column)}" for words, end in ends.items() if end is not None]
    options = [*condition.labels, *[" and ".join(span)] * bool(span), *["blank"] * condition.missing]
    return f"rows where {column.name} is {joined(options or ['nothing'], 8, 'or')}"


def _test_rows(study: Study) -> str:
    if study.holdout.method == "file":
        return "The rows of a second file were"
    return {
        "random": "Others were drawn at random and",
        "groups": f"All rows of some values of “{study.division.column}” were",
        "time": f"The latest rows by “{study.division.column}” were",
    }[study.division.method]


def method_sentences(model: FittedTree) -> list[str]:
    settings = model.settings
    columns = model.schema.columns
    algorithm = ALGORITHMS[settings.algorithm]
    criterion = _CRITERIA[settings.criterion]
    sentences = [f"The method is {algorithm}, which asks at each step the question with {criterion}."]
    if settings.searches:
        sentences = [
            f"The method is {algorithm}, which tries many small trees and keeps the best of each size."
        ]
    if any(column.labels for column in columns):
        sentences.append(_CATEGORIES[settings.categories])
    if settings.discretize != "none" and not all(column.labels for column in columns):
        sentences.append(f"Numbers were first cut {_BINS[settings.discretize].format(bins=settings.bins)}.")
    if any(column.has_missing for column in model.used_columns):
        sentences.append(_MISSING[settings.missing])
    if limits := _limits(settings):
        sentences.append(f"The tree was held to {joined(limits)}.")
    sentences += _pruning(model) + _decision(model)
    if edits := in_force(model.edits):
        sentences.append(f"It has {count(len(edits), 'edit')} made by hand.")
    return sentences


def _limits(settings: Settings) -> list[str]:
    limits = []
    if settings.max_leaves is not None:
        limits.append(f"at most {count(settings.max_leaves, 'leaf', 'leaves')}")
    if settings.max_depth is not None:
        limits.append(f"at most {count(settings.max_depth, 'question')} in a row")
    if settings.min_samples_leaf > 1:
        limits.append(f"at least {settings.min_samples_leaf:,} rows on each side of a split")
    if settings.min_samples_split > 2:
        limits.append(f"splitting only groups of {settings.min_samples_split:,} rows or more")
    if settings.min_gain and settings.pruning != "merge_leaves":
        limits.append(f"splits that gain at least {settings.min_gain:g}")
    return limits


def _pruning(model: FittedTree) -> list[str]:
    settings = model.settings
    if settings.pruning == "none" or (model.strength == 0 and len(model.tree) == 1):
        return []
    text = _PRUNING[settings.pruning].format(
        strength=number(model.strength or 0), confidence=settings.confidence
    )
    is_chosen = settings.pruning in ("cost_complexity", "entropy_loss") and settings.alpha is None
    return [text + " That price was chosen by trials within the training rows." * is_chosen]


def _decision(model: FittedTree) -> list[str]:
    settings = model.settings
    sentences = []
    if isinstance(settings.class_weight, tuple):
        weights = [f"“{label}” counts {weight:g} times" for label, weight in settings.class_weight]
        sentences.append(f"In growing and predicting, {joined(weights)}.")
    elif settings.class_weight:
        sentences.append("In growing and predicting, every class counts equally, however rare.")
    if settings.costs is not None:
        costs = [f"taking “{actual}” for “{taken}” costs {cost:g}" for actual, taken, cost in settings.costs]
        sentences.append(f"It predicts the cheapest class: {joined(costs, 12)}; any other error costs 1.")
    if settings.cutoff is not None:
        label = model.schema.labels[model.positive]
        sentences.append(f"It predicts “{label}” from a probability of {percent(settings.cutoff)} up.")
    return sentences


def reading_sentences(model: FittedTree) -> list[str]:
    """Where reading changed the values of a column that the tree asks about."""
    columns = model.schema.inputs(model.used_columns)
    return [f"“{column.name}”: {column.format.changes()}" for column in columns if column.format.changes()]
