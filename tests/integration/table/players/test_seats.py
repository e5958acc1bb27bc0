"""A player's seats, their name at a table, and who is connected."""

import asyncio
import re

import pytest

from flipdeck.client import new_guest_key
from flipdeck.errors import Exhausted, Forbidden, Unauthenticated
from flipdeck.v1.table_pb2 import PHASE_FINISHED
from flipdeck.v1.table_service_pb2 import WatchRequest
from flipdeck.v1.table_service_pb2_grpc import TableServiceStub
from flipdeck.wire.channels import open_channel
from tests.support import eventually_async
from tests.support.replica import attentive_replica, table_replica

PATIENT = {"lobby_seconds": 600, "turn_seconds": 600}


def stay(view):
    return view.legal[-1]


async def test_a_new_device_finds_the_seat_and_plays_it(stack, replica, client_at):
    key = new_guest_key()
    phone, laptop = [await client_at(address, player=key) for address in (stack.table, replica)]
    first = await phone.create_table("Ada", private=True, seats=2, rules={"target": 20}, bot_pace_seconds=0)
    joined, seat = await laptop.join_table("Other", code=first.code), await laptop.seat_at(first.table_id)

    assert [player.name for player in joined.update.table.players] == ["Ada"]
    assert (joined.number, joined.token, seat.number, seat.code) == (1, "", 1, first.code)
    await seat.start()
    resumed = await laptop.resume(seat.save())
    assert (await resumed.play(stay)).table.phase == PHASE_FINISHED


async def test_a_new_name_and_an_erasure_show_at_every_replica_and_to_watchers(stack, replica, client_at):
    ada, onlooker = await client_at(stack.table), await client_at(replica, player=None)
    seat = await ada.create_table("Ada", **PATIENT)
    await onlooker.join_table("Bo", table_id=seat.table_id)
    updates = onlooker.watch(seat.table_id)
    await anext(updates)

    async def is_called(name):
        return (await onlooker.get_table(seat.table_id)).table.players[0].name == name

    await ada.rename("Countess")
    await eventually_async(lambda: is_called("Countess"))
    await ada.forget_me()

    left, first = await anext(updates), await anext(onlooker.watch(seat.table_id, 0))
    assert [player.name for player in left.table.players] == ["Bo"]
    assert first.table.players[0].name == "Former player"
    assert not re.search(b"Ada|Countess", left.SerializeToString() + first.SerializeToString())
    with pytest.raises(Unauthenticated, match="withdrawn"):
        await ada.seat_at(seat.table_id)


async def test_a_late_friend_previews_the_table_and_takes_a_bots_seat(stack, client_at):
    ada, bo = await client_at(stack.table), await client_at(stack.table)
    host = await ada.create_table("Ada", private=True, start=True, seats=2, seed="plain", **PATIENT)
    assert (await bo.preview_table(host.code.lower())).table.id == host.table_id

    await host.change_settings(late_joining=True)
    late = await bo.join_table("Bo", code=host.code)
    await host.act("stay")

    assert (late.number, (await late.next_turn()).seat) == (2, 2)


async def test_a_seat_that_was_handed_to_a_bot_is_asked_again_next_round(stack, client_at):
    seat = await (await client_at(stack.table)).create_table(start=True, seed="plain", bot_pace_seconds=0)
    await seat.next_turn()

    await seat.delegate("threshold:20")

    assert (await seat.next_turn()).round > 1


@pytest.fixture
async def two_replicas(stack):
    async with attentive_replica(stack) as one, attentive_replica(stack) as other:
        yield one, other


async def test_a_watcher_hears_somebody_connect_to_another_replica_and_go(two_replicas, client_at):
    one, other = two_replicas
    ada = await (await client_at(one, player=None)).create_table("Ada", **PATIENT)
    bo = await (await client_at(other)).join_table("Bo", table_id=ada.table_id)
    async with open_channel(one) as channel:
        request = WatchRequest(table_id=ada.table_id, seat_token=ada.token, presence=True)
        watch = TableServiceStub(channel).Watch(request)

        async def hears(*seats):
            response = await watch.read()
            return list(
                (response.presence if response.heartbeat else response.update.presence).connected
            ) == [*seats]

        watching = asyncio.ensure_future(anext(bo.watch()))
        await eventually_async(lambda: hears(1, 2))
        watching.cancel()
        await eventually_async(lambda: hears(1))

    assert not (await ada.refresh()).HasField("presence")
    await ada.start()
    await bo.leave()
    assert (await ada.presence()).stand_ins == [2]


@pytest.mark.slow
async def test_the_role_of_a_host_who_has_gone_passes_to_somebody_who_is_there(stack, client_at):
    async with attentive_replica(stack, host_seconds=1) as address:
        ada, bo, cy = [await client_at(address) for _ in range(3)]
        host = await ada.create_table("Ada", **PATIENT)
        await bo.join_table("Bo", table_id=host.table_id)
        waiting = await cy.join_table("Cy", table_id=host.table_id)

        async for update in waiting.watch():
            if update.table.host == 3:
                break

        assert update.notices[0].text == "Cy is now the host."
        assert len((await waiting.kick(2)).table.players) == 2


async def test_a_player_sits_at_only_so_many_open_tables(stack, client_at):
    async with table_replica(stack, tables_per_player=2) as address:
        client = await client_at(address)
        first, _ = [await client.create_table(**PATIENT) for _ in range(2)]

        async def open_tables_are(count):
            return sum([mine.table.phase < PHASE_FINISHED async for mine in client.my_tables()]) == count

        await eventually_async(lambda: open_tables_are(2))
        with pytest.raises(Exhausted, match="as many open tables"):
            await client.create_table()
        await first.rejoin()
        await first.cancel()
        await eventually_async(lambda: open_tables_are(1))
        await client.create_table()


@pytest.mark.parametrize("has_left", [False, True])
async def test_returning_to_a_seat_does_not_bring_an_erased_name_back(stack, client_at, has_left):
    host, player = await (await client_at(stack.table)).create_table("Ada"), await client_at(stack.table)
    seat = await player.join_table("Erased", table_id=host.table_id)
    saved = seat.save()
    if has_left:
        await seat.leave()
    await player.forget_me()

    with pytest.raises(Unauthenticated, match="withdrawn"):
        await player.resume(saved)
    with pytest.raises(Forbidden, match="forgotten"):
        await (await client_at(stack.table, player=None)).resume(saved)
    assert "Erased" not in f"{saved} {await host.refresh()}"
