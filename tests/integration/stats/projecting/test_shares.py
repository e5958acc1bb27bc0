"""Several replicas share each projection, and their rows are the ones that a single reader makes."""

import asyncio
from collections import Counter

import pytest

from flipdeck.errors import NotNow
from flipdeck.eventlog.connection import connect
from flipdeck.eventlog.nats import shares
from flipdeck.eventlog.nats.reader import START, FilteredReader, OtherLog, StreamPosition
from flipdeck.eventlog.nats.stream import SHARDS, shard_of
from flipdeck.v1.run_pb2 import RUN_STATE_DELETED
from flipdeck_stats.arena.projection import ArenaProjection
from flipdeck_stats.projecting import positions
from flipdeck_stats.projecting.rebuild import rebuild
from tests.integration.stats.projecting.test_projector import play, select, start
from tests.integration.stats.support import live, loads, replica, settled_replicas, until_level
from tests.integration.stats.test_audit import Played
from tests.support import eventually_async
from tests.support.scribe import Scribe

OWNERS = """
    SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND classid = 7001
        AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
    GROUP BY pid ORDER BY 1
"""


@pytest.fixture(autouse=True)
def busy_with_few_entries(monkeypatch, short_pauses):
    """So that these small logs are read both ways: whole, and through filters."""
    monkeypatch.setattr(shares.BySubject, "few", 2)
    monkeypatch.setattr(shares, "_has_quick_filters", lambda _: True)


def projections(log):
    return [ArenaProjection(log), live(log), loads(log)]


def counting(projection, counts):
    """Makes the projection count the entries that it applies, by stream."""
    apply = projection.apply

    async def count_and_apply(db, stream, entries, share):
        counts[stream.name] += len(entries)
        return await apply(db, stream, entries, share)

    projection.apply = count_and_apply
    return projection


async def shared_among(database, replicas, each_has=3):
    # While shards change hands, all can be held and yet be split unevenly.
    sizes = [SHARDS * (n + 1) // replicas - SHARDS * n // replicas for n in range(replicas)]

    async def settled():
        async with database.snapshot() as db:
            return [held for (held,) in await db.fetch(OWNERS)] == sorted(sizes * each_has)

    await eventually_async(settled)


async def all_rows(log, database):
    """Once every shard has reached the head."""
    await until_level(database, projections(log))
    async with database.snapshot() as db:
        tables = [table for projection in projections(log) for table in projection.tables]
        return {table: sorted(map(str, await db.fetch(f"SELECT * FROM {table}"))) for table in tables}


async def assert_a_rebuild_changes_nothing(log, database):
    rows = await all_rows(log, database)
    await rebuild(database, projections(log))
    assert await all_rows(log, database) == rows
    return rows


def in_each_shard():
    """Sixteen short games of the same players, so that every share adds to the same results."""
    found = {}
    while len(found) < SHARDS:
        scribe = Scribe("Ada", "Bo", seats=2, seed=str(len(found)), rules={"target": "60"})
        found.setdefault(shard_of(scribe.id), scribe)
    return [scribe.finish() for scribe in found.values()]


async def test_three_replicas_each_apply_a_part_of_one_run_and_of_the_tables(log, database, background):
    counts = [Counter() for _ in range(3)]
    counted = ([counting(each, count) for each in projections(log)] for count in counts)
    await settled_replicas(database, background, *counted)
    await shared_among(database, 3)

    await start(log, "one", 64)
    await play(log, "one", *range(64))
    await asyncio.gather(*(scribe.store(log, most=10) for scribe in in_each_shard()))
    await all_rows(log, database)

    assert sorted(count["FLIPDECK_ARENA"] for count in counts) == [20, 20, 24]
    assert sorted(count["FLIPDECK_TABLES"] for count in counts) == [50, 50, 60]
    await assert_a_rebuild_changes_nothing(log, database)


async def test_replicas_that_come_and_go_in_mid_run_count_everything_once(log, database, background):
    scribes, running = in_each_shard(), []
    for run in "ab":
        await start(log, run, 16)

    async def write(step):
        for index in range(4 * step, 4 * step + 4):
            await asyncio.gather(play(log, "a", index), play(log, "b", index))
            await asyncio.gather(*(scribe.store(log, most=1) for scribe in scribes))

    for step, replicas in enumerate((1, 3, 2, 3)):
        while len(running) < replicas:
            running.append(background(replica(database, *projections(log))))
        while len(running) > replicas:
            await background.stop(running.pop(0))
        await asyncio.gather(write(step), shared_among(database, replicas))
    await asyncio.gather(rebuild(database, projections(log)), *(scribe.store(log) for scribe in scribes))

    await assert_a_rebuild_changes_nothing(log, database)
    assert await select(database, "SELECT array_agg(games) FROM run_totals") == [160, 160]
    assert await select(database, "SELECT array_agg(games) FROM live_results") == [SHARDS, SHARDS]
    # A deadlock would have ended one.
    assert not any(task.done() for task in running)


async def test_a_deleted_run_or_load_test_leaves_no_row_in_any_share(log, database, background):
    await settled_replicas(database, background, *(projections(log) for _ in range(3)))
    await shared_among(database, 3)
    await start(log, "gone", 64)
    await play(log, "gone", *range(32))
    kept = [await Played(slot, moves=2).store(log) for slot in range(12)]
    await asyncio.gather(*(Played(slot, moves=2, load_id="gone").store(log) for slot in range(24)))
    assert len((await all_rows(log, database))["load_progress"]) == 36

    await asyncio.gather(
        log.tables.delete_load("gone"),
        *(table.move().move().store(log) for table in kept),
        log.runs.end("gone", RUN_STATE_DELETED),
        play(log, "gone", *range(32, 64)),
    )

    rows = await assert_a_rebuild_changes_nothing(log, database)
    assert (len(rows["load_progress"]), rows["run_totals"]) == (12, [])


async def test_the_sequence_that_all_have_reached_is_the_slowest_shards(log, database):
    projection, stream = live(log), log.tables.stream.name
    async with database.writer() as db:
        start = (await positions.load(db, projection))[stream]
        ahead = {shard: StreamPosition(9 - shard % 3) for shard in start}
        await positions.advance(db, projection, stream, start, ahead)

        assert await positions.sequence_of(db, projection.name, stream) == 7


async def fill(stream, count, text=b""):
    """Entry N is in shard N % 4, by its subject."""
    for number in range(1, count + 1):
        await stream.append(f"flipdeck.load.{number % 4}.t{number}", text + b"%d" % number, None)


async def read_to(reader, head):
    sequences = []
    while min(position.sequence for position in reader.positions.values()) < head:
        sequences += [entry.sequence for entry in (await reader.read(wait=0)).entries]
    return sequences


async def test_a_reader_merges_its_shards_in_order_each_from_its_own_position(log, monkeypatch):
    monkeypatch.setattr(shares, "CHUNK_ENTRIES", 9)
    stream = log.tables.load_stream
    await fill(stream, 40)

    async with log.tables.share_reader(stream, {1: START, 2: StreamPosition(20), 5: START}) as reader:
        sequences = await read_to(reader, 40)

    assert sequences == [n for n in range(1, 41) if n % 4 == 1 or (n % 4 == 2 and n > 20)]
    assert {position.sequence for position in reader.positions.values()} == {40}


async def test_a_share_fetches_no_entry_of_another(log):
    stream, connection = log.tables.load_stream, log.tables.load_stream.client
    await fill(stream, 256, text=bytes(10_000))
    share = dict.fromkeys(range(1, 2), START)

    for reader, entries in (
        (log.tables.share_reader(stream, share), 64),
        (shares.ByStripe(stream, share), 16),
    ):
        before = connection.stats["in_bytes"]
        async with reader:
            assert len(await read_to(reader, 256)) == entries
        # A few more are fetched for their checksums.
        assert connection.stats["in_bytes"] - before < (entries + 16) * 10_000


async def test_a_filter_that_skips_entries_during_a_purge_is_not_believed(log, monkeypatch):
    stream, real_fill = log.tables.load_stream, FilteredReader.fill
    await fill(stream, 12)

    async def fill_during_a_purge(self, head, most):
        await stream.purge("flipdeck.load.3.t3")
        await real_fill(self, head, most)
        self.take(9)

    # NATS 2.9 may leave a pull unanswered after a purge.
    monkeypatch.setattr("flipdeck.eventlog.nats.reader._SILENCE_SECONDS", 0.2)
    monkeypatch.setattr(FilteredReader, "fill", fill_during_a_purge)
    async with log.tables.share_reader(stream, {1: START}) as reader:
        assert await read_to(reader, 12) == [1, 5, 9]


@pytest.mark.parametrize("by_stripe", [True, False])
@pytest.mark.parametrize("length", [5, 30])
async def test_a_share_knows_another_log_even_by_an_entry_that_is_not_its_own(log, nats, by_stripe, length):
    def reader_of(opened, after):
        make = shares.ByStripe if by_stripe else opened.tables.share_reader
        return make(opened.tables.load_stream, after)

    await fill(log.tables.load_stream, 12)
    async with reader_of(log, {1: START}) as first:
        await read_to(first, 12)

    nats.empty()
    async with connect(nats.settings) as other, reader_of(other, first.positions) as second:
        await fill(other.tables.load_stream, length, text=b"other")
        with pytest.raises(OtherLog):
            await second.read(wait=0)


async def test_a_rebuild_names_a_users_foreign_key_and_leaves_their_rows(log, database):
    arena, rekey = (
        [ArenaProjection(log)],
        "ALTER TABLE public.notes DROP CONSTRAINT about, ADD CONSTRAINT about",
    )
    await start(log, "one", 1)
    await rebuild(database, arena)
    async with database.writer() as db:
        await db.execute("CREATE TABLE public.notes (run text CONSTRAINT about REFERENCES runs)")
        await db.execute("INSERT INTO public.notes VALUES ('one')")
        for action in ("", "ON DELETE CASCADE", "ON DELETE SET NULL INITIALLY DEFERRED"):
            await db.execute(f"{rekey} FOREIGN KEY (run) REFERENCES runs {action}")

            with pytest.raises(NotNow, match=r"about on public\.notes.*DEFERRABLE INITIALLY DEFERRED"):
                await rebuild(database, arena)

        await db.execute(f"{rekey} FOREIGN KEY (run) REFERENCES runs DEFERRABLE INITIALLY DEFERRED")
        await db.execute("CREATE MATERIALIZED VIEW public.seen AS SELECT * FROM runs")
    await rebuild(database, arena)
    assert await select(database, "SELECT array_agg(run) FROM public.notes") == ["one"]


async def test_a_rebuild_gives_the_cause_of_any_other_refusal(log, database):
    await start(log, "one", 1)
    async with database.writer() as db:
        await db.execute("ALTER TABLE runs ADD CONSTRAINT only_large CHECK (games > 1000)")

    with pytest.raises(NotNow, match=r"Postgres refused.*only_large"):
        await rebuild(database, projections(log))
