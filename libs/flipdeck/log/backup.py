"""Copies the permanent streams to a file, and back into an empty log.

The services can keep running during a backup: any prefix of a table's commits is a valid table, and a
restored run replays the batches that it lacks. Alarms and jobs are made afresh. Load tests are skipped.
"""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import BinaryIO

from flipdeck.errors import BadInput, Exhausted, FlipdeckError, NotNow, quoted
from flipdeck.log.backup_file import BackupRecord, Writer, read_records
from flipdeck.log.connection import Log
from flipdeck.log.reader import START, Entry, StreamPosition, StreamReader
from flipdeck.log.stream import Stream
from flipdeck.log.tables import table_id_of
from flipdeck.v1.log_pb2 import Commit, RunRecord
from flipdeck.v1.run_pb2 import RUN_STATE_DELETED

_WAVE_RECORDS = 256
_WAVE_BYTES = 4 << 20
# What NATS counts for a message, beyond its subject and data.
_STORED_OVERHEAD = 30


@dataclass(frozen=True)
class Contents:
    commits: int
    batches: int
    run_records: int


async def back_up(log: Log, file: BinaryIO) -> Contents:
    """The file gets all that was acknowledged before the call."""
    writer, commits, batches = Writer(file), 0, 0
    # Read before the batches, so that a run which they call finished has all of its own.
    runs = [entry async for entry in _entries(log.runs.stream)]
    kept = {entry.id for entry in runs} - {entry.id for entry in runs if _is_deletion(entry)}
    async for entry in _entries(log.tables.stream):
        writer.add(entry.subject, entry.data)
        commits += 1
    async for entry in _entries(log.arena.stream):
        if entry.subject.split(".")[-2] in kept:
            writer.add(entry.subject, entry.data)
            batches += 1
    if runs:
        # A run that was deleted meanwhile may have lost batches before they were copied.
        later = _entries(log.runs.stream, StreamPosition(runs[-1].sequence))
        runs += [entry async for entry in later if entry.id in kept and _is_deletion(entry)]
    for entry in runs:
        writer.add(entry.subject, entry.data)
    writer.finish()
    return Contents(commits, batches, len(runs))


async def _entries(stream: Stream, after: StreamPosition = START) -> AsyncIterator[Entry]:
    async with StreamReader(stream, after) as reader:
        async for chunk in reader.catch_up():
            for entry in chunk.entries:
                yield entry


def _is_deletion(entry: Entry) -> bool:
    return RunRecord.FromString(entry.data).run.state == RUN_STATE_DELETED


class Backup:
    """A file that has been read to its end and found whole."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._bytes: Counter[str] = Counter()
        counts: Counter[str] = Counter()
        for record in read_records(file):
            kind = _kind(record)
            counts[kind] += 1
            self._bytes[kind] += len(record.subject) + len(record.data) + _STORED_OVERHEAD
        if strange := counts.keys() - {"table", "arena", "run"}:
            raise BadInput(
                "UNKNOWN_BACKUP_FORMAT", f"That backup has unknown records: {quoted(min(strange))}."
            )
        self.contents = Contents(counts["table"], counts["arena"], counts["run"])

    async def restore(self, log: Log) -> None:
        streams = {"table": log.tables.stream, "arena": log.arena.stream, "run": log.runs.stream}
        for kind, stream in streams.items():
            await _check_takes(stream, self._bytes[kind])
        try:
            for kind, records in groupby(read_records(self._file), _kind):
                if kind == "table":
                    await _restore_tables(log, records)
                elif kind == "run":
                    await _restore_runs(log, records)
                else:
                    await _append_all(streams[kind], records)
        except FlipdeckError as error:
            advice = "The log may now hold part of the backup, so restore again into a new one."
            raise type(error)(error.reason, f"{error} {advice}") from None


def _kind(record: BackupRecord) -> str:
    return record.subject.removeprefix("flipdeck.").partition(".")[0]


async def _check_takes(stream: Stream, size: int) -> None:
    usage = await stream.usage()
    if usage.messages:
        message = (
            f"A restore needs an empty log, and {stream.name} is not. Choose a new --data, or a new NATS."
        )
        raise NotNow("LOG_NOT_EMPTY", message)
    if 0 < (limit := usage.limit) < size:
        message = f"The backup needs {size:,} bytes of {stream.name}, whose limit is {limit:,}. Raise that."
        raise Exhausted("LOG_FULL", message)


async def _restore_tables(log: Log, records: Iterable[BackupRecord]) -> None:
    # By open table: the length of its turns.
    turns: dict[str, float] = {}

    def noted(record: BackupRecord) -> BackupRecord:
        table_id, commit = table_id_of(record.subject), Commit.FromString(record.data)
        if not commit.deadline_ms:
            turns.pop(table_id, None)
        elif table_id not in turns:
            turns[table_id] = commit.changes[0].opened.settings.turn_seconds
        return record

    await _append_all(log.tables.stream, map(noted, records))
    # Last, or a timekeeper would act on half a table.
    for table_id, seconds in turns.items():
        await log.alarms.set(table_id, seconds)


async def _restore_runs(log: Log, records: Iterable[BackupRecord]) -> None:
    # A steward that saw a run's start before its end was back would carry the run on.
    await log.runs.reminders.delete()
    try:
        await _append_all(log.runs.stream, records)
    finally:
        await log.runs.reminders.create()


async def _append_all(stream: Stream, records: Iterable[BackupRecord]) -> None:
    for wave in _waves(records):
        await asyncio.gather(*(stream.append(subject, data, after=None) for subject, data in wave.items()))


def _waves(records: Iterable[BackupRecord]) -> Iterator[dict[str, bytes]]:
    """Records that can be stored side by side, since no two have one subject."""
    wave: dict[str, bytes] = {}
    size = 0
    for subject, data in records:
        if subject in wave or len(wave) == _WAVE_RECORDS or size > _WAVE_BYTES:
            yield wave
            wave, size = {}, 0
        wave[subject] = data
        size += len(data)
    yield wave
