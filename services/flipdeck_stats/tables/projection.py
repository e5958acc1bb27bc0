"""The projection of live tables: their events, how they stand, and their results."""

from collections import Counter
from collections.abc import Iterator

from flipdeck.eventlog.connection import Log
from flipdeck.eventlog.nats.reader import Entry
from flipdeck.eventlog.nats.shares import Positions, Share, ShareReader, Undivided
from flipdeck.eventlog.nats.stream import Stream
from flipdeck.tables.commits import ends_game
from flipdeck.tables.policy import LIVE
from flipdeck.v1.log_pb2 import Commit
from flipdeck.v1.table_pb2 import PHASE_FINISHED
from flipdeck_stats.feed import index
from flipdeck_stats.players import links, ratings
from flipdeck_stats.projecting.connection import Connection
from flipdeck_stats.projecting.table_projection import TableProjection, Write, Writes
from flipdeck_stats.table_cache import TableCache, TrackedTable
from flipdeck_stats.tables import arrivals, damaged, events, results, retention, rows, search
from flipdeck_stats.unreadable import Reading


class LiveProjection(TableProjection):
    name = LIVE.name
    version = 6
    tables = (
        *rows.tables_of(LIVE.name),
        *arrivals.TABLES,
        *results.TABLES,
        *ratings.TABLES,
        *links.TABLES,
        *search.TABLES,
        *index.TABLES,
    )

    def __init__(self, log: Log, cache: TableCache, events_days: int = 0) -> None:
        super().__init__(log, cache)
        self._events_days = events_days
        self.ordered_stream, self._profiles = log.tables.stream, log.profiles.stream
        # A rebuild reads them in this order, and so knows each link before it rates the games after it.
        self.streams = (self._profiles, self.ordered_stream)

    def wants(self, tracked: TrackedTable, commit: Commit) -> bool:
        return bool(commit.events or commit.changes)

    def evolve(self, tracked: TrackedTable, commit: Commit) -> Iterator[Write]:
        table = tracked.table
        if table.time_ms >= 1000 * retention.oldest_kept(self._events_days):
            yield from events.rows(tracked, commit)
        if commit.changes:
            yield from arrivals.rows(tracked)
        if table.phase != PHASE_FINISHED or not results.counts(table):
            return
        if _voids(tracked):
            yield from results.rows(table, sign=-1)
            yield ratings.ADD_VOID, (table.id,)
        elif ends_game(commit):
            yield from results.rows(table)
            if table.seating.is_rated:
                yield from ratings.pending_rows(table, tracked.sequence)

    def summarize(self, tracked: TrackedTable, commits: list[Commit]) -> Iterator[Write]:
        yield from rows.latest(tracked, commits)
        if rows.is_more_than_moves(tracked, commits):
            yield from search.rows(tracked)
            yield from index.rows(tracked)

    def reader(self, stream: Stream, after: Positions) -> ShareReader:
        return Undivided(stream, after) if stream is self._profiles else super().reader(stream, after)

    async def apply(self, db: Connection, stream: Stream, entries: list[Entry], share: Share) -> Counter[str]:
        if stream is not self._profiles:
            return await super().apply(db, stream, entries, share)
        with Reading(stream.name, entries):
            found = links.links_in(entries)
        await links.add(db, found)
        return Counter()

    async def save(self, db: Connection, writes: Writes) -> None:
        if results.ADD_TO_PLAYER in writes.rows:
            await links.hold_off(db)
        await writes.send(db)
        if ratings.ADD_VOID in writes.rows:
            await results.delete_empty(db)
        await damaged.set_aside(db, writes.damaged)

    async def apply_in_order(self, db: Connection, reached: int) -> None:
        await ratings.apply_pending(db, reached)


def _voids(tracked: TrackedTable) -> bool:
    """Whether its latest commit does."""
    return tracked.table.seating.is_void and not tracked.seating_before.is_void
