"""Play over the site's WebSocket, with a real `table` behind it."""

import asyncio
import json
import secrets

import pytest

from flipdeck.client.web_socket import play_over_web
from flipdeck.errors import Unavailable
from flipdeck.v1 import table_service_pb2 as api
from tests.support.replica import table_replica
from tests.support.sockets import browser_at, watch
from tests.support.waiting import free_address
from tests.support.web import http_client, running_web

GREEDY, OTHER = "203.0.113.1", "203.0.113.2"


def create(credential=None, **request):
    return api.PlayCommand(tag=1, create=api.CreateTableRequest(**request), credential=credential)


def bearer(token):
    return api.Credential(authorization=f"Bearer {token}")


def seat_of(result):
    return {"table_id": result.grant.table_id, "seat_token": result.grant.seat_token}


async def test_two_people_play_a_game_with_the_same_tags_and_each_gets_every_version_once(stack):
    async def play(browser, seat):
        await browser.send(watch(7, after_version=0, **seat))
        versions, answers = [], set()
        while not (result := await browser.result()).status.ended:
            if result.tag == 8:
                answers.add(result.WhichOneof("result"))
                assert result.in_watch == versions[-1]
            elif result.HasField("update"):
                update = result.update
                versions.append(update.version)
                if legal := update.view.legal:
                    act = api.ActRequest(
                        **seat, version=update.version, move="stay" if "stay" in legal else legal[0]
                    )
                    await browser.send(api.PlayCommand(tag=8, act=act, watch_tag=7))
        return versions, answers

    async with running_web(stack.table) as url, browser_at(url) as ada, browser_at(url) as bob:
        made = await ada.ask(create(settings={"seats": 2, "rules": {"target": "50"}}))
        joined = await bob.ask(
            api.PlayCommand(tag=1, join=api.JoinTableRequest(table_id=made.grant.table_id))
        )
        if not joined.update.HasField("view"):
            await ada.ask(api.PlayCommand(tag=1, start=api.StartGameRequest(**seat_of(made))))
        (versions, answers), bobs = await asyncio.gather(play(ada, seat_of(made)), play(bob, seat_of(joined)))

    assert versions == list(range(1, len(versions) + 1)) == bobs[0]
    assert answers == bobs[1] == {"in_watch"}


async def test_no_visitor_inherits_the_admin_token_of_the_shared_stream(stack):
    token = secrets.token_hex()
    async with (
        table_replica(stack, admin_token=token, require_login="on") as table,
        running_web(table, admin_token=token) as url,
        browser_at(url) as browser,
    ):
        for credential in (None, api.Credential(), api.Credential(authorization="Basic YTpi")):
            assert await browser.outcome(create(credential)) == "LOGIN_REQUIRED"
            assert (
                await browser.outcome(create(credential, load_table_id="load-a-1-1")) == "ADMIN_TOKEN_NEEDED"
            )
        for kind in ("act", "watch", "get"):
            assert await browser.outcome(api.PlayCommand(**{kind: {"table_id": "t"}})) == "LOGIN_REQUIRED"
        assert await browser.outcome(api.PlayCommand(get={"wait_seconds": 1})) == "LOGIN_REQUIRED"
        assert await browser.outcome(create(bearer(token))) == "ok"


async def test_a_read_can_wait_for_a_change(stack):
    async with running_web(stack.table) as url, browser_at(url) as browser:
        made = await browser.ask(create())
        waiting = api.GetTableRequest(**seat_of(made), after_version=made.update.version, wait_seconds=20)
        await browser.send(api.PlayCommand(tag=2, get=waiting))
        await browser.send(api.PlayCommand(tag=3, cancel=api.CancelTableRequest(**seat_of(made))))
        results = [await browser.result(), await browser.result()]

    assert {r.tag: r.update.version for r in results} == dict.fromkeys((2, 3), made.update.version + 1)


async def test_a_visitors_tables_and_guests_are_counted_with_those_of_the_other_routes(stack):
    async with (
        running_web(stack.table, visitor_tables=2, visitor_guests_per_minute=1) as url,
        http_client(url, headers={"x-forwarded-for": GREEDY}) as site,
        browser_at(url, GREEDY) as greedy,
        browser_at(url, OTHER) as other,
    ):
        assert (await site.post("/api/v1/TableService/CreateTable", json={})).is_success
        made = await greedy.ask(create())
        for kind in ("create", "fork", "quick_match", "rematch"):
            assert await greedy.outcome(api.PlayCommand(**{kind: {}})) == "TOO_MANY_TABLES"
        # The backend's tables are not counted, so `table` is asked.
        assert await greedy.outcome(api.PlayCommand(open_for={})) == "BACKEND_KEY_NEEDED"
        refused = await site.post("/api/v1/TableService/OpenTableFor", json={})
        assert refused.json()["error"]["reason"] == "BACKEND_KEY_NEEDED"
        assert await other.outcome(create()) == "ok"
        assert await greedy.outcome(api.PlayCommand(leave=seat_of(made))) == "ok"
        assert await greedy.outcome(create()) == "ok"

        def as_new_guest():
            key = bearer(f"guest_{secrets.token_hex()}")
            return api.PlayCommand(get={"table_id": made.grant.table_id}, credential=key)

        outcomes = [await greedy.outcome(as_new_guest()) for _ in range(8)]
        assert (outcomes[0], outcomes[-1]) == ("ok", "TOO_MANY_GUESTS")
        assert await other.outcome(as_new_guest()) == "ok"


async def test_a_spectator_who_asks_for_frames_gets_them_while_another_watches_without(stack):
    async def first_with_events(response):
        async for line in response.aiter_lines():
            if line.startswith("data:") and (update := json.loads(line[5:]).get("update", {})).get("events"):
                return update
        return None

    async with running_web(stack.table) as url, http_client(f"{url}/api/v1/TableService/") as site:
        # With this seed the game waits for the first seat, until it is left.
        settings = {"seats": 2, "bots": ["gambler"], "rules": {"target": "20"}, "bot_pace_seconds": 0}
        made = await site.post("CreateTable", json={"start": True, "seed": "walk", "settings": settings})
        grant = made.json()["grant"]
        request = {"table_id": grant["table_id"], "after_version": 0}
        version = (await site.post("GetTable", json=request)).json()["update"]["version"]
        request["after_version"] = version
        async with (
            site.stream("POST", "Watch", json=request) as plain,
            site.stream("POST", "Watch", json=request | {"frames": True}) as framed,
        ):
            await site.post("LeaveTable", json={key: grant[key] for key in ("table_id", "seat_token")})
            assert not (await first_with_events(plain))["frames"]
            assert (await first_with_events(framed))["frames"]


async def test_the_python_client_plays_and_raises_unavailable_at_a_break(stack):
    heard = asyncio.Queue()
    async with running_web(stack.table) as url:
        play = play_over_web(url)
        made = await play.ask(create())
        play.watch(watch(**seat_of(made)), heard.put_nowait)
        assert (await heard.get()).table.id == made.grant.table_id

    async with play, asyncio.timeout(30):
        while not isinstance(await heard.get(), Unavailable):
            pass
    async with play_over_web(f"http://{free_address()}") as nowhere:
        with pytest.raises(Unavailable):
            await nowhere.ask(create())
