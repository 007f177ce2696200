"""What a comparison of trees found, in sentences."""

from collections.abc import Mapping, Sequence

from explorer.base.arrays import Array
from explorer.base.wording import count, error_name, error_text, joined, number, shorten
from explorer.data.division import Division
from explorer.data.values import display_name
from explorer.evaluate.costs import cheapest_guess
from explorer.evaluate.metrics import beyond_noise
from explorer.evaluate.study import Study
from explorer.explain.accuracy import on_which_rows
from explorer.explain.conditions import short_rule
from explorer.model import FittedTree
from explorer.tree.tree import Tree

_ALL = {2: "Both", 3: "All three", 4: "All four"}


def standings_sentence(study: Study, models: Mapping[str, FittedTree], costs: Array | None = None) -> str:
    """By the `costs` of errors if there are any, and otherwise by the error."""
    return _lowest_error(study, models) if costs is None else _lowest_cost(study, models, costs)


def _lowest_cost(study: Study, models: Mapping[str, FittedTree], costs: Array) -> str:
    by_name = {name: study.test_outcome(model).cost(costs) for name, model in models.items()}
    lowest = min(by_name.values())
    guessing = cheapest_guess(study, costs).cost
    if lowest >= guessing:
        return f"{on_which_rows(study)}, no tree costs less than a constant guess."
    best = [name for name, cost in by_name.items() if cost == lowest]
    start = (
        f"{on_which_rows(study)}, {joined(best)} {'has' if len(best) == 1 else 'have'} the lowest cost: "
        f"{number(lowest)} a row, against {number(guessing)} for a constant guess"
    )
    if len(best) == len(models):
        return f"{start}."
    next_best = sorted(models, key=by_name.__getitem__)[len(best)]
    is_clear = beyond_noise(study.test_outcome(models[next_best]), study.test_outcome(models[best[0]]), costs)
    return f"{start}; the lead over {next_best} {'is clear on these rows' if is_clear else 'could be luck'}."


def _lowest_error(study: Study, models: Mapping[str, FittedTree]) -> str:
    outcomes = {name: study.test_outcome(model) for name, model in models.items()}
    ranked = sorted(models, key=lambda name: outcomes[name].error)
    lowest = outcomes[ranked[0]]
    best = [name for name in ranked if outcomes[name].error == lowest.error]
    where = on_which_rows(study)
    measure = error_name(study.schema.regression)
    if lowest.error >= study.test_outcome(study.baseline).error:
        rare = "; AUC shows which ranks the rare class best" * (study.baseline.rare_class is not None)
        return f"{where}, no tree has a lower {measure} than a constant guess{rare}."
    subject = f"{where}, {joined(best)} {'has' if len(best) == 1 else 'have'}"
    error = error_text(lowest.error, study.schema.regression)
    if len(best) == len(models):
        return f"{subject} an {measure} of {error}."
    next_best = ranked[len(best)]
    # Trees grown on other rows may rank otherwise, which only repeated splits can tell.
    luck = "is clear on these rows" if beyond_noise(outcomes[next_best], lowest) else "could be luck"
    return f"{subject} the lowest {measure}, {error}; the lead over {next_best} {luck}."


def parting_sentence(models: Mapping[str, FittedTree], partings: Sequence[Sequence[int]]) -> str:
    """`partings` are from `parting_nodes`."""
    if len(models) < 2:
        return "Add a contender to see where two trees part."
    everyone = _ALL.get(len(models), "All")
    if not any(partings):
        return f"{everyone} split the training rows in the same way."
    roots = [model.tree.node(0) for model in models.values()]
    if len({root.column_index for root in roots}) > 1:
        return "They part at the very first question."
    start = f"{everyone} start with “{shorten(display_name(roots[0].column), 20)}”"
    if 0 in partings[0]:
        return f"{start}, but divide it differently."
    return f"{start}, and part at or below the marked lines."


def lit_sentence(name: str, tree: Tree, node: int) -> str:
    rule = short_rule(tree, node, most_labels=2)
    return f"Shaded: the {count(tree.rows[node], 'training row')} where {rule}, in {name}."


def resampling_note(division: Division) -> str:
    """How repeats and folds divide the rows; empty if at random."""
    if division.method == "groups":
        return f"Rows with the same “{division.column}” stayed together."
    if division.method == "time":
        return f"Each learned from earlier rows and was tested on later ones, by “{division.column}”."
    return ""
