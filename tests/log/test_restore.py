import asyncio
import io
from collections import defaultdict

import pytest

from flipdeck.errors import NotNow, Unavailable
from flipdeck.log.backup import back_up
from flipdeck.log.backup_file import Writer, read_records
from flipdeck.log.restore import Backup
from flipdeck.runtime.tasks import running
from flipdeck.v1.log_pb2 import Commit

TABLES, VERSIONS = 3, 300


def backup_file(time_ms=1):
    writer = Writer(file := io.BytesIO())
    for version in range(1, VERSIONS + 1):
        for table in range(TABLES):
            commit = Commit(version=version, time_ms=time_ms)
            writer.add(f"flipdeck.table.0.t{table}", commit.SerializeToString())
    writer.add("flipdeck.run.abc", b"")
    writer.finish()
    return file


def by_subject(file):
    records = defaultdict(list)
    for subject, data in read_records(file):
        records[subject].append(data)
    return records


async def interrupt(log, file):
    """Lets a restore store a little more."""
    head = await log.tables.stream.head()
    async with running(Backup(file).restore(log)) as restoring:
        while await log.tables.stream.head() < head + 10:
            assert not restoring.done(), restoring.result()
    assert await log.tables.stream.head() < TABLES * VERSIONS


async def test_an_interrupted_restore_is_finished_by_running_it_again(log):
    file = backup_file()
    for _ in range(3):
        await interrupt(log, file)
    await Backup(file).restore(log)

    await back_up(log, again := io.BytesIO())
    assert by_subject(again) == by_subject(file)
    await log.check()


async def test_until_a_restore_is_finished_no_job_is_handed_out_and_health_says_why(log):
    await log.runs.reminders.create()
    await interrupt(log, file := backup_file())

    assert not await log.js.consumers_info(log.runs.stream.name)
    for refused in (log.check, log.runs.reminders.take):
        with pytest.raises(Unavailable, match="run `flipdeck restore` again"):
            await refused()
    await Backup(file).restore(log)
    assert [job.id for job in await log.runs.reminders.take()] == ["abc"]


async def test_another_backup_is_not_mixed_in(log):
    await interrupt(log, backup_file())

    with pytest.raises(NotNow, match="part of another backup"):
        await Backup(backup_file(time_ms=2)).restore(log)


@pytest.mark.parametrize("moves", [1, VERSIONS])
async def test_a_table_that_was_played_while_half_restored_is_not_spliced(log, moves):
    await interrupt(log, file := backup_file())
    for _ in range(moves):
        await log.tables.stream.append("flipdeck.table.0.t0", b"a move", after=None)

    with pytest.raises(NotNow, match="wrote to the log"):
        await Backup(file).restore(log)


async def test_two_restores_at_once_double_nothing(log):
    await interrupt(log, file := backup_file())
    rivals = (Backup(backup_file()).restore(log) for _ in range(2))
    if None not in await asyncio.gather(*rivals, return_exceptions=True):
        await Backup(file).restore(log)

    await back_up(log, again := io.BytesIO())
    assert by_subject(again) == by_subject(file)
