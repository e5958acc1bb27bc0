"""Quick match and rematch, through two replicas."""

import asyncio
import secrets
from collections import Counter

import pytest

from flipdeck.client import new_guest_key
from flipdeck.errors import FlipdeckError
from flipdeck.runtime.tasks import cancel
from flipdeck.tables.caller import Caller
from flipdeck.tables.commands import quick_match
from flipdeck.tables.commands.rematches import OpenRematch, people_at, rematch_of
from flipdeck.v1.table_pb2 import PHASE_FINISHED, PHASE_LOBBY, PHASE_PLAYING, TableSettings
from flipdeck.v1.table_service_pb2 import QuickMatchRequest, WatchRequest
from flipdeck.v1.table_service_pb2_grpc import TableServiceStub
from flipdeck.wire.channels import open_channel
from flipdeck_table.timers import attendance
from tests.support.replica import Replica, attentive_replica, table_replica
from tests.support.table_service import table_service
from tests.support.waiting import eventually_async

SHORT = {"rules": {"target": 1}, "bot_pace_seconds": 0}


def own_pool(**settings):
    return {"labels": {"test": secrets.token_hex()}, "lobby_seconds": 600, "turn_seconds": 600} | settings


def stay(view):
    return view.legal[-1]


async def assert_full_tables(seats, client, size):
    assert set(Counter(seat.table_id for seat in seats).values()) == {size}
    await asyncio.gather(*(seat.refresh() for seat in seats))
    assert len({(seat.table_id, seat.number) for seat in seats}) == len(seats)
    for table_id in {seat.table_id for seat in seats}:
        table = (await client.get_table(table_id)).table
        assert (table.phase, [player.human for player in table.players]) == (PHASE_PLAYING, [True] * size)


async def test_thirty_quick_matches_at_once_fill_ten_tables(stack, replica, client_at):
    clients, pool = (
        [await client_at(a) for a in [stack.table, replica] * 15],
        own_pool(seats=3, lobby_seconds=0),
    )

    seats = await asyncio.gather(*(client.quick_match("Guest", **pool) for client in clients))

    await assert_full_tables(seats, clients[0], 3)
    assert (await seats[0].refresh()).table.rated


async def test_a_replica_that_dies_amid_quick_matches_strands_nobody(stack, client_at):
    with Replica(stack) as doomed:
        client, pool = await client_at(f"{stack.table},{doomed.address}", player=None), own_pool(seats=3)
        calls = [asyncio.ensure_future(client.quick_match(f"Guest {n}", **pool)) for n in range(60)]
        await asyncio.wait(calls, return_when=asyncio.FIRST_COMPLETED)
        doomed.process.kill()

        await assert_full_tables(await asyncio.gather(*calls), client, 3)


async def test_a_quick_match_that_is_asked_again_finds_the_same_seat(stack, replica):
    settings = TableSettings(**own_pool(seats=2))
    first, second = (QuickMatchRequest(settings=settings, seat_token=secrets.token_hex()) for _ in range(2))
    async with open_channel(stack.table) as one, open_channel(replica) as other:
        grants = [
            (await TableServiceStub(channel).QuickMatch(request)).grant
            for request, channel in (
                (first, one),
                (first, other),
                (second, other),
                (first, one),
                (second, one),
            )
        ]

    # The start draws the seats afresh.
    assert [grant.seat for grant in grants] in ([1, 1, 2, 1, 2], [1, 1, 1, 2, 1])
    assert len({grant.table_id for grant in grants}) == 1


async def test_a_player_waits_in_one_seat_and_then_gets_bots_and_may_look_again(stack, replica, client_at):
    key, pool = new_guest_key(), own_pool(seats=2)
    phone, laptop = [await client_at(address, player=key) for address in (stack.table, replica)]
    one, other = await asyncio.gather(phone.quick_match(**pool), laptop.quick_match(**pool))
    assert (one.table_id, one.number, one.update.table.phase) == (other.table_id, other.number, PHASE_LOBBY)

    brief = pool | {"lobby_seconds": 0.2}
    seat = await phone.quick_match(**brief)
    await seat.next_turn()

    assert sorted(player.human for player in seat.update.table.players) == [False, True]
    assert not seat.update.table.rated
    assert (await phone.quick_match(**brief)).table_id != seat.table_id


async def test_a_player_with_two_tokens_finds_the_same_tables_at_each_retry(stack, client_at):
    pool, metadata = own_pool(seats=2), [("authorization", f"Bearer {new_guest_key()}")]
    async with open_channel(stack.table) as channel:

        async def ask(token):
            request = QuickMatchRequest(settings=TableSettings(**pool), seat_token=token * 16)
            return (await TableServiceStub(channel).QuickMatch(request, metadata=metadata)).grant.table_id

        first = [await ask("a"), await ask("b")]
        await (await client_at(stack.table)).quick_match(**pool)
        second = await ask("c")
        await (await client_at(stack.table)).quick_match(**pool)

        assert first[0] == first[1] != second
        assert [await ask(token) for token in "abc"] == [*first, second]


async def test_a_quick_match_passes_over_somebody_who_has_gone_but_not_one_who_polls(
    stack, client_at, monkeypatch
):
    for module in (quick_match, attendance):
        monkeypatch.setattr(module, "GRACE_MS", 0)
    async with attentive_replica(stack) as address:
        pool, clients = own_pool(seats=3), [await client_at(address) for _ in range(3)]
        polling = await clients[0].quick_match(**pool)
        poll = asyncio.ensure_future(keep_polling(polling))

        async def only_the_poller_is_there():
            return (await polling.presence()).connected == [1] and await is_seen(polling)

        async def is_seen(seat):
            return seat.number in (await clients[2].get_table(seat.table_id)).presence.connected

        await eventually_async(only_the_poller_is_there)
        gone = await clients[1].quick_match(**pool)
        await eventually_async(lambda: is_seen(gone))
        await eventually_async(only_the_poller_is_there)

        last = await clients[2].quick_match(**pool)

        await cancel(poll)
        table, staying = last.update.table, [(await clients[n].me()).player_id for n in (0, 2)]
        assert (table.id, table.phase) == (polling.table_id, PHASE_LOBBY)
        assert [player.player_id for player in table.players] == staying


async def keep_polling(seat):
    while True:
        await seat.refresh(wait_seconds=5)


async def test_a_waiting_quick_match_is_not_listed_and_cannot_be_joined(stack, client_at):
    seat = await (await client_at(stack.table)).quick_match(**own_pool(seats=2))
    rival = await client_at(stack.table)

    with pytest.raises(FlipdeckError, match="Nobody chooses their table"):
        await rival.join_table(table_id=seat.table_id)
    assert seat.table_id not in [table.id async for table in rival.list_tables()]


async def test_a_rematch_counts_the_open_tables_but_not_the_game_that_has_ended(stack, client_at):
    async with table_replica(stack, tables_per_player=1) as strict:
        clients = [await client_at(strict), await client_at(strict)]
        ada, bo = await finished_game(clients)
        assert [mine async for mine in clients[1].my_tables(PHASE_FINISHED)]
        other = await clients[1].create_table()
        assert [mine async for mine in clients[1].my_tables(PHASE_LOBBY)]
        new = await ada.rematch()

        with pytest.raises(FlipdeckError, match="as many open tables"):
            await bo.rematch()
        await other.leave()
        assert (await bo.rematch()).table_id == new.table_id


@pytest.mark.parametrize("settings", [{"private": True}, {"lobby_seconds": 3601}, {"late_joining": True}])
async def test_a_quick_match_refuses_what_would_not_be_one(stack, client_at, settings):
    with pytest.raises(FlipdeckError, match="quick match"):
        await (await client_at(stack.table)).quick_match(**settings)


async def finished_game(clients, **settings):
    host = await clients[0].create_table("Ada", seats=len(clients) + 1, **SHORT | settings)
    seats = [host, *[await c.join_table("Bo", table_id=host.table_id, code=host.code) for c in clients[1:]]]
    await host.start()
    await asyncio.gather(*(seat.play(stay) for seat in seats))
    return seats


@pytest.mark.parametrize("credential", [{}, {"player": None}], ids=["guests", "seat tokens"])
async def test_racing_rematches_give_one_private_table(stack, replica, client_at, credential):
    clients = [await client_at(address, **credential) for address in [stack.table, replica] * 2]
    old = await finished_game(clients, private=True)

    new = await asyncio.gather(*(seat.rematch() for seat in old))

    assert len({(seat.table_id, seat.code) for seat in new}) == 1
    assert [seat.number for seat in new] == [5, 1, 2, 3]
    assert new[0].code not in ("", old[0].code)
    last, *_ = await asyncio.gather(*(seat.play(stay) for seat in new))
    assert (last.table.phase, last.table.settings) == (PHASE_FINISHED, old[0].update.table.settings)
    assert (await old[0].refresh()).table.rematch_id == new[0].table_id
    assert (await (await client_at(stack.table)).get_table(old[0].table_id)).table.rematch_id == ""


async def test_everybody_who_waits_at_the_old_table_learns_of_the_rematch(stack, replica, client_at):
    ada, bo = await finished_game([await client_at(stack.table), await client_at(replica)])
    waiting = asyncio.ensure_future(bo.wait_for_rematch())
    async with open_channel(replica) as channel:
        watch = TableServiceStub(channel).Watch(WatchRequest(table_id=bo.table_id, until_rematch=True))
        await watch.read()

        new = await ada.rematch()

        while (heard := await watch.read()).heartbeat:
            pass
    for update in (await waiting, heard.update):
        assert (update.table.rematch_id, update.notices[0].text) == (new.table_id, "Ada wants to play again.")
    assert [(p.name, p.held) for p in new.update.table.players[::2]] == [("Bo", True), ("Ada", False)]


async def test_playing_a_held_seat_from_my_tables_accepts_the_rematch(stack, client_at):
    clients = [await client_at(stack.table), await client_at(stack.table)]
    ada, _ = await finished_game(clients, lobby_seconds=600)
    new = await ada.rematch()

    held = await clients[1].seat_at(new.table_id)
    last, _ = await asyncio.wait_for(asyncio.gather(held.play(stay), new.play(stay)), 30)

    assert (last.table.phase, last.table.players[0].human) == (PHASE_FINISHED, True)


async def test_a_wait_for_a_rematch_can_time_out(stack, client_at):
    ada, bo = await finished_game([await client_at(stack.table), await client_at(stack.table)])
    for timeout in (0, 0.1):
        with pytest.raises(TimeoutError, match="Nobody asked"):
            await bo.wait_for_rematch(timeout)
    for timeout in (-1, float("nan")):
        with pytest.raises(FlipdeckError, match="timeout must be"):
            await bo.wait_for_rematch(timeout)

    new = await ada.rematch()

    assert (await bo.wait_for_rematch(timeout=0)).table.rematch_id == new.table_id


async def test_a_rematch_that_was_cut_off_between_its_two_commits_is_finished(stack, client_at):
    ada, bo = await finished_game([await client_at(stack.table), await client_at(stack.table)])
    async with table_service(stack) as service:
        old = (await service.cache.read(ada.table_id)).table
        opened, command = (
            rematch_of(old, Caller.with_token(ada.token)),
            OpenRematch(old.seating, 1, people_at(old)),
        )
        half_done = await service.opener.open(opened, f"rematch {old.opened.bot_token}", command)

    assert (await bo.rematch()).update.table.phase == PHASE_PLAYING
    assert (await ada.refresh()).table.rematch_id == (await ada.rematch()).table_id == half_done.id


async def test_a_replica_that_dies_amid_rematches_strands_nobody(stack, client_at):
    with Replica(stack) as doomed:
        client = await client_at(f"{stack.table},{doomed.address}", player=None)
        games = await asyncio.gather(*(finished_game([client] * 3) for _ in range(10)))
        calls = [[asyncio.ensure_future(seat.rematch()) for seat in seats] for seats in games]
        await asyncio.wait([call for game in calls for call in game], return_when=asyncio.FIRST_COMPLETED)
        doomed.process.kill()

        for game in calls:
            seats = await asyncio.gather(*game)
            assert (len({seat.table_id for seat in seats}), [seat.number for seat in seats]) == (1, [4, 1, 2])
            assert (await seats[0].refresh()).table.phase == PHASE_PLAYING
