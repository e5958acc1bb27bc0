"""The projector in this process, over a log that the test writes by hand."""

import asyncio
from collections import Counter
from functools import cache

import pytest
import structlog

from flipdeck.bots.player import Player
from flipdeck.bots.registry import bot_named
from flipdeck.engine.packing import NARROW, WIDE
from flipdeck.errors import NotFound, NotNow, Unavailable
from flipdeck.eventlog.connection import connect
from flipdeck.eventlog.damage import Damaged
from flipdeck.eventlog.nats.reader import START, StreamPosition
from flipdeck.eventlog.streams.arena import new_batch
from flipdeck.games.registry import setup_for
from flipdeck.replay.batches import seating, split_games, summarize
from flipdeck.tables.check import check_log
from flipdeck.v1.log_pb2 import RunRecord
from flipdeck.v1.run_pb2 import (
    RUN_STATE_CANCELLED,
    RUN_STATE_DELETED,
    RUN_STATE_FINISHED,
    RUN_STATE_RUNNING,
    Run,
)
from flipdeck.v1.stats_service_pb2 import GameRange
from flipdeck_stats.arena.projection import ArenaProjection
from flipdeck_stats.arena.results import Results
from flipdeck_stats.projecting import positions
from flipdeck_stats.projecting.rebuild import rebuild
from flipdeck_stats.tables.games import Games
from flipdeck_stats.unreadable import Unreadable
from tests.integration.stats.support import replica
from tests.support import eventually_async

BOTS = ["tactician", "gambler", "gambler"]
SETUP = setup_for("flip7", 3, {})
BATCH = 10


@cache
def events(index):
    return Player(SETUP, [bot_named(name, SETUP.spec).bot for name in BOTS], 1).play(index * BATCH + 1, BATCH)


async def start(log, run_id, batches):
    run = Run(id=run_id, game="flip7", bots=BOTS, games=batches * BATCH, state=RUN_STATE_RUNNING)
    await log.runs.start(RunRecord(run=run, batch_games=BATCH))


async def play(log, run_id, *indexes):
    for index in indexes:
        await log.arena.store(
            index, new_batch(run_id, index * BATCH + 1, BATCH, events(index), "worker", NARROW)
        )


def project(database, log):
    return replica(database, ArenaProjection(log))


async def counted(log, database, run_id, games):
    async def reached():
        results = await Results(log, database).get(run_id)
        return results.games == games and results

    return await eventually_async(reached, interval=0.05)


async def select(database, query):
    async with database.snapshot() as db:
        return await db.fetchval(query)


async def test_a_run_is_known_at_once_and_complete_only_when_all_is_counted(log, database, background):
    await start(log, "whole", 2)
    await start(log, "cut", 5)
    await play(log, "whole", 0, 1)
    await play(log, "cut", 3)
    await log.runs.end("cut", RUN_STATE_CANCELLED)
    before = [await Results(log, database).get(run_id) for run_id in ("whole", "cut")]

    background(project(database, log))
    whole, cut = await counted(log, database, "whole", 20), await counted(log, database, "cut", 10)

    assert [(results.games, results.complete) for results in before] == [(0, False)] * 2
    assert (whole.complete, whole.run.state) == (True, RUN_STATE_FINISHED)
    assert (cut.complete, cut.run.state) == (True, RUN_STATE_CANCELLED)


async def test_order_chunking_and_a_rebuild_change_nothing(log, database, background):
    background(project(database, log))
    background(project(database, log))
    await start(log, "a", 6)
    for done, index in enumerate((5, 2, 3, 0, 4, 1), start=1):
        await play(log, "a", index)
        one_by_one = await counted(log, database, "a", done * BATCH)
    async with database.writer() as db:
        await db.execute("CREATE VIEW analysts_own AS SELECT * FROM bot_wins; UPDATE bot_wins SET wins = 0")

    read = await rebuild(database, [ArenaProjection(log)])

    assert await Results(log, database).get("a") == one_by_one
    assert read == {"games": 60, "events": one_by_one.events}
    assert await select(database, "SELECT sum(wins) FROM analysts_own") == sum(one_by_one.wins_by_seat)


async def test_rebuilds_during_a_run_count_each_game_once_and_never_hide_results(log, database, background):
    background(project(database, log))
    await start(log, "old", 1)
    await play(log, "old", 0)
    old = await counted(log, database, "old", BATCH)
    await start(log, "new", 20)

    async def rebuild_often():
        for first in range(0, 20, 10):
            twice = (rebuild(database, [ArenaProjection(log)]) for _ in range(2))
            await asyncio.gather(play(log, "new", *range(first, first + 10)), *twice)

    rebuilding = asyncio.create_task(rebuild_often())
    while not rebuilding.done():
        assert await Results(log, database).get("old") == old
        await asyncio.sleep(0.02)
    await rebuilding

    new = await counted(log, database, "new", 200)
    await rebuild(database, [ArenaProjection(log)])
    assert await Results(log, database).get("new") == new


async def test_a_stale_position_cannot_be_advanced(log, database):
    projection, stream = ArenaProjection(log), log.arena.stream.name
    async with database.writer() as db:
        await positions.load(db, projection)
        await positions.advance(db, projection, stream, {3: START}, {3: StreamPosition(5)})

        with pytest.raises(positions.PositionMoved):
            await positions.advance(
                db, projection, stream, dict.fromkeys((2, 3), START), dict.fromkeys((2, 3), StreamPosition(7))
            )


async def test_a_late_batch_does_not_bring_a_deleted_run_back(log, database, background):
    background(project(database, log))
    await start(log, "gone", 2)
    await play(log, "gone", 0)
    await counted(log, database, "gone", BATCH)
    await log.runs.end("gone", RUN_STATE_DELETED)
    await log.arena.purge("gone")
    await eventually_async(lambda: select(database, "SELECT state = 'deleted' FROM runs"))

    await play(log, "gone", 1)
    await start(log, "next", 1)
    await play(log, "next", 0)
    await counted(log, database, "next", BATCH)

    assert await select(database, "SELECT array_agg(DISTINCT run_id) FROM bot_wins") == ["next"]
    assert (await rebuild(database, [ArenaProjection(log)]))["games"] == BATCH
    with pytest.raises(NotFound, match="deleted"):
        await Results(log, database).get("gone")


async def test_a_batch_that_is_restored_before_its_run_is_not_called_unreadable(log, database, background):
    await log.restore_mark.set("a checksum", replicas=1)
    await play(log, "early", 0)

    with pytest.raises(Unavailable, match="A restore is under way"):
        await project(database, log)

    await start(log, "early", 1)
    await log.restore_mark.clear()
    background(project(database, log))
    await counted(log, database, "early", BATCH)


async def test_a_finished_run_whose_games_were_lost_says_so_and_is_not_waited_for(log, database):
    await start(log, "lost", 2)
    await play(log, "lost", 0, 1)
    await log.runs.end("lost", RUN_STATE_FINISHED)
    assert not (await Results(log, database).get("lost")).complete

    await log.arena.stream.delete()
    await log.check()

    games = Games(log)
    for asked in (
        Results(log, database).get("lost"),
        games.log_of("lost:1"),
        anext(games.batches(GameRange(run_id="lost"))),
    ):
        with pytest.raises(NotNow, match="the log has lost games"):
            await asked


async def test_batches_whose_run_was_lost_do_not_stop_other_runs(log, database, background):
    await start(log, "lost", 1)
    await play(log, "lost", 0)
    await log.runs.stream.delete()
    await log.check()
    await start(log, "after", 1)
    await play(log, "after", 0)

    background(project(database, log))

    assert (await counted(log, database, "after", BATCH)).complete


@pytest.mark.parametrize("flaw", ["packing", "event"])
async def test_what_it_cannot_read_stops_it_until_that_run_is_deleted(log, database, background, flaw):
    unknown_event = (30 << 11).to_bytes(2, "little")
    packed = unknown_event * (flaw == "event") + events(0)
    batch = new_batch("odd", 1, BATCH, packed, "worker", NARROW)
    batch.packing = WIDE + 1 if flaw == "packing" else NARROW
    await start(log, "odd", 1)
    await log.arena.store(0, batch)
    await start(log, "after", 1)
    await play(log, "after", 0)

    with structlog.testing.capture_logs() as lines, pytest.raises(Unreadable):
        await project(database, log)

    (stop,) = (line for line in lines if line["event"] == "projection stopped")
    assert "entry 1 of FLIPDECK_ARENA" in stop["cause"]
    with pytest.raises(NotNow, match="entry 1 of FLIPDECK_ARENA"):
        await Results(log, database).get("after")

    await log.runs.end("odd", RUN_STATE_DELETED)
    await log.arena.purge("odd")
    background(project(database, log))
    await eventually_async(lambda: select(database, "SELECT max(failure) IS NULL FROM positions"))
    assert (await counted(log, database, "after", BATCH)).complete


async def test_damaged_batches_and_run_records_cost_only_their_own_runs(log, database, background):
    cut, raw = (
        new_batch("cut", 1, BATCH, events(0)[:-8], "w", NARROW),
        new_batch("raw", 1, BATCH, b"", "w", NARROW),
    )
    raw.events = events(0)
    for batch in (cut, raw):
        await start(log, batch.run_id, 2)
        await log.arena.store(0, batch)
        await play(log, batch.run_id, 1)
        await log.runs.end(batch.run_id, RUN_STATE_FINISHED)
    for run_id in ("garbled", "after"):
        await start(log, run_id, 1)
        await play(log, run_id, 0)
    await log.runs.stream.append("flipdeck.run.garbled", b"\xff", after=None)

    read = await rebuild(database, [ArenaProjection(log)])

    assert read["games"] == 3 * BATCH
    assert (await Results(log, database).get("after")).complete
    for run_id in ("cut", "raw", "garbled"):
        with pytest.raises(Damaged):
            await Results(log, database).get(run_id)
    assert [record.run.id for record in (await log.runs.newest(9, None))[0]] == ["after", "raw", "cut"]
    assert [damage.id for damage in (await check_log(log)).damaged] == ["cut", "garbled", "raw"]


@pytest.mark.parametrize("batches", [1, 2, 3], ids=["shorter", "as long", "longer"])
async def test_a_database_of_another_log_starts_afresh(log, database, background, nats, batches):
    await start(log, "old", 2)
    await play(log, "old", 0, 1)
    first = background(project(database, log))
    await counted(log, database, "old", 2 * BATCH)
    await background.stop(first)

    nats.empty()
    async with connect(nats.settings) as other:
        await start(other, "new", batches)
        await play(other, "new", *range(batches))
        second = background(project(database, other))

        await counted(other, database, "new", batches * BATCH)
        assert await select(database, "SELECT array_agg(run_id) FROM run_totals") == ["new"]
        await background.stop(second)


async def test_every_kind_of_tie_is_counted(log, database, background):
    """In Flinch games of few hands, checked against the games one by one."""
    bots, setup, games = ["greedy", "blocker", "greedy"], setup_for("flinch", 3, {"hands": "3"}), 120
    played = Player(setup, [bot_named(name, setup.spec).bot for name in bots], 1).play(1, games)
    run = Run(id="a", game="flinch", bots=bots, games=games, state=RUN_STATE_RUNNING)
    await log.runs.start(RunRecord(run=run, batch_games=games, window=1))
    await log.arena.store(0, new_batch("a", 1, games, played, "worker", NARROW))
    winners = [
        [seating(bots, number)[seat - 1] for seat in summarize(game, 3).winners]
        for number, game in enumerate(split_games(played), 1)
    ]

    background(project(database, log))
    results = await counted(log, database, "a", games)

    assert max(map(len, winners)) == 3
    assert results.tied_games == sum(len(names) > 1 for names in winners)
    for bot in results.bots:
        parts = Counter((names.count(bot.bot), len(names)) for names in winners if bot.bot in names)
        assert bot.wins == sum(own * n for (own, _), n in parts.items())
        assert bot.ties == sum(n for (own, every), n in parts.items() if own < every)
        assert bot.win_share == pytest.approx(
            sum(n * own / every for (own, every), n in parts.items()) / games
        )
