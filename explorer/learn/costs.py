"""How the costs of errors steer pruning and the search.

Each class's rows are weighed by what it costs to get them wrong, as with rpart's altered priors. For two
classes, a node's weighted errors are then in exact proportion to its cost. Only the judging is done in
these weights: finished trees do not keep them, so their probabilities stay true.
"""

from dataclasses import replace

import numpy as np

from explorer.base.arrays import Array
from explorer.learn.plan import Plan
from explorer.tree.decision import Costs, cost_matrix, without_unseen
from explorer.tree.tree import Tree


def deciding_costs(plan: Plan, costs: Costs | None) -> Array | None:
    """(actual, predicted), for finding each leaf's cheapest prediction."""
    matrix = cost_matrix(costs, plan.data.schema.labels)
    return None if matrix is None else without_unseen(matrix, plan.has_class)


def cost_factors(plan: Plan, costs: Costs | None) -> Array | None:
    """A factor for each class's weight. Together they leave the weight of the plan's rows as it is."""
    matrix = cost_matrix(costs, plan.data.schema.labels)
    if matrix is None:
        return None
    factors = np.maximum(matrix[:, plan.has_class].sum(axis=1), 1e-9 * matrix.max())
    classes = plan.data.classes[plan.rows]
    weights = plan.row_weights(plan.rows) * plan.problem.class_weight[classes]
    return factors / np.average(factors[classes], weights=weights)


def as_judged(tree: Tree, factors: Array | None) -> Tree:
    return tree if factors is None else replace(tree, class_weight=tree.class_weight * factors)


def with_class_weight(tree: Tree, class_weight: Array) -> Tree:
    return tree if tree.class_weight is class_weight else replace(tree, class_weight=class_weight)
