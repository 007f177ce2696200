"""Applying the pruning rule that the settings name."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from explorer.learn.costs import Judge, deciding_costs
from explorer.learn.plan import Plan
from explorer.learn.prune.merge_leaves import merge_leaves
from explorer.learn.prune.pessimistic import pessimistic
from explorer.learn.prune.pruned import Pruned, unpruned
from explorer.learn.prune.validation import Validation, reduced_error, validation_stop
from explorer.learn.prune.weakest_link import Checks, PruningPath, choose_alpha
from explorer.settings import Settings
from explorer.tree.tree import Tree


@dataclass(frozen=True, eq=False)
class Pruner:
    plan: Plan
    settings: Settings
    held: Validation | None
    checks: Callable[[str], Checks]  # by criterion; asked for only if alpha must be chosen

    @cached_property
    def judge(self) -> Judge:
        return Judge.of(self.plan, self.settings.costs)

    def prune(self, grown: Tree, alpha: float | None) -> Pruned:
        """For the rules that charge for leaves, an `alpha` of None is chosen by cross-validation."""
        costs = deciding_costs(self.plan, self.settings.costs)
        match self.settings.pruning:
            case "validation_stop" if self.held:
                return validation_stop(grown, self.held, costs)
            case "reduced_error" if self.held:
                return reduced_error(grown, self.held, costs)
            case "cost_complexity":
                return self._charge_for_leaves(grown, self.settings.criterion, alpha, 1.0)
            case "entropy_loss":
                return self._charge_for_leaves(grown, "gain", alpha, self.plan.n_rows)
            case "pessimistic":
                return pessimistic(grown, self.plan, self.settings)
            case "merge_leaves":
                return merge_leaves(grown, self.settings, self.judge)
            case _:
                return unpruned(grown)

    def _charge_for_leaves(self, grown: Tree, criterion: str, alpha: float | None, unit: float) -> Pruned:
        path = PruningPath(grown, criterion, self.judge)
        if alpha is not None or len(grown) == 1:
            return path.prune((alpha or 0.0) / unit, unit)
        chosen = choose_alpha(path, self.checks(criterion), self.plan.data, self.settings.prefer_smaller)
        return path.prune(chosen, unit)
