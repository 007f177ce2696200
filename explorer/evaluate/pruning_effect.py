"""What pruning changed: in figures, in a sentence, and node by node."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.base.arrays import Array
from explorer.base.wording import count, error_name, error_text, percent
from explorer.evaluate.metrics import Estimate, beyond_noise, error_estimate, mean_class_error
from explorer.evaluate.study import Outcome, Study
from explorer.explain.pruning_reasons import lost_splits, reason
from explorer.kernels.records import RAISED
from explorer.model import Model


@dataclass(frozen=True)
class Figures:
    leaves: int
    depth: int
    train: Estimate
    test: Estimate  # see `Study.test_name`
    by_class: float | None = None  # the classes' mean test error, if weights or a cutoff aim at that


@dataclass(frozen=True)
class Effect:
    before: Figures
    after: Figures
    beyond_noise: bool  # the change in test error


def figures_of(model: Model, train: Outcome, test: Outcome) -> Figures:
    weighs = model.settings.class_weight is not None or model.settings.cutoff is not None
    by_class = mean_class_error(test) if weighs else None
    return Figures(model.n_leaves, model.depth, error_estimate(train), error_estimate(test), by_class)


def measure(study: Study, model: Model) -> Figures:
    return figures_of(model, study.train_outcome(model), study.test_outcome(model))


def effect_of(study: Study, model: Model) -> Effect:
    differs = beyond_noise(study.test_outcome(model.unpruned), study.test_outcome(model))
    return Effect(measure(study, model.unpruned), measure(study, model), differs)


def sentence(effect: Effect, study: Study, pruning: str) -> str:
    before, after, regression = effect.before, effect.after, study.schema.regression
    name, leaves = error_name(regression, study.test_name), count(before.leaves, "leaf", "leaves")
    old, new = (error_text(figures.test.value, regression) for figures in (before, after))
    if after.leaves == before.leaves:
        start = "Pruning is off" if pruning == "none" else "Pruning removed nothing"
        other_trees = (
            ", from the trees that its folds grow" if after.leaves == 1 and not len(study.test) else ""
        )
        return f"{start}: the tree keeps its {leaves}, and {name} is {new}{other_trees}."
    start = f"Pruning cut {leaves} to {after.leaves:,}; {name}"
    if old == new:
        return f"{start} stayed at {new}."
    rose = after.test.value > before.test.value
    ending = ", which is within noise" if not effect.beyond_noise else ", so pruning hurt" if rose else ""
    then, now = before.by_class, after.by_class
    if rose and then is not None and now is not None and now < then:
        ending = f", but averaged by class it fell from {percent(then)} to {percent(now)}"
    return f"{start} {'rose' if rose else 'fell'} from {old} to {new}{ending}."


@dataclass(frozen=True, eq=False)
class Cuts:
    """Where a model was pruned, by node of its unpruned tree."""

    model: Model

    @cached_property
    def gone(self) -> Array:
        """The nodes whose own condition the pruned tree lacks. A raised split takes its ancestor's."""
        grown, nodes = self.model.training.grown, self.model.tree.nodes
        positions, above = nodes["origin"][1:], nodes["origin"][nodes["parent"][1:]]
        while (rises := grown.nodes["parent"][positions] != above).any():
            positions = np.where(rises, grown.nodes["parent"][positions], positions)
        return ~np.isin(np.arange(len(grown)), np.append(positions, 0))

    @cached_property
    def made(self) -> Array:
        """The nodes that became leaves, or gave way to their largest branch."""
        grown, decisions = self.model.training.grown, self.model.training.decisions
        kept = np.isin(np.arange(len(grown)), self.model.tree.nodes["origin"])
        raised = (decisions["action"] == RAISED) & (grown.sum_upwards(kept) > 0)
        return lost_splits(grown, self.model.tree) & (kept | raised)

    def note(self, node: int) -> str:
        """Why the node was cut or removed; empty if it was neither."""
        if not (self.made[node] or self.gone[node]):
            return ""
        grown, decisions = self.model.training.grown, self.model.training.decisions
        cut = next(above for above in reversed(grown.path(node)) if self.made[above])
        why = reason(decisions[cut], self.model.settings, self.model.strength)
        if cut != node:
            return f"Removed with the cut above. {why}"
        if decisions["action"][cut] == RAISED:
            return f"This split was removed. {why}"
        return f"Cut here: {grown.leaves_below[node]:,} leaves became one. {why}"
