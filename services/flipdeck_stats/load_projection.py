"""The tables of load tests, projected as real ones are, into rows of their own. A test can be purged, so a
commit that does not follow on is passed over here. If no purge was the cause, the audit finds it."""

from collections import Counter

from flipdeck.ids import load_of
from flipdeck.log.connection import Log
from flipdeck.log.reader import Entry
from flipdeck.log.stream import Stream
from flipdeck.log.tables import deleted_load_of
from flipdeck.tables.policy import LOAD
from flipdeck_stats.live_projection import TableApplier
from flipdeck_stats.projection import Apply
from flipdeck_stats.schema import Connection

TABLES = ("load_tables", "load_states", "load_seats")
# The ids that begin "load-$1-", as a range of the key: "." is the character after "-".
OF_LOAD = "table_id >= 'load-' || $1 || '-' AND table_id < 'load-' || $1 || '.'"


class LoadProjection:
    name = LOAD.name
    tables = TABLES

    def __init__(self, log: Log, cached_tables: int) -> None:
        self.streams = (log.tables.load_stream,)
        self._log = log.tables
        self._cached_tables = cached_tables

    def applier(self) -> Apply:
        return _LoadApplier(self._log, self.name, self._cached_tables).apply


class _LoadApplier(TableApplier):
    skips_remains = True

    async def apply(self, db: Connection, stream: Stream, entries: list[Entry]) -> Counter[str]:
        read, start = Counter[str](), 0
        for index, entry in enumerate(entries):
            if load_id := deleted_load_of(entry.subject):
                read.update(await super().apply(db, stream, entries[start:index]))
                await self._delete(db, load_id)
                start = index + 1
        read.update(await super().apply(db, stream, entries[start:]))
        return read

    async def _delete(self, db: Connection, load_id: str) -> None:
        for table in TABLES:
            await db.execute(f"DELETE FROM {table} WHERE {OF_LOAD}", load_id)
        self._cache = {key: known for key, known in self._cache.items() if load_of(key) != load_id}
