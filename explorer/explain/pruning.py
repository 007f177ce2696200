"""What pruning changed, in a sentence and node by node."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.base.arrays import Array
from explorer.base.wording import count, error_name, error_text, percent
from explorer.evaluate.pruning_effect import Effect, Figures
from explorer.evaluate.study import Study
from explorer.explain.pruning_reasons import lost_splits, reason
from explorer.learn.learned import LearnedTree
from explorer.learn.prune.pruned import Action


def sentence(effect: Effect, study: Study, pruning: str, max_leaves: int | None = None) -> str:
    before = effect.before
    after = effect.after
    name = _test_name(after, study)
    leaves = count(before.leaves, "leaf", "leaves")
    old, new = (_test_text(figures, study) for figures in (before, after))
    if after.leaves == before.leaves:
        start = "Pruning is off" if pruning == "none" else "Pruning removed nothing"
        other_trees = (
            ", from the trees that its folds grow" if after.leaves == 1 and not len(study.test) else ""
        )
        return f"{start}: the tree keeps its {leaves}, and {name} is {new}{other_trees}."
    cause = "Pruning" if max_leaves is None else "The limit on leaves"
    start = f"{cause} cut {leaves} to {after.leaves:,}; {name}"
    if old == new:
        return f"{start} stayed at {new}."
    rose = after.test.value > before.test.value
    ending = "" if effect.beyond_noise else ", which is within noise"
    if rose and effect.beyond_noise and max_leaves is None:
        ending = ", so pruning hurt"
    then = before.by_class
    now = after.by_class
    if rose and not after.is_cost and then is not None and now is not None and now < then:
        ending = f", but averaged by class it fell from {percent(then)} to {percent(now)}"
    return f"{start} {'rose' if rose else 'fell'} from {old} to {new}{ending}."


def searched_size_sentence(figures: Figures, study: Study) -> str:
    """For Lookahead, which finds a tree for each size and so has nothing to prune."""
    score = f"{_test_name(figures, study)} is {_test_text(figures, study)}"
    size = count(figures.leaves, "leaf", "leaves")
    return f"Lookahead searches each size instead of pruning. With {size}, {score}."


def _test_name(figures: Figures, study: Study) -> str:
    if figures.is_cost:
        return f"the {study.test_name} cost of a row"
    return error_name(study.schema.regression, study.test_name)


def _test_text(figures: Figures, study: Study) -> str:
    return error_text(figures.test.value, study.schema.regression or figures.is_cost)


def before_note(model: LearnedTree, study: Study) -> str:
    """Empty unless the pruning rule kept some training rows from growth."""
    grown_on = model.training.grown.rows[0]
    available = study.baseline.tree.rows[0]
    if round(available - grown_on) == 0:
        return ""
    return (
        f"“Before” is the tree grown on {grown_on:,.0f} of the {count(available, 'training row')}; "
        "the rest were held back to prune it."
    )


@dataclass(frozen=True, eq=False)
class Cuts:
    """Where a model was pruned, by node of its unpruned tree."""

    model: LearnedTree

    @cached_property
    def gone(self) -> Array:
        """The nodes whose own condition the pruned tree lacks. A raised split takes its ancestor's."""
        grown = self.model.training.grown
        tree = self.model.tree
        positions, above = tree.origins[1:], tree.origins[tree.parents[1:]]
        while (rises := grown.parents[positions] != above).any():
            positions = np.where(rises, grown.parents[positions], positions)
        return ~np.isin(np.arange(len(grown)), np.append(positions, 0))

    @cached_property
    def made(self) -> Array:
        """The nodes that became leaves, or gave way to their largest branch."""
        grown = self.model.training.grown
        decisions = self.model.training.decisions
        kept = np.isin(np.arange(len(grown)), self.model.tree.origins)
        raised = (decisions["action"] == Action.RAISED) & (grown.sum_upwards(kept) > 0)
        return lost_splits(grown, self.model.tree) & (kept | raised)

    def note(self, node: int) -> str:
        """Why the node was cut or removed; empty if it was neither."""
        if not (self.made[node] or self.gone[node]):
            return ""
        grown = self.model.training.grown
        decisions = self.model.training.decisions
        cut = next(above for above in reversed(grown.path(node)) if self.made[above])
        why = reason(decisions[cut], self.model)
        if cut != node:
            return f"Removed with the cut above. {why}"
        if decisions["action"][cut] == Action.RAISED:
            return f"This split was removed. {why}"
        return f"Cut here: {grown.leaves_below[node]:,} leaves became one. {why}"
