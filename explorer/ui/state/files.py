"""A file, and a way of reading it."""

import zlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from explorer.base.errors import InputError
from explorer.storage.saved import Saved
from explorer.table import FileOptions, Table, read_table
from explorer.table.options import for_column
from explorer.ui.samples import Sample

# The options that decide which cells make the table, and so what its columns are called.
FILE_OPTIONS = ("sheet", "encoding", "separator", "header_row", "header_levels", "keep_index", "skip_hidden")


@dataclass(frozen=True)
class Upload:
    """Equal to another with the same name and content, so that a file given twice is one table."""

    name: str
    content: bytes = field(repr=False)
    sample: Sample | None = None
    table: Table | None = field(default=None, repr=False, compare=False)  # if it came typed, from Python

    @property
    def is_saved_work(self) -> bool:
        return self.name.lower().endswith(".json")

    @property
    def checksum(self) -> int:
        return zlib.crc32(self.content)

    @staticmethod
    @cache
    def of_sample(sample: Sample) -> "Upload":
        return Upload(sample.title, sample.path.read_bytes(), sample)

    @staticmethod
    def of_table(table: Table, default_name: str) -> "Upload":
        """Its content is read only once a reading option is changed."""
        name = table.name or default_name
        typed = replace(table, name=name, options=FileOptions(), sheets=())
        return Upload(name, table.frame.to_parquet(index=False), table=typed)


@dataclass(frozen=True)
class Reading:
    """A file and the options of `read_table` for it."""

    source: Upload
    options: Mapping[str, Any] = field(default_factory=dict, hash=False)

    def without(self, *names: str) -> "Reading":
        return Reading(self.source, {name: one for name, one in self.options.items() if name not in names})

    def following(self, before: Table, after: Table) -> "Reading":
        """For a second file: without its own choices on what the first has just changed."""
        options = dict(self.options)
        for name, own in self.options.items():
            was, now = before.reading.get(name), after.reading.get(name)
            if isinstance(now, Mapping) and was != now:
                by_column = own if isinstance(own, Mapping) else dict.fromkeys(after.kinds, own)
                options[name] = {
                    column: one
                    for column, one in by_column.items()
                    if for_column(was, column) == now.get(column)
                }
        return replace(self, options=options)

    def table(self) -> Table:
        table = self._read()
        if all((cells == cells.iloc[0]).all() for _, cells in table.frame.items()):
            raise InputError("Every column has only one value, so there is nothing to predict.")
        return table

    def table_like(self, first: Table) -> Table:
        """As a second file, whose columns are typed as they are in `first`."""
        return self._read(formats=first.formats)

    def _read(self, **more: Any) -> Table:
        source = self.source
        options = dict(self.options)
        if source.table:
            if not options:
                return source.table
            options["kinds"] = {**source.table.kinds, **options.get("kinds", {})}
        return read_table(source.content, name=source.name, **options, **more)


@dataclass(frozen=True)
class Refusal:
    reading: Reading
    reason: str

    def __str__(self) -> str:
        sheet = f"Sheet “{name}” of " if (name := self.reading.options.get("sheet")) else ""
        return f"{sheet}{self.reading.source.name} was not loaded. {self.reason}"


@dataclass(frozen=True)
class SavedFiles:
    """Saved work, and those of its files that have been given."""

    saved: Saved
    table: Upload | None = None
    test: Upload | None = None
    validation: Upload | None = None

    @property
    def lacks_test(self) -> bool:
        return self.saved.exploration.test_file is not None and self.test is None

    @property
    def lacks_validation(self) -> bool:
        return self.saved.exploration.validation_file is not None and self.validation is None

    def with_known(self, uploads: Collection[Upload]) -> "SavedFiles":
        """With the second files that are among these, such as a workbook that holds the table too."""
        by_checksum: dict[int | None, Upload] = {file.checksum: file for file in uploads}
        known = {
            purpose: by_checksum.get(file.checksum)
            for purpose, file in self.saved.exploration.second_files.items()
        }
        return replace(
            self,
            test=self.test or known.get("test_file"),
            validation=self.validation or known.get("validation_file"),
        )

    def with_next(self, file: Upload) -> "SavedFiles":
        return replace(self, test=file) if self.lacks_test else replace(self, validation=file)
