"""Live tables. A commit only moves a table on in memory, with no engine; each table that a chunk touched is
then written once. Secrets are cut from a commit before it is applied, so none can reach Postgres."""

import asyncio
from collections import Counter

from flipdeck.games.chance import seed_hash
from flipdeck.log.connection import Log
from flipdeck.log.reader import Entry
from flipdeck.log.stream import Stream
from flipdeck.log.tables import table_id_of
from flipdeck.tables.table import Table
from flipdeck.v1.log_pb2 import Commit
from flipdeck_stats import live_tables
from flipdeck_stats.live_tables import LIVE, Projected
from flipdeck_stats.projection import UNREADABLE, Apply, Unreadable
from flipdeck_stats.schema import Connection

_BETWEEN_QUERIES = 1024


class LiveProjection:
    name = LIVE
    tables = live_tables.TABLES

    def __init__(self, log: Log, cached_tables: int) -> None:
        self.streams = (log.tables.stream,)
        self._cached_tables = cached_tables

    def applier(self) -> Apply:
        return TableApplier(LIVE, self._cached_tables).apply


class _OutOfOrder(ValueError):
    """A commit that does not follow on from its table's last, as what a purge leaves may not."""


class TableApplier:
    skips_remains = False

    def __init__(self, kind: str, cached_tables: int) -> None:
        self._kind = kind
        self._limit = cached_tables
        # Open tables, the least recently touched first.
        self._cache: dict[str, Projected] = {}

    async def apply(self, db: Connection, stream: Stream, entries: list[Entry]) -> Counter[str]:
        ids = [table_id_of(entry.subject) for entry in entries]
        touched = await self._fetch(db, ids)
        before = {table_id: known.table.event_count for table_id, known in touched.items()}

        for index, (table_id, entry) in enumerate(zip(ids, entries, strict=True), start=1):
            try:
                if known := touched.get(table_id):
                    _move_on(known, entry)
                else:
                    touched[table_id] = _opened(table_id, entry)
            except UNREADABLE as error:
                if not (self.skips_remains and isinstance(error, _OutOfOrder)):
                    raise Unreadable(stream, [entry], error) from error
            if index % _BETWEEN_QUERIES == 0:
                await asyncio.sleep(0)

        read: Counter[str] = Counter()
        for table_id, known in touched.items():
            had, has = before.get(table_id, 0), known.table.event_count
            read["events"] += has - had
            read["games"] += had == 0 < has
            if known.table.is_closed and not known.seed:
                known.seed = await _seed_from_log(stream, known.sequence)
        await live_tables.save(db, list(touched.values()), self._kind)
        self._remember(touched)
        return read

    async def _fetch(self, db: Connection, ids: list[str]) -> dict[str, Projected]:
        """Those of the tables that earlier chunks opened."""
        found, missing = {}, []
        for table_id in dict.fromkeys(ids):
            if known := self._cache.pop(table_id, None):
                found[table_id] = known
            else:
                missing.append(table_id)
        if missing:
            found |= {known.table.id: known for known in await live_tables.load(db, missing, self._kind)}
        return found

    def _remember(self, touched: dict[str, Projected]) -> None:
        for table_id, known in touched.items():
            if not known.table.is_closed:
                known.reshaped = False
                self._cache[table_id] = known
        if (excess := len(self._cache) - self._limit) > 0:
            self._cache = dict(list(self._cache.items())[excess:])


def _opened(table_id: str, entry: Entry) -> Projected:
    commit = Commit.FromString(entry.data)
    if commit.version != 1 or not commit.changes or not commit.changes[0].HasField("opened"):
        raise _OutOfOrder(f"table {table_id} was never opened")
    seed = commit.changes[0].opened.seed
    _cut_secrets(commit)
    return Projected(Table(table_id, commit), entry.sequence, seed_hash(seed), seed, reshaped=True)


def _move_on(known: Projected, entry: Entry) -> None:
    commit = Commit.FromString(entry.data)
    # It would otherwise be counted in the results again.
    if known.table.is_closed:
        raise _OutOfOrder(f"table {known.table.id} is already closed")
    if commit.version != (version := known.table.version) + 1:
        raise _OutOfOrder(f"Table {known.table.id} goes from version {version} to {commit.version}.")
    if commit.changes:
        _cut_secrets(commit)
        known.reshaped = True
    known.table.apply(commit)


def _cut_secrets(commit: Commit) -> None:
    for change in commit.changes:
        if change.HasField("opened"):
            change.opened.seed = change.opened.bot_token = change.opened.code = ""
            change.opened.creator = b""
        elif change.HasField("taken"):
            change.taken.token_hash = b""


async def _seed_from_log(stream: Stream, sequence: int) -> str:
    """Empty if the table has been purged, which only a load test's can be."""
    first = await stream.at(sequence)
    return Commit.FromString(first.data or b"").changes[0].opened.seed if first else ""
