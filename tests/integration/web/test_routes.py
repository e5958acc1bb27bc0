import json
from contextlib import asynccontextmanager

import pytest

from tests.support import invoke
from tests.support.replica import table_replica
from tests.support.web import http_client, running_web

QUICK = {"bot_pace_seconds": 0, "lobby_seconds": 0, "rules": {"target": "40"}}


@pytest.fixture
async def site(stack):
    async with http_client(stack.web) as client:
        yield client


async def call(site, method, **request):
    return (await site.post(f"/api/v1/TableService/{method}", json=request)).raise_for_status().json()


@asynccontextmanager
async def spectating(site, table_id, **options):
    async with site.stream("GET", f"/api/v1/tables/{table_id}/events", **options) as response:
        yield updates_in(response)


async def updates_in(response):
    async for line in response.aiter_lines():
        if line.startswith("data: ") and "update" in (data := json.loads(line[6:])):
            yield data["update"]


async def test_a_game_is_played_in_json_and_its_log_downloaded(site):
    made = await call(site, "CreateTable", settings=QUICK, name="<b>Ada</b>", start=True)
    seat = {"table_id": made["grant"]["table_id"], "seat_token": made["grant"]["seat_token"]}

    async with site.stream("POST", "/api/v1/TableService/Watch", json=seat) as response:
        async for update in updates_in(response):
            if legal := update["view"]["legal"]:
                await call(site, "Act", **seat, version=update["version"], move=legal[-1])

    assert update["table"]["phase"] == "PHASE_FINISHED"
    log = await site.get(f"/api/v1/games/{seat['table_id']}/log")
    assert invoke("replay", "-", "--verify", input=log.text).returncode == 0


async def test_a_spectator_can_ask_who_is_connected_and_wait_for_the_rematch(site):
    grant = (await call(site, "CreateTable", settings=QUICK))["grant"]
    table = {"table_id": grant["table_id"]}
    seat, watch = table | {"seat_token": grant["seat_token"]}, "/api/v1/TableService/Watch"

    async with site.stream("POST", watch, json=seat) as seated:
        own_updates = updates_in(seated)
        assert "presence" not in await anext(own_updates)
        async with site.stream("POST", watch, json=table | {"presence": True}) as response:
            lines = (line async for line in response.aiter_lines() if line.startswith("data: "))
            async for line in lines:
                data = json.loads(line[6:])
                if data.get("update", data)["presence"]["connected"] == [1]:
                    break

    await call(site, "CancelTable", **seat)
    async with site.stream("POST", watch, json=table | {"until_rematch": True}) as response:
        updates = updates_in(response)
        assert (await anext(updates))["table"]["phase"] == "PHASE_ABANDONED"
        new = await call(site, "Rematch", **seat)

        assert [update["table"]["rematch_id"] async for update in updates] == [new["grant"]["table_id"]]


async def test_spectators_who_come_at_different_times_each_see_every_later_version(site):
    grant = (await call(site, "CreateTable", settings=QUICK))["grant"]
    seat = {"table_id": grant["table_id"], "seat_token": grant["seat_token"]}

    async with spectating(site, seat["table_id"]) as first:
        assert (await anext(first))["version"] == 1
        await call(site, "StartGame", **seat)
        async with spectating(site, seat["table_id"], headers={"Last-Event-ID": "1"}) as second:
            await call(site, "LeaveTable", **seat)
            early, late = [update async for update in first], [update async for update in second]
    async with spectating(site, seat["table_id"], params={"after_version": 1}) as afterwards:
        assert early == late == [update async for update in afterwards]

    assert [update["version"] for update in early] == list(range(2, len(early) + 2))


@pytest.mark.parametrize(
    ("table_id", "status", "reason"), [("nope", 404, "TABLE_NOT_FOUND"), ("a.>", 400, "BAD_ID")]
)
async def test_what_table_refuses_has_a_status_and_a_reason(site, table_id, status, reason):
    response = await site.post("/api/v1/TableService/GetTable", json={"table_id": table_id})

    assert (response.status_code, response.json()["error"]["reason"]) == (status, reason)


async def test_a_stream_that_is_refused_says_why(site):
    assert (
        "TABLE_NOT_FOUND" in (await site.post("/api/v1/TableService/Watch", json={"table_id": "nope"})).text
    )


async def test_with_an_admin_token_anyone_may_watch_but_not_start_a_run(stack):
    friend, run = "https://friend.example", {"bots": ["threshold:376"], "games": 1}
    async with (
        table_replica(stack, admin_token="sesame") as table,
        running_web(table, admin_token="sesame", web_origins=friend) as url,
        http_client(f"{url}/api/v1") as api,
    ):
        assert (await api.get("/site")).json() == {"admin_token_needed": True}
        for token, status in (("", 401), ("Bearer wrong", 403), ("Bearer sesame", 200)):
            started = await api.post("/BotService/StartRun", json=run, headers={"authorization": token})
            assert started.status_code == status

        listed = await api.post(
            "/BotService/ListRuns", json={"bot": "threshold:376"}, headers={"origin": friend}
        )

    assert (len(listed.json()["runs"]), listed.headers["access-control-allow-origin"]) == (1, friend)
