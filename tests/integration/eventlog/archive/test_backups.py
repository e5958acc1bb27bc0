"""A log with an archive is backed up and restored with its sequences, so cursors outlive that."""

import io
import shutil

import pytest

from flipdeck.errors import BadInput, Conflict, NotNow, Unavailable
from flipdeck.eventlog.archive.succession import Succession
from flipdeck.eventlog.backup.restoring import Backup
from flipdeck.eventlog.backup.writing import back_up
from flipdeck.eventlog.connection import connect
from flipdeck.tables.check import check_log
from tests.support.archiving import archive_all, archived_log, flip_bit, segment_files, store_games, whole
from tests.support.scribe import Scribe


async def fill(log, games_in_a_segment=2):
    """Gives a closed table and two open ones, of which the first lies wholly in the archive."""
    dormant = await Scribe("Ann", rules={}).start().store(log)
    active = await Scribe("Bo", rules={}).start().store(log)
    for _ in range(2):
        closed, *_ = await store_games(log, games_in_a_segment)
        await archive_all(log)
    await active.move().store(log)
    await store_games(log, 2)
    return closed, dormant, active


async def test_a_whole_backup_needs_nothing_else_and_fits_a_small_log(log, nats, folder, monkeypatch):
    closed, dormant, active = await fill(log, games_in_a_segment=8)
    before = await whole(log)
    contents, damage = await back_up(log, file := io.BytesIO())
    assert (contents.commits, damage, Backup(file).contents) == (len(before), [], contents)
    with pytest.raises(NotNow, match="empty log"):
        await Backup(file).restore(log)
    nats.empty()
    shutil.rmtree(folder)

    async with connect(nats.settings) as without_archive:
        with pytest.raises(BadInput, match="FLIPDECK_ARCHIVE_URL"):
            await Backup(file).restore(without_archive)
    async with archived_log(nats, folder, table_log_bytes=20_000) as new:
        with monkeypatch.context() as patched:
            patched.setattr(Succession, "take_limit", break_off)
            with pytest.raises(Unavailable, match="Run this restore again"):
                await Backup(file).restore(new)
        await Backup(file).restore(new)

        assert await whole(new) == before
        assert (await new.tables.stream.usage()).limit == 20_000
        assert await new.alarms.count() == 2
        with pytest.raises(Conflict):
            await new.tables.append(closed, b"again", after=0)
        for table in (dormant, active):
            await table.move().store(new)
        await archive_all(new)
        assert (await check_log(new)).damaged == []


@pytest.mark.parametrize("is_archived", [False, True])
async def test_a_voided_game_is_not_taken_for_damage(log, nats, folder, is_archived):
    game = await Scribe("Ann").start().finish().store(log)
    if is_archived:
        await archive_all(log)
    await game.void().store(log)
    before, report = await whole(log), await check_log(log)

    _, damage = await back_up(log, file := io.BytesIO())

    assert (report.tables, report.damaged, damage) == (1, [], [])
    nats.empty()
    async with archived_log(nats, folder) as new:
        await Backup(file).restore(new)
        assert await whole(new) == before


async def break_off(_):
    raise Unavailable("LOG_UNAVAILABLE", "Broken off.")


async def test_a_backup_without_segments_needs_its_archive_and_notices_one_that_is_ahead(log, nats, folder):
    await fill(log)
    before, files = await whole(log), segment_files(folder)
    await back_up(log, thin := io.BytesIO(), with_segments=False)
    assert not any(file.read_bytes() in thin.getvalue() for file in files)
    await store_games(log, 1)
    await archive_all(log)
    nats.empty()

    async with archived_log(nats, folder.with_name("empty")) as elsewhere:
        with pytest.raises(BadInput, match="left out its segments"):
            await Backup(thin).restore(elsewhere)
    async with archived_log(nats, folder) as new:
        await Backup(thin).restore(new)
        assert await whole(new) == before

        await store_games(new, 3)
        (ahead,) = set(segment_files(folder)) - set(files)
        with pytest.raises(NotNow, match=ahead.name):
            await archive_all(new)
        ahead.unlink()
        await archive_all(new)


async def test_a_missing_segment_stops_a_restore_before_it_deletes_anything(log, nats, folder):
    await fill(log)
    await back_up(log, thin := io.BytesIO(), with_segments=False)
    await store_games(log, 1)
    before, path = await whole(log), segment_files(folder)[0]
    away = path.rename(folder.with_name("away"))

    with pytest.raises(BadInput, match=f"lacks 1 of the segments .*: {path.name}"):
        await Backup(thin).restore(log, replace=True)

    away.rename(path)
    assert (await whole(log), await log.restore_mark.checksum()) == (before, "")

    path.write_bytes(b"")
    nats.empty()
    async with archived_log(nats, folder) as new:
        await Backup(thin).restore(new)
        assert [each.id for each in (await check_log(new)).damaged if each.kind == "segment"] == [path.name]


async def test_a_backup_names_a_damaged_segment_and_its_restore_keeps_a_mended_one(log, nats, folder):
    await fill(log)
    before, path = await whole(log), segment_files(folder)[0]
    flip_bit(path, -9)
    _, damage = await back_up(log, file := io.BytesIO())
    assert [each.id for each in damage if each.kind == "segment"] == [path.name]
    flip_bit(path, -9)
    nats.empty()

    async with archived_log(nats, folder) as new:
        await Backup(file).restore(new)
        assert await whole(new) == before
