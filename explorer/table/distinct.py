"""A text column as its distinct texts, so that each is examined only once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.table.cells import SPACES, any_true


@dataclass(frozen=True)
class Distinct:
    # Trimmed, and without blanks or missing markers. Trimming can make two of them equal.
    texts: pa.Array
    # For each row, its index in `texts`, or -1 for missing.
    codes: np.ndarray
    markers_found: tuple[str, ...]
    trimmed: bool

    @cached_property
    def counts(self) -> np.ndarray:
        return np.bincount(np.add(self.codes, 1, dtype=np.intp), minlength=1)[1:]

    def spread(self, values: np.ndarray) -> np.ndarray:
        """From a number or date for each text to one for each row."""
        gap = np.array(["NaT" if values.dtype.kind == "M" else "nan"], dtype=values.dtype)
        return np.concatenate([values, gap]).take(self.codes)


def distinct_texts(cells: pa.ChunkedArray, markers: Sequence[str]) -> Distinct:
    encoded = cells.dictionary_encode().combine_chunks()
    raw = encoded.dictionary
    positions = encoded.indices
    texts = pc.utf8_trim(raw, SPACES)
    is_missing = pc.is_in(texts, pa.array(["", *markers], pa.string()))
    present = ~np.asarray(is_missing, dtype=bool)
    codes = np.asarray(positions.fill_null(-1) if positions.null_count else positions)
    if not present.all():
        codes = np.append(np.where(present, np.cumsum(present) - 1, -1), -1).astype(np.int32).take(codes)
    return Distinct(
        texts=texts.filter(present),
        codes=codes,
        markers_found=tuple(sorted(set(texts.filter(is_missing).to_pylist()) - {""})),
        trimmed=any_true(pc.not_equal(raw, texts)),
    )


def blank_markers(cells: pa.ChunkedArray, markers: Sequence[str]) -> tuple[pa.ChunkedArray, tuple[str, ...]]:
    """The cells with null for each marker or blank, and the markers that occurred."""
    marked = pc.is_in(cells, pa.array(["", *markers], pa.string()))
    if not any_true(marked):
        return cells, ()
    found = set(cells.filter(marked).unique().to_pylist()) - {""}
    return pc.if_else(marked, None, cells), tuple(sorted(found))


def as_text(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Numbers and timestamps of a typed file, written as a person would."""
    if pa.types.is_floating(cells.type):
        numbers = cells.to_numpy()
        whole = (np.abs(numbers) < 2.0**63) & (numbers == np.rint(numbers))
        digits = pa.array(np.where(whole, numbers, 0).astype(np.int64)).cast(pa.string())
        others = pa.array(numbers, from_pandas=True).cast(pa.string())
        return pa.chunked_array([pc.if_else(whole, digits, others)])
    if pa.types.is_timestamp(cells.type):
        return pc.replace_substring_regex(cells.cast(pa.string()), r"( 00:00:00)?\.0+$", "")
    return cells.cast(pa.string())
