"""Every RPC of every service, tried by each kind of caller in cast.py, at a table that no try has changed."""

import secrets
from collections.abc import Callable
from typing import NamedTuple

import grpc
import pytest
import pytest_asyncio
from google.protobuf.message_factory import GetMessageClass

from flipdeck.eventlog.connection import connect
from flipdeck.runtime.settings import Settings, variable
from flipdeck.wire.channels import open_channel
from flipdeck.wire.status import error_from_rpc
from tests.integration.table.players.cast import AFTER_A_LINK, CALLERS, Casts
from tests.support.calling import EVERY_METHOD
from tests.support.small_stack import small_stack

OK = "allowed"
# Where a request names no seat, it has no place for the tokens of these two.
NO_CREDENTIAL = ("nobody", "banned_token", "old_token")
OWNERS = ("owner", "old_token", "account")
BARS_A_PLAYER = {"ForgetMe", "ForgetPlayer", "BanPlayer"}


def each(callers, outcome):
    return dict.fromkeys(callers, outcome)


def all_get(outcome, **exceptions):
    """But a banned player's credential, and a withdrawn key, get nowhere."""
    return each(CALLERS, outcome) | {"banned": "BANNED", "old_key": "KEY_WITHDRAWN"} | exceptions


def at_table(outcome, owners, **exceptions):
    """A linked guest's token, and their account, may do just what the guest could."""
    return all_get(outcome, banned_token="BANNED") | each(OWNERS, owners) | exceptions


def seated(owners, player, **exceptions):
    outsiders = each(("nobody", "backend", "admin"), "TOKEN_NEEDED") | {"removed": "REMOVED"}
    return at_table("NOT_SEATED", owners, player=player) | outsiders | exceptions


def any_player(outcome, **exceptions):
    return all_get(outcome) | each((*NO_CREDENTIAL, "backend", "admin"), "CREDENTIAL_NEEDED") | exceptions


def admin_only(outcome=OK):
    return each(CALLERS, "WRONG_ADMIN_TOKEN") | each(NO_CREDENTIAL, "ADMIN_TOKEN_NEEDED") | {"admin": outcome}


ANYBODY = all_get(OK)
BACKEND_ONLY = all_get("BACKEND_KEY_NEEDED", backend=OK)
HOST_ONLY = seated(OK, "NOT_HOST", backend=OK)
OWN_VIEW = at_table("seat 0", "seat 1", player="seat 2")


class Rule(NamedTuple):
    rpc: str
    # What each of the callers gets.
    expected: dict[str, str]
    # Given the cast, and the caller's `table_id` and `seat_token`.
    request: Callable = lambda cast, seat: {}
    phase: str = "lobby"
    service: str = "table"


def asking(**fields):
    return lambda cast, seat: fields


def at_seat(**fields):
    return lambda cast, seat: seat | fields


def act(cast, seat):
    return seat | {"version": cast.version, "move": "stay"}


def the_table(cast, seat):
    return {"table_id": cast.table_id}


def the_game(cast, seat):
    return {"game_id": cast.table_id}


def the_player(cast, seat):
    return {"player_id": cast.player_id}


def player_reference(cast, seat):
    return {"player": the_player(cast, seat)}


def own_pool(**settings):
    return lambda cast, seat: {"settings": settings | {"labels": {"test": secrets.token_hex()}}}


TABLES = [
    Rule("ListGames", ANYBODY),
    Rule("ListTables", ANYBODY),
    Rule("CreateTable", ANYBODY),
    Rule("CreateTable", BACKEND_ONLY, asking(settings={"rated": True})),
    Rule("QuickMatch", ANYBODY, own_pool()),
    Rule("QuickMatch", BACKEND_ONLY, own_pool(board="league")),
    Rule(
        "OpenTableFor",
        BACKEND_ONLY,
        lambda cast, _: {"player_ids": [cast.player_id], "settings": {"seats": 2}},
    ),
    Rule("ForkTable", ANYBODY, lambda cast, _: {"game_id": cast.table_id, "event": cast.events}, "finished"),
    Rule("PreviewTable", all_get("seat 0"), lambda cast, _: {"code": cast.code}, "playing"),
    Rule("GetTable", OWN_VIEW, at_seat(), "playing"),
    Rule("Watch", OWN_VIEW, at_seat(), "playing"),
    Rule("JoinTable", at_table("CODE_NEEDED", "seat 1", player="seat 2", removed="REMOVED"), at_seat()),
    Rule(
        "JoinTable",
        at_table("seat 3", "seat 1", player="seat 2", removed="REMOVED"),
        lambda cast, seat: seat | {"code": cast.code},
    ),
    Rule("LeaveTable", seated(OK, OK), at_seat(), "playing"),
    Rule("Resign", seated(OK, OK), at_seat(), "playing"),
    Rule("StartGame", HOST_ONLY, at_seat()),
    Rule("UpdateTable", HOST_ONLY, at_seat(settings={"seats": 5})),
    Rule("SetSeat", HOST_ONLY, at_seat(seat=3, bot="gambler")),
    Rule("SetSeat", HOST_ONLY, at_seat(seat=2, remove=True)),
    Rule(
        "SetSeat", seated("SEAT_TAKEN", OK, backend="SEAT_TAKEN"), at_seat(seat=2, bot="gambler"), "playing"
    ),
    Rule("CancelTable", HOST_ONLY, at_seat(), "playing"),
    Rule("Act", seated(OK, "NOT_YOUR_TURN"), act, "playing"),
    Rule("Play", seated(OK, "NOT_YOUR_TURN"), lambda *it: {"commands": [{"act": act(*it)}]}, "playing"),
    Rule("Play", seated(OK, OK), lambda _, seat: {"commands": [{"resign": seat}]}, "playing"),
    Rule(
        "Play",
        BACKEND_ONLY,
        lambda cast, _: {
            "commands": [{"open_for": {"player_ids": [cast.player_id], "settings": {"seats": 2}}}]
        },
    ),
    Rule("Rematch", seated("seat 4", "seat 1"), at_seat(), "finished"),
]
PLAYERS = [
    Rule("GetMe", any_player(OK)),
    Rule("UpdateMe", any_player(OK), asking(name="Ada")),
    Rule(
        "LinkGuest",
        any_player("ACCOUNT_NEEDED", banned="ACCOUNT_NEEDED", old_key="ACCOUNT_NEEDED", account=OK),
        lambda cast, _: {"guest_key": cast.credentials["old_key"]},
    ),
    Rule(
        "LinkGuest",
        any_player("ACCOUNT_NEEDED", banned="ACCOUNT_NEEDED", old_key="ACCOUNT_NEEDED", account="BANNED"),
        lambda cast, _: {"guest_key": cast.credentials["banned"]},
    ),
    Rule("ForgetMe", any_player(OK, banned=OK)),
    Rule("ForgetPlayer", admin_only(), the_player),
    Rule(
        "ListMyTables",
        any_player("not listed", **each(("owner", "player", "account"), "listed")),
        asking(page_size=500),
    ),
    Rule("GetLeaderboard", ANYBODY, asking(board="league")),
    Rule("GetPlayer", ANYBODY, the_player),
    Rule(
        "WatchEvents",
        all_get("nothing", owner="versions 1 to 7", account="versions 1 to 7", backend="versions 1 to 7")
        | {"player": "versions 2 to 7", "removed": "versions 3 to 5"}
        | each((*NO_CREDENTIAL, "admin"), "PRIVATE_TABLE"),
        lambda cast, _: {"table_ids": [cast.table_id], "until_caught_up": True},
        "playing",
    ),
    Rule("WatchEvents", BACKEND_ONLY, asking(as_backend=True, from_now=True, until_caught_up=True)),
]
SUPPORT = [
    Rule("FindPlayers", admin_only(), asking(text="Ada")),
    Rule("InspectPlayer", admin_only(), player_reference),
    Rule("InspectStandings", admin_only(), the_player),
    Rule("InspectSeats", admin_only(), the_player),
    Rule("BanPlayer", admin_only(), lambda *it: player_reference(*it) | {"reason": "Cheating"}),
    Rule("UnbanPlayer", admin_only(), player_reference),
    Rule("InspectTable", admin_only(), the_table),
    Rule("CancelAnyTable", admin_only(), the_table),
    Rule("VoidGame", admin_only(), lambda *it: the_table(*it) | {"reason": "Collusion"}, "finished"),
]
# Whoever knows a private table's id may read its game, and its code is no id.
GAMES = [
    *(
        Rule(rpc, ANYBODY, the_game, "playing")
        for rpc in ("GetGameLog", "ReplayGame", "GetGameState", "ReviewGame")
    ),
    Rule("ReviewGame", all_get("NOT_STARTED"), the_game),
    Rule("ReviewGame", all_get("BAD_ID"), lambda cast, _: {"game_id": cast.code.lower()}, "finished"),
    Rule("Advise", at_table(OK, OK), lambda _, seat: {"seat": seat}, "playing"),
    Rule("KeepScore", ANYBODY, asking(seats=2)),
    Rule("CountCards", ANYBODY, asking()),
    Rule("SearchTables", ANYBODY),
    Rule("ListPlayerResults", ANYBODY),
]
# A refusal of the request itself shows that the caller was let in, and starts nothing.
RUNS_AND_LOADS = [
    *(Rule(rpc, ANYBODY) for rpc in ("ListBots", "ListRuns", "GetProjectionLag")),
    *(Rule(rpc, all_get("BAD_ID")) for rpc in ("GetRunResults", "WatchRunResults", "WatchLoad")),
    Rule("GetRunTimeline", all_get("BAD_ID")),
    *(Rule(rpc, all_get("BAD_ID")) for rpc in ("StreamGameLogs", "StreamGameSummaries", "StreamGameBatches")),
    *(
        Rule(rpc, admin_only("BAD_ID"))
        for rpc in ("CancelRun", "DeleteRun", "StopLoad", "DeleteLoad", "AuditLoad")
    ),
    Rule("StartRun", admin_only("UNKNOWN_GAME"), asking(game="none")),
    Rule("StartLoad", admin_only("BAD_SETTING"), asking(plan={"tables": 10**9})),
    Rule("GetServiceUsage", admin_only()),
    Rule("Rebuild", admin_only()),
]
CLUSTER = [
    Rule("WatchCluster", all_get("totals", admin="replicas")),
    Rule("WatchCluster", all_get("totals"), asking(totals_only=True)),
    Rule("ReportReplica", admin_only()),
]
_FOR_SERVICES = {
    "ListPlayerTables": the_player,
    "ListStandings": the_player,
    "CountOpenTables": the_player,
    "ListOpenTables": lambda cast, _: {"player_ids": [cast.player_id]},
    "GetPlayerFigures": lambda *it: {"asked": the_player(*it)},
    "FindPlayersByName": asking(name="Ada"),
    "ReadFeed": asking(asked={"from_now": True, "until_caught_up": True}, is_backend=True),
}
BETWEEN_SERVICES = [
    *(Rule(rpc, admin_only(), request, service="stats") for rpc, request in _FOR_SERVICES.items()),
    *(Rule(rpc, each(CALLERS, "UNIMPLEMENTED"), request) for rpc, request in _FOR_SERVICES.items()),
]
# A rebuild is cheapest before the other rules have filled the log.
RULES = [*RUNS_AND_LOADS, *TABLES, *PLAYERS, *SUPPORT, *GAMES, *CLUSTER, *BETWEEN_SERVICES]


async def answers_to(rpc, fields, channel, credential):
    """Of a stream that has no end, only the first."""
    method = EVERY_METHOD[rpc]
    asks, answers = GetMessageClass(method.input_type), GetMessageClass(method.output_type)
    path = f"/{method.containing_service.full_name}/{rpc}"
    metadata = [("authorization", f"Bearer {credential}")] if credential else []
    # Even for Play. A separate write could meet the refusal, and grpcio would then report a bare INTERNAL.
    stub = channel.unary_stream(path, asks.SerializeToString, answers.FromString)
    call = stub(asks(**fields), metadata=metadata, timeout=60)
    try:
        is_endless = rpc in ("Watch", "Play", "WatchCluster")
        return [await call.read()] if is_endless else [answer async for answer in call]
    finally:
        call.cancel()


async def outcomes_of(rpc, fields, channel, credential, table_id):
    """All the ways in which the answer can be described."""
    try:
        answers = await answers_to(rpc, fields, channel, credential)
    except grpc.RpcError as error:
        return {error_from_rpc(error).reason}
    if rpc == "WatchEvents":
        heard = [message.version for answer in answers for message in answer.messages]
        return {OK, f"versions {heard[0]} to {heard[-1]}" if heard else "nothing"}
    if rpc == "WatchCluster":
        return {"replicas" if answers[0].detailed or answers[0].replicas else "totals"}
    if rpc == "Play":
        return {answers[0].results[0].refusal.reason or OK}
    if rpc == "ListMyTables":
        return {"listed" if table_id in [mine.table.id for mine in answers[0].tables] else "not listed"}
    return {OK, f"seat {answers[0].update.seat}"} if hasattr(answers[0], "update") else {OK}


@pytest.fixture(scope="module")
def services(postgres, guards, tmp_path_factory):
    """This module's own, so that the tables which it leaves open end with it."""
    env = {variable(name): value for name, value in guards.items()} | {"FLIPDECK_FEED": "off"}
    with small_stack(tmp_path_factory.mktemp("who_may"), postgres, env) as running:
        yield running


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def channels(services):
    async with open_channel(services.table) as table, open_channel(services.stats) as stats:
        yield {"table": table, "stats": stats}


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def casts(services, provider):
    async with connect(Settings(nats_url=services.nats)) as log:
        yield Casts(log, provider)


@pytest.mark.asyncio(loop_scope="module")
@pytest.mark.parametrize("rule", RULES, ids=[rule.rpc for rule in RULES])
async def test_who_may_call(channels, casts, rule):
    channel, wrong = channels[rule.service], {}
    for who in CALLERS:
        is_linked = who in AFTER_A_LINK
        cast = await casts.get(rule.phase, is_linked)
        fields = rule.request(cast, {"table_id": cast.table_id, "seat_token": cast.seat_tokens.get(who, "")})

        found = await outcomes_of(rule.rpc, fields, channel, cast.credentials.get(who), cast.table_id)

        if rule.expected[who] not in found:
            wrong[who] = found
        if await casts.has_changed(cast):
            assert OK in found, f"{who} was refused, but changed the table"
            casts.drop_table(cast)
        if OK in found and rule.rpc in BARS_A_PLAYER:
            casts.drop_people(is_linked)
    assert not wrong, wrong


def test_every_rpc_has_a_rule_with_a_column_for_every_caller():
    assert {rule.rpc for rule in RULES} == EVERY_METHOD.keys()
    assert all(rule.expected.keys() == set(CALLERS) for rule in RULES)
