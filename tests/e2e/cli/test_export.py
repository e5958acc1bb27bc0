import csv
import io
import json

import pytest

from flipdeck.v1.table_service_pb2 import ForkTableRequest
from flipdeck.v1.table_service_pb2_grpc import TableServiceStub
from flipdeck.wire.channels import open_channel
from tests.support import invoke, refusal
from tests.support.tables import Seat


@pytest.fixture(scope="module")
def run(stack):
    return json.loads(
        stack.invoke("arena", "--bots", "tactician,gambler,wildcard", "--games", 40, "--json").stdout
    )


def test_a_game_is_a_header_and_then_its_events(stack, run):
    header, *events = map(json.loads, stack.invoke("export", f"{run['run']}:17").stdout.splitlines())

    assert (header["format"], header["version"], header["rules"]) == (
        "flipdeck-log",
        1,
        {"freeze": "bank", "target": 200},
    )
    assert header["seats"] == ["gambler", "wildcard", "tactician"]
    assert [event["number"] for event in events] == list(range(1, header["events"] + 1))
    assert (events[0]["type"], events[-1]["type"]) == ("round_started", "game_ended")


def test_a_range_of_games_as_scenarios_plays_as_expected(stack, run):
    scenarios = stack.invoke("export", f"{run['run']}:4..12", "--scenario").stdout

    played = invoke("scenario", "-", "--json", input=scenarios)

    assert (played.returncode, len(played.stdout.splitlines())) == (0, 9)


def test_a_summary_has_a_row_for_each_game_and_agrees_with_the_results(stack, run):
    rows = list(csv.DictReader(io.StringIO(stack.invoke("export", run["run"], "--summary").stdout)))

    assert [row["game"] for row in rows] == [f"{run['run']}:{number}" for number in range(1, 41)]
    assert sum(row["winning_bots"] == "tactician" for row in rows) == run["bots"][0]["wins"]


@pytest.mark.parametrize(
    ("games", "named"), [("{}:41", "40"), ("{}:0", "from 1"), ("a.b.>", "not an id"), ("nope", "nope")]
)
def test_a_game_that_is_not_there_is_refused(stack, run, games, named):
    assert named in refusal(stack.invoke("export", games.format(run["run"])))


def test_a_run_verifies_alike_from_the_server_and_from_its_export(stack):
    run = json.loads(
        stack.invoke("arena", "--bots", ",".join(["wildcard"] * 18), "--games", 3, "--json").stdout
    )

    served = stack.invoke("replay", run["run"], "--verify", "--json")
    exported = stack.invoke("export", f"{run['run']}:1..3").stdout
    filed = invoke("replay", "-", "--verify", "--json", input=exported)

    assert (served.returncode, len(served.stdout.splitlines())) == (0, 3)
    assert served.stdout == filed.stdout


@pytest.fixture
async def stub(stack):
    async with open_channel(stack.table) as channel:
        yield TableServiceStub(channel)


def verified(exported):
    result = invoke("replay", "-", "--verify", "--json", input=exported)
    assert result.returncode == 0, result.stdout + result.stderr
    return json.loads(result.stdout)


async def test_an_open_tables_export_keeps_its_seed_secret(stack, stub):
    seat = await Seat.create(stub, seed="not-yet-for-you")
    await seat.my_turn()

    exported = stack.invoke("export", seat.id).stdout
    scenario = stack.invoke("export", seat.id, "--scenario").stdout

    shown = verified(exported)
    assert (shown["verdict"]["deal"], shown["turn"]) == ("secret", seat.number)
    assert "not-yet-for-you" not in exported + scenario
    assert invoke("scenario", "-", "--json", input=scenario).returncode == 0


async def test_a_finished_game_and_its_fork_verify_against_their_seeds(stack, stub):
    seat = await Seat.create(stub, rules={"target": "60"})
    end = await seat.play_to_the_end()
    exported = stack.invoke("export", seat.id).stdout
    choices = [line for line in map(json.loads, exported.splitlines()) if line.get("type") == "choice_asked"]
    request = ForkTableRequest(game_id=seat.id, event=choices[3]["number"], name="Bo", start=True)
    request.settings.bot_pace_seconds = 0
    forked = await stub.ForkTable(request)
    fork = Seat(stub, forked.grant, forked.update)
    await fork.play_to_the_end()

    shown, branch = verified(exported), verified(stack.invoke("export", fork.id).stdout)

    assert shown["totals"] == [player.total for player in end.table.players]
    assert end.table.deal.seed_hash in shown["verdict"]["message"]
    assert f"after event {choices[3]['number']}," in branch["verdict"]["message"]
    assert json.loads(stack.invoke("replay", seat.id, "--verify", "--json").stdout) == shown
