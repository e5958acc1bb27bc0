import asyncio

import pytest

from flipdeck.client import AsyncClient, Client, play_stream
from flipdeck.errors import Unavailable
from flipdeck.v1.table_pb2 import PHASE_FINISHED
from flipdeck.wire.channels import open_channel
from tests.support import free_address

SOLO = {"start": True, "seats": 1, "seed": "1"}


def cautious(view):
    return "stay" if "stay" in view.legal and view.me.points >= 20 else view.legal[0]


async def test_a_move_whose_answer_is_lost_is_made_once(stack, wires):
    async with AsyncClient(wires[0].address) as client, AsyncClient(stack.table) as direct:
        seat = await client.create_table("Ada", **SOLO)
        before = seat.update.version
        wires[0].losing_answers = True

        move = asyncio.create_task(seat.act(seat.view.legal[0]))
        await direct.get_table(seat.table_id, before, wait_seconds=20)
        wires[0].reset()

        assert (await move).version == (await direct.get_table(seat.table_id)).version == before + 1


async def test_a_table_stays_on_one_replica_until_that_fails(wires):
    async with AsyncClient(",".join(wire.address for wire in wires)) as client:
        seat = await client.create_table("Ada", **SOLO)
        await seat.refresh()
        before = {wire: wire.bytes_sent for wire in wires}
        for _ in range(20):
            await seat.refresh()
        spare, used = sorted(wires, key=lambda wire: wire.bytes_sent - before[wire])
        assert spare.bytes_sent - before[spare] < (used.bytes_sent - before[used]) / 5

        used.close()

        assert (await seat.play(cautious)).table.phase == PHASE_FINISHED


async def test_a_watch_that_is_cut_sees_every_version_once(stack, wires):
    async with AsyncClient(wires[0].address) as client, AsyncClient(stack.table) as direct:
        seat = await direct.create_table("Ada", rules={"target": 60}, **SOLO)
        seen = []

        async for update in client.watch(seat.table_id, 0):
            seen.append(update.version)
            if update.version % 3 == 0:
                wires[0].reset()
            if view := await seat.next_turn():
                await seat.act(cautious(view))

    assert len(seen) > 3
    assert seen == list(range(1, seat.update.version + 1))


async def test_a_watch_that_falls_silent_moves_to_another_replica(stack, wires, monkeypatch):
    monkeypatch.setattr(play_stream, "SILENCE_SECONDS", 1.5)
    async with AsyncClient(",".join(w.address for w in wires)) as client, AsyncClient(stack.table) as direct:
        seat = await direct.create_table("Ada", **SOLO)
        updates = client.watch(seat.table_id)
        first = await anext(updates)
        max(wires, key=lambda wire: wire.bytes_sent).losing_answers = True

        await seat.act(seat.view.legal[0])

        assert (await asyncio.wait_for(anext(updates), 15)).version == first.version + 1
        await updates.aclose()


@pytest.mark.slow
def test_a_game_rides_out_the_death_of_the_table_service(own_stack):
    stack = own_stack()
    views = []

    def kill_at_the_second_turn(view):
        views.append(view)
        if len(views) == 2:
            stack.kill("table")
        return cautious(view)

    with Client(stack.table) as client:
        last = client.create_table("Ada", **SOLO).play(kill_at_the_second_turn)

    assert len(views) > 2
    assert last.table.phase == PHASE_FINISHED


def test_patience_ends():
    with (
        Client(free_address(), patience=0.2) as client,
        pytest.raises(Unavailable, match="cannot be reached"),
    ):
        client.get_table("abc")


async def test_a_runs_games_come_once_each_though_the_stream_is_cut(wires):
    # A usual channel would have read all of these games before the first cut.
    async with open_channel(wires[0].address, reads_ahead=False) as channel, AsyncClient(channel) as client:
        run = await client.start_run(["threshold:20", "threshold:25"], 150, seed=1)
        async for _ in client.watch_run(run.id):
            pass
        ids = []

        async for log in client.run_logs(run.id, first=3):
            ids.append(log.header.id)
            if len(ids) in (1, 70, 148):
                wires[0].reset()
            if len(ids) == 70:
                wires[0].tripwire = run.id.encode()

        assert wires[0].tripwire is None, "the client never had to ask again"
        assert ids == [f"{run.id}:{number}" for number in range(3, 151)]
        assert [game.game_id async for game in client.run_summaries(run.id, first=3, last=9)] == ids[:7]
        await client.delete_run(run.id)
        assert run.id not in [listed.id async for listed in client.list_runs()]
