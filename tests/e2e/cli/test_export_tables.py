"""`flipdeck export --output`, against a real stack, and the manual's queries on what it writes."""

import json
import re
import signal
import subprocess

import duckdb
import pyarrow.parquet as pq
import pytest

from flipdeck.client import Client
from flipdeck.client.operator import OperatorClient
from flipdeck.eventlog.connection import connect
from flipdeck.ids import new_id
from flipdeck.runtime.settings import Settings
from flipdeck.v1.bot_service_pb2 import StartRunRequest
from flipdeck.v1.table_service_pb2_grpc import TableServiceStub
from flipdeck.wire.channels import open_channel
from tests import ROOT
from tests.support import refusal
from tests.support.commands import FLIPDECK, clean_env
from tests.support.small_disk import SmallDisk
from tests.support.tables import Seat

PAGE = (ROOT / "docs/guides/bots/analysis.md").read_text()
GAMES = 2000


@pytest.fixture(scope="module")
def run(stack):
    bots = "solver,threshold:20,threshold:25,threshold:30"
    return json.loads(stack.invoke("arena", "--bots", bots, "--games", GAMES, "--seed", 1, "--json").stdout)


@pytest.fixture(scope="module")
def short_run(stack):
    return json.loads(stack.invoke("arena", "--games", 200, "--seed", 1, "--json").stdout)["run"]


def export(stack, games, table, path):
    result = stack.invoke("export", games, f"--{table}", "--output", path, "--json", "--server", stack.table)
    assert result.returncode == 0, result.stderr
    found = pq.read_table(path)
    assert json.loads(result.stdout)["rows"] == found.num_rows
    return found


@pytest.mark.slow
def test_the_manual_names_every_column_and_its_code_runs(stack, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for table in ("decisions", "rounds", "events"):
        columns = export(stack, run["run"], table, tmp_path / f"{table}.parquet").column_names
        assert [name for name in columns if f"`{name}`" not in PAGE] == []

    answers = [duckdb.sql(query).fetchall() for query in re.findall(r"```sql\n(.*?)```", PAGE, re.DOTALL)]

    assert [len(rows) > 1 for rows in answers] == [True] * 3
    wins = duckdb.sql("SELECT bot, count(*) FROM 'rounds.parquet' WHERE won AND round = 1 GROUP BY bot")
    assert dict(wins.fetchall()) == {bot["bot"]: bot["wins"] for bot in run["bots"]}


@pytest.mark.parametrize(("games", "numbers"), [("17", [17]), ("190..610", range(190, 611))])
@pytest.mark.slow
def test_a_range_has_just_its_games_in_order(stack, run, tmp_path, games, numbers):
    found = export(stack, f"{run['run']}:{games}", "rounds", tmp_path / "t.parquet")

    assert found["game"].unique().to_pylist() == [f"{run['run']}:{number}" for number in numbers]


@pytest.mark.parametrize("game", ["vengeance", "flinch"])
def test_the_other_games_runs_have_the_winners_of_their_summaries(stack, tmp_path, game):
    with Client(stack.table) as client:
        *_, results = client.watch_run(client.start_run(["wildcard"] * 3, 8, game=game).id)
        winners = {(g.game_id, seat) for g in client.run_summaries(results.run.id) for seat in g.winners}

    rows = export(stack, results.run.id, "decisions", tmp_path / "t.parquet").to_pylist()

    assert len(winners) >= 8
    assert {(row["game"], row["seat"]) for row in rows if row["won"]} == winners


def test_an_unknown_run_keeps_the_old_file(stack, tmp_path):
    (tmp_path / "t.csv").write_text("old")

    assert "nosuchrun" in refusal(
        stack.invoke("export", "nosuchrun", "--rounds", "--output", "t.csv", cwd=tmp_path)
    )
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"t.csv": "old"}


async def test_live_games_show_only_what_is_public(stack, tmp_path):
    path = tmp_path / "t.parquet"
    async with open_channel(stack.table) as channel:
        stub = TableServiceStub(channel)
        public, private = [await Seat.create(stub, rules={"target": "30"}, private=p) for p in (False, True)]
        await public.play_to_the_end()
        await private.play_to_the_end()
        flinch = await Seat.create(stub, game="flinch")
        await flinch.my_turn()
        await flinch.act()

    events = export(stack, flinch.id, "events", path).to_pylist()
    choices = export(stack, flinch.id, "decisions", path).to_pylist()
    games = set(export(stack, "live", "rounds", path)["game"].to_pylist())

    assert {row["card"] for row in events if row["type"] in ("card_drawn", "stock_dealt")} == {"?"}
    assert {(row["row"], row["won"]) for row in choices} == {(None, None)}
    assert games & {public.id, private.id, flinch.id} == {public.id}


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("{} --decisions", "needs --output"),
        ("{} --output t.csv", "--decisions"),
        ("{} --decisions --rounds --output t.csv", "not both"),
        ("{} --events --output t.xlsx", ".parquet or .csv"),
        ("{} --events --output no/t.csv", "folder does not exist"),
        ("{}:9..3 --events --output t.csv", "comes after"),
    ],
)
def test_bad_input_is_refused_and_leaves_no_file(stack, short_run, tmp_path, arguments, named):
    assert named in refusal(stack.invoke("export", *arguments.format(short_run).split(), cwd=tmp_path))
    assert list(tmp_path.iterdir()) == []


async def test_a_run_that_is_still_on_is_refused(stack, tmp_path):
    # Its queue is attended, but has no workers, so it neither ends nor uses the CPU.
    request = StartRunRequest(bots=["gambler"] * 2, games=1, private_workers={"queue": new_id()})
    async with (
        connect(Settings(nats_url=stack.nats)) as log,
        log.batch_jobs.attending(request.private_workers.queue),
        OperatorClient(stack.table) as client,
    ):
        waiting = await client.submit_run(request)
        result = stack.invoke("export", waiting.id, "--rounds", "--output", tmp_path / "t.csv")
        await client.cancel_run(waiting.id)
        await client.delete_run(waiting.id)

    assert "still being played" in refusal(result)


@pytest.mark.parametrize("name", ["t.csv", "t.parquet"])
def test_a_full_disk_keeps_the_old_file(stack, short_run, name):
    with SmallDisk(megabytes=1) as disk:
        (disk.path / name).write_text("old")
        disk.fill(leave=20_000)
        command = [*disk.enter, *FLIPDECK, "export", short_run, "--events", "--server", stack.table]
        command += ["--output", disk.mount_point / name]

        result = subprocess.run(command, env=clean_env(), capture_output=True, text=True)

        assert (result.returncode, result.stderr.count("Error")) == (2, 1), result.stderr
        assert "No space left" in result.stderr
        assert {path.name for path in disk.path.iterdir()} == {"filler", name}
        assert (disk.path / name).read_text() == "old"


@pytest.fixture(scope="module")
def long_run(stack):
    """Its events take seconds to write as CSV, so a signal cannot come too late."""
    return json.loads(stack.invoke("arena", "--games", 15_000, "--json").stdout)["run"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_export_leaves_nothing(stack, long_run, tmp_path, eventually, number):
    command = [*FLIPDECK, "export", long_run, "--events", "--output", "t.csv", "--server", stack.table]
    if number == signal.SIGTERM:
        # As a shell starts a background job.
        command = ["sh", "-c", 'trap "" INT; exec "$@"', "sh", *command]
    with subprocess.Popen(command, env=clean_env(), cwd=tmp_path, stderr=subprocess.PIPE) as job:
        eventually(lambda: any(path.stat().st_size for path in tmp_path.iterdir()))
        job.send_signal(number)
        assert b"Traceback" not in job.stderr.read()

    assert (job.returncode, list(tmp_path.iterdir())) == (130, [])
