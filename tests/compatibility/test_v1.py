"""What release 1.0 stored still opens whole. If this fails, mend the code: the files never change."""

import json
from pathlib import Path

import asyncpg
import pytest

from flipdeck.client import Client
from flipdeck.eventlog.connection import connect
from flipdeck.runtime.settings import Settings
from flipdeck.v1.table_pb2 import PHASE_FINISHED
from tests.compatibility.comparing import has_todays_rules, known_keys, output, records
from tests.support import eventually, eventually_async, invoke
from tests.support.feed import by_table, feed_problems
from tests.support.small_stack import small_stack

V1 = Path(__file__).parent / "v1"
EXPECTED = json.loads((V1 / "expected.json").read_text())
OPEN = "flip7-open"
FINISHED = [name for name in EXPECTED["replays"] if name != OPEN]


def exported(name):
    return records((V1 / f"{name}.jsonl").read_text())


@pytest.fixture(scope="module")
def restored(tmp_path_factory, postgres):
    with small_stack(tmp_path_factory.mktemp("v1"), postgres, {"FLIPDECK_FEED_SECONDS": "0"}) as stack:
        output(stack.invoke("restore", V1 / "log.backup"))
        yield stack


@pytest.mark.parametrize("name", EXPECTED["replays"])
def test_an_export_replays_and_verifies_with_no_server(name, tmp_path):
    file, then, env = V1 / f"{name}.jsonl", EXPECTED["replays"][name], {"FLIPDECK_DATA": tmp_path}

    shown = json.loads(output(invoke("replay", file, "--json", env=env)))
    checked = json.loads(invoke("replay", file, "--verify", "--json", env=env).stdout)

    assert known_keys(shown, then) == then
    if has_todays_rules(exported(name)[0]):
        assert checked["verified"], checked
    else:
        assert checked["verdict"]["fault"] == "other_revision"
    assert list(tmp_path.iterdir()) == []


def test_the_restored_runs_have_the_same_results(restored):
    for run, then in EXPECTED["runs"].items():
        now = json.loads(output(restored.invoke("stats", run, "--json")))

        assert known_keys(now, then) == then
        assert output(restored.invoke("export", run, "--summary")).splitlines() == EXPECTED["summaries"][run]


def test_the_restored_tables_have_the_same_history(restored):
    def history(*flags):
        return json.loads(output(restored.invoke("history", "--json", *flags)))

    eventually(lambda: len(history()["tables"]) >= len(EXPECTED["history"]["tables"]))

    assert known_keys(history(), EXPECTED["history"]) == EXPECTED["history"]
    assert known_keys(history("--results"), EXPECTED["results"]) == EXPECTED["results"]


def test_the_restored_games_export_the_same(restored):
    for then in map(exported, FINISHED):
        now = records(output(restored.invoke("export", then[0]["id"])))

        del then[0]["checksum"]  # It covers the header's keys, new ones too.
        assert known_keys(now, then) == then


async def test_the_restored_games_have_their_events_in_sql(restored):
    query = "SELECT number, type, seat FROM flipdeck.live_events WHERE table_id = $1 ORDER BY number"
    db = await asyncpg.connect(restored.postgres)
    try:
        for header, *events in (exported(name) for name in FINISHED if not name.endswith("arena")):
            then = [(event["number"], event["type"], event.get("seat")) for event in events]

            async def are_there(table_id=header["id"], then=then):
                return list(map(tuple, await db.fetch(query, table_id))) == then

            await eventually_async(are_there)
    finally:
        await db.close()


async def test_the_restored_tables_gain_a_feed(restored):
    async with connect(Settings(nats_url=restored.nats)) as log:
        assert await feed_problems(log) == []
        assert (await by_table(log.feed.stream)).keys() >= {exported(OPEN)[0]["id"]}


def test_the_restored_open_table_goes_on_from_where_it_was(restored):
    header, *then = exported(OPEN)

    # Its turn ran out long ago, so the table may have moved already.
    now = records(output(restored.invoke("export", header["id"])))[1 : len(then) + 1]

    assert known_keys(now, then) == then
    with Client(restored.table) as client:
        seat = client.resume(EXPECTED["open_seat"])
        last = seat.play(lambda view: "stay" if "stay" in view.legal else view.legal[0])
    assert last.table.phase == PHASE_FINISHED
    if has_todays_rules(header):
        output(restored.invoke("replay", header["id"], "--verify"))
