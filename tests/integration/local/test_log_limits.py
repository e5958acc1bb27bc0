"""The log's default limits fit whatever room a NATS server or account has."""

import asyncio
import io

import pytest

from flipdeck.errors import BadInput
from flipdeck.eventlog.backup.file_format import Writer
from flipdeck.eventlog.backup.restoring import Backup
from flipdeck.eventlog.connection import connect
from flipdeck.runtime.settings import Settings

MB, GB = 1 << 20, 1 << 30
LARGE = ("FLIPDECK_ARENA", "FLIPDECK_TABLES", "FLIPDECK_LOAD_TABLES", "FLIPDECK_LOAD_REPORTS")


@pytest.fixture
def nats_with(new_nats):
    """Starts NATS with so much room on each node, and returns its URL."""

    def start(room, account="", nodes=1):
        config = f"accounts {{ A {{ jetstream {{ {account} }}, users: [{{ user: a }}] }} }}\nno_auth_user: a"
        return new_nats(config=config if account else "", nodes=nodes, room=room).url

    return start


async def limits(url, **settings):
    async with connect(Settings(nats_url=url, **settings)) as log:
        return [(await log.js.stream_info(name)).config.max_bytes for name in LARGE]


async def check_shares(url, room, **settings):
    """Services start together, and all find the same limits, which leave room for another stream."""
    await asyncio.gather(*(limits(url, **settings) for _ in range(4)))
    arena, tables, load, reports = found = await limits(url, **settings)

    assert 0.6 * room < sum(found) < 0.85 * room
    assert [round(size / reports) for size in (arena, tables, load)] == [32, 8, 4]
    async with connect(Settings(nats_url=url, **settings)) as log:
        await log.js.add_stream(name="LATER", max_bytes=room // 8)


@pytest.mark.parametrize("room", [100 * MB, 450 * MB, 2 * GB, 12 * GB])
async def test_the_defaults_share_a_small_server(nats_with, room):
    await check_shares(nats_with(room), room)


@pytest.mark.cluster
async def test_the_defaults_share_a_small_cluster(nats_with):
    await check_shares(nats_with(10 * GB, nodes=3), 10 * GB, nats_replicas=3)


@pytest.mark.parametrize("more", ["", "max_bytes_required: true", "disk_max_stream_bytes: 4GB"])
async def test_the_defaults_share_a_small_account(nats_with, more):
    await check_shares(nats_with(20 * GB, account=f"max_file: 4GB, {more}"), 4 * GB)


async def test_a_restore_works_in_an_account_that_allows_no_stream_without_a_limit(nats_with):
    writer = Writer(file := io.BytesIO())
    writer.add("flipdeck.run.abc", b"")
    writer.finish()
    url = nats_with(20 * GB, account="max_file: 4GB, max_bytes_required: true")

    async with connect(Settings(nats_url=url)) as log:
        await Backup(file).restore(log)

        assert await log.runs.stream.head() == 1
        await log.check()


async def test_a_large_server_gets_the_whole_defaults(nats_with):
    assert await limits(nats_with(60 * GB)) == [32 * GB, 8 * GB, 4 * GB, GB]


async def test_the_defaults_share_what_a_chosen_limit_leaves(nats_with):
    url = nats_with(10 * GB)
    arena, tables, load, reports = await limits(url, table_log_bytes=9 * GB)

    assert tables == 9 * GB
    assert 0.6 * GB < arena + load + reports < 0.85 * GB
    assert await limits(url) == [arena, tables, load, reports]
    assert await limits(url, table_log_bytes=GB, load_log_bytes=8 * GB) == [arena, GB, 8 * GB, reports]
    assert await limits(url, table_log_bytes=8 * GB, load_log_bytes=GB) == [arena, 8 * GB, GB, reports]


async def limits_after_a_restart(url, **settings):
    async with connect(Settings(nats_url=url, **settings)) as log:
        await log.reset_unset_limits()
    return await limits(url)


async def test_a_limit_that_is_unset_goes_back_to_its_default(nats_with):
    url = nats_with(60 * GB)
    await limits(url, table_log_bytes=MB, arena_log_bytes=40 * GB, load_log_bytes=GB)
    await feed_limit(url, feed_bytes=5 * MB)

    assert await limits_after_a_restart(url, load_log_bytes=GB) == [32 * GB, 8 * GB, GB, GB]
    assert await feed_limit(url) == GB


async def test_limits_that_are_unset_share_what_fits_and_then_stay(nats_with):
    url = nats_with(10 * GB)
    await limits(url, table_log_bytes=9 * GB, arena_log_bytes=MB)

    arena, tables, *_ = found = await limits_after_a_restart(url)

    assert round(arena / tables) == 4
    assert 6 * GB < sum(found) < 8.5 * GB
    assert await limits_after_a_restart(url) == found


async def test_a_log_that_holds_more_than_its_default_keeps_a_limit_that_is_unset(nats_with, monkeypatch):
    url = nats_with(60 * GB)
    async with connect(Settings(nats_url=url, table_log_bytes=MB)) as log:
        await log.tables.append("big", bytes(20_000), after=0)
    monkeypatch.setattr("flipdeck.eventlog.streams.tables.DEFAULT_LIMIT", 10_000)

    assert (await limits_after_a_restart(url))[1] == MB


@pytest.mark.cluster
async def test_a_cluster_counts_the_chosen_limits_before_it_shares_the_rest(nats_with):
    url = nats_with(10 * GB, nodes=3)
    chosen = {"nats_replicas": 3, "table_log_bytes": 4 * GB, "load_log_bytes": 4 * GB}

    await asyncio.gather(*(limits(url, **chosen) for _ in range(3)))

    assert 9 * GB < sum(await limits(url, **chosen)) < 10 * GB


async def test_chosen_limits_may_add_up_to_more_than_an_account_allows_one_stream(nats_with):
    url = nats_with(20 * GB, account="max_file: 10GB, disk_max_stream_bytes: 3GB")

    assert (await limits(url, table_log_bytes=3 * GB, arena_log_bytes=3 * GB))[:2] == [3 * GB, 3 * GB]


async def test_a_chosen_limit_that_is_too_large_for_a_new_log_is_named(nats_with):
    with pytest.raises(BadInput, match=r"FLIPDECK_ARENA_LOG_BYTES\. Lower that"):
        await limits(nats_with(GB), arena_log_bytes=2 * GB)


async def test_a_limit_that_does_not_fit_is_named_with_what_takes_the_room(nats_with):
    url = nats_with(10 * GB)
    before = await limits(url)

    with pytest.raises(BadInput, match="9,663,676,416 bytes of FLIPDECK_TABLE_LOG_BYTES") as refused:
        await limits(url, table_log_bytes=9 * GB)
    assert f"FLIPDECK_ARENA reserves {before[0]:,} bytes" in str(refused.value)
    assert await limits(url) == before


async def test_a_tiny_server_is_blamed_and_no_setting_is(nats_with):
    with pytest.raises(BadInput, match="max_file_store") as refused:
        await limits(nats_with(20 * MB))

    assert "FLIPDECK_" not in str(refused.value)


async def feed_limit(url, **settings):
    async with connect(chosen := Settings(nats_url=url, **settings)) as log:
        await log.feed.create(chosen)
        await log.feed.set_span(chosen)
        return (await log.feed.stream.usage()).limit


@pytest.mark.parametrize("account", ["", "max_file: 4GB, max_bytes_required: true"])
async def test_the_feed_fits_beside_the_log_and_leaves_room(nats_with, account):
    url = nats_with((20 if account else 4) * GB, account)
    _, tables, _, _ = before = await limits(url)

    await asyncio.gather(feed_limit(url), feed_limit(url))

    assert tables // 8 <= await feed_limit(url) <= tables // 4
    assert await limits(url) == before


async def test_the_feed_takes_at_most_half_of_what_chosen_limits_leave(nats_with):
    chosen = {"arena_log_bytes": GB, "table_log_bytes": 8 * GB, "load_log_bytes": GB // 2}
    url = nats_with(11 * GB)
    left = 11 * GB - sum(await limits(url, **chosen))

    assert left // 4 <= await feed_limit(url, **chosen) <= left // 2


async def test_a_feed_that_does_not_fit_is_named_and_the_log_still_works(nats_with):
    url = nats_with(GB)

    with pytest.raises(BadInput, match="FLIPDECK_FEED_BYTES"):
        await feed_limit(url, feed_bytes=GB)

    async with connect(Settings(nats_url=url, feed_bytes=GB)) as log:
        await log.check()
    assert await feed_limit(url, feed_bytes=20 * MB, feed_seconds=5) == 20 * MB
    with pytest.raises(BadInput, match="FLIPDECK_FEED_BYTES"):
        await feed_limit(url, feed_bytes=GB)


async def test_the_feed_can_give_its_room_to_the_log(nats_with):
    url = nats_with(10 * GB)
    larger = {"table_log_bytes": (await limits(url))[1] + 3 * GB // 2}
    await feed_limit(url, feed_bytes=3 * GB // 2)

    with pytest.raises(BadInput, match="FLIPDECK_EVENTS reserves 1,610,612,736 bytes"):
        await limits(url, **larger)

    assert (await limits(url, feed_bytes=MB, **larger))[1] == larger["table_log_bytes"]
