import asyncio

import grpc
import psutil
import pytest

from flipdeck.client import AsyncClient
from flipdeck.client.play_stream import PlayStream
from flipdeck.errors import Exhausted, NotFound
from flipdeck.v1 import table_service_pb2 as api
from flipdeck.v1.advice_pb2 import AdviseRequest
from flipdeck.v1.advice_pb2_grpc import AdviceServiceStub
from flipdeck.v1.stats_service_pb2 import GetGameLogRequest, WatchRunResultsRequest
from flipdeck.v1.stats_service_pb2_grpc import StatsServiceStub
from flipdeck.v1.table_service_pb2_grpc import TableServiceStub
from flipdeck.wire.channels import open_channel
from flipdeck.wire.status import error_from_rpc
from tests.support.links import Link
from tests.support.replica import table_replica
from tests.support.tables import Seat, is_closed, refused


async def test_past_a_limit_a_replica_refuses(stack, stub, stub_at):
    seat = await Seat.create(stub, start=False)
    async with table_replica(stack, max_open_tables=1, max_streams=1, calls_per_second=20) as replica:
        seat.stub = small = await stub_at(replica)
        first, second = (small.Watch(api.WatchRequest(table_id=seat.id)) for _ in range(2))
        reads = await asyncio.gather(first.read(), second.read(), return_exceptions=True)

        assert sum(isinstance(read, grpc.RpcError) for read in reads) == 1
        assert (await refused(Seat.create(small))).reason == "TOO_MANY_TABLES"
        assert (await refused(asyncio.gather(*(seat.get() for _ in range(500))))).reason == "RATE_LIMITED"


@pytest.mark.slow
async def test_a_log_that_is_nearly_full_refuses_new_tables_and_lets_open_ones_finish(
    own_stack, stub_at, tmp_path
):
    # An archive that cannot be written, since one that works would make room.
    (tmp_path / "a file").touch()
    env = {"FLIPDECK_TABLE_LOG_BYTES": "60kB", "FLIPDECK_ARCHIVE_URL": tmp_path / "a file" / "archive"}
    stub = await stub_at(own_stack(env=env).table)
    seat = await Seat.create(stub, seats=1, rules={"target": "30"})

    async def fill():
        while True:
            await (await Seat.create(stub, bots_only=True, seats=1, rules={"target": "20"})).until(is_closed)

    error = await refused(fill())

    assert (type(error), error.reason) == (Exhausted, "LOG_FULL")
    assert is_closed(await seat.play_to_the_end())


@pytest.mark.slow
async def test_an_overloaded_replica_refuses_at_once_and_says_when_to_retry(own_stack, stub_at):
    stack = own_stack(env={"FLIPDECK_MAX_COMMANDS": 20})
    seat = await Seat.create(await stub_at(stack.table), start=False)
    nats = psutil.Process(stack.pids()["nats"])

    nats.suspend()
    try:
        calls = [asyncio.ensure_future(seat.get()) for _ in range(30)]
        error = await refused(next(asyncio.as_completed(calls)))
    finally:
        nats.resume()

    assert (error.reason, error.retry_seconds) == ("OVERLOADED", 0.25)
    assert any(
        not isinstance(outcome, Exception) for outcome in await asyncio.gather(*calls, return_exceptions=True)
    )


async def test_a_wrong_guess_at_a_table_costs_as_much_as_joining_whatever_the_call(stack):
    async def on_a_play_stream(channel):
        async with PlayStream.over(channel) as stream:
            await stream.get(api.GetTableRequest(table_id="guess"))

    guesses = [
        lambda channel: TableServiceStub(channel).GetTable(api.GetTableRequest(table_id="guess")),
        lambda channel: TableServiceStub(channel).Watch(api.WatchRequest(table_id="guess")).read(),
        lambda channel: TableServiceStub(channel).Act(api.ActRequest(table_id="guess", move="hit")),
        lambda channel: TableServiceStub(channel).LeaveTable(api.LeaveTableRequest(table_id="guess")),
        lambda channel: TableServiceStub(channel).StartGame(api.StartGameRequest(table_id="guess")),
        lambda channel: StatsServiceStub(channel).GetGameLog(GetGameLogRequest(game_id="guess")),
        on_a_play_stream,
    ]
    async with table_replica(stack, calls_per_second=1) as replica:
        for number, guess in enumerate(guesses):
            # Each comes from a host of its own, whose bucket holds two seconds' worth: two ordinary calls,
            # but not a call after one that cost ten.
            link = Link(replica, source=f"127.0.0.{number + 2}")
            async with link, open_channel(link.address) as channel:
                with pytest.raises((grpc.RpcError, NotFound), match="no table guess"):
                    await guess(channel)
                error = await refused(TableServiceStub(channel).ListGames(api.ListGamesRequest()))

            assert error.reason == "RATE_LIMITED"


async def test_relayed_streams_have_a_limit_of_their_own_and_leave_the_players_theirs(stack, stub):
    seat = await Seat.create(stub, start=False)
    async with (
        table_replica(stack, max_streams=8) as replica,
        open_channel(replica) as channel,
        AsyncClient(stack.table) as client,
    ):
        run = await client.start_run(["threshold:20"] * 2, 10_000_000)
        try:
            request = WatchRunResultsRequest(run_id=run.id)
            calls = [StatsServiceStub(channel).WatchRunResults(request) for _ in range(10)]
            reads = await asyncio.gather(*(call.read() for call in calls), return_exceptions=True)
            watched = await TableServiceStub(channel).Watch(api.WatchRequest(table_id=seat.id)).read()
        finally:
            await client.cancel_run(run.id)

    refusals = [error_from_rpc(read).reason for read in reads if isinstance(read, grpc.RpcError)]
    assert refusals == ["TOO_MANY_STREAMS"] * 8
    assert watched.update.version == 1


@pytest.mark.slow
async def test_a_flood_of_heavy_reads_is_kept_from_the_bot_service_and_moves_go_on(own_stack, stub_at):
    stack = own_stack()
    seat = await Seat.create(await stub_at(stack.table), seats=1, seed="plain")
    bot, question = psutil.Process(stack.pids()["bot"]), AdviseRequest(row={"cards": ["12", "11", "10"]})
    async with open_channel(stack.table) as channel:
        await AdviceServiceStub(channel).Advise(question)
        bot.suspend()
        try:
            calls = [asyncio.ensure_future(AdviceServiceStub(channel).Advise(question)) for _ in range(261)]
            error = await refused(next(asyncio.as_completed(calls, timeout=30)))
            moved = await seat.act()
        finally:
            bot.resume()
        await asyncio.gather(*calls, return_exceptions=True)

    assert (error.reason, error.retry_seconds, moved.version) == ("OVERLOADED", 0.25, 2)
