"""How the costs of errors steer pruning and the search.

With two classes, each class's rows are weighed by what it costs to get them wrong, as with rpart's altered
priors. A node's weighted errors are then in exact proportion to its cost. With more, no weights can say that
one wrong answer costs more than another, so pruning counts the costs themselves. Finished trees keep no such
weights, so their probabilities stay true.
"""

from dataclasses import dataclass, replace

import numpy as np

from explorer.base.arrays import Array
from explorer.data.dataset import Dataset
from explorer.learn.plan import Plan
from explorer.tree.decision import Costs, DecisionRule, cost_matrix, least_costs, without_unseen
from explorer.tree.routing import outputs, squared_errors_on, tally
from explorer.tree.tree import Tree


@dataclass(frozen=True, eq=False)
class Judge:
    """Measures trees for pruning: by impurity and squared error, or by `costs` if there are any."""

    factors: Array | None = None  # see `cost_factors`
    costs: Array | None = None  # (actual, predicted), for more than two classes only

    @classmethod
    def of(cls, plan: Plan, costs: Costs | None) -> "Judge":
        if costs is None:
            return cls()
        matrix = deciding_costs(plan, costs) if plan.has_class.sum() > 2 else None
        return cls(cost_factors(plan, costs), matrix)

    def weighed(self, tree: Tree) -> Tree:
        return tree if self.factors is None else replace(tree, class_weight=tree.class_weight * self.factors)

    def training_loss(self, tree: Tree, criterion: str) -> Array:
        """By node, as a leaf."""
        if self.costs is None:
            return self.weighed(tree).mass(criterion)
        return least_costs(tree.weighted, self.costs)

    def loss_on(self, tree: Tree, data: Dataset, rows: Array) -> Array:
        """By node, as a leaf."""
        routed = (data.values, data.target, rows, data.row_weights)
        if self.costs is None:
            return squared_errors_on(self.weighed(tree), *routed)
        return costs_as_leaves(tree, tally(tree, *routed), self.costs)

    def row_losses(self, tree: Tree, data: Dataset, rows: Array) -> Array:
        classes = data.classes[rows]
        if self.costs is not None:
            predicted = _cheapest(outputs(tree, data.values, rows), self.costs)
            return self.costs[classes, predicted] * tree.class_weight[classes]
        tree = self.weighed(tree)
        residuals = outputs(tree, data.values, rows)
        residuals[np.arange(len(rows)), classes] -= data.target[rows] if tree.schema.regression else 1.0
        return (residuals**2).sum(axis=1) * tree.class_weight[classes]


def costs_as_leaves(tree: Tree, tallied: Array, costs: Array) -> Array:
    """What each node's cheapest prediction would cost on the tallied rows."""
    return (tallied * tree.class_weight * costs.T[_cheapest(tree.outputs, costs)]).sum(axis=1)


def _cheapest(probabilities: Array, costs: Array) -> Array:
    return DecisionRule(len(costs), costs=costs).decide(probabilities)


def deciding_costs(plan: Plan, costs: Costs | None) -> Array | None:
    """(actual, predicted), for finding each leaf's cheapest prediction."""
    matrix = cost_matrix(costs, plan.data.schema.labels)
    return None if matrix is None else without_unseen(matrix, plan.has_class)


def cost_factors(plan: Plan, costs: Costs | None) -> Array | None:
    """A factor for each class's weight. Together they leave the weight of the plan's rows as it is."""
    matrix = cost_matrix(costs, plan.data.schema.labels)
    return None if matrix is None else keeping_weight(plan, matrix[:, plan.has_class].sum(axis=1))


def keeping_weight(plan: Plan, factors: Array) -> Array:
    """Scaled to a mean of 1 over the plan's rows, and none quite 0."""
    factors = np.maximum(factors, 1e-9 * (factors[plan.has_class].max() or 1.0))
    classes = plan.data.classes[plan.rows]
    weights = plan.row_weights(plan.rows) * plan.problem.class_weight[classes]
    return factors / np.average(factors[classes], weights=weights)


def with_class_weight(tree: Tree, class_weight: Array) -> Tree:
    return tree if tree.class_weight is class_weight else replace(tree, class_weight=class_weight)
