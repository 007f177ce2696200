"""Sorted lists of rows.

An entry packs a value's rank, the row's class and the row's number into one word, so that a scan
along a column reads memory in order. Missing values have the highest rank.
"""

import numpy as np

from explorer.base.arrays import Array
from explorer.kernels.compile import inlined, kernel

ROW_BITS = 25
CLASS_BITS = 12
RANK_SHIFT = ROW_BITS + CLASS_BITS
MISSING_RANK = 1 << ROW_BITS
MAX_ROWS = (1 << ROW_BITS) - 1

_ROW_MASK = (1 << ROW_BITS) - 1
_CLASS_MASK = (1 << CLASS_BITS) - 1
_BELOW_RANK = (1 << RANK_SHIFT) - 1


def rows_of(entries: Array) -> Array:
    return entries & _ROW_MASK


def known_entries(entries: Array) -> Array:
    return entries[: np.searchsorted(entries, MISSING_RANK << RANK_SHIFT)]


@inlined
def row_of(entry: int) -> int:
    return entry & _ROW_MASK


@inlined
def class_of(entry: int) -> int:
    return (entry >> ROW_BITS) & _CLASS_MASK


@inlined
def rank_of(entry: int) -> int:
    return entry >> RANK_SHIFT


@kernel
def list_members(classes: Array, rows: Array, out: Array) -> None:
    """Write the entries of `rows`, without ranks."""
    for i in range(len(rows)):
        out[i] = np.int64(classes[np.uint64(rows[i])]) << ROW_BITS | rows[i]


@kernel
def count_classes(entries: Array, counts: Array) -> None:
    for entry in entries:
        counts[class_of(entry)] += 1


@kernel
def rough_keys(values: Array, tags: Array, tag_bits: int, out: Array) -> int:
    """Words that sort almost as `values` do, with each row's tag in the low bits. Returns how many are known.

    Sorting plain words is several times as fast as an argsort. Values are spread over the bits that the
    tag leaves free, so only close neighbours can end up out of order. A tag is the row and then its class,
    which would otherwise have to be fetched from all over memory after the sort.
    """
    low, high = np.inf, -np.inf
    known = 0
    for value in values:
        low = value if value < low else low
        high = value if value > high else high
        known += value == value
    top = float(1 << (61 - tag_bits))
    scale = top / (high - low)
    if not 0.0 < scale < np.inf:
        scale = low = 0.0
    for row in range(len(values)):
        value = values[row]
        spread = (value - low) * scale if value == value else 2.0 * top
        out[row] = (int(spread) << tag_bits) | tags[row]
    return known


@kernel
def rank_sorted(words: Array, known: int, values: Array, tag_bits: int) -> bool:
    """Turn sorted `rough_keys` into entries. False if they are too far out of order to mend quickly."""
    class_bits = tag_bits - ROW_BITS
    moves_left = 8 * known
    for i in range(1, known):  # insertion sort among the words whose rough keys are equal
        word = words[i]
        j = i
        while (
            j > 0
            and not (words[j - 1] ^ word) >> tag_bits
            and values[row_of(words[j - 1] >> class_bits)] > values[row_of(word >> class_bits)]
        ):
            words[j] = words[j - 1]
            j -= 1
        words[j] = word
        moves_left -= i - j
        if moves_left < 0:
            return False
    rank = previous = -1
    for i in range(len(words)):
        word = words[i]
        row = row_of(word >> class_bits)
        if i >= known:
            rank = MISSING_RANK
        elif i == 0 or (previous ^ word) >> tag_bits or values[row_of(previous >> class_bits)] != values[row]:
            rank += 1
        words[i] = (rank << RANK_SHIFT) | ((word & ((1 << class_bits) - 1)) << ROW_BITS) | row
        previous = word
    return True


@kernel
def keep_rows(lists: Array, sources: Array, member: Array, out: Array) -> None:
    """From each of `lists[sources]`, copy the entries whose row is a `member`.

    Each list of `out` has room for one more entry.
    """
    for i in range(len(sources)):
        entries = lists[sources[i]]
        kept = out[i]
        if len(kept) > len(entries):  # every row is a member
            for j in range(len(entries)):
                kept[j] = entries[j]
            continue
        n = np.uint64(0)
        for entry in entries:
            kept[n] = entry
            n += np.uint64(member[row_of(entry)])


@kernel
def rank_by_bin(entries: Array, values: Array, edges: Array) -> None:
    """Replace ranks by the numbers of the bins (a, b] between `edges`."""
    level = 0
    for i in range(len(entries)):
        entry = entries[i]
        if rank_of(entry) == MISSING_RANK:
            return
        while level < len(edges) and values[row_of(entry)] > edges[level]:
            level += 1
        entries[i] = (level << RANK_SHIFT) | (entry & _BELOW_RANK)
