"""Sums over rows, and the impurity and gain that follow from them.

Searches work in *mass*, weight times impurity. A split's fall in mass, divided by the node's weight, is
its gain; leaving rows with a missing value out of the mass scales the gain by the known share.
"""

import math

import numpy as np

from explorer.base.arrays import Array
from explorer.kernels.compile import helper, inlined, kernel
from explorer.kernels.entries import class_of, row_of
from explorer.kernels.records import CLOSE, ENTROPY, GINI, TOTAL, VARIANCE, Accumulators, NodeStats


@inlined
def xlogx(table: Array, x: float) -> float:
    """x * log2(x), looked up where x is a whole number that the table holds."""
    whole = np.int64(x)  # processors convert to and from signed numbers much faster than unsigned ones
    if np.uint64(whole) < np.uint64(len(table)) and whole == x:
        return table[np.uint64(whole)]
    return x * math.log2(x) if x > 0.0 else 0.0


@inlined
def rows_in(accumulators: Accumulators, entry: int) -> float:
    """How many real rows an entry stands for at the current node."""
    return accumulators.row_counts[row_of(entry)] if accumulators.rules.weighted else 1.0


@inlined
def weight_of(accumulators: Accumulators, entry: int) -> float:
    """An entry's rows times its survey weight. Class weights are not included."""
    rows = rows_in(accumulators, entry)
    return rows * accumulators.weights[row_of(entry)] if len(accumulators.weights) else rows


@inlined
def sum_entries(accumulators: Accumulators, entries: Array, mean: float, sums: Array) -> None:
    """Fill one slot of sums from `entries`."""
    n_classes = len(sums) - 2
    if n_classes == 2 and not accumulators.rules.weighted:  # a plain count, which takes vector instructions
        hits = 0
        for i in range(len(entries)):
            hits += class_of(entries[i])
        sums[0] = len(entries) - hits
        sums[1] = hits
        sums[2] = sums[3] = len(entries)
        return
    for k in range(n_classes):
        sums[k] = 0.0
    rows = weight = 0.0
    if accumulators.rules.impurity == VARIANCE:
        deviation = 0.0
        for entry in entries:
            rows += rows_in(accumulators, entry)
            weight += weight_of(accumulators, entry)
            deviation += weight_of(accumulators, entry) * (accumulators.target[row_of(entry)] - mean)
        sums[0] = deviation
    else:
        for entry in entries:
            rows += rows_in(accumulators, entry)
            sums[class_of(entry)] += weight_of(accumulators, entry)
        for k in range(n_classes):
            sums[k] *= accumulators.class_weight[k]
            weight += sums[k]
    sums[n_classes] = weight
    sums[n_classes + 1] = rows


@inlined
def combine(out: Array, first: Array, factor: float, second: Array) -> None:
    """out = first + factor * second"""
    for k in range(len(out)):
        out[k] = first[k] + factor * second[k]


@inlined
def clear(sums: Array) -> None:
    for k in range(len(sums)):
        sums[k] = 0.0


@inlined
def purity(impurity: int, table: Array, sums: Array) -> float:
    """Minus the mass of one slot of sums, up to a term that no split changes."""
    n_classes = len(sums) - 2
    total = 0.0
    if impurity == ENTROPY:
        for k in range(n_classes):
            total += xlogx(table, sums[k])
        return total - xlogx(table, sums[n_classes])
    if impurity in (GINI, VARIANCE):
        for k in range(n_classes):
            total += sums[k] * sums[k]
        return total / sums[n_classes]
    raise ValueError("unknown impurity")


@kernel
def falls_in_mass(impurity: int, splits: Array, out: Array) -> None:
    """For each split in `splits`, which holds a slot of sums for each branch, the mass that it removes."""
    no_table = out[:0]
    whole = np.empty(splits.shape[2], np.float64)
    for i in range(len(splits)):
        clear(whole)
        after = 0.0
        for b in range(splits.shape[1]):
            if splits[i, b, -2] > 0.0:
                combine(whole, whole, 1.0, splits[i, b])
                after += purity(impurity, no_table, splits[i, b])
        out[i] = after - purity(impurity, no_table, whole)


@helper
def summarise(accumulators: Accumulators, members: Array, near: float) -> NodeStats:
    """Fill the TOTAL slot from a node's rows, and describe the node. `near` is a guess at their mean."""
    rules = accumulators.rules
    total = accumulators.sums[TOTAL]
    n_classes = len(total) - 2
    if rules.impurity == VARIANCE:
        return _summarise_numbers(accumulators, members, near, total)
    sum_entries(accumulators, members, 0.0, total)
    n_present = last_present = 0
    count = largest = 0.0
    for k in range(n_classes):
        if total[k] > 0.0:
            count += total[k] / accumulators.class_weight[k]
            largest = max(largest, total[k] / accumulators.class_weight[k])
            n_present += 1
            last_present = k
    return NodeStats(
        mean=0.0,
        squared_error=0.0,
        pure=count - largest < CLOSE,
        pair=last_present if n_present <= 2 else -1,
        tolerance=rules.tie * total[n_classes],
    )


@inlined
def _summarise_numbers(accumulators: Accumulators, members: Array, near: float, total: Array) -> NodeStats:
    """Distances are summed from `near`. If that is far enough off to cost precision, again from the mean."""
    first = accumulators.target[row_of(members[0])]
    for _ in range(2):
        summed = deviation = squares = 0.0
        weight = rows = 0.0 if accumulators.rules.weighted else float(len(members))
        pure = True
        for entry in members:
            value = accumulators.target[row_of(entry)]
            distance = value - near
            pure &= value == first
            if accumulators.rules.weighted:
                own = weight_of(accumulators, entry)
                rows += rows_in(accumulators, entry)
                weight += own
                summed += own * value
                deviation += own * distance
                squares += own * distance * distance
            else:
                summed += value
                deviation += distance
                squares += distance * distance
        mean = summed / weight
        shift = mean - near
        squared_error = squares - shift * (2.0 * deviation - shift * weight)
        if pure or squares <= 8.0 * squared_error:
            break
        near = mean
    total[0], total[1], total[2] = deviation - shift * weight, weight, rows
    return NodeStats(
        mean=first if pure else mean,
        squared_error=0.0 if pure else squared_error,
        pure=pure,
        pair=0,
        tolerance=accumulators.rules.tie * squared_error,
    )
