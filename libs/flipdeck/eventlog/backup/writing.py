"""Copies the permanent streams to a file. `flipdeck.eventlog.backup.restoring` brings them back.

The services can keep running during a backup: any prefix of a table's commits is a valid table, and a
restored run replays the batches that it lacks. Alarms and jobs are made afresh. Load tests are skipped,
and so are quick match's notes.
"""

from contextlib import suppress
from dataclasses import dataclass
from typing import BinaryIO

from flipdeck.eventlog.backup.archived import ArchiveSaver
from flipdeck.eventlog.backup.file_format import Writer
from flipdeck.eventlog.connection import Log
from flipdeck.eventlog.damage import Damage, Damaged
from flipdeck.eventlog.nats.reader import Entry, StreamPosition, entries_of
from flipdeck.eventlog.streams.profile_bucket import is_profile
from flipdeck.eventlog.streams.runs import parse_run
from flipdeck.eventlog.survey import Survey
from flipdeck.v1.run_pb2 import RUN_STATE_DELETED


@dataclass(frozen=True)
class Contents:
    commits: int
    batches: int
    run_records: int
    profiles: int


async def back_up(log: Log, file: BinaryIO, *, with_segments: bool = True) -> tuple[Contents, list[Damage]]:
    """The file gets all that was acknowledged before the call, or all of it that can still be read."""
    saved = [part.stream for part in (log.runs, log.arena, log.tables, log.profiles)]
    await log.roster.refuse_backup_without(saved)
    writer, survey, batches = Writer(file), Survey(log), 0
    # Read before the batches, so that a run which they call finished has all of its own.
    runs = [entry async for entry in survey.run_records()]
    kept = {run_id for run_id, record in survey.runs.items() if record.run.state != RUN_STATE_DELETED}
    tables = ArchiveSaver(log.tables.stream, writer)
    await tables.begin()
    async for entry in survey.commits(after=tables.end):
        tables.add_commit(entry)
    if not await tables.finish(with_segments=with_segments):
        await survey.check_segments()
    async for entry in survey.batches():
        writer.add(entry.subject, entry.data)
        batches += 1
    if runs:
        # A run that was deleted meanwhile may have lost batches before they were copied.
        later = entries_of(log.runs.stream, StreamPosition(runs[-1].sequence))
        runs += [entry async for entry in later if entry.id in kept and _is_deletion(entry)]
    for entry in runs:
        writer.add(entry.subject, entry.data)
    # Read last, so that everyone at a table has a profile, and whoever was forgotten meanwhile has no name.
    bucket = await log.profile_bucket.values()
    for subject, data in bucket.items():
        writer.add(subject, data)
    await survey.check_profiles()
    await survey.check_rewinds()
    await log.roster.refuse_backup_without(saved)
    writer.finish()
    return Contents(tables.commits, batches, len(runs), sum(map(is_profile, bucket))), survey.damage


def _is_deletion(entry: Entry) -> bool:
    with suppress(Damaged):
        return parse_run(entry.id, entry.data).run.state == RUN_STATE_DELETED
    return False
