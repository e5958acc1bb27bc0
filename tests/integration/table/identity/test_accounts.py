"""Linking, bans and erasure, as players meet them at two replicas."""

import asyncio
import os
import secrets
import signal
from contextlib import AsyncExitStack, aclosing, asynccontextmanager

import pytest

from flipdeck.client import AsyncClient, Client, new_guest_key
from flipdeck.errors import FlipdeckError
from flipdeck.eventlog.connection import connect
from flipdeck.runtime.settings import Settings
from flipdeck.v1.table_pb2 import PHASE_ABANDONED, PHASE_FINISHED
from flipdeck.v1.table_service_pb2 import PlayCommand
from tests.support import eventually_async
from tests.support.calling import BACKEND_KEY, bearer, outcome
from tests.support.replica import table_replica
from tests.support.sockets import browser_at
from tests.support.web import http_client, running_web

PATIENT = {"lobby_seconds": 600, "turn_seconds": 600, "seed": "plain", "bot_pace_seconds": 10}


@pytest.fixture
async def other(stack, guards):
    async with table_replica(stack, **guards) as address:
        yield address


@pytest.fixture
async def client_at():
    async with AsyncExitStack() as clients:

        async def open_client(address, player=None, **options):
            return await clients.enter_async_context(AsyncClient(address, player=player, **options))

        yield open_client


@pytest.fixture
async def profiles(stack):
    async with connect(Settings(nats_url=stack.nats)) as log:
        yield log.profiles


@pytest.fixture
def login(provider):
    return provider.token(secrets.token_hex())


@asynccontextmanager
async def refused(reason):
    with pytest.raises(FlipdeckError) as caught:
        async with asyncio.timeout(30):
            yield
    assert caught.value.reason == reason
    assert "Cheating" not in caught.value.message


async def drain(updates):
    async for _ in updates:
        pass


async def until(client, table_id, condition):
    """Only reads, so it is never this that makes the table withdraw anybody."""
    async with asyncio.timeout(60), aclosing(client.watch(table_id)) as updates:
        async for update in updates:
            if condition(update.table):
                return update.table
    raise AssertionError(update.table)


@pytest.mark.parametrize("is_used", [False, True])
async def test_a_guest_who_signs_in_keeps_everything(guarded, other, client_at, login, is_used):
    key = new_guest_key()
    guest, account = await client_at(guarded, key), await client_at(other, login)
    own_id = (await account.rename("Countess")).player_id if is_used else None
    seat = await guest.create_table("Ada", private=True, start=True, seats=2, **PATIENT)
    guest_id, updates = (await guest.me()).player_id, seat.watch()
    watching = asyncio.ensure_future(anext(updates))
    await seat.refresh()

    profile, again = await account.link(key), await account.link(key)

    name = "Countess" if is_used else "Ada"
    assert profile == again
    assert (profile.player_id, profile.name) == (own_id or guest_id, name)
    assert profile.former_player_ids == [guest_id] * is_used
    async with refused("KEY_WITHDRAWN"):
        await guest.rename("Back again")
    async with refused("KEY_WITHDRAWN"):
        await guest.forget_me()
    mine = await account.seat_at(seat.table_id)
    assert (mine.number, mine.code, mine.update.table.players[0].name) == (1, seat.code, name)
    await mine.act("stay")
    assert ((seen := await watching).seat, seen.table.players[0].name) == (1, name)
    assert [each.table.players[0].name async for each in account.my_tables()] == [name]
    heard = {m.table_id async for m in account.events(follow=False, player_ids=profile.player_id)}
    assert heard == {seat.table_id}
    await updates.aclose()


async def test_an_accounts_open_watch_and_feed_gain_the_guests_table(guarded, other, client_at, login):
    key, account = new_guest_key(), await client_at(other, login)
    seat = await (await client_at(guarded, key)).create_table("Ada", private=True, **PATIENT)
    async with (
        aclosing(account.watch(seat.table_id)) as updates,
        aclosing(account.event_batches(from_now=True)) as batches,
    ):
        assert (await anext(updates)).seat == 0
        await anext(batches)

        await (await client_at(guarded, login)).link(key)
        await (await client_at(other)).join_table("Bo", code=seat.code)
        # The feed notices the link at its next response, which would otherwise be a heartbeat.
        await (await client_at(other)).create_table("Cy", **PATIENT)

        assert (await anext(updates)).seat == 1
        async with asyncio.timeout(30):
            while seat.table_id not in [message.table_id for message in (await anext(batches)).messages]:
                pass


async def test_one_person_never_keeps_two_seats(guarded, other, client_at, login):
    key, account = new_guest_key(), await client_at(other, login)
    host = await account.create_table("Ada", **PATIENT)
    await (await client_at(guarded, key)).join_table("Also Ada", table_id=host.table_id)

    await account.link(key)

    await until(account, host.table_id, lambda table: [p.seat for p in table.players] == [1])
    assert (await account.join_table(table_id=host.table_id)).number == 1


async def test_what_cannot_be_linked(guarded, client_at, provider, login):
    key, account = new_guest_key(), await client_at(guarded, login)
    await (guest := await client_at(guarded, key)).me()

    async with refused("ACCOUNT_NEEDED"):
        await guest.link(new_guest_key())
    async with refused("CREDENTIAL_NEEDED"):
        await (await client_at(guarded, backend_key=BACKEND_KEY)).link(key)
    async with refused("BAD_GUEST_KEY"):
        await account.link(login)
    assert (await account.link(new_guest_key())).former_player_ids == []
    await account.link(key)
    async with refused("KEY_WITHDRAWN"):
        await (await client_at(guarded, provider.token(secrets.token_hex()))).link(key)


async def test_the_backend_acts_for_a_login_and_its_own_users_stay_apart(guarded, provider):
    sub = f"auth0|é %41 {secrets.token_hex(4)}"

    def with_blocking_clients():
        with (
            Client(guarded, backend_key=BACKEND_KEY) as backend,
            Client(guarded, player=provider.token(sub)) as user,
            Client(guarded, player=(key := new_guest_key())) as guest,
        ):
            guest_id = guest.me().player_id
            assert backend.for_login(sub).link(key).player_id == guest_id == user.me().player_id
            seat = backend.for_login(sub).create_table("Ada", private=True)
            assert user.seat_at(seat.table_id).number == 1
            assert backend.for_login("clash").me().player_id != backend.for_user("clash").me().player_id

    await asyncio.to_thread(with_blocking_clients)


async def test_a_login_is_named_in_the_same_way_through_web(guarded, client_at, provider):
    player_id = (await (await client_at(guarded, provider.token("web|1"))).me()).player_id
    headers = bearer(BACKEND_KEY) | {"flipdeck-player": "login web%7C1"}
    credential = {"authorization": headers["authorization"], "player": headers["flipdeck-player"]}

    async with running_web(guarded) as url, http_client(url) as http, browser_at(url) as browser:
        answer = await http.post("/api/v1/PlayerService/GetMe", json={}, headers=headers)
        result = await browser.ask(PlayCommand(tag=1, create={}, credential=credential))
    assert player_id in answer.text
    assert result.update.table.players[0].player_id == player_id
    for user in ("login %ff", "login " + "x" * 256):
        assert await outcome(guarded, "GetMe", headers | {"flipdeck-player": user}) == "BAD_CREDENTIAL"
    assert await outcome(guarded, "GetMe", headers | bearer(new_guest_key())) == "BAD_CREDENTIAL"


async def test_a_ban_takes_hold_everywhere_until_it_is_lifted(guarded, other, client_at, profiles, login):
    key, nobody = new_guest_key(), await client_at(other)
    guest, account = await client_at(guarded, key), await client_at(other, login)
    game, lobby = [await guest.create_table("Ada", seats=3, **PATIENT) for _ in range(2)]
    for name in ("Bo", "Cy"):
        await nobody.join_table(name, table_id=game.table_id)
    await game.start()
    await account.me()
    await account.link(key)
    by_token = await nobody.resume(game.save())
    streams = [account.watch(game.table_id), account.event_batches(from_now=True)]
    for stream in streams:
        await anext(stream)
    ends = [asyncio.ensure_future(drain(stream)) for stream in (*streams, by_token.watch())]

    await profiles.ban(player_id := (await account.me()).player_id, "Cheating")

    for end in ends:
        async with refused("BANNED"):
            await end
    await until(nobody, lobby.table_id, lambda table: table.phase == PHASE_ABANDONED)
    for address in (guarded, other):
        assert await outcome(address, "GetMe", bearer(login)) == "BANNED"
        for seat in (game, lobby):
            for rpc in ("GetTable", "Act", "JoinTable", "LeaveTable", "Rematch"):
                assert await outcome(address, rpc, table_id=seat.table_id, seat_token=seat.token) == "BANNED"
    await profiles.unban(player_id)
    await account.create_table()
    assert (await account.me()).player_id == player_id


async def test_a_banned_guest_can_be_forgotten_and_stays_banned(guarded, client_at, profiles, login):
    key = new_guest_key()
    guest, account = await client_at(guarded, key), await client_at(guarded, login)
    await profiles.ban(player_id := (await guest.rename("Ada")).player_id, "Cheating")

    async with refused("BANNED"):
        await account.link(key)
    await guest.forget_me()

    assert (await profiles.get(player_id)).record.name == ""
    async with refused("BANNED"):
        await guest.me()


async def test_a_forgotten_player_takes_no_further_part(guarded, other, client_at):
    ada, bo = await client_at(guarded, new_guest_key()), await client_at(other, new_guest_key())
    seat = await ada.create_table("Ada", seats=2, **PATIENT)
    rival = await bo.join_table("Bo", table_id=seat.table_id)
    await seat.start()

    await ada.forget_me()

    await until(bo, seat.table_id, lambda table: table.phase == PHASE_FINISHED)
    for rpc in ("Act", "GetTable", "Rematch"):
        assert await outcome(other, rpc, table_id=seat.table_id, seat_token=seat.token) == "PLAYER_FORGOTTEN"
    async with refused("KEY_WITHDRAWN"):
        await ada.create_table("Ada")
    again = await rival.rematch()
    first = await anext(bo.watch(again.table_id, 0))
    assert [player.name for player in first.table.players if player.human] == ["Bo"]


async def test_a_login_that_comes_back_after_erasure_is_a_new_player(guarded, client_at, login):
    account = await client_at(guarded, login)
    before = await account.rename("Ada")
    await account.forget_me()

    assert ((after := await account.me()).player_id != before.player_id, after.has_name) == (True, False)


@pytest.mark.slow
async def test_withdrawing_outlasts_an_outage_of_stats_and_a_crash(own_stack, client_at):
    stack = own_stack()
    ada, nobody = await client_at(stack.table, new_guest_key()), await client_at(stack.table)
    idle, busy = [await ada.create_table("Ada", **PATIENT) for _ in range(2)]
    player_id, stats = (await ada.me()).player_id, stack.pids()["stats"]
    os.kill(stats, signal.SIGSTOP)
    try:
        async with connect(Settings(nats_url=stack.nats)) as log:
            await log.profiles.ban(player_id, "Cheating")
        await eventually_async(lambda: is_banned_at(stack.table, busy))
        async with refused("TABLE_CLOSED"):
            await nobody.join_table("Bo", table_id=busy.table_id)
        assert len((await nobody.get_table(idle.table_id)).table.players) == 1
        await asyncio.to_thread(stack.kill, "table")
    finally:
        await asyncio.to_thread(stack.kill, "stats")

    await until(nobody, idle.table_id, lambda table: table.phase == PHASE_ABANDONED)


async def is_banned_at(address, seat):
    return await outcome(address, "GetTable", table_id=seat.table_id, seat_token=seat.token) == "BANNED"
