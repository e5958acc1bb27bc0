"""Each version reaches the feed once, and in its table's order, whatever happens to the servers."""

import asyncio
import time
from contextlib import suppress
from dataclasses import replace

import pytest

from flipdeck.errors import FlipdeckError
from flipdeck.eventlog.connection import connect
from flipdeck.eventlog.nats.shares import EVERY_SHARD
from flipdeck.eventlog.streams.feed_progress import FeedProgress, Superseded
from flipdeck.runtime.retry import Attempts
from flipdeck.v1.feed_pb2 import TableEvents
from flipdeck.v1.log_pb2 import SettingsChanged, TableChange
from flipdeck.v1.table_pb2 import TableSettings
from flipdeck_stats.feed.projector import FeedProjector
from flipdeck_stats.feed.publisher import FeedPublisher
from flipdeck_stats.projecting.ownership import Ownership
from flipdeck_stats.projecting.projector import entries_counter
from flipdeck_stats.unreadable import Unreadable
from tests.integration.stats.support import new_cache
from tests.support import eventually_async
from tests.support.feed import by_table, differences, feed_of, feed_problems
from tests.support.scribe import Scribe


@pytest.fixture
def settings(nats):
    """The scribe's clock stands still, so nothing may be too old."""
    return replace(nats.settings, feed_seconds=0)


def owner_of_all(log, settings):
    """A replica that believes every shard is its own, whatever the others do."""
    ownership = Ownership(None)
    ownership.share = EVERY_SHARD
    return FeedProjector(log.feed, log.tables, new_cache(log, settings.cached_tables), ownership, settings)


async def persistently(projector):
    async for _ in Attempts(0.01, 0.05):
        with suppress(FlipdeckError):
            await projector.run()


def played(moves=6, **options):
    return Scribe("Ada", rules={}, **options).start().moves(moves)


async def store(log, scribes, most=None):
    await asyncio.gather(*(scribe.store(log, most) for scribe in scribes))


async def has_no_lag(projector):
    async def is_level():
        return not (await projector.lag()).entries

    await eventually_async(is_level)


async def publisher_from_the_start(log, settings):
    """Stands for an owner that has read its positions and a chunk, and can be held there."""
    await log.feed.create(settings)
    progress = FeedProgress(log.feed, await log.feed.filling())
    start = await progress.load()
    return FeedPublisher(log.feed, log.tables, new_cache(log), settings, lambda: progress.check_turn(start))


async def entries_in(log):
    return [entry for entries in (await by_table(log.tables.stream)).values() for entry in entries]


async def test_replicas_share_the_work_and_go_on_without_postgres(log, settings, database, background):
    owners, counts = [Ownership(database) for _ in range(2)], [entries_counter() for _ in range(2)]
    sharing = [background(owner.run()) for owner in owners]

    async def is_divided():
        return [len(owner.share) for owner in owners] == [8, 8]

    await eventually_async(is_divided)
    for owner, count in zip(owners, counts, strict=True):
        background(
            persistently(
                FeedProjector(
                    log.feed, log.tables, new_cache(log, settings.cached_tables), owner, settings, count
                )
            )
        )
    scribes = [played(seed=str(seed), private=seed % 2) for seed in range(24)]
    await store(log, scribes, 4)
    assert await feed_problems(log) == []

    async with database.writer() as db:
        await db.execute(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
            "WHERE datname = current_database() AND pid <> pg_backend_pid()"
        )
    await asyncio.wait(sharing)
    await store(log, scribes)

    assert await feed_problems(log) == []
    assert all(count.collect()[0].samples[0].value for count in counts)


async def test_rival_owners_that_keep_dying_publish_each_version_once(log, settings, background):
    scribes = [Scribe("Ada", game=game, rules={}).start() for game in ("flip7", "vengeance", "flinch") * 4]
    forgetful = replace(settings, cached_tables=2)
    for _ in range(4):
        rivals = [background(persistently(owner_of_all(log, each))) for each in (settings, forgetful)]
        for _ in range(4):
            await store(log, [scribe.move() for scribe in scribes])
        await feed_of(log, scribes[0].id, scribes[0].table.version - 2)
        for rival in rivals:
            await background.stop(rival)
    background(persistently(owner_of_all(log, settings)))

    assert await feed_problems(log) == []


async def test_a_table_stays_in_order_when_its_game_changes_and_changes_back(log, settings, background):
    scribe = Scribe("Ada")
    for game in ("flinch", "flip7", "vengeance"):
        changed = SettingsChanged(settings=TableSettings(game=game, seats=3))
        scribe.commit(TableChange(settings_changed=changed))
    await scribe.start().move().store(log, 4)
    await (await publisher_from_the_start(log, settings)).publish(await entries_in(log))
    await scribe.store(log)

    background(persistently(owner_of_all(log, settings)))

    assert await feed_problems(log) == []
    games = [message.game for message in await feed_of(log, scribe.id, 7)]
    assert games == ["flip7", "flip7", "flinch", "flip7", "vengeance", "vengeance", "vengeance"]


async def test_a_frozen_owner_repeats_nothing_even_after_the_feed_has_dropped_it(log, settings, background):
    await played().store(log)
    entries, frozen = await entries_in(log), [await publisher_from_the_start(log, settings) for _ in range(2)]
    background(persistently(successor := owner_of_all(log, settings)))
    await has_no_lag(successor)

    await frozen[0].publish(entries)
    assert await feed_problems(log) == []
    await log.feed.stream.purge()
    with pytest.raises(Superseded):
        await frozen[1].publish(entries)

    assert await log.feed.stream.head() == len(entries)


async def test_an_owner_of_a_deleted_feed_puts_no_later_version_in_the_new_one(log, settings):
    await played().store(log)
    entries, frozen = await entries_in(log), await publisher_from_the_start(log, settings)
    await frozen.publish(entries[:3])
    await log.feed.delete()
    await log.feed.create(settings)

    with pytest.raises(Superseded):
        await frozen.publish(entries[3:])

    assert await log.feed.stream.head() == 0


async def test_a_full_feed_drops_its_oldest_and_a_new_owner_does_not_bring_them_back(
    log, settings, background
):
    settings, first = replace(settings, feed_bytes=20_000), await played().store(log, 3)
    running = background(persistently(projector := owner_of_all(log, settings)))
    await has_no_lag(projector)
    await store(log, [played() for _ in range(10)])
    await has_no_lag(projector)
    await background.stop(running)
    assert first.id not in await by_table(log.feed.stream)

    await first.store(log)
    background(persistently(projector := owner_of_all(log, settings)))
    await has_no_lag(projector)

    assert [message.version for message in await feed_of(log, first.id, 1)] == [4, 5, 6, 7, 8, 9]
    assert await log.feed.stream.head() == await log.tables.stream.head()


@pytest.mark.parametrize("lost", ["stream", "progress"])
async def test_a_lost_stream_is_made_and_filled_again(log, settings, background, lost):
    scribe = await played().store(log, 5)
    background(persistently(projector := owner_of_all(log, settings)))
    await has_no_lag(projector)

    await log.js.delete_stream(getattr(log.feed, lost).name)
    await scribe.store(log)

    assert await feed_problems(log) == []


@pytest.mark.parametrize("is_saved", [True, False])
async def test_the_feed_starts_afresh_when_the_log_goes_back(log, settings, background, is_saved):
    kept, gone = await played().store(log), await played().store(log)
    if is_saved:
        running = background(persistently(projector := owner_of_all(log, settings)))
        await has_no_lag(projector)
        await background.stop(running)
    else:
        await (await publisher_from_the_start(log, settings)).publish(await entries_in(log))
    earlier = (await log.tables.read(kept.id))[:4]
    await log.js.delete_stream(log.tables.stream.name)
    await log.create_streams(settings)
    for after, stored in enumerate(earlier):
        await log.tables.append(kept.id, stored.data, after)

    background(persistently(owner_of_all(log, settings)))

    assert await feed_problems(log) == []
    assert gone.id not in await by_table(log.feed.stream)


async def test_a_refill_leaves_out_what_is_older_than_the_span(log, settings, background):
    old, straddling, now = played(), played(), int(1000 * time.time())
    for commit in (*old.waiting, *straddling.waiting):
        commit.time_ms = now - 7_200_000
    for commit in straddling.waiting[-2:]:
        commit.time_ms = now
    await store(log, [old, straddling])

    background(persistently(projector := owner_of_all(log, replace(settings, feed_seconds=3600))))
    await has_no_lag(projector)

    assert [message.version for message in await feed_of(log, straddling.id, 2)] == [8, 9]
    assert await log.feed.stream.head() == 2
    newest = await log.js.get_msg(log.feed.stream.name, 2)
    assert (newest.headers["Flipdeck-Version"], newest.headers["Content-Type"]) == (
        "9",
        "application/protobuf",
    )


async def test_a_version_that_is_too_large_for_nats_goes_without_its_events(new_nats, background):
    nats = new_nats(config="max_payload: 4KB")
    async with connect(nats.settings) as log:
        past = bytes(Scribe(rules={}).finish().table.events)
        await Scribe(forked_from="run:1").commit(TableChange(started=True), events=past[:1000]).store(log)
        await (await publisher_from_the_start(log, replace(nats.settings, feed_seconds=0))).publish(
            await entries_in(log)
        )
        stored = await log.js.get_msg(log.feed.stream.name, 2)

    message = TableEvents.FromString(stored.data)
    assert (message.version, list(message.events), stored.headers["Flipdeck-Omitted"]) == (2, [], "events")


async def test_a_later_releases_commit_is_not_skipped_and_its_table_is_not_named(log, settings):
    scribe = played()
    scribe.waiting[3].changes.add(seat=1)
    await scribe.store(log)

    with pytest.raises(Unreadable, match="entry 4 of FLIPDECK_TABLES") as stopped:
        await owner_of_all(log, settings).run()

    assert scribe.id not in str(stopped.value)
    assert await log.feed.stream.head() == 3


async def test_the_check_finds_what_is_missing_doubled_out_of_order_or_made_up(log, settings):
    table_id = (await played().store(log)).id
    await (await publisher_from_the_start(log, settings)).publish(await entries_in(log))
    commits, feed = await by_table(log.tables.stream), (await by_table(log.feed.stream))[table_id]
    altered = feed[-1]._replace(data=feed[-1].data + TableEvents(turn=9).SerializeToString())

    assert differences(commits, {table_id: feed}) == []
    for spoiled in (feed[1:], feed[:-1], [*feed, feed[-1]], feed[::-1], [*feed[:-1], altered]):
        assert differences(commits, {table_id: spoiled})
    assert differences(commits, {table_id: feed, "other": feed})


@pytest.mark.cluster
async def test_a_cluster_takes_each_version_once_from_rival_owners(new_nats, background):
    cluster = new_nats(nodes=3)
    settings = replace(cluster.settings, feed_seconds=0)
    async with connect(settings) as log:
        await store(log, [played() for _ in range(8)])
        rivals = [background(persistently(owner_of_all(log, settings))) for _ in range(2)]

        assert await feed_problems(log, patience=60) == []
        for rival in rivals:
            await background.stop(rival)
