"""Rows of totals at the foot of a table. The numbers decide, and a word such as “Total” is only a hint."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np
import pyarrow as pa

from explorer.table.cells import Cells
from explorer.table.distinct import distinct_texts
from explorer.table.numbers import DecimalHint, decimal_hint, parse_numbers, plain_numbers
from explorer.table.separator import Row
from explorer.table.times import parse_times

TOTAL = re.compile(
    r"((grand |sub-?)?totals?|sum|average|mean|summe|gesamt(summe)?|insgesamt|total général|totale"
    r"|totaal|suma|razem|итого|всего|[合总總小共]\s*[计計]|汇总|平均值?)\s*[:：]?",
    re.IGNORECASE,
)
STARTS_AS_TOTAL = re.compile(TOTAL.pattern + r"(?![a-z])", re.IGNORECASE)
MOST_TOTALS = 4  # rows, such as a sum and then a mean
NEARBY_ROWS = 30
# A number that is the sum of this many others is hardly so by chance.
MANY_PARTS = 5


def count_totals(cells: Cells, tail: Sequence[Row], rows: np.ndarray) -> int:
    """How many of the last rows sum up the others. `tail` is the text of the table's last `rows`."""
    texts = pa.array([cell for row in tail for cell in row], pa.string())
    hint = decimal_hint(texts, cells.options.separator)
    nearby = _numbers(texts, hint).reshape(len(tail), -1)

    @cache
    def whole_column(column_index: int) -> np.ndarray:
        if len(rows) == len(cells.columns[0].values):
            return nearby[:, column_index]
        return _column_numbers(cells.columns[column_index].values, hint)

    def sums_up(position: int, n_above: int) -> bool:
        row, above = tail[position], tail[:n_above]
        is_named = _is_named_total(row, above)
        numeric = np.flatnonzero(~np.isnan(nearby[position]))
        # Reading a whole column is slow, and the rows nearby rule out nearly all of them.
        suspects = numeric if is_named else np.flatnonzero(_could_be_sums(nearby[position], nearby[:n_above]))
        columns = [whole_column(column_index) for column_index in suspects.tolist()]
        pairs = [(column[rows[position]], column[: rows[n_above]]) for column in columns]
        pairs = [(value, parts[~np.isnan(parts)]) for value, parts in pairs]
        written = [row[column_index] for column_index in suspects.tolist()]
        if is_named:
            return _bears_out_name(pairs, written, _has_gaps(row, above))
        return _adds_up(pairs, written, len(numeric), _has_gaps(row, above) or _has_new_label(row, above))

    with np.errstate(all="ignore"):
        for n_totals in range(min(MOST_TOTALS, len(tail) - 2), 0, -1):
            n_above = len(tail) - n_totals
            if all(sums_up(position, n_above) for position in range(n_above, len(tail))):
                return n_totals
    return 0


def _numbers(texts: pa.Array, hint: DecimalHint) -> np.ndarray:
    values = parse_numbers(texts, hint, None).values
    return np.where(np.isfinite(values), values, parse_times(texts, None).values)


def _column_numbers(texts: pa.ChunkedArray, hint: DecimalHint) -> np.ndarray:
    plain = plain_numbers(texts) if hint.point_is_usual else None
    if plain is not None:
        return plain.astype(np.float64, copy=False)
    distinct = distinct_texts(texts, ())
    return distinct.spread(_numbers(distinct.texts, hint))


def _is_named_total(row: Row, above: Sequence[Row]) -> bool:
    """A word that also occurs further up its column is an ordinary label."""
    return any(
        STARTS_AS_TOTAL.match(cell) and all(other[index].lower() != cell.lower() for other in above)
        for index, cell in enumerate(row)
    )


def _has_gaps(row: Row, above: Sequence[Row]) -> bool:
    return any(not cell and all(other[index] for other in above) for index, cell in enumerate(row))


def _has_new_label(row: Row, above: Sequence[Row]) -> bool:
    """Whether the row starts with a text that its column, of recurring labels or of numbers, lacks."""
    firsts = {other[0] for other in above}
    are_labels = 2 * len(firsts) <= len(above) or all(first[:1].isdigit() for first in firsts)
    return are_labels and row[0][:1].isalpha() and row[0] not in firsts


def _could_be_sums(values: np.ndarray, nearby: np.ndarray) -> np.ndarray:
    nearby = np.nan_to_num(nearby)
    has_both_signs = (nearby.min(axis=0) < 0) & (nearby.max(axis=0) > 0)
    least = np.where(has_both_signs, np.abs(nearby).max(axis=0), 0.49 * np.abs(nearby.sum(axis=0)))
    return (np.abs(values) > least) & (np.abs(values) > np.abs(nearby).max(axis=0))


def _rounding(text: str) -> float:
    """Half a unit in the last digit shown."""
    decimals = re.search(r"[.,](\d{1,2}|\d{4,})\D*$", text)
    return 0.5 * 10.0 ** -len(decimals[1]) if decimals else 0.5


def _is_sum(value: float, parts: np.ndarray, text: str) -> bool:
    if np.count_nonzero(parts) < 2 or abs(value) <= np.abs(parts).max():
        return False
    # Fractions may have been rounded after they were added.
    is_whole = (parts == np.rint(parts)).all()
    allowed = max(
        1e-4 * abs(value), 0 if is_whole else min(_rounding(text) * len(parts) ** 0.5, abs(value) / 200)
    )
    # Subtotals among the parts double their sum.
    sums = [parts.sum(), parts.sum() / 2] if len(parts) > MANY_PARTS and value > 100 else [parts.sum()]
    return any(abs(value - total) <= allowed for total in sums)


def _adds_up(
    pairs: Sequence[tuple[float, np.ndarray]], written: Sequence[str], n_numbers: int, stands_out: bool
) -> bool:
    """For a row with no telling word. Its other numbers may be means or rates."""
    sizes = [
        np.count_nonzero(pair[1]) for pair, text in zip(pairs, written, strict=True) if _is_sum(*pair, text)
    ]
    if max(sizes, default=0) >= MANY_PARTS:
        return stands_out or 2 * len(sizes) >= n_numbers
    return len(sizes) == n_numbers > 1 and int(min(sizes)) > 2


def _bears_out_name(
    pairs: Sequence[tuple[float, np.ndarray]], written: Sequence[str], has_gaps: bool
) -> bool:
    """A row called “Total” may hold sums, means, or the sums of more rows than were exported."""
    known = [(value, parts, text) for (value, parts), text in zip(pairs, written, strict=True) if len(parts)]
    if not known:
        return has_gaps
    are_means = all(abs(value - parts.mean()) <= _rounding(text) for value, parts, text in known)
    if are_means and (has_gaps or len(known) > 1):
        return True
    return any(
        _is_sum(value, parts, text)
        or (value != 0 and np.isclose(value, parts.sum()) and np.count_nonzero(parts) > 1)
        or abs(value) > np.abs(parts).max() * (1 if has_gaps else MANY_PARTS)
        for value, parts, text in known
    )
