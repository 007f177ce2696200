"""From a path or a file object to bytes, and from bytes to text."""

import codecs
import math
import os
import re
from pathlib import Path
from typing import IO, Any

import charset_normalizer
import numpy as np
import pyarrow as pa

from explorer.base.errors import InputError
from explorer.base.threads import map_threads
from explorer.base.wording import quoted
from explorer.table.limits import MAX_BYTES, check_size
from explorer.table.table import Notice

Source = str | os.PathLike[str] | bytes | bytearray | memoryview | IO[Any]

# More code pages would make the usual ones less sure: cp1250 also fits Western files.
LIKELY_ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp950", "cp1252", "cp1251"]
CHECKED_AT_ONCE = 2**22
ENCODING_NAMES = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "gb18030": "GBK, Simplified Chinese",
    "cp950": "Big5, Traditional Chinese",
    "cp1252": "Western European",
    "cp1251": "Cyrillic",
    "cp1250": "Central European",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp1258": "Vietnamese",
    "cp874": "Thai",
    "cp932": "Shift JIS, Japanese",
    "cp949": "Korean",
    "utf_16_le": "UTF-16 without a byte-order mark",
}
CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
NOT_TEXT = (
    "This is a binary file, or text in an encoding that wasn't recognised. "
    "Use a CSV, text, Excel, Parquet or ARFF file, or choose the encoding."
)


def load_bytes(source: Source) -> tuple[memoryview, str]:
    """The bytes, and the file's name where it has one. A view, so that a part of it is no copy."""
    try:
        if isinstance(source, str | os.PathLike):
            path = Path(source)
            check_size(size := path.stat().st_size)
            if not path.is_file():  # such as a pipe
                return memoryview(path.read_bytes()), path.name
            # pyarrow's memory comes in large pages, which fill four times as fast as those of `bytes`.
            room = memoryview(pa.allocate_buffer(size)).cast("B")
            with path.open("rb") as file:
                return room[: file.readinto(room)], path.name
        content = source if isinstance(source, bytes | bytearray | memoryview) else _read_whole(source)
        check_size(len(content))
        data = memoryview(content.encode() if isinstance(content, str) else bytes(content))
    except InputError:
        raise
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"The file can't be opened ({cause}). Check its path and try again.") from error
    return data, Path(str(getattr(source, "name", ""))).name


def _read_whole(file: IO[Any]) -> bytes | str:
    if not hasattr(file, "read"):
        raise InputError(f"Expected a path, bytes or an open file, not {type(file).__name__}.")
    if not file.seekable():
        return file.read(MAX_BYTES + 1)
    check_size(file.seek(0, os.SEEK_END))
    # An upload is read again whenever an option changes.
    file.seek(0)
    return file.read()


def to_utf8(data: memoryview, encoding: str | None) -> tuple[memoryview, str, list[Notice]]:
    """The text in UTF-8 without a byte-order mark, the encoding that it had, and a notice of a guess."""
    # Other encodings are hardly ever valid UTF-8 by chance, so there is nothing to guess or to convert.
    if encoding in (None, "", "utf_8") and _is_utf8(data):
        return _checked(data), "utf_8", []
    used = encoding or _likeliest_encoding(data)
    text = _decode(data, used)
    notices = [] if encoding or used.startswith("utf") or text.isascii() else [_encoding_notice(text, used)]
    return _checked(memoryview(text.encode(errors="replace"))), used, notices


def _is_utf8(data: memoryview) -> bool:
    """Decoding would tell too, but takes several times as long, and a copy."""
    # Cut before ASCII characters, which are never part of a longer one.
    cuts = [start for start in range(CHECKED_AT_ONCE, len(data), CHECKED_AT_ONCE) if data[start] < 128]
    offsets = pa.py_buffer(np.array([0, *cuts, len(data)], dtype=np.int64))
    pieces = pa.LargeStringArray.from_buffers(len(cuts) + 1, offsets, pa.py_buffer(data))
    try:
        map_threads(lambda i: pieces[i : i + 1].validate(full=True), range(len(pieces)), CHECKED_AT_ONCE)
    except pa.ArrowInvalid:
        return False
    return True


def _checked(utf8: memoryview) -> memoryview:
    start = str(utf8[:10_000], "utf-8", "ignore")
    if len(CONTROL_CHARACTER.findall(start)) > max(2, len(start) / 20):
        raise InputError(NOT_TEXT)
    return utf8[3:] if utf8[:3] == codecs.BOM_UTF8 else utf8


def _likeliest_encoding(data: memoryview) -> str:
    # Without a threshold, every encoding that decodes the bytes is a match.
    match = charset_normalizer.from_bytes(
        bytes(data), cp_isolation=LIKELY_ENCODINGS, threshold=math.inf
    ).best()
    if match is None:
        raise InputError(NOT_TEXT)
    return match.encoding


def _decode(data: memoryview, encoding: str) -> str:
    try:
        return str(data, encoding)
    except UnicodeDecodeError as error:
        line = bytes(data[: error.start]).count(b"\n") + 1
        raise InputError(f"Line {line} isn't {encoding} text. Choose another encoding.") from error
    except (LookupError, ValueError) as error:
        raise InputError(f"“{encoding}” isn't a known encoding. Use one such as utf-8 or gbk.") from error


def _encoding_notice(text: str, encoding: str) -> Notice:
    first = next(re.finditer(r"[^\x00-\x7f]", text)).start()
    cells = re.split(r'[,;\t|"\r\n]', text[max(0, first - 40) : first + 2_000])
    examples = list(dict.fromkeys(cell.strip() for cell in cells if not cell.isascii()))
    return Notice(
        f"The file was read in the encoding {encoding} ({ENCODING_NAMES[encoding]}). "
        f"If {quoted(examples[:3])} looks wrong, choose another encoding.",
        control="encoding",
    )
