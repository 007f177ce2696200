"""Numbering the values of a few-valued column, which takes the place of sorting it."""

import numpy as np

from explorer.base.arrays import Array
from explorer.kernels.compile import inlined, kernel
from explorer.kernels.entries import MISSING_RANK, rank_of, row_of
from explorer.kernels.records import Record

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # multiplying by it spreads a key over the high bits
_NO_KEY = np.float64(np.inf).view(np.uint64)  # encoding makes it NaN
# A column that repeats no value in this many rows has too many values, and is given up early.
_FIRST_ROWS = 512


@kernel
def number_values(values: Array, numbers: Array, first_rows: Array) -> int:
    """Number the bit patterns among `values` as they first occur, and return how many there are.

    `first_rows` gets a row that has each. Returns 0 if there are more than it has room for.
    """
    table_bits = 6
    while 1 << table_bits < 4 * len(first_rows):
        table_bits += 1
    shift = np.uint64(64 - table_bits)
    table = np.empty(1 << table_bits, np.uint16)
    for slot in range(len(table)):
        table[slot] = 0
    keys = np.empty(len(first_rows) + 1, np.uint64)  # by number + 1, since 0 marks an empty slot
    keys[0] = _NO_KEY
    n_values = 0
    patterns = values.view(np.uint64)
    for row in range(len(values)):
        key = patterns[row]
        at = ((key ^ key >> np.uint64(32)) * _GOLDEN) >> shift
        while keys[table[at]] != key:
            if table[at]:
                at = (at + np.uint64(1)) & np.uint64(len(table) - 1)
                continue
            if n_values == len(first_rows) or n_values == row == _FIRST_ROWS:
                return 0
            first_rows[n_values] = row
            n_values += 1
            table[at] = n_values
            keys[n_values] = key
        numbers[row] = table[at] - 1
    return n_values


@kernel
def rank_codes(codes: Array, n_codes: int, ranks: Array) -> None:
    """A code is its own rank, and "missing" has the next."""
    for row in range(len(codes)):
        ranks[row] = np.int32(codes[row] if codes[row] == codes[row] else n_codes)


@kernel
def count_ranks(ranks: Array, counts: Array) -> None:
    """Rows take turns among four lines of `counts`, so that a run of one rank need not wait for itself."""
    for row in range(len(ranks)):
        counts[np.uint64(row & 3), ranks[row]] += 1


@kernel
def renumber(numbers: Array, new: Array) -> None:
    for row in range(len(numbers)):
        numbers[row] = new[numbers[row]]


@kernel
def count_equal_rows(ranks: Array, n_values: Array, classes: Array, rows: Array, found: Array) -> None:
    """`found` has a line for each combination of class and ranks. It gets how many rows have it, and one."""
    combinations = np.empty(len(classes), np.uint32)
    for row in range(len(classes)):
        combinations[row] = classes[row]
    for i in range(len(n_values)):
        own, factor = ranks[i], np.uint32(n_values[i])
        for row in range(len(classes)):
            combinations[row] = combinations[row] * factor + own[row]
    for row in rows:
        line = found[combinations[np.uint64(row)]]
        line[0] += 1
        line[1] = row


@inlined
def _note_value(column: Record, value: float) -> None:
    column.n_levels += 1
    if column.step > 1.0 and value % column.step != 0.0:
        column.step = 1.0
    if column.step == 1.0 and value != np.floor(value):
        column.step = 0.0


@kernel
def describe_columns(
    columns: Array, is_number: Array, block: Array, values: Array, ranks: Array, levels: Array
) -> None:
    """From the rows of a plan's `block`, count each column's categories, and lower each number's `step`."""
    members = block[-1, :-1]
    seen = np.empty(len(levels), np.bool_)
    for i in range(len(columns)):
        column = columns[i]
        for rank in range(column.n_values):
            seen[rank] = False
        n_seen = 0
        previous = -1
        for j in range(len(members)):
            if column.n_values:
                # All the rows have every value, so then no rare one is looked for.
                rank = j if len(members) == ranks.shape[1] else ranks[i, row_of(members[j])]
                if not seen[rank]:
                    seen[rank] = True
                    n_seen += 1
                    value = levels[column.first_level + rank]
                    if value == value:
                        _note_value(column, value)
                    if n_seen == column.n_values:
                        break
            else:
                entry = block[column.slot - len(columns) - 1, j]
                if rank_of(entry) not in (previous, MISSING_RANK):
                    previous = rank_of(entry)
                    _note_value(column, values[i, row_of(entry)])
            if is_number[i] and column.step == 0.0:
                break
        column.n_levels *= not is_number[i]
