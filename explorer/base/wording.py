"""Numbers and names as people read them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import takewhile


def percent(share: float, digits: int = 0) -> str:
    """Never 0% or 100% for a share that is not quite that."""
    while 0 < share < 1 - 1e-9 and round(100 * share, digits) in (0, 100) and digits < 2:
        digits += 1
    text = f"{100 * share:.{digits}f}%"
    return {"0.00%": "<0.01%", "100.00%": ">99.99%"}.get(text, text) if 1e-9 < share < 1 - 1e-9 else text


def number(value: float) -> str:
    """Four significant digits, or all the digits before the point."""
    return f"{value:,.0f}" if 1_000 <= abs(value) < 1e15 else f"{value:.4g}"


def count(amount: float, noun: str, plural: str = "") -> str:
    """Such as "1 row", "1,204 rows" or, where missing values were shared out, "7.4 rows"."""
    text = f"{amount:,.0f}" if amount >= 100 else f"{amount:.1f}".removesuffix(".0")
    return f"{text} {noun if text == '1' else plural or noun + 's'}"


def quoted(texts: Sequence[str], most: int = 3) -> str:
    """A few of the texts, shortened, for a message."""
    shown = [f"“{text[:40]}…”" if len(text) > 40 else f"“{text}”" for text in texts[:most]]
    return ", ".join(shown) + (f" and {len(texts) - most:,} more" if len(texts) > most else "")


def joined(parts: Sequence[str], most: int | None = None, word: str = "and", rest: str = "more") -> str:
    """Such as "a, b and c" or, past `most`, "a, b and 7 more"."""
    if most is not None and len(parts) > most:
        parts = [*parts[: most - 1], f"{len(parts) - most + 1:,} {rest}"]
    return parts[0] if len(parts) == 1 else f"{', '.join(parts[:-1])} {word} {parts[-1]}"


def free_name(name: str, taken: Iterable[str], pattern: str = "{}_{}") -> str:
    """`name`, numbered if it is taken. Databases and spreadsheets' tables ignore case."""
    folded = {other.casefold() for other in taken}
    free = name
    copy = 1
    while free.casefold() in folded:
        copy += 1
        free = pattern.format(name, copy)
    return free


def error_name(regression: bool, rows: str = "") -> str:
    return f"{rows} {'RMSE' if regression else 'error'}".lstrip()


def error_text(error: float, regression: bool) -> str:
    """An error rate, or a root mean squared error."""
    return number(error) if regression else percent(error, 1)


def text_width(text: str) -> float:
    """Roughly, in units of the font's size."""
    return sum(map(_character_width, text))


def _character_width(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF" or character in "mwMW%@…":
        return 1.0 if ord(character) > 255 else 0.84
    return 0.28 if character in " .,:;'|!ijlI()·ft" else 0.64 if character.isupper() else 0.53


def shorten(text: str, width: float) -> str:
    """On one line of `width` font sizes. The end goes, and with it a word of which little would be left."""
    text = " ".join(text.split())
    if len(text) < 4 * width and text_width(text) <= width:
        return text
    keep = min(len(text), int(4 * width))
    while keep > 1 and text_width(text[:keep] + "…") > width:
        keep -= 1
    return re.sub(r"(?<=\S{2}) [a-zA-Z]{0,2}$", "", text[:keep]) + "…"


def shorten_apart(texts: Sequence[str], width: float) -> list[str]:
    """Each one shortened. Those that would then look alike lose the start that they share instead."""
    short = {text: shorten(text, width) for text in texts}
    # The second round is for long words, where the difference is still out of sight.
    for whole_words in (True, False):
        alike = defaultdict(list)
        for text in short:
            alike[short[text]].append(text)
        for group in (group for group in alike.values() if len(group) > 1):
            start = _shared_start(group, whole_words)
            short.update({text: shorten("…" * bool(start) + text[start:], width) for text in group})
    return [short[text] for text in texts]


def _shared_start(texts: Sequence[str], whole_words: bool) -> int:
    """Its length, less some context: a word, or else a number's first digits and two characters."""
    alike = takewhile(lambda signs: len(set(signs)) == 1, zip(*texts, strict=False))
    shared = "".join(signs[0] for signs in alike)
    word_starts = [match.end() for match in re.finditer(r"[ _]", shared)]
    if whole_words and word_starts:
        return word_starts[-2:][0]
    return max(len(shared.rstrip("0123456789")) - 2, 0)
