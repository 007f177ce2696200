"""From a path or a file object to bytes, and from bytes to text."""

import codecs
import os
import re
from pathlib import Path
from typing import IO, Any

from explorer.base.errors import InputError
from explorer.base.wording import quoted
from explorer.table.limits import MAX_BYTES, check_size
from explorer.table.table import Notice

Source = str | os.PathLike[str] | bytes | bytearray | memoryview | IO[Any]

# More code pages would make the usual ones less sure.
LIKELY_ENCODINGS = (
    *("ascii", "utf_8", "utf_8_sig", "utf_16", "utf_16_le", "utf_16_be"),
    *("gb18030", "cp950", "cp932", "cp949", "cp1252", "cp1251", "cp1250"),
)
ENCODING_NAMES = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "gb18030": "GBK, Simplified Chinese",
    "cp950": "Big5, Traditional Chinese",
    "big5hkscs": "Big5 with Hong Kong's characters",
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
NOT_TEXT = (
    "This is a binary file, or text in an encoding that wasn't recognised. "
    "Use a CSV, workbook, Parquet, ARFF, SPSS, Stata or SAS file, or choose the encoding."
)


def load_bytes(source: Source) -> tuple[bytes, str]:
    """The bytes, and the file's name where it has one."""
    try:
        if isinstance(source, str | os.PathLike):
            path = Path(source)
            check_size(path.stat().st_size)
            return path.read_bytes(), path.name
        content = source if isinstance(source, bytes | bytearray | memoryview) else _read_whole(source)
        check_size(len(content))
        data = content.encode() if isinstance(content, str) else bytes(content)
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


def to_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str, list[Notice]]:
    """The text in UTF-8 without a byte-order mark, the encoding that it had, and a notice of a guess."""
    used = encoding or _likeliest_encoding(data)
    if (used == "ascii" and not encoding) or (used == "utf_8" and data.isascii()):  # nothing to convert
        return data, "utf_8", []
    text = _decode(data, used)
    notices = [] if encoding or used.startswith("utf") or text.isascii() else [_encoding_notice(text, used)]
    utf8 = data if used == "utf_8" else text.encode(errors="replace")
    return utf8.removeprefix(codecs.BOM_UTF8), used, notices


def _likeliest_encoding(data: bytes) -> str:
    import chardet  # slow to import, and a DataFrame needs none of it

    found = chardet.detect(
        data, max_bytes=max(1, len(data)), include_encodings=LIKELY_ENCODINGS, compat_names=False
    )["encoding"]
    if found is None:
        raise InputError(NOT_TEXT)
    name = codecs.lookup(found).name.replace("-", "_")
    return name.removesuffix("_sig")


def _decode(data: bytes, encoding: str) -> str:
    try:
        return str(data, encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].count(b"\n") + 1
        raise InputError(f"Line {line} isn't {encoding} text. Choose another encoding.") from error
    except (LookupError, ValueError) as error:
        raise InputError(f"“{encoding}” isn't a known encoding. Use one such as utf-8 or gbk.") from error


def _encoding_notice(text: str, encoding: str) -> Notice:
    first = next(re.finditer(r"[^\x00-\x7f]", text)).start()
    cells = re.split(r'[,;\t|"\r\n]', text[max(0, first - 40) : first + 2_000])
    examples = list(dict.fromkeys(cell.strip() for cell in cells if not cell.isascii()))
    return Notice(
        f"The file was read in the encoding {encoding} ({ENCODING_NAMES.get(encoding, encoding)}). "
        f"If {quoted(examples[:3])} looks wrong, choose another encoding.",
        control="encoding",
    )
