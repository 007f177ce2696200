"""What the page has worked out about a table or a study, kept for as long as that is in use."""

from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from explorer.evaluate.study import Study
from explorer.profile.columns import Profile, profile_columns
from explorer.profile.gains import column_gains
from explorer.profile.traps import Trap, leak_traps
from explorer.table import Table
from explorer.ui.waiting import wait_for

# Apart, so that ignoring a column does not profile the table again.
_profiles: WeakKeyDictionary[Table, dict[str | None, dict[str, Profile]]] = WeakKeyDictionary()
_scores: WeakKeyDictionary[Study, tuple[dict[str, float], list[Trap]]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Findings:
    profiles: dict[str, Profile]
    gains: dict[str, float] = field(default_factory=dict)  # of the columns in use
    leaks: list[Trap] = field(default_factory=list)


def gains_and_leaks(study: Study) -> tuple[dict[str, float], list[Trap]]:
    if study not in _scores:
        gains = column_gains(study)
        _scores[study] = gains.to_dict(), leak_traps(study, gains)
    return _scores[study]


def examine(table: Table, study: Study | None) -> Findings:
    def find() -> Findings:
        frequency = study.schema.frequency if study else None
        by_frequency = _profiles.setdefault(table, {})
        if frequency not in by_frequency:
            by_frequency[frequency] = profile_columns(table, frequency)
        if study is None:
            return Findings(by_frequency[frequency])
        return Findings(by_frequency[frequency], *gains_and_leaks(study))

    return wait_for("Examining the columns", find, (id(table), id(study)))
