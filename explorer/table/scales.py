"""Labels that have an order: answer scales, bands of numbers, months and weekdays."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from math import inf

from explorer.table.dates import MONTH_NAMES
from explorer.table.formats import MAGNITUDES

FEWEST_LABELS = 3
MOST_LABELS = 60

NEUTRAL = "neutral|neither|undecided|neither {0} nor {1}|neither {1} nor {0}|neither {1} or {0}"
DEGREES = (
    "extremely {0}|completely {0}|totally {0}",
    "strongly {0}|very {0}|highly {0}|{0} strongly",
    "{0}",
    "mostly {0}|quite {0}|fairly {0}|moderately {0}",
    "somewhat {0}|rather {0}|tend to {0}|{0} somewhat",
    "slightly {0}|{0} slightly",
)
OPPOSITES = (
    ("disagree", "agree"),
    ("dissatisfied", "satisfied"),
    ("unsatisfied", "satisfied"),
    ("unlikely", "likely"),
    ("unimportant", "important"),
    ("unhappy", "happy"),
    ("uncomfortable", "comfortable"),
    ("difficult", "easy"),
    ("negative", "positive"),
    ("disapprove", "approve"),
    ("oppose", "support"),
)
QUALITIES = ("important", "likely", "satisfied", "useful", "helpful", "confident", "interested", "happy")
# Steps are parted by " < ", and the names of one step by "|".
CYCLES = (
    " < ".join(f"{names.replace(' ', '|')}|{number}月" for number, names in enumerate(MONTH_NAMES, start=1)),
    "mon|monday|montag|lundi|lunes|周一|星期一 < tue|tues|tuesday|dienstag|mardi|martes|周二|星期二"
    " < wed|wednesday|mittwoch|mercredi|miércoles|周三|星期三"
    " < thu|thur|thurs|thursday|donnerstag|jeudi|jueves|周四|星期四"
    " < fri|friday|freitag|vendredi|viernes|周五|星期五 < sat|saturday|samstag|samedi|sábado|周六|星期六"
    " < sun|sunday|sonntag|dimanche|domingo|周日|星期日|星期天",
)
SCALES = (
    *(
        " < ".join(
            [
                *(d.format(low) for d in DEGREES),
                NEUTRAL.format(low, high),
                *(d.format(high) for d in DEGREES[::-1]),
            ]
        )
        for low, high in OPPOSITES
    ),
    *(
        f"not at all {word}|not {word} at all < not {word} < not very {word}|not too {word}|not so {word}"
        f" < slightly {word} < somewhat {word} < moderately {word} < fairly {word}|quite {word}|pretty {word}"
        f" < {word} < very {word} < extremely {word}"
        for word in QUALITIES
    ),
    "none|zero < very low|vlow|lowest < low < lower middle|medium low|below average"
    " < medium|med|mid|middle|moderate|average|normal < upper middle|medium high|above average"
    " < high < very high|vhigh|highest < critical|extreme|urgent",
    "terrible|awful < very poor|very bad < poor|bad < below average < fair < average|ok|okay|neutral"
    " < above average < good < very good|vgood < great < excellent < outstanding",
    "never < almost never|very rarely < rarely|seldom < occasionally < sometimes < often|frequently"
    " < very often|usually|most of the time < almost always < always",
    "never < yearly|annually < quarterly < monthly < weekly < daily",
    "not at all < a little|slightly < somewhat < moderately < quite a bit < a lot|very|very much"
    " < extremely|a great deal",
    "none|absent < minimal|trivial < mild|minor|slight < moderate < severe|major|serious"
    " < very severe|critical",
    "much worse < worse < somewhat worse < same|about the same|no change"
    " < somewhat better < better < much better",
    "definitely not < probably not < maybe|not sure|might or might not < probably|probably yes"
    " < definitely|definitely yes",
    "xxs < xs|extra small|x small|very small < s|small < m|medium|med < l|large|big"
    " < xl|extra large|x large|very large < xxl|2xl < xxxl|3xl",
    "beginner|novice < intermediate < advanced < expert",
    "bronze < silver < gold < platinum < diamond",
    "很低|极低|非常低 < 低 < 较低 < 中|中等|一般 < 较高 < 高 < 很高|极高|非常高",
    "很差|非常差 < 差 < 较差 < 中|一般 < 较好 < 良|良好|好 < 很好 < 优|优秀|非常好",
    *(
        f"非常不{word}|很不{word} < 不{word} < 不太{word} < 一般|中立 < 比较{word}"
        f" < {word} < 很{word} < 非常{word}"
        for word in ("满意", "同意", "重要")
    ),
    "sehr niedrig|sehr gering < niedrig|gering < mittel < hoch < sehr hoch",
    "muy bajo|muy baja < bajo|baja < medio|media < alto|alta < muy alto|muy alta",
    "très faible < faible < moyen|moyenne < élevé|élevée < très élevé|très élevée",
    *CYCLES,
)
RANKS = [
    {name: rank for rank, names in enumerate(scale.split(" < ")) for name in names.split("|")}
    for scale in SCALES
]

AMOUNT = r"[$€£¥]? ?([1-9]\d{0,2}(?:[,.]\d{3})+(?!\d)|\d{1,15}(?:[.,]\d{1,6})?) ?(k\b|[万萬亿億])?"
COUNTED = "(?:year|yr|month|week|day|hour|minute|time|employee)s?(?: old)?"
UNIT = rf" ?(?:[%$€£元岁歲年]|{COUNTED}|people|k[gm]|cm)? ?"
BETWEEN = re.compile(
    rf"(?:from |between )?{AMOUNT}{UNIT}(?:[-–—~至到]|to|and|bis) ?(?:<|under|less than)? ?{AMOUNT}{UNIT}"
)
INTERVAL = re.compile(
    r"[(\[](-?[\d.]+(?:e\+?\d+)?|-inf), ?(-?[\d.]+(?:e\+?\d+)?|inf)[)\]]"
)  # R's and pandas' cut
BELOW = re.compile(
    rf"(?:<=?|≤|under|below|less than|fewer than|up to|unter|小于) ?{AMOUNT}{UNIT}"
    rf"|{AMOUNT}{UNIT}(?:(?:or|and) (?:less|fewer|under|below|younger)|及?以下)"
)
ABOVE = re.compile(
    rf"(?:>=?|≥|over|above|more than|at least|über|大于) ?{AMOUNT}{UNIT}"
    rf"|{AMOUNT}{UNIT}(?:\+|plus|(?:or|and) (?:more|over|above|older|up)|及?以上){UNIT}"
)
EXACTLY = re.compile(AMOUNT + UNIT)


def natural_order(labels: Sequence[str]) -> tuple[str, ...]:
    """The labels from lowest to highest, or none unless every one of them has its own place."""
    if not FEWEST_LABELS <= len(labels) <= MOST_LABELS or max(map(len, labels)) > 60:
        return ()
    texts = {label: unicodedata.normalize("NFKC", label).lower().replace("_", " ") for label in labels}
    return _on_scale(texts) or _in_bands(texts)


def is_cycle(labels: Sequence[str]) -> bool:
    """Months and weekdays follow one another, but none is above another."""
    words = {_word(label.lower()) for label in labels}
    return any(words <= ranks.keys() for ranks in RANKS[-len(CYCLES) :])


def _word(text: str) -> str:
    """Surveys often number their answers: "4 - Agree"."""
    return re.sub(r"^\d+ ?[-.=:)] ?|\.$", "", text).replace("-", " ")


def _on_scale(texts: dict[str, str]) -> tuple[str, ...]:
    words = {label: _word(text) for label, text in texts.items()}
    for ranks in RANKS:
        found = {label: ranks[word] for label, word in words.items() if word in ranks}
        if len(set(found.values())) == len(texts):
            return tuple(sorted(found, key=found.__getitem__))
    return ()


def _in_bands(texts: dict[str, str]) -> tuple[str, ...]:
    bands = {label: band for label, text in texts.items() if (band := _band(text))}
    order = sorted(bands, key=bands.__getitem__)
    are_apart = all(bands[a] != bands[b] and bands[a][1] <= bands[b][0] for a, b in pairwise(order))
    # Numbers alone are codes here, or they would not have been read as labels.
    has_range = any(low < high for low, high in bands.values())
    return tuple(order) if len(bands) == len(texts) and are_apart and has_range and _one_unit(texts) else ()


def _one_unit(texts: dict[str, str]) -> bool:
    """Six months would come after two years."""
    return len(set(re.findall(r"year|month|week|day|hour|minute", " ".join(texts.values())))) < 2


def _band(text: str) -> tuple[float, float] | None:
    if match := INTERVAL.fullmatch(text):
        try:
            return float(match[1]), float(match[2])
        except ValueError:
            return None
    if match := BETWEEN.fullmatch(text):
        low, high = _amount(match[1], match[2]), _amount(match[3], match[4])
        # In "5-10k" the sign serves both ends.
        shared = _amount(match[1], match[2] or match[4])
        return (shared if shared < high else low, high) if low < high else None
    if match := BELOW.fullmatch(text):
        return -inf, _amount(match[1] or match[3], match[2] or match[4])
    if match := ABOVE.fullmatch(text):
        return _amount(match[1] or match[3], match[2] or match[4]), inf
    if match := EXACTLY.fullmatch(text):
        return _amount(match[1], match[2]), _amount(match[1], match[2])
    return None


def _amount(digits: str, sign: str | None) -> float:
    is_grouped = re.fullmatch(r"[1-9]\d{0,2}([,.]\d{3})+", digits)
    number = re.sub("[,.]", "", digits) if is_grouped else digits.replace(",", ".")
    return float(number) * 10 ** {"k": 3, **MAGNITUDES}.get(sign or "", 0)
