"""A forgotten player's name leaves the bytes of Postgres's files."""

import asyncio
import secrets
from types import SimpleNamespace

import asyncpg
import pytest
from structlog.testing import capture_logs

from flipdeck.client import AsyncClient, new_guest_key
from flipdeck_stats.players import scrubbing
from flipdeck_stats.players.profile_projection import ProfileProjection
from flipdeck_stats.projecting.rebuild import rebuild
from tests.integration.stats.support import link, live, new_player, replica, select, until_level
from tests.support import eventually_async
from tests.support.scribe import Scribe

FILES_WITH = """
    SELECT coalesce(pg_filenode_relation(0, substring(file FROM '^base/\\d+/(\\d+)')::oid)::text, file)
    FROM unnest($2::text[]) AS folder, pg_ls_dir(folder) AS name, concat(folder, '/', name) AS file
    WHERE name <> 'archive_status' AND name <> 'summaries'
        AND position($1::bytea IN pg_read_binary_file(file, 0, 1 << 28, true)) > 0
"""
FIRST_SHARD = SimpleNamespace(share=range(1))


@pytest.fixture
def database_url(new_database_url):
    """In one that other tests have used, autovacuum may take the old rows before these tests look."""
    return new_database_url


@pytest.fixture
async def db(database, database_url):
    connection = await asyncpg.connect(database_url, server_settings={"search_path": "flipdeck"})
    yield connection
    await connection.close()


@pytest.fixture
def word():
    """In lower case, so that it is in `folded_name` too."""
    return f"zq{secrets.token_hex(5)}"


@pytest.fixture
async def caught_up(log, database, background):
    projections = [live(log), ProfileProjection(log)]
    background(replica(database, *projections))
    return lambda: until_level(database, projections)


async def files_with(db, word, *other_folders):
    folder = await db.fetchval("SELECT 'base/' || oid FROM pg_database WHERE datname = current_database()")
    return {name for (name,) in await db.fetch(FILES_WITH, word.encode(), [folder, *other_folders])}


async def tables_with(db, word):
    await db.execute("CHECKPOINT")
    return await files_with(db, word)


async def pending(database):
    return len(await select(database, "SELECT FROM pending_erasures"))


async def test_no_file_keeps_any_name_that_a_forgotten_player_had(log, database, db, word, caught_up):
    guest, account = await new_player(log, f"A {word}"), await new_player(log, f"B {word}")
    other = await new_player(log, "Somebody Else")
    await Scribe().seat(guest, other).start(rated=True).finish().store(log)
    await caught_up()
    await log.profiles.rename(account, f"C {word}")
    await link(log, guest, account)
    await caught_up()
    await db.execute("ANALYZE profiles")
    assert not await pending(database)
    await log.profiles.forget(account)
    await caught_up()
    assert await tables_with(db, word) == {"profiles", "profiles_folded_names"}
    assert await files_with(db, word, "pg_wal") > await files_with(db, word)

    await scrubbing.scrub(database)

    assert await files_with(db, word, "pg_wal") == set()
    assert "profiles" in await files_with(db, "Somebody Else")
    assert not await pending(database)


@pytest.mark.parametrize(
    "sampling",
    [
        "ALTER TABLE profiles ALTER name SET STATISTICS -1; ANALYZE profiles;"
        "ALTER TABLE profiles ALTER name SET STATISTICS 0",
        "CREATE INDEX mine ON profiles (lower(name)); ANALYZE profiles",
    ],
    ids=["as release 1.1 did", "for a user's index"],
)
async def test_names_that_were_sampled_leave_the_statistics(log, database, db, word, caught_up, sampling):
    player, _ = await new_player(log, word), await new_player(log, "Bo")
    await caught_up()
    await db.execute(sampling)
    await log.profiles.forget(player)
    await caught_up()
    assert "pg_statistic" in await tables_with(db, word)

    await scrubbing.scrub(database)

    assert await tables_with(db, word) == set()


async def test_it_outlasts_a_transaction_that_can_see_the_name_and_a_crash(
    log, database, db, word, caught_up, background
):
    player = await new_player(log, word)
    await caught_up()
    async with db.transaction(isolation="repeatable_read"):
        await db.execute("SELECT FROM live_tables")
        await log.profiles.forget(player)
        await caught_up()
        first = background(scrubbing.scrub(database))
        waiting = "SELECT FROM pg_stat_activity WHERE query = $1 AND datname = current_database()"
        await eventually_async(lambda: select(database, waiting, scrubbing._OLDER_TRANSACTIONS))
        await background.stop(first)
        assert await pending(database)
        replicas = asyncio.gather(scrubbing.scrub(database), scrubbing.scrub(database))

    await replicas

    assert await tables_with(db, word) == set()


async def test_an_erasure_stays_pending_if_the_rewrite_kept_the_old_row(
    log, database, db, word, caught_up, monkeypatch
):
    # A standby's transactions are not among those that it can wait for.
    monkeypatch.setattr(scrubbing, "_OLDER_TRANSACTIONS", "SELECT $1::xid WHERE false")
    player = await new_player(log, word)
    await caught_up()
    async with db.transaction(isolation="repeatable_read"):
        await db.execute("SELECT FROM live_tables")
        await log.profiles.forget(player)
        await caught_up()
        await scrubbing.scrub(database)

    assert "profiles" in await tables_with(db, word)
    assert await pending(database)


async def test_it_gives_way_to_readers_while_it_cannot_have_its_lock(log, database, db, word, background):
    await log.profiles.forget(await new_player(log, word))
    await rebuild(database, [ProfileProjection(log)])
    queued = "SELECT FROM pg_locks WHERE relation = 'profiles'::regclass AND NOT granted"
    async with db.transaction():
        await db.execute("LOCK profiles IN ACCESS SHARE MODE")
        task = background(scrubbing.scrub(database))
        await eventually_async(lambda: select(database, queued), interval=0.01)
        assert await select(database, "SELECT name FROM profiles") == [(None,)]
        assert not task.done()

    await task
    assert not await pending(database)


async def test_one_rewrite_serves_many_erasures_and_a_rebuild(log, database, db, word, caught_up, background):
    *players, last = [await new_player(log, f"{word} {number}") for number in range(5)]
    await caught_up()
    for player in players:
        await log.profiles.forget(player)
    await rebuild(database, [ProfileProjection(log)])
    await log.profiles.forget(last)
    await caught_up()

    with capture_logs() as said:
        background(scrubbing.keep_scrubbing(database, FIRST_SHARD))

        async def is_done():
            return [line for line in said if "locked_seconds" in line]

        assert len(await eventually_async(is_done)) == 1

    assert not await pending(database)
    assert await tables_with(db, word) == set()


@pytest.mark.slow
async def test_the_stats_service_does_it_by_itself(stack, word):
    db = await asyncpg.connect(stack.postgres)
    async with AsyncClient(stack.table, player=new_guest_key()) as client:
        await client.create_table(word, seats=2)
        assert len([mine async for mine in client.my_tables()]) == 1
        await eventually_async(lambda: tables_with(db, word), interval=0.2)
        await client.forget_me()

    async def is_gone():
        return not await files_with(db, word, "pg_wal")

    # It may be resting after another test's erasure.
    await eventually_async(is_gone, timeout=120, interval=1)
    await db.close()
