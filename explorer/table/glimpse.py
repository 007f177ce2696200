"""What can be seen of a file that was refused, to help in choosing how to read it."""

from contextlib import suppress
from dataclasses import dataclass

from explorer.base.errors import InputError
from explorer.table.archive import unpacked
from explorer.table.read import file_type
from explorer.table.source import to_utf8
from explorer.table.workbook import open_workbook

SHOWN_LINES = 8
SHOWN_CHARACTERS = 160
START_BYTES = 100_000


@dataclass(frozen=True)
class Glimpse:
    controls: tuple[str, ...] = ()  # the options of `read_table` that might help
    sheets: tuple[str, ...] = ()
    lines: tuple[str, ...] = ()


def glimpse(data: bytes, encoding: str | None) -> Glimpse:
    try:
        data = unpacked(data)
    except InputError:
        return Glimpse()
    kind = file_type(data)
    if kind == "text":
        return Glimpse(("encoding", "separator", "header_row"), lines=_first_lines(data, encoding))
    if kind == "workbook":
        with suppress(InputError):
            return Glimpse(("sheet", "header_row"), sheets=tuple(open_workbook(data)[1]))
    return Glimpse()


def _first_lines(data: bytes, encoding: str | None) -> tuple[str, ...]:
    """None where they do not decode."""
    end = len(data) if len(data) <= START_BYTES else data.rfind(b"\n", 0, START_BYTES)
    try:
        text = str(to_utf8(data[: max(end, 0)], encoding)[0], "utf-8")
    except InputError:
        return ()
    return tuple(line[:SHOWN_CHARACTERS] for line in text.splitlines()[:SHOWN_LINES])
