"""What is worked out from the work in use, and held until that changes."""

from explorer.base.cache import LruCache
from explorer.base.errors import InputError
from explorer.evaluate.study import Study
from explorer.table import Table
from explorer.ui.state.files import Reading
from explorer.ui.state.work import Work


class Loaded:
    """One table and one study at a time. Other tables are read again from their files on return."""

    def __init__(self) -> None:
        self._tables = LruCache(1)
        self._second_tables = LruCache(2)
        self._studies = LruCache(1)
        self._caches: dict[str, LruCache] = {}

    def table(self, reading: Reading) -> Table:
        return self._tables.get(reading, reading.table)

    def second_table(self, work: Work, second: Reading | None) -> Table | None:
        """Read with the table's formats, so that it follows every change to them."""
        if second is None:
            return None
        first = self.table(work.reading)
        try:
            return self._second_tables.get((second, work.reading), lambda: second.table_like(first))
        except InputError as error:
            raise InputError(f"{second.source.name} cannot be read as the table is. {error}") from None

    def study(self, work: Work) -> Study:
        def prepare() -> Study:
            self._caches.clear()  # they would keep the old table alive
            test, validation = (
                self.second_table(work, one) for one in (work.test_file_in_use, work.validation_file)
            )
            return work.study(self.table(work.reading), test, validation)

        return self._studies.get(work.study_key, prepare)

    def cache(self, name: str, size: int) -> LruCache:
        return self._caches.setdefault(name, LruCache(size))

    def hold(self, work: Work, table: Table, study: Study | None = None) -> None:
        """Take what has been worked out for `work` elsewhere."""
        self._tables.get(work.reading, lambda: table)
        if study:
            self._caches.clear()
            self._studies.get(work.study_key, lambda: study)

    def copy(self, work: Work) -> "Loaded":
        twin = Loaded()
        if work.reading in self._tables:
            twin.hold(
                work, self.table(work.reading), self.study(work) if work.study_key in self._studies else None
            )
        return twin
