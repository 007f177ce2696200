"""Spellings that mean the same label."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal

from explorer.table.cells import SPACES
from explorer.table.formats import ColumnFormat

INNER_SPACES = re.compile("[ \u00a0\u202f\u2009\u3000]+")
NUMERAL = re.compile(r"-?[0-9]{1,30}([.,][0-9]{1,30})?")
# Python writes True where Excel writes TRUE, and many databases 1.
TRUTH = {"true": 1, "false": 0}


def tidy_label(text: str) -> str:
    """Without the differences that can't be seen."""
    text = INNER_SPACES.sub(" ", text.strip(SPACES)).replace("\r\n", "\n")
    return unicodedata.normalize("NFC", text)


def _key(label: str) -> str:
    """Without letter case, full-width forms and a word's final full stop."""
    key = unicodedata.normalize("NFKC", label).casefold()
    return key[:-1] if key.endswith(".") and key[-2:-1].isalpha() else key


def join_variants(labels: Sequence[str], counts: Callable[[], Iterable[int]]) -> dict[str, str]:
    """{variant: the commonest spelling}, for the labels that aren't that spelling."""
    if len(set(map(_key, labels))) == len(set(labels)):
        return {}  # without counting the rows
    totals: Counter[str] = Counter()
    for label, count in zip(labels, counts(), strict=True):
        totals[label] += count
    commonest: dict[str, str] = {}
    for label in sorted(totals, key=lambda label: (-totals[label], label)):
        commonest.setdefault(_key(label), label)
    return {label: commonest[_key(label)] for label in totals if commonest[_key(label)] != label}


def match_trained(labels: Iterable[str], trained: ColumnFormat) -> dict[str, str]:
    """{variant: the training file's spelling}. Labels that are new, or already right, are left out."""
    known = set(trained.labels)
    others = [label for label in labels if label not in known]
    if not others:
        return {}
    spellings: dict[object, list[str]] = {}
    for label in trained.labels:
        spellings.setdefault(_loose_key(label, trained.keep_case), []).append(label)
    found = {}
    for label in others:
        candidates = spellings.get(_loose_key(label, trained.keep_case), [])
        # A spreadsheet drops a code's zeros but never adds any: 1 may be 01, but 001 is not.
        if len(candidates) == 1 and not re.fullmatch(r"0\d+", label):
            found[label] = candidates[0]
    return found


def _loose_key(label: str, keep_case: bool) -> object:
    label = tidy_label(label)
    if NUMERAL.fullmatch(label) and not re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", label):
        return Decimal(label.replace(",", "."))
    return TRUTH.get(label.lower(), label if keep_case else _key(label))
