import asyncio
import time

import grpc
import pytest

from flipdeck.arena.planning import plan
from flipdeck.arena.worker import REVISION_PATIENCE_SECONDS
from flipdeck.errors import BadInput, Conflict, Exhausted, NotFound
from flipdeck.eventlog.connection import connect
from flipdeck.runtime.settings import Settings
from flipdeck.v1 import bot_service_pb2 as api
from flipdeck.v1 import run_pb2
from flipdeck.v1.bot_service_pb2_grpc import BotServiceStub
from flipdeck.wire.channels import open_channel
from flipdeck.wire.status import error_from_rpc
from tests.support import eventually_async

BOTS = ["tactician", "gambler"]


@pytest.fixture
async def bot(stack):
    async with open_channel(stack.table) as channel:
        yield BotServiceStub(channel)


@pytest.fixture
async def log(stack):
    async with connect(Settings(nats_url=stack.nats)) as log:
        yield log


async def start(bot, **request):
    return (await bot.StartRun(api.StartRunRequest(**{"bots": BOTS, "games": 10} | request))).run


async def ended(log, run_id):
    async def run_if_ended():
        run = (await log.runs.get(run_id)).run
        return run.state != run_pb2.RUN_STATE_RUNNING and run

    return await eventually_async(run_if_ended)


async def refusal_of(call):
    with pytest.raises(grpc.RpcError) as raised:
        await call
    return error_from_rpc(raised.value)


async def test_a_small_run_does_not_wait_behind_a_huge_one(bot, log):
    huge = await start(bot, games=20_000_000, workers=4)
    small = await start(bot)

    # It waits for the batches that are queued, which are few by default too.
    assert [(await log.runs.get(run.id)).window for run in (huge, small)] == [4, Settings().run_window]
    assert (await ended(log, small.id)).state == run_pb2.RUN_STATE_FINISHED
    assert (
        await bot.CancelRun(api.CancelRunRequest(run_id=huge.id))
    ).run.state == run_pb2.RUN_STATE_CANCELLED


async def test_a_run_that_is_deleted_in_mid_play_leaves_no_games(bot, log):
    run = await start(bot, games=20_000_000)
    await eventually_async(lambda: log.arena.stored(run.id))

    await bot.DeleteRun(api.DeleteRunRequest(run_id=run.id))

    async def is_gone():
        return not await log.batch_jobs.any_for(run.id) and not await log.arena.stored(run.id)

    await eventually_async(is_gone)
    assert run.id not in [listed.id for listed in (await bot.ListRuns(api.ListRunsRequest())).runs]


async def test_a_retried_start_finds_the_same_run(bot):
    first, again = await asyncio.gather(start(bot, request_id="retried"), start(bot, request_id="retried"))

    assert (first.id, first.seed) == (again.id, again.seed)
    assert isinstance(await refusal_of(start(bot, request_id="retried", games=11)), Conflict)


async def test_runs_are_listed_newest_first_in_pages(bot):
    started = [(await start(bot)).id for _ in range(3)]

    first = await bot.ListRuns(api.ListRunsRequest(page_size=2))
    second = await bot.ListRuns(api.ListRunsRequest(page_size=1, page_token=first.next_page_token))

    assert [run.id for run in (*first.runs, *second.runs)] == started[::-1]


async def test_runs_are_found_by_game_and_by_bot(bot):
    flip7 = await start(bot, bots=["threshold:31", "gambler"])
    vengeance = await start(bot, game="vengeance", bots=["threshold:32", "gambler"])
    await start(bot)

    async def newest(**search):
        return [run.id for run in (await bot.ListRuns(api.ListRunsRequest(page_size=1, **search))).runs]

    assert await newest(game="vengeance") == await newest(bot="Threshold") == [vengeance.id]
    assert await newest(bot="threshold:31") == await newest(game="flip7", bot="threshold") == [flip7.id]
    assert await newest(bot="thresh") == []
    assert "flip7" in (await refusal_of(newest(game="chess"))).message


@pytest.mark.parametrize(
    ("request_", "kind", "named"),
    [
        ({"bots": ["nobody"]}, BadInput, "tactician"),
        ({"game": "chess"}, BadInput, "flip7"),
        ({"rules": {"freeze": "melt"}}, BadInput, "bank, zero"),
        ({"bots": ["gambler"] * 37}, BadInput, "1 to 36"),
        ({"games": 0}, BadInput, "1,000,000,000"),
        ({"games": 1_000_000_000}, Exhausted, "FLIPDECK_ARENA_LOG_BYTES"),
    ],
)
async def test_a_bad_run_is_refused_and_nothing_is_stored(bot, request_, kind, named):
    before = await bot.ListRuns(api.ListRunsRequest(page_size=1))

    error = await refusal_of(start(bot, **request_))

    assert isinstance(error, kind)
    assert named in error.message
    assert [r.id for r in (await bot.ListRuns(api.ListRunsRequest(page_size=1))).runs] == [
        r.id for r in before.runs
    ]


async def test_an_unknown_run_cannot_be_cancelled(bot):
    assert isinstance(await refusal_of(bot.CancelRun(api.CancelRunRequest(run_id="nope"))), NotFound)
    assert isinstance(await refusal_of(bot.DeleteRun(api.DeleteRunRequest(run_id="*"))), BadInput)


async def test_a_run_of_another_revision_is_not_played_and_fails_in_the_end(log):
    record = plan(api.StartRunRequest(bots=BOTS, games=1), window=1)
    record.run.bot_revisions["gambler"] += 1
    await log.runs.start(record)

    await log.batch_jobs.put(record.run.id, 0, note=str(time.time() - REVISION_PATIENCE_SECONDS).encode())

    assert "revisions" in (await ended(log, record.run.id)).failure
    assert await log.arena.stored(record.run.id) == set()
