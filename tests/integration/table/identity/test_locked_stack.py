"""A whole embedded stack whose environment requires a login, asks for TLS, and has it log all that it can."""

import re

import pytest

from flipdeck.cli.support.secret import secret_of
from flipdeck.client import AsyncClient, new_guest_key
from flipdeck.local.folder import Folder
from flipdeck.runtime.tokens import SECRET_HEADER
from tests.support.calling import BACKEND_KEY, METHODS, bearer, call, outcome
from tests.support.commands import invoke, json_of
from tests.support.scribe import EXAMPLES
from tests.support.stack import running_stack
from tests.support.web import site_at

PATIENT = {"bot_pace_seconds": 0, "turn_seconds": 600}


@pytest.fixture(scope="module")
def locked(provider, tmp_path_factory):
    data = tmp_path_factory.mktemp("locked")
    env = provider.env | {
        "FLIPDECK_REQUIRE_LOGIN": "on",
        "FLIPDECK_BACKEND_KEY": BACKEND_KEY,
        "FLIPDECK_LOG_LEVEL": "debug",
        "FLIPDECK_TLS": "on",
    }
    for name in ("TLS_CERT", "TLS_KEY", "TLS_CA", "NATS_TLS_CA"):
        env[f"FLIPDECK_{name}"] = data / "absent.pem"
    with running_stack(data, env) as running:
        yield running


def logs_of(stack):
    said = "".join(path.read_text() for path in (stack.data / "logs").iterdir())
    assert '"level": "debug"' in said
    return said


def test_it_stays_plain_whatever_the_environment_says(locked):
    assert json_of(locked.invoke("arena", "--games", 4, "--json"))["games"] == 4
    assert invoke("health", locked.table).returncode == 0


async def test_a_required_login_closes_every_rpc(locked):
    for_admins = {"StartRun", "CancelRun", "DeleteRun", "Rebuild", "ForgetPlayer"}

    for headers, lacks_token in (({}, "ADMIN_TOKEN_NEEDED"), (bearer(new_guest_key()), "WRONG_ADMIN_TOKEN")):
        found = {
            name: await outcome(locked.table, name, headers)
            for name in METHODS.keys() - {"SetSeat", "ReadFeed"}
        }
        assert found == {name: lacks_token if name in for_admins else "LOGIN_REQUIRED" for name in found}
        assert await outcome(locked.table, "SetSeat", headers, remove=True) == "LOGIN_REQUIRED"
    assert await outcome(locked.table, "ListBots", bearer(BACKEND_KEY)) == "ok"


async def test_bots_advice_the_site_and_load_tests_still_work(locked, provider):
    ada = bearer(provider.token("ada"))

    created = await call(
        locked.table, "CreateTable", ada, settings=PATIENT | {"rules": {"target": "1"}}, bots_only=True
    )
    wait = {"table_id": created.grant.table_id, "after_version": created.update.version, "wait_seconds": 30}
    assert (await call(locked.table, "GetTable", ada, **wait)).update.version > created.update.version
    mine = await call(locked.table, "CreateTable", ada, settings=PATIENT, start=True, seed="1")
    assert (await call(locked.table, "Advise", ada, seat={"table_id": mine.grant.table_id})).seat == 1
    async with site_at(locked.web) as site:
        for headers, status in ((ada, 200), ({}, 401)):
            assert (
                await site.post("TableService/ListTables", json={}, headers=headers)
            ).status_code == status
    load = locked.invoke("load", "--tables", 2, "--seconds", 1, "--ramp", 0.5, "--rate", 20, "--json")
    assert load.returncode == 0, load.stderr


async def test_a_service_with_an_admin_token_takes_only_that(locked):
    headers = {SECRET_HEADER: await secret_of(Folder(locked.data).read_state())}

    assert await outcome(locked.table, "ForgetPlayer", headers, player_id="ada") == "ADMIN_TOKEN_NEEDED"
    assert await outcome(locked.stats, "ReadFeed", headers) == "ADMIN_TOKEN_NEEDED"


async def test_a_bad_credential_is_refused_everywhere_and_is_never_repeated(locked, provider):
    admin_token = Folder(locked.data).own_admin_token()
    key, expired = new_guest_key(), provider.token("ada", exp=1)
    bad = [
        bearer("a-token-of-no-kind"),
        bearer("eyJ" + "x" * 7_000),
        bearer(key, "ada"),
        bearer(admin_token, "ada"),
        bearer(BACKEND_KEY, "x" * 256),
        {"flipdeck-player": "ada"},
        {"authorization": key},
    ]
    cases = [(headers, "BAD_CREDENTIAL") for headers in bad] + [(bearer(expired), "TOKEN_EXPIRED")]
    cases += [(bearer(guest), "LOGIN_REQUIRED") for guest in (key, key + "x" * 200)]
    said = []
    async with site_at(locked.web) as site:
        for headers, reason in cases:
            errors = [await call(locked.table, name, headers) for name in ("ListGames", "Watch", "ListBots")]
            answers = [
                await site.post("TableService/ListTables", json={}, headers=headers),
                await site.post("StatsService/StreamGameLogs", json={}, headers=headers),
                await site.get("tables/abc/events", headers=headers),
                await site.get("games/abc/log", headers=headers),
            ]
            assert {error.reason for error in errors} == {reason}
            assert all(reason in answer.text for answer in answers)
            said += [error.message for error in errors] + [answer.text for answer in answers]
        not_ascii = await site.post(
            "PlayerService/GetMe", json={}, headers={b"authorization": b"Bearer \xe9"}
        )
        assert not_ascii.status_code == 401

    everything = "".join(said) + logs_of(locked)
    assert not [secret for secret in (key, expired, BACKEND_KEY, admin_token) if secret in everything]


@pytest.mark.parametrize("game", EXAMPLES)
async def test_no_card_gets_into_a_services_log(locked, provider, game):
    async with AsyncClient(locked.table, player=(login := provider.token("ada"))) as client:
        seat = await client.create_table("Ada", start=True, game=game, seats=4, **PATIENT)
        for _ in range(3):
            legal = (await seat.next_turn()).legal
            turn = {"table_id": seat.table_id, "version": seat.update.version}
            assert (
                await outcome(locked.table, "Act", bearer(login), move="play as as", **turn) == "ILLEGAL_MOVE"
            )
            await seat.act(legal[0])

    cards = r"(?:play|pass) (?:10|[2-9jqka])[cdhs]\b|['\"](?:10|[2-9jqka])[cdh]\\?['\"]"
    assert not re.findall(cards, logs_of(locked))
