"""Compressed downloads: gzip, and a zip archive of one table."""

import gzip
import io
import zipfile
from pathlib import PurePosixPath
from typing import IO

from explorer.base.errors import InputError
from explorer.base.wording import quoted
from explorer.table.cells import refusing_damage
from explorer.table.limits import MAX_BYTES, check_size

GZIP_START = b"\x1f\x8b"
ZIP_START = b"PK\x03\x04"
# Workbooks are zip archives too, with one of these parts.
XLSX_PART = "xl/workbook.xml"
ODS_PART = "content.xml"
TABLE_SUFFIXES = ".csv .tsv .tab .data .xlsx .xls .ods .parquet .arff .sav .zsav .dta .sas7bdat .xpt"
BLOCK_BYTES = 2**22


def unpacked(data: bytes) -> bytes:
    """The file inside an archive; any other file as it is."""
    if data[:2] == GZIP_START:
        with refusing_damage("archive"), gzip.open(io.BytesIO(data)) as file:
            # gzip doesn't state a size that can be trusted, so measure before keeping anything.
            _check_unpacked(file)
            file.seek(0)
            return file.read()
    if data[:4] == ZIP_START:
        with refusing_damage("workbook or archive"), zipfile.ZipFile(io.BytesIO(data)) as archive:
            if not {XLSX_PART, ODS_PART} & set(archive.namelist()):
                part = _only_table(archive)
                check_size(part.file_size, MAX_BYTES, "The unpacked file")
                with archive.open(part) as member:
                    return member.read(part.file_size)
    return data


def _check_unpacked(file: gzip.GzipFile | IO[bytes]) -> None:
    size = 0
    while block := file.read(BLOCK_BYTES):
        size += len(block)
        check_size(size, MAX_BYTES, "The unpacked file")


def _only_table(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    """macOS adds hidden files, and a download often has a read-me or a licence beside its table."""
    files = [
        part
        for part in archive.infolist()
        if not part.is_dir() and not PurePosixPath(part.filename).name.startswith(".")
    ]
    tables = [part for part in files if PurePosixPath(part.filename).suffix.lower() in TABLE_SUFFIXES.split()]
    if len(found := tables or files) != 1:
        held = quoted([part.filename for part in found]) or "no file"
        raise InputError(f"The zip archive holds {held}, not one table. Unpack it, and open one table.")
    return found[0]
