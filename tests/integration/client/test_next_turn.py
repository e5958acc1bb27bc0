"""`next_turn()` waits on a watch, which must neither hold a player back nor outlive its use."""

import asyncio
import signal
import subprocess
import sys
import time

import grpc
import pytest

from flipdeck.client import AsyncClient, Client, transport
from flipdeck.client import seat as seat_module
from flipdeck.client.shared_stream import TableWatch
from flipdeck.client.turns import turn_watch
from flipdeck.errors import Forbidden, NotNow, Unavailable
from flipdeck.wire.events import view_events
from tests.support import eventually, eventually_async
from tests.support.play_tap import PlayTap
from tests.support.replica import attentive_replica
from tests.support.tables import cautious

pytestmark = pytest.mark.timeout(60)
# With this seed, the host has the first choice and the guest the second.
PAIR = {"seats": 2, "seed": "plain", "turn_seconds": 600, "bot_pace_seconds": 0, "rules": {"target": 60}}

WATCHES = []

INTERRUPTED = """
import sys
from flipdeck.client import Client

seat = Client(sys.argv[1]).join_table("Bo", table_id=sys.argv[2])
try:
    seat.next_turn()
except KeyboardInterrupt:
    print("interrupted", flush=True)
print(seat.next_turn().seat)
"""


@pytest.fixture(autouse=True)
def no_idling(monkeypatch):
    """Or it would close, in the end, the watches that something else should have."""
    monkeypatch.setattr(turn_watch, "IDLE_SECONDS", 600)


@pytest.fixture(autouse=True)
def track_watches(monkeypatch):
    made = TableWatch.__init__
    monkeypatch.setattr(TableWatch, "__init__", lambda self, *how: WATCHES.append(self) or made(self, *how))
    WATCHES.clear()


@pytest.fixture
async def client(stack):
    async with AsyncClient(stack.table) as opened:
        yield opened


def open_watches():
    return [watch for watch in WATCHES if watch.is_open]


async def until_watches(count):
    async def are_open():
        return len(open_watches()) == count

    await eventually_async(are_open)


async def waiting(seat):
    """A `next_turn` that has opened its watch."""
    count = len(open_watches()) + 1
    turn = asyncio.create_task(seat.next_turn())
    await until_watches(count)
    return turn


async def pair(hosts_client, guests_client, **settings):
    """A game in which the guest has waited for a turn, and has it now."""
    host = await hosts_client.create_table("Ada", **PAIR | settings)
    guest = await guests_client.join_table("Bo", table_id=host.table_id)
    turn = await waiting(guest)
    await host.start()
    await host.act("stay")
    assert (await turn).seat == 2
    assert len(open_watches()) == 1
    return host, guest


async def test_a_game_is_played_with_next_to_no_reads_and_each_event_is_heard_once(stack, monkeypatch):
    monkeypatch.setattr(seat_module, "_AWAY_SECONDS", 600)
    heard = {1: [], 2: []}

    async def play(seat):
        while view := await seat.next_turn():
            heard[seat.number] += view.events
            await seat.act(cautious(view))
        heard[seat.number] += (await seat.last_view()).events

    async with PlayTap(stack.table) as tap, AsyncClient(tap.address) as client:
        host = await client.create_table("Ada", **PAIR | {"rules": {"target": 120}})
        guest = await client.join_table("Bo", table_id=host.table_id)
        await asyncio.gather(play(host), play(guest), host.start())

        assert tap.commands["get"] <= 2 < tap.commands["act"]
        events = list(view_events((await client.get_table(host.table_id, 0)).events))
        assert heard == {1: events, 2: events}
        await until_watches(0)


async def test_a_move_answers_the_version_that_was_seen_though_the_watch_has_a_later_one(client):
    _, guest = await pair(client, client)
    seen = guest.update.version
    later = await (await client.resume(guest.save())).act("hit")

    async def has_arrived():
        return open_watches()[0].on_stream.latest.version >= later.version

    await eventually_async(has_arrived)

    assert guest.update.version == seen
    assert await guest.try_act("stay") is None


@pytest.mark.parametrize("blocks_the_loop", [False, True])
async def test_a_player_who_was_away_gets_the_latest_turn(stack, client, blocks_the_loop):
    host, guest = await pair(client, client, rules={"target": 300})
    while guest.update.view.legal:
        await guest.act("stay")

    def play_on_elsewhere():
        with Client(stack.table) as other:
            seats, turns = {seat.number: other.resume(seat.save()) for seat in (host, guest)}, 0
            while True:
                seat = seats[other.get_table(host.table_id).view.turn]
                seat.refresh()
                if (turns := turns + (seat.number == 2)) == 3:
                    time.sleep(seat_module._AWAY_SECONDS)
                    return seat.update.version
                seat.act(cautious(seat.view))

    latest = play_on_elsewhere() if blocks_the_loop else await asyncio.to_thread(play_on_elsewhere)

    assert (await guest.next_turn()).legal
    assert guest.update.version == latest


async def test_a_waiting_player_takes_the_seat_back_from_a_stand_in(client):
    host = await client.create_table("Ada", **PAIR)
    guest = await client.join_table("Bo", table_id=host.table_id)
    await host.start()
    elsewhere = await client.resume(guest.save())
    turn = await waiting(guest)

    left = await elsewhere.leave()
    await host.refresh()
    while host.update.version == left.version:
        await host.refresh(10)
    await host.act("stay")

    assert (await turn).seat == 2
    assert not guest.has_stand_in


async def test_a_waiting_player_who_is_replaced_in_the_lobby_is_told(client):
    host = await client.create_table("Ada", **PAIR)
    turn = await waiting(await client.join_table("Bo", table_id=host.table_id))
    await eventually_async(lambda: is_connected(host, 2))

    await host.kick(2)
    await host.seat_bot(2, "gambler")

    with pytest.raises(Forbidden):
        await turn
    await until_watches(0)


async def test_a_wait_rides_out_a_broken_stream_and_ends_with_the_clients_patience(
    client, wires, monkeypatch
):
    monkeypatch.setattr(transport, "_LONGEST_PAUSE_SECONDS", 0.05)
    async with AsyncClient(wires[0].address, patience=1) as far:
        host, guest = await pair(client, far)
        await guest.act("stay")
        wires[0].reset()
        await until_watches(0)
        playing = asyncio.create_task(host.play(cautious))
        await guest.play(cautious)
        assert (await playing).version == guest.update.version

        turn = await waiting(await far.create_table("Bo", **PAIR))
        wires[0].close()

        with pytest.raises(Unavailable):
            await turn
        assert open_watches() == []


async def test_a_wait_that_times_out_closes_its_watch_and_loses_nothing(client):
    host = await client.create_table("Ada", **PAIR)
    guest = await client.join_table("Bo", table_id=host.table_id)
    with pytest.raises(TimeoutError):
        async with asyncio.timeout(None) as limit:
            opened = asyncio.create_task(until_watches(1))
            opened.add_done_callback(lambda _: limit.reschedule(0))
            await guest.next_turn()
    await until_watches(0)

    await host.start()
    await host.act("stay")

    events = (await client.game_log(host.table_id)).events
    assert list((await guest.next_turn()).events) == list(view_events(events))


@pytest.mark.parametrize("ending", ["cancelled", "left", "dropped"])
async def test_the_watch_ends_with_the_table_or_the_seat(client, ending):
    host, guest = await pair(client, client)

    if ending == "cancelled":
        await host.cancel()
    elif ending == "left":
        await guest.leave()
    else:
        del guest

    await until_watches(0)


async def test_a_client_that_closes_ends_its_watches_though_the_channel_is_not_its_own(stack, client):
    async with grpc.aio.insecure_channel(stack.table) as channel:
        async with AsyncClient(channel) as borrower:
            _, guest = await pair(client, borrower)

        assert open_watches() == []
        assert (await guest.refresh()).view.legal


async def test_a_wait_ends_when_its_client_closes(stack):
    async with AsyncClient(stack.table) as client:
        turn = await waiting(await client.create_table("Ada", **PAIR))

    with pytest.raises(NotNow, match="has been closed"):
        await turn
    await until_watches(0)


async def is_connected(host, number):
    return number in (await host.presence()).connected


@pytest.fixture
async def near(stack):
    async with attentive_replica(stack) as address, AsyncClient(address) as opened:
        yield opened


async def test_a_seat_that_is_kept_but_not_used_stops_being_connected(near, monkeypatch):
    host = await near.create_table("Ada", **PAIR)
    guest = await near.join_table("Bo", table_id=host.table_id)
    turn = await waiting(guest)
    await eventually_async(lambda: is_connected(host, 2))
    monkeypatch.setattr(turn_watch, "IDLE_SECONDS", 0.2)
    await host.start()
    await host.act("stay")
    await turn

    async def has_gone():
        return not await is_connected(host, 2)

    await eventually_async(has_gone)
    assert open_watches() == []
    assert (await guest.act("stay")).version == (await host.refresh()).version


def test_ctrl_c_ends_a_wait_and_a_program_exits_quietly_with_its_stream_open(stack):
    with Client(stack.table) as client:
        host = client.create_table("Ada", **PAIR)
        command = [sys.executable, "-c", INTERRUPTED, stack.table, host.table_id]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as program:
            try:
                eventually(lambda: 2 in host.presence().connected)
                program.send_signal(signal.SIGINT)
                assert program.stdout.readline() == "interrupted\n"
                host.start()
                host.act("stay")

                assert program.communicate(timeout=30) == ("2\n", "")
            finally:
                program.kill()
