import json
import time

from flipdeck.client import new_guest_key
from flipdeck.runtime.buckets import GUEST_BURST_MINUTES
from tests.support import eventually_async
from tests.support.calling import ADMIN_TOKEN, BACKEND_KEY, bearer, call, outcome, player_id
from tests.support.replica import table_replica
from tests.support.web import running_web, site_at

PATIENT = {"bot_pace_seconds": 0, "turn_seconds": 600}


async def test_each_credential_is_one_player_and_the_kinds_do_not_mix(guarded, provider):
    key = new_guest_key()
    credentials = [bearer(key), bearer(provider.token(key)), bearer(BACKEND_KEY, key)]
    players = [await player_id(guarded, headers) for headers in credentials]

    assert len(set(players)) == 3
    assert await player_id(guarded, bearer(provider.token(key, jti="another"))) == players[1]
    async with running_web(guarded) as url, site_at(url) as site:
        answers = [await site.post("PlayerService/GetMe", json={}, headers=each) for each in credentials]
    assert [answer.json()["profile"]["player_id"] for answer in answers] == players


async def test_a_malformed_guest_key_is_refused_and_is_not_repeated(guarded):
    async with running_web(guarded) as url, site_at(url) as site:
        for key in ("guest_short", new_guest_key() + "x" * 200):
            errors = [await call(guarded, name, bearer(key)) for name in ("ListGames", "Watch", "ListBots")]
            answer = await site.post("TableService/ListTables", json={}, headers=bearer(key))

            assert (
                {error.reason for error in errors} == {answer.json()["error"]["reason"]} == {"BAD_CREDENTIAL"}
            )
            assert key not in answer.text + "".join(error.message for error in errors)


async def test_calls_of_the_first_release_are_answered_as_they_were(stack, guarded, provider):
    for headers in ({}, bearer("anything"), {"authorization": "anything"}):
        assert await outcome(stack.table, "ListGames", headers) == "ok"
        assert await outcome(stack.table, "ListBots", headers) == "ok"
    assert await outcome(stack.table, "ListGames", bearer(provider.token("ada"))) == "BAD_CREDENTIAL"
    for headers in ({}, bearer(ADMIN_TOKEN), {"authorization": "Basic YTpi"}):
        assert await outcome(guarded, "ListGames", headers) == "ok"
    assert await outcome(guarded, "StartRun", bearer("wrong")) == "WRONG_ADMIN_TOKEN"


async def test_a_token_that_was_good_is_refused_once_it_expires(guarded, provider):
    async def briefly_good():
        headers = bearer(provider.token("ada", exp=int(time.time()) + 1))
        return await outcome(guarded, "GetMe", headers) == "ok" and headers

    headers = await eventually_async(briefly_good)

    async def has_expired():
        return await outcome(guarded, "GetMe", headers) == "TOKEN_EXPIRED"

    await eventually_async(has_expired)


async def test_a_host_makes_only_so_many_guests_and_forgetting_makes_none(stack, monkeypatch):
    monkeypatch.setattr("flipdeck_table.players.handlers.SPREAD_SECONDS", 0)
    async with table_replica(stack, guests_per_minute=1) as table:
        for _ in range(2 * GUEST_BURST_MINUTES):
            assert await outcome(table, "ForgetMe", bearer(new_guest_key())) == "ok"
        keys = [new_guest_key() for _ in range(2 * GUEST_BURST_MINUTES)]
        outcomes = [await outcome(table, "GetMe", bearer(key)) for key in keys]

        assert outcomes[:GUEST_BURST_MINUTES] == ["ok"] * GUEST_BURST_MINUTES
        assert outcomes[-1] == "TOO_MANY_GUESTS"
        await player_id(stack.table, known := bearer(new_guest_key()))
        assert await outcome(table, "GetMe", known) == "ok"


async def test_one_visitor_cannot_use_up_the_sites_guests(stack):
    async with running_web(stack.table, visitor_guests_per_minute=1) as url, site_at(url) as site:

        async def status(visitor, key):
            headers = bearer(key) | {"x-forwarded-for": visitor}
            return (await site.post("PlayerService/GetMe", json={}, headers=headers)).status_code

        keys = [new_guest_key() for _ in range(2 * GUEST_BURST_MINUTES)]
        assert [await status("203.0.113.1", key) for key in keys][-1] == 429
        assert await status("203.0.113.1", keys[0]) == await status("203.0.113.2", keys[-1]) == 200


async def test_a_credential_alone_gets_its_seats_view_and_advice(guarded):
    ada, bo = bearer(new_guest_key()), bearer(new_guest_key())
    settings = PATIENT | {"seats": 2, "lobby_seconds": 0}
    table = {
        "table_id": (await call(guarded, "CreateTable", ada, settings=settings, seed="1")).grant.table_id
    }
    await call(guarded, "JoinTable", bo, **table)
    await call(guarded, "StartGame", ada, **table)

    async with running_web(guarded) as url, site_at(url) as site:
        for seat, headers in enumerate((ada, bo), start=1):
            assert (await call(guarded, "Advise", headers, seat=table)).seat == seat
            async with site.stream("POST", "TableService/Watch", json=table, headers=headers) as events:
                first = await anext(line async for line in events.aiter_lines() if line.startswith("data:"))
            assert json.loads(first[5:])["update"]["view"]["seat"] == seat
        assert (await site.post("PlayerRecordsService/CountOpenTables", json={})).status_code == 404
