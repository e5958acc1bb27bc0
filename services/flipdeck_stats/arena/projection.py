"""Projects arena runs and their batches into sums and records.

Adding and taking a maximum give the same result in any order, so it does not matter which worker finishes
first, how batches fall into chunks and shards, or which of the two streams is ahead. A transaction writes
runs in the order of their ids, so that two replicas cannot deadlock.
"""

import asyncio
from collections import Counter, defaultdict
from contextlib import suppress

from flipdeck.arena.tally import Tally
from flipdeck.errors import NotFound
from flipdeck.eventlog.connection import Log
from flipdeck.eventlog.damage import Damaged, decoding
from flipdeck.eventlog.nats.reader import Entry
from flipdeck.eventlog.nats.shares import ByStripe, Positions, Share, ShareReader
from flipdeck.eventlog.nats.stream import Stream
from flipdeck.eventlog.streams.arena import events_of, games_of, run_id_of
from flipdeck.eventlog.streams.runs import parse_run
from flipdeck.games.registry import all_games
from flipdeck.runtime.telemetry.metrics import games_counter
from flipdeck.v1.log_pb2 import BatchRecord
from flipdeck.v1.run_pb2 import RUN_STATE_DELETED, Run
from flipdeck.wire.descriptions import spec_for
from flipdeck_stats.arena import rows as arena_tables
from flipdeck_stats.arena.rows import Counted
from flipdeck_stats.arena.timeline import periods_of
from flipdeck_stats.projecting.connection import Connection
from flipdeck_stats.unreadable import Reading, Unreadable

NAME = "arena"


def _tally(run: Run) -> Tally:
    return Tally(spec_for(run.game, run.description), list(run.bots))


class ArenaProjection:
    name = NAME
    version = 2
    tables = arena_tables.TABLES

    def __init__(self, log: Log) -> None:
        self._log = log
        self.streams = (log.runs.stream, log.arena.stream)
        self.games = games_counter(all_games(), "arena")

    def reader(self, stream: Stream, after: Positions) -> ShareReader:
        return ByStripe(stream, after)

    async def apply(self, db: Connection, stream: Stream, entries: list[Entry], share: Share) -> Counter[str]:
        if stream is self._log.arena.stream:
            return await self._apply_batches(db, entries)
        runs = []
        for entry in entries:
            with suppress(Damaged):
                runs.append(parse_run(entry.id, entry.data).run)
        with Reading(stream.name, entries):
            for run in sorted(runs, key=lambda run: run.id):
                await arena_tables.save_run(db, run)
        return Counter()

    async def _apply_batches(self, db: Connection, entries: list[Entry]) -> Counter[str]:
        by_run: dict[str, list[tuple[Entry, BatchRecord]]] = defaultdict(list)
        for entry in entries:
            with suppress(Damaged), decoding("run", run_id := run_id_of(entry.subject)):
                batch = BatchRecord.FromString(entry.data)
                by_run[run_id].append((entry, batch))

        # All the counting comes before the first write, so that no other share waits for it.
        counts = []
        for run_id, batches in sorted(by_run.items()):
            with Reading(self._log.arena.stream.name, [entry for entry, _ in batches]):
                run = await self._run(run_id)
            if run and run.state != RUN_STATE_DELETED and (found := await self._count_whole(run, batches)):
                counts.append((run, found))

        read: Counter[str] = Counter()
        for run, counted in counts:
            # The stream of runs may be behind this one.
            await arena_tables.save_run(db, run)
            await arena_tables.add(db, run.id, counted)
            read.update(games=counted.totals.games, events=counted.totals.events)
        return read

    async def _run(self, run_id: str) -> Run | None:
        """None if the log has lost the run. Its batches must not stop the results of all the others."""
        with suppress(NotFound, Damaged):
            return (await self._log.runs.get(run_id)).run
        # A restore stores a run after its batches, and may have ended just now.
        await self._log.restore_mark.refuse_if_set()
        with suppress(NotFound, Damaged):
            return (await self._log.runs.get(run_id)).run
        return None

    async def _count_whole(self, run: Run, batches: list[tuple[Entry, BatchRecord]]) -> Counted | None:
        """Leaves out damaged batches. Looking for them is dear, so that is done only if counting fails."""
        try:
            return await self._count(run, batches)
        except Unreadable:
            whole = []
            for entry, batch in batches:
                with Reading(self._log.arena.stream.name, [entry]), suppress(Damaged):
                    games_of(batch)
                    with decoding("run", run.id):
                        _tally(run).add(events_of(batch), batch.first_game)
                    whole.append((entry, batch))
            return await self._count(run, whole) if whole else None

    async def _count(self, run: Run, batches: list[tuple[Entry, BatchRecord]]) -> Counted:
        stream, entries = self._log.arena.stream, [entry for entry, _ in batches]
        with Reading(stream.name, entries):
            tally = _tally(run)

        for entry, batch in batches:
            with Reading(stream.name, [entry]):
                tally.add(events_of(batch), batch.first_game)
            await asyncio.sleep(0)  # Queries get their turn.

        with Reading(stream.name, entries):
            totals = tally.totals()
            if totals.games != (promised := sum(batch.games for _, batch in batches)):
                raise ValueError(f"there are {totals.games} games where there should be {promised}")
        self.games.labels(run.game, "arena").inc(totals.games)
        return Counted(
            totals=totals,
            batches=len(batches),
            log_bytes=sum(len(entry.data) for entry in entries),
            last_played=max(batch.time.ToMicroseconds() for _, batch in batches),
            workers={batch.worker for _, batch in batches},
            periods=periods_of(run, (batch for _, batch in batches)),
        )
