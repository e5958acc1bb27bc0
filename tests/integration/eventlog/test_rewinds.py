"""A log that goes back in time is reported, whichever witness is left, unless a restore took it there."""

import asyncio
import io
import json
import shutil

import pytest

from flipdeck.client import AsyncClient
from flipdeck.errors import Unavailable
from flipdeck.eventlog.backup.restoring import Backup
from flipdeck.eventlog.backup.writing import back_up
from flipdeck.eventlog.connection import connect
from flipdeck.runtime.retry import retry
from flipdeck.tables.check import check_log
from flipdeck.wire.health import causes_at
from flipdeck_stats.projecting import watermarks
from flipdeck_table.limits import Streams
from flipdeck_table.metrics import gauges
from tests.integration.stats.fixtures import database, database_url, new_database_url  # noqa: F401
from tests.support import eventually_async, invoke
from tests.support.archiving import archive_all, archived_log
from tests.support.scribe import Scribe

TABLES = "FLIPDECK_TABLES"


async def play(log):
    await Scribe().seat("Ada").finish().store(log)


def copy_of(nats, folder, copy):
    """Gives a function that takes a folder of NATS's store back to what it is now."""
    shutil.copytree(folder, copy)

    def go_back():
        nats.kill()
        shutil.rmtree(folder)
        shutil.copytree(copy, folder)
        nats.start()

    return go_back


async def reported(log):
    return sorted(await log.roster.rewinds.noted())


async def test_a_cut_file_is_reported_after_every_process_has_died_until_it_is_accepted(nats, tmp_path):
    async with connect(nats.settings) as log:
        await play(log)
        cut = copy_of(nats, next(nats.store.rglob(f"streams/{TABLES}")), tmp_path / "copy")
        await play(log)
        await log.roster.rewinds.watch()
        last = await log.tables.stream.head()
    cut()
    env = {"FLIPDECK_NATS_URL": nats.url}

    async with connect(nats.settings) as log:
        # The sequences are given out again, and no service has looked yet.
        while await log.tables.stream.head() < last:
            await play(log)
        [damage] = (await check_log(log)).damaged
        assert damage[:2] == ("records", TABLES)
        assert f"gone back in time, to before its record {last}, of 20" in damage.problem
        await log.roster.rewinds.watch()

    async with connect(nats.settings) as log:
        await log.roster.rewinds.watch()
        with pytest.raises(Unavailable, match=f"NATS lost the newest records of {TABLES}"):
            await log.roster.check()
        [lost] = [gauge for gauge in await gauges(log, Streams(1)) if gauge.name == "flipdeck_log_lost"]
        assert [each.labels["stream"] for each in lost.samples if each.value] == [TABLES]
        assert (await back_up(log, io.BytesIO()))[1] == (await check_log(log)).damaged == [damage]

        assert json.loads(invoke("accept-loss", "--json", env=env).stdout) == {"streams": [TABLES]}
        await log.roster.rewinds.watch()
        await log.roster.check()
        assert not (await check_log(log)).damaged


async def test_a_running_service_reports_that_the_whole_store_went_back(nats, log, tmp_path):
    await play(log)
    go_back = copy_of(nats, nats.store, tmp_path / "copy")
    await play(log)
    await log.roster.rewinds.watch()

    go_back()
    await retry(log.roster.rewinds.watch, 0.05, 30)

    assert await reported(log) == [TABLES]


@pytest.mark.parametrize("loss", ["the end", "everything"])
async def test_postgres_reports_what_no_service_saw(nats, database, tmp_path, loss):  # noqa: F811
    async with connect(nats.settings) as log:
        await play(log)
        go_back = copy_of(nats, nats.store, tmp_path / "copy")
        await play(log)
        await watermarks.watch(log.roster.rewinds, database)
    go_back() if loss == "the end" else nats.replace_with_an_empty_one()

    async with connect(nats.settings) as log:
        await log.roster.rewinds.watch()
        assert await reported(log) == []
        await watermarks.watch(log.roster.rewinds, database)
        assert await reported(log) == [TABLES]


async def test_neither_a_crash_nor_a_restore_is_a_loss(nats, database):  # noqa: F811
    async def look(log):
        await log.roster.rewinds.watch()
        await watermarks.watch(log.roster.rewinds, database)
        assert await reported(log) == []

    async with connect(nats.settings) as log:
        await play(log)
        await back_up(log, file := io.BytesIO())
        await look(log)
        await play(log)
    nats.kill()
    nats.start()
    async with connect(nats.settings) as log:
        await look(log)

    nats.empty()
    async with connect(nats.settings) as log:
        await Backup(file).restore(log)
        await look(log)


@pytest.mark.parametrize("kept", [0, 1])
@pytest.mark.parametrize("removal", ["erase", "purge"])
async def test_nor_are_records_that_were_archived_or_removed_before_a_crash(nats, tmp_path, removal, kept):
    async with archived_log(nats, tmp_path) as log:
        await play(log)
        for number in range(kept + 1):
            last = await log.profiles.stream.append(subject := f"flipdeck.profile.player.p{number}", b"", 0)
        await log.roster.rewinds.watch()
        await (log.profiles.stream.erase(last) if removal == "erase" else log.profiles.stream.purge(subject))
        await archive_all(log)
        await log.roster.rewinds.watch()
    nats.kill()
    nats.start()

    async with archived_log(nats, tmp_path) as log:
        assert await log.roster.rewinds.found() == {}


@pytest.mark.slow
async def test_a_stack_that_stops_and_starts_on_an_older_store_says_so(own_stack, tmp_path):
    stack = own_stack()
    store = stack.data / "nats" / "jetstream"
    async with AsyncClient(stack.table) as client:
        seat = await client.create_table("Ada", start=True, seats=1, seed="plain", turn_seconds=600)
        folder = store / "$G" / "streams" / TABLES
        shutil.copytree(folder, tmp_path / "copy")
        await seat.act("stay")
    await asyncio.to_thread(stack.stop)
    shutil.rmtree(folder)
    shutil.copytree(tmp_path / "copy", folder)

    stack = await asyncio.to_thread(own_stack, data=stack.data)

    async def is_unhealthy():
        return "lost the newest records" in str(await causes_at(stack.table, ""))

    await eventually_async(is_unhealthy)
    check = stack.invoke("check")
    assert (check.returncode, "gone back in time" in check.stdout) == (1, True)
    assert any("the log has gone back in time" in path.read_text() for path in stack.data.glob("logs/*.log"))
