"""Times of day and durations, as seconds."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.table.formats import TimeFormat
from explorer.table.numbers import Numbers, matches, plain_signs, signs_in

# pandas and Python write long durations as "1 days 03:00:00" and "1 day, 3:00:00".
TIME = (
    r"(?i)^(?:(?P<days>-?\d{1,6}) days?,? \+?)?(?P<minus>-)?(?P<early>上午|下午)? ?"
    r"(?P<first>\d{1,6}):(?P<second>[0-5]\d)(?::(?P<third>[0-5]\d))?(?P<fraction>[.,]\d{1,9})?"
    r" ?(?P<half>[ap]\.?m\.?)?$"
)


def parse_times(texts: pa.Array, time_format: TimeFormat | None) -> Numbers:
    """`time_format` says what two parts mean; None leaves it to the texts."""
    plain = plain_signs(texts)
    fits = matches(plain, TIME)
    values = np.full(len(texts), np.nan)
    if not fits.any():
        return Numbers(values, time_format=time_format)
    parts = pc.extract_regex(plain.filter(fits), TIME)
    first, second, days = (part_numbers(parts.field(name)) for name in ("first", "second", "days"))
    half = pc.utf8_lower(pc.binary_join_element_wise(parts.field("early"), parts.field("half"), ""))
    is_short = ~matches(parts.field("third"), ".") & ~matches(half, ".")
    # Race results put 59:30 beside 1:02:03, and only seconds have fractions.
    past_an_hour = (~is_short).any() and first[is_short].max(initial=0) > max(23, first[~is_short].max())
    has_fractions = matches(parts.field("fraction"), ".")[is_short].any()
    chosen = time_format or ("m:ss" if has_fractions or past_an_hour else "h:mm")
    in_minutes = is_short & (chosen == "m:ss")
    last = pc.if_else(in_minutes, parts.field("second"), parts.field("third"))
    fraction = pc.replace_substring(parts.field("fraction"), ",", ".")
    whole_minutes = np.where(in_minutes, first, clock_hours(first, half) * 60 + second)
    seconds = whole_minutes * 60 + part_numbers(pc.binary_join_element_wise(last, fraction, ""))
    values[fits] = days * 86_400 + np.where(matches(parts.field("minus"), "-"), -seconds, seconds)
    is_open = time_format is None and is_short.any()
    return Numbers(
        values,
        units=("seconds",),
        doubtful=texts.filter(fits).filter(is_short)[0].as_py() if is_open else None,
        signs=signs_in(texts.filter(fits), ":."),
        time_format=chosen,
    )


def part_numbers(texts: pa.Array, blank: str = "0") -> np.ndarray:
    """The numbers that one group of a pattern captured."""
    return np.asarray(pc.if_else(pc.equal(texts, ""), blank, texts).cast(pa.float64()))


def clock_hours(hours: np.ndarray, half: pa.Array) -> np.ndarray:
    """On the 24-hour clock. `half` is each one's am or pm, in lower case, or empty."""
    return np.where(matches(half, "p|下午"), hours % 12 + 12, np.where(matches(half, "."), hours % 12, hours))
