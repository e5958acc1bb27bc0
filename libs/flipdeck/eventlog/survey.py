"""Reads the whole log once, and notes what is damaged, for `flipdeck backup` and `flipdeck check`.

It remembers only the tables that are open at the point that it has reached, one record for each run, and the
profiles' ids. Games go on meanwhile.
"""

from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from flipdeck.errors import NotFound
from flipdeck.eventlog.archive.verifying import verify_segments
from flipdeck.eventlog.connection import Log
from flipdeck.eventlog.damage import (
    IN_A_DAMAGED_SEGMENT,
    LOST_COMMIT,
    LOST_END,
    Damage,
    Damaged,
    check_follows,
    damaged,
    decoding,
    may_follow_closing,
    parse_commit,
)
from flipdeck.eventlog.nats.reader import Entry, StreamPosition, StreamReader, entries_of
from flipdeck.eventlog.nats.stream import Stream
from flipdeck.eventlog.streams.arena import run_id_of
from flipdeck.eventlog.streams.runs import batch_count, parse_run
from flipdeck.v1.log_pb2 import BatchRecord, RunRecord
from flipdeck.v1.run_pb2 import RUN_STATE_DELETED, RUN_STATE_FINISHED, RUN_STATE_RUNNING


@dataclass(slots=True)
class _OpenTable:
    subject: str
    version: int = 0
    # Kept only if they are to be verified.
    commits: list[bytes] = field(default_factory=list)


class Survey:
    """Each method gives a stream's entries, the damaged ones too. Its findings are whole once it has ended.

    By itself it finds what is missing or does not parse. The two functions look deeper, and raise Damaged.
    """

    def __init__(
        self,
        log: Log,
        verify_table: Callable[[str, Sequence[bytes]], None] | None = None,
        verify_batch: Callable[[BatchRecord], object] | None = None,
    ) -> None:
        self._log, self._verify_table, self._verify_batch = log, verify_table, verify_batch
        self.tables = self.segments = 0
        # Each run's latest record.
        self.runs: dict[str, RunRecord] = {}
        self._found: dict[tuple[str, str], Damage] = {}
        self._open: dict[str, _OpenTable] = {}

    @property
    def damage(self) -> list[Damage]:
        return sorted(self._found.values())

    def note(self, damage: Damage) -> None:
        self._found.setdefault((damage.kind, damage.id), damage)

    @contextmanager
    def noting(self) -> Iterator[None]:
        try:
            yield
        except Damaged as error:
            self.note(error.damage)

    async def commits(self, after: int = 0) -> AsyncIterator[Entry]:
        """It ends with a LOST_COMMIT for each table whose last commit is lost.

        What the archive holds up to the sequence `after` is taken on trust.
        """
        async for entry in self._entries(self._log.tables.stream, after):
            if ("table", entry.id) not in self._found:
                try:
                    self._follow(entry, after)
                except Damaged as error:
                    self.note(error.damage)
                    self._open.pop(entry.id, None)
            yield entry
        for table_id, table in self._open.items():
            with self.noting():
                if await self._log.tables.lacks_end(table_id):
                    raise damaged("table", table_id, LOST_END)
            if ("table", table_id) in self._found:
                yield Entry(0, table.subject, LOST_COMMIT)
            elif self._verify_table:
                with self.noting():
                    self._verify_table(table_id, table.commits)

    def _follow(self, entry: Entry, after: int) -> None:
        table_id = entry.id
        commit, table = parse_commit(table_id, entry.data), self._open.get(table_id)
        if table is None:
            if may_follow_closing(commit):
                return
            table = self._open[table_id] = _OpenTable(entry.subject)
            self.tables += 1
            if any(
                segment.last <= after for segment, _ in self._log.tables.archive.catalog.blocks_of(table_id)
            ):
                table.version = commit.version - 1
        check_follows(table_id, commit, table.version)
        table.version = commit.version
        if self._verify_table:
            table.commits.append(entry.data)
        if not commit.deadline_ms:
            del self._open[table_id]
            if self._verify_table:
                self._verify_table(table_id, table.commits)

    async def run_records(self) -> AsyncIterator[Entry]:
        async for entry in self._entries(self._log.runs.stream):
            with self.noting():
                self.runs[entry.id] = parse_run(entry.id, entry.data)
            yield entry

    async def batches(self) -> AsyncIterator[Entry]:
        """Comes after `run_records`. It leaves out those of deleted runs, and of runs begun since."""
        counts, unknown = Counter[str](), set()
        async for entry in entries_of(self._log.arena.stream):
            if (record := self.runs.get(run_id := run_id_of(entry.subject))) is None:
                unknown.add(run_id)
            elif record.run.state != RUN_STATE_DELETED:
                counts[run_id] += 1
                with self.noting(), decoding("run", run_id):
                    batch = BatchRecord.FromString(entry.data)
                    if self._verify_batch:
                        self._verify_batch(batch)
                yield entry
        for run_id in unknown:
            with self.noting():
                await self._latest(run_id)
        for run_id, record in self.runs.items():
            lacking = batch_count(record) - counts[run_id] if record.run.state == RUN_STATE_FINISHED else 0
            if lacking > 0 or record.run.state == RUN_STATE_RUNNING:
                with self.noting():
                    # It may have been deleted meanwhile.
                    if (await self._latest(run_id)).run.state != RUN_STATE_DELETED and lacking > 0:
                        raise damaged("run", run_id, f"it lacks {lacking:,} of its batches")

    async def check_segments(self) -> None:
        """A table that lies wholly in a damaged block leaves no trace among the commits."""
        report = await verify_segments(self._log.tables.archive)
        self.segments = report.segments
        for segment in report.damaged:
            self.note(Damage("segment", segment.name, f"it {segment.problem}"))
            for table_id in segment.tables:
                self.note(Damage("table", table_id, IN_A_DAMAGED_SEGMENT))

    async def check_profiles(self) -> None:
        for subject in await self._log.profiles.suspects():
            with self.noting():
                await self._log.profiles.check(subject)

    async def check_rewinds(self) -> None:
        for damage in await self._log.roster.rewinds.damage():
            self.note(damage)

    async def _latest(self, run_id: str) -> RunRecord:
        try:
            return await self._log.runs.get(run_id)
        except NotFound:
            raise damaged("run", run_id, "its records are lost") from None

    async def _entries(self, stream: Stream, last: int = 0) -> AsyncIterator[Entry]:
        """Of a stream from which nothing is ever deleted."""
        async with StreamReader(stream, StreamPosition(last)) as reader:
            async for chunk in reader.catch_up():
                for entry in chunk.entries:
                    if entry.sequence != last + 1:
                        await self._note_gap(stream, range(last + 1, entry.sequence))
                    last = entry.sequence
                    yield entry
            await self._note_gap(stream, range(last + 1, reader.position.sequence + 1))

    async def _note_gap(self, stream: Stream, gap: range) -> None:
        if gap and (lost := await stream.lost_among(gap)):
            place = f"{stream.name}:{lost[0]}" + (f"-{lost[-1]}" if len(lost) > 1 else "")
            self.note(Damage("records", place, f"NATS has lost {len(lost):,} here"))
