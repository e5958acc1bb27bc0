"""The stats service and `flipdeck history`, on a stack with an admin token and a feed that cannot be made."""

import json
import time

import asyncpg
import grpc
import pytest

from flipdeck.client import AsyncClient, new_guest_key
from flipdeck.client.operator import OperatorClient
from flipdeck.engine.chance import seed_hash
from flipdeck.eventlog.connection import connect
from flipdeck.runtime.settings import Settings
from flipdeck.tables.views.messages import update_for
from flipdeck.v1 import player_records_service_pb2 as records_api
from flipdeck.v1 import stats_service_pb2 as api
from flipdeck.v1.audit_service_pb2 import AuditLoadRequest, GetProjectionLagRequest
from flipdeck.v1.audit_service_pb2_grpc import AuditServiceStub
from flipdeck.v1.load_log_pb2 import LoadRecord
from flipdeck.v1.load_service_pb2 import Load
from flipdeck.v1.player_records_service_pb2_grpc import PlayerRecordsServiceStub
from flipdeck.v1.stats_service_pb2_grpc import StatsServiceStub
from flipdeck.v1.table_pb2 import PHASE_PLAYING
from flipdeck.wire.channels import open_channel
from flipdeck.wire.status import error_from_rpc
from tests.integration.stats.support import new_player
from tests.integration.stats.test_audit import Played, faults
from tests.support import eventually, eventually_async, invoke, refusal
from tests.support.scribe import Scribe
from tests.support.small_stack import small_stack
from tests.support.waiting import run_async

NAMES = ["%", "A_a", "Ada", "'; DROP TABLE live_seats; --", "<b>x</b>", "[red]x\x1b[2J", '{"a",NULL}\\']


TOKEN = "an-admin-token-for-this-test"
ADMIN = (("authorization", f"Bearer {TOKEN}"),)


@pytest.fixture(scope="module")
def guarded(tmp_path_factory, postgres):
    env = {"FLIPDECK_ADMIN_TOKEN": TOKEN, "FLIPDECK_FEED_BYTES": "900TB", "FLIPDECK_LIVE_EVENTS_DAYS": "2"}
    with small_stack(tmp_path_factory.mktemp("guarded"), postgres, env, ("table", "stats")) as running:
        yield running


@pytest.fixture(scope="module")
def tables(guarded):
    """A finished game for each name, and one that is open."""

    async def write():
        scribes = {name: Scribe(name, seats=2, seed=str(len(name))).finish() for name in NAMES}
        scribes["open"] = Scribe("Bo", seed="open").start().move()
        async with connect(Settings(nats_url=guarded.nats)) as log:
            return {name: await scribe.store(log) for name, scribe in scribes.items()}

    return run_async(write())


@pytest.fixture(scope="module")
def address(guarded, tables):
    return guarded.stats


@pytest.fixture
async def stats(address):
    async with open_channel(address) as channel:
        yield StatsServiceStub(channel)


async def refused(call):
    with pytest.raises(grpc.RpcError) as caught:
        await call
    return error_from_rpc(caught.value)


async def test_no_rpc_reveals_an_open_tables_secrets(stats, tables):
    table = tables["open"]
    games = api.GameRange(run_id=table.id)
    asked = {
        "GetGameLog": [api.GetGameLogRequest(game_id=table.id)],
        "GetGameState": [
            api.GetGameStateRequest(game_id=table.id, source=s) for s in api.StateSource.values()
        ],
        "SearchTables": [api.SearchTablesRequest(phases=[PHASE_PLAYING])],
        "ReplayGame": [api.ReplayGameRequest(game_id=table.id)],
        "ListPlayerResults": [api.ListPlayerResultsRequest()],
        "Rebuild": [api.RebuildRequest()],
    }
    for_runs = {
        "GetRunResults": stats.GetRunResults(api.GetRunResultsRequest(run_id=table.id)),
        "GetRunTimeline": stats.GetRunTimeline(api.GetRunTimelineRequest(run_id=table.id)),
        "WatchRunResults": stats.WatchRunResults(api.WatchRunResultsRequest(run_id=table.id)).read(),
        "StreamGameLogs": stats.StreamGameLogs(api.StreamGameLogsRequest(games=games)).read(),
        "StreamGameBatches": stats.StreamGameBatches(api.StreamGameBatchesRequest(games=games)).read(),
        "StreamGameSummaries": stats.StreamGameSummaries(api.StreamGameSummariesRequest(games=games)).read(),
    }

    answers = [
        str(await getattr(stats, rpc)(request, metadata=ADMIN)) for rpc in asked for request in asked[rpc]
    ]
    errors = [(await refused(call)).message for call in for_runs.values()]

    assert {*asked, *for_runs} == set(api.DESCRIPTOR.services_by_name["StatsService"].methods_by_name)
    assert [text for text in answers + errors if "secret" in text.lower()] == []
    assert all(seed_hash(table.opened.seed) in answer for answer in answers[:5])
    assert all("is a live table, not a run" in error for error in errors)


@pytest.mark.parametrize("name", ["Ada", "open"])
async def test_both_sources_give_the_same_state(stats, tables, name):
    asked = [api.GetGameStateRequest(game_id=tables[name].id, source=s) for s in api.StateSource.values()]

    states = [(await stats.GetGameState(request)).update for request in asked]

    assert states == [update_for(tables[name].table, 0, 0)] * 3


async def test_a_closed_tables_log_has_its_seed_and_every_event(stats, tables):
    scribe = tables["Ada"]

    log = (await stats.GetGameLog(api.GetGameLogRequest(game_id=scribe.id))).log

    assert (log.header.live.seed, list(log.header.seats)) == (scribe.opened.seed, ["Ada", "gambler"])
    assert len(log.events) == scribe.table.event_count


@pytest.mark.parametrize("name", NAMES)
async def test_a_name_is_only_text(stats, tables, name):
    found = await stats.SearchTables(api.SearchTablesRequest(player=name))
    results = await stats.ListPlayerResults(api.ListPlayerResultsRequest(name=name))

    assert [(table.id, table.players[0].name) for table in found.tables] == [(tables[name].id, name)]
    assert [(line.name, line.games) for line in results.results] == [(name, 1)]


@pytest.mark.parametrize(
    ("rpc", "fields", "reason"),
    [
        ("GetGameLog", {"game_id": "nothing"}, "TABLE_NOT_FOUND"),
        ("GetGameState", {"game_id": "nothing"}, "TABLE_NOT_FOUND"),
        ("GetGameState", {"game_id": "nothing", "source": api.STATE_SOURCE_LOG}, "TABLE_NOT_FOUND"),
        ("GetGameState", {"game_id": "run:1"}, "BAD_GAME_ID"),
        ("GetGameState", {"game_id": ">"}, "BAD_ID"),
        ("GetGameState", {"game_id": "nothing", "source": 9}, "UNKNOWN_SOURCE"),
        ("SearchTables", {"phases": [9]}, "UNKNOWN_PHASE"),
        ("SearchTables", {"game": "chess"}, "UNKNOWN_GAME"),
        ("SearchTables", {"player": "a\0"}, "BAD_NAME"),
        ("SearchTables", {"page_token": "1 OR true"}, "BAD_PAGE_TOKEN"),
        ("ListPlayerResults", {"name": "a\0"}, "BAD_NAME"),
        ("ListPlayerResults", {"page_token": "-1"}, "BAD_PAGE_TOKEN"),
    ],
)
async def test_a_bad_question_is_refused_with_its_reason(stats, rpc, fields, reason):
    assert (await refused(getattr(stats, rpc)(getattr(api, f"{rpc}Request")(**fields)))).reason == reason


def history(address, *arguments):
    result = invoke("history", "--server", address, *arguments)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_the_command_pages_through_finished_games_and_lists_open_ones(address, tables):
    first = json.loads(history(address, "--json", "--limit", 4, "--game", "flip7"))
    rest = json.loads(history(address, "--json", "--page", first["next_page"]))
    (playing,) = json.loads(history(address, "--json", "--open"))["tables"]

    assert [(t["id"], t["rounds"], t["winners"]) for t in first["tables"] + rest["tables"]] == [
        (tables[name].id, tables[name].table.rounds, tables[name].table.winners) for name in reversed(NAMES)
    ]
    assert (len(first["tables"]), rest["next_page"]) == (4, None)
    assert (playing["id"], playing["phase"]) == (tables["open"].id, "playing")


def test_the_command_gives_one_names_results(address, tables):
    (line,) = json.loads(history(address, "--results", "--player", "gambler", "--json"))["results"]

    wins = sum(2 in tables[name].table.winners for name in NAMES)
    assert (line["human"], line["games"], line["wins"]) == (False, len(NAMES), wins)


@pytest.mark.parametrize("options", [[], ["--results"]])
def test_names_cannot_drive_the_terminal(address, options):
    shown = history(address, *options)

    assert "\x1b" not in shown
    assert r"[red]x\x1b[2J" in shown


@pytest.mark.parametrize(
    ("options", "cause"), [(["--open", "--results"], "Choose --open or"), (["--limit", 0], "from 1 to 500")]
)
def test_bad_options_are_refused(address, options, cause):
    assert cause in refusal(invoke("history", "--server", address, *options))


async def test_a_player_reads_their_records_and_only_the_admin_can_name_a_player(guarded):
    async with (
        AsyncClient(guarded.table, player=new_guest_key()) as client,
        connect(Settings(nats_url=guarded.nats)) as log,
        open_channel(guarded.table) as table,
        open_channel(guarded.stats) as stats,
    ):
        ada, bo = (await client.rename("Lovelace")).player_id, await new_player(log, "Bo")
        scribe = await Scribe(private=True, seats=2).seat(ada, bo).start(rated=True).finish().store(log)

        assert [mine.table.id async for mine in client.my_tables()] == [scribe.id]
        assert {line.name async for line in client.leaderboard()} == {"Lovelace", "Bo"}
        assert (await client.my_standing()).rated_games == 1
        results = guarded.invoke("history", "--results", "--player", "Lovelace", "--json")
        assert [line["player_id"] for line in json.loads(results.stdout)["results"]] == [ada]
        await client.forget_me()
        async with AsyncClient(guarded.table) as anybody:
            assert [(line.rank, line.name) async for line in anybody.leaderboard()] == [(1, "Bo")]
        replay = await StatsServiceStub(table).ReplayGame(api.ReplayGameRequest(game_id=scribe.id))
        assert list(replay.header.seats) == ["Former player", "Bo"]

        for name, fields in {
            "ListPlayerTables": {"player_id": bo},
            "ListStandings": {"player_id": bo},
            "CountOpenTables": {"player_id": bo},
            "GetPlayerFigures": {"asked": {"player_id": bo}},
            "FindPlayersByName": {"name": "Bo"},
        }.items():
            request = getattr(records_api, f"{name}Request")
            await getattr(PlayerRecordsServiceStub(stats), name)(request(**fields), metadata=ADMIN)
            for channel, metadata, code in ((stats, (), "UNAUTHENTICATED"), (table, ADMIN, "UNIMPLEMENTED")):
                with pytest.raises(grpc.RpcError) as refused_call:
                    method = getattr(PlayerRecordsServiceStub(channel), name)
                    await method(request(**fields), metadata=metadata)
                assert refused_call.value.code().name == code


async def test_anyone_is_told_the_lag_and_only_the_admin_may_audit(guarded, tables):
    async with connect(Settings(nats_url=guarded.nats)) as log:
        await log.loads.start(LoadRecord(load=Load(id="test")), shares=0)
        await Played().finish().store_and_report(log)

    async with open_channel(guarded.stats) as channel:
        stub, request = AuditServiceStub(channel), AuditLoadRequest(load_id="test")
        assert "admin token" in (await refused(stub.AuditLoad(request))).message
        verdict = await stub.AuditLoad(request, metadata=ADMIN)
        lag = await stub.GetProjectionLag(GetProjectionLagRequest())

    assert (faults(verdict), verdict.finished_tables) == ((0, 0, 0), 1)
    assert [each.name for each in lag.projections] == ["arena", "live", "load", "profiles", "feed"]


async def test_a_feed_that_cannot_be_made_shows_in_stats_alone(guarded, tables):
    async with OperatorClient(guarded.table) as client:

        async def lags_alone():
            return [name for name, lag in (await client.projection_lags()).items() if lag] == ["feed"]

        await eventually_async(lags_alone)

    assert "FEED_LIMIT_TOO_LARGE" in eventually(lambda: guarded.invoke("health", guarded.stats).stderr)
    assert guarded.invoke("health", guarded.table).returncode == 0
    assert "FLIPDECK_FEED_BYTES" in guarded.output.read_text()


async def test_the_service_writes_no_rows_of_events_that_are_past_their_days(guarded):
    scribe = Scribe("Cy", private=True).start().move()
    for commit in scribe.waiting:
        age_days = 1 if commit is scribe.waiting[-1] else 4
        commit.time_ms = int(1000 * (time.time() - age_days * 24 * 3600))
    async with connect(Settings(nats_url=guarded.nats)) as log:
        await scribe.store(log)

    db = await asyncpg.connect(guarded.postgres)
    query = "SELECT array_agg(DISTINCT version) FROM flipdeck.live_events WHERE table_id = $1"
    try:
        assert await eventually_async(lambda: db.fetchval(query, scribe.id)) == [scribe.table.version]
    finally:
        await db.close()
