import asyncio
import random

import grpc
import pytest

from flipdeck.client.play_stream import PlayStream
from flipdeck.errors import NotFound
from flipdeck.v1 import table_service_pb2 as api
from flipdeck.v1.table_pb2 import Update
from flipdeck.wire.channels import open_channel
from tests.support.tables import Seat, cautious, is_closed


async def test_a_watcher_that_reconnects_at_random_sees_every_version_once_and_in_order(stub, other):
    table = await Seat.create(stub, bots_only=True, bot_pace_seconds=0.003, seed="1", rules={"target": "80"})
    luck, seen = random.Random(1), []

    while not seen or not is_closed(seen[-1]):
        call = luck.choice([stub, other]).Watch(api.WatchRequest(table_id=table.id, after_version=len(seen)))
        for _ in range(luck.randrange(12)):
            if (response := await call.read()) is not grpc.aio.EOF and not response.heartbeat:
                seen.append(response.update)
        call.cancel()

    assert len(seen) > 3 * 12, "too few to have reconnected three times"
    assert [update.version for update in seen] == list(range(1, len(seen) + 1))
    numbers = [event.number for update in seen for event in update.events]
    assert numbers == list(range(1, len(numbers) + 1))
    assert seen == await table.history()
    assert not any(update.view.legal for update in seen)


async def test_one_play_stream_carries_many_seats(stack, stub):
    seats = [await Seat.create(stub, rules={"target": "20"}) for _ in range(5)]

    async def play(stream, seat):
        updates = asyncio.Queue()
        request = api.WatchRequest(table_id=seat.id, seat_token=seat.token)
        watch = stream.watch(
            api.PlayCommand(watch=request), lambda news: isinstance(news, Update) and updates.put_nowait(news)
        )
        while not is_closed(update := await updates.get()):
            if update.view.legal:
                moved = await stream.act(seat.move(cautious(update.view), version=update.version), watch)
                assert moved.version == update.version + 1
        return update.table.id

    async with open_channel(stack.table) as channel, PlayStream.over(channel) as stream:
        with pytest.raises(NotFound):
            await stream.get(api.GetTableRequest(table_id="nosuchtable"))

        assert await asyncio.gather(*(play(stream, seat) for seat in seats)) == [seat.id for seat in seats]


async def test_a_table_is_opened_and_left_on_a_play_stream(stack):
    async with open_channel(stack.table) as channel, PlayStream.over(channel) as stream:
        opened = await stream.ask(api.PlayCommand(create=api.CreateTableRequest(name="Ada")))
        leave = api.LeaveTableRequest(table_id=opened.grant.table_id, seat_token=opened.grant.seat_token)
        left = await stream.ask(api.PlayCommand(leave=leave))

    assert (opened.grant.seat, opened.update.table.players[0].name, is_closed(left.update)) == (
        1,
        "Ada",
        True,
    )


async def test_a_play_stream_ends_once_all_that_was_sent_is_answered(stub):
    seat = await Seat.create(stub, start=False)
    commands = [api.PlayCommand(tag=1, get=api.GetTableRequest(table_id=seat.id)), api.PlayCommand(tag=2)]

    results = {
        r.tag: r async for page in stub.Play(iter([api.PlayRequest(commands=commands)])) for r in page.results
    }

    assert (results[1].update.version, results[2].refusal.reason) == (1, "BAD_COMMAND")
