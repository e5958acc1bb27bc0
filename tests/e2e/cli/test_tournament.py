import csv
import json
import shlex
import signal
import subprocess
from unittest.mock import patch

import pytest

from flipdeck.arena.tournament.matches import run_tournament
from flipdeck.arena.tournament.significance import plan_checkpoints
from flipdeck.arena.tournament.stages import Plan
from flipdeck.client import Client
from flipdeck.client.operator import OperatorClient
from flipdeck.games.registry import setup_for
from tests.support import FLIPDECK, clean_env

SMALL = ("--seats", "2,4", "--rule", "freeze=bank,zero", "--games", 24, "--seed", 1)
# Its runs go on for hours, and use no CPU meanwhile.
SLOW_BOT = "import time\ndef decide(view):\n    time.sleep(1)\n    return view.legal[0]\n"


@pytest.fixture(autouse=True)
def journals(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    return lambda: list((tmp_path / "state").rglob("*.jsonl"))


def timeless(finished):
    return json.loads(finished.stdout) | {"seconds": 0}


def runs_of(stack):
    with Client(stack.table) as client:
        return {run.id for run in client.list_runs()}


def test_a_seed_fixes_the_results_in_any_format_and_only_kept_runs_stay(stack):
    before = runs_of(stack)

    as_csv = stack.invoke("tournament", "--bots", "threshold:5..25/20", *SMALL, "--csv")
    after = runs_of(stack)
    as_json = stack.invoke("tournament", "--bots", "threshold:25,threshold:5", *SMALL, "--json", "--keep")

    report = json.loads(as_json.stdout)
    overall = [
        row for row in csv.DictReader(as_csv.stdout.splitlines()) if not row["seats"] + row["opponent"]
    ]
    assert [(row["bot"], float(row["score"])) for row in overall] == [
        (line["bot"], round(line["score"], 6)) for line in report["overall"]["ranking"]
    ]
    assert (overall[0]["bot"], len(report["tables"])) == ("threshold:25", 4)
    assert after == before
    assert runs_of(stack) - before == {run for table in report["tables"] for run in table["runs"]}


def test_ctrl_c_cancels_and_leaves_no_run(stack, eventually, journals, tmp_path):
    (bot := tmp_path / "slow.py").write_text(SLOW_BOT)
    before = runs_of(stack)
    options = ("--bots", "threshold:20..22", "--against", bot, "--games", "1e4", "--workers", "1")
    command = [*FLIPDECK, "tournament", *options, "--data", stack.data]

    with subprocess.Popen(command, env=clean_env()) as tournament:
        try:
            eventually(journals)
            eventually(lambda: runs_of(stack) - before)
        finally:
            tournament.send_signal(signal.SIGINT)

    assert (tournament.returncode, runs_of(stack) - before) == (130, set())


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.slow
def test_a_resumed_tournament_ends_as_an_unbroken_one_and_leaves_nothing(stack, eventually, journals, stop):
    before = runs_of(stack)
    options = [
        "--bots",
        "threshold:20..29",
        "--against",
        "gambler",
        "--seats",
        "2,4",
        "--games",
        "200",
        "--json",
    ]
    command = [*FLIPDECK, "tournament", *options, "--data", stack.data]
    with subprocess.Popen(command, env=clean_env(), stderr=subprocess.PIPE, text=True) as tournament:
        try:
            eventually(lambda: any('"outcome"' in path.read_text() for path in journals()))
        finally:
            tournament.send_signal(stop)
        advice = tournament.stderr.read()
    with journals()[0].open("a") as journal:
        journal.write('\n{"match": "cut sho')

    resumed = stack.invoke("tournament", *options, "--resume")

    assert timeless(resumed) == timeless(
        stack.invoke("tournament", *options, "--seed", timeless(resumed)["seed"])
    )
    assert "need not be played again" in resumed.stderr
    assert (runs_of(stack), journals()) == (before, [])
    if stop == signal.SIGINT:
        assert (
            shlex.join(["flipdeck", "tournament", *options, "--data", str(stack.data), "--resume"]) in advice
        )


def test_resuming_plays_again_what_a_changed_bot_made_stale(stack, tmp_path, journals):
    bot = tmp_path / "mine.py"
    bot.write_text("def decide(view):\n    return view.legal[0]\n")
    options = [
        "--bots",
        f"{bot},gambler,threshold:25",
        "--seats",
        "2",
        "--rule",
        "target=40",
        "--games",
        "2",
        "--workers",
        "1",
        "--seed",
        "1",
        "--json",
    ]
    # With nowhere to print its results, it stops after every run has been played.
    with patch("flipdeck.cli.arena.tournament.print_json", side_effect=OSError), pytest.raises(OSError):
        stack.invoke("tournament", *options)
    bot.write_text("def decide(view):\n    return view.legal[-1]\n")

    resumed = stack.invoke("tournament", *options, "--resume")

    assert "1 of 3 runs need not" in resumed.stderr
    assert timeless(resumed) == timeless(stack.invoke("tournament", *options))


@pytest.mark.parametrize(("design", "ranked"), [((), ["mine"]), (("--mixed",), [])])
def test_a_bot_that_fails_is_reported_and_the_rest_play_on(stack, tmp_path, design, ranked):
    (tmp_path / "mine.py").write_text("def decide(view):\n    raise ValueError('no idea')\n")
    options = ("--bots", "mine.py,threshold:25,threshold:5", "--games", 4, "--seed", 1, "--json", *design)

    finished = stack.invoke("tournament", *options, "--workers", 1, cwd=tmp_path)

    report = json.loads(finished.stdout)
    ranking, (failure,) = report["overall"]["ranking"], report["failures"]
    assert [line["bot"] for line in ranking] == ["threshold:25", "threshold:5", *ranked]
    assert (finished.returncode, failure["bot"], failure["runs"], report["games"]) == (1, "mine", 2, 4)
    assert "In game 1," in failure["error"]
    assert "no idea" in finished.stderr


@pytest.mark.parametrize("design", [(), ("--against", "greedy")])
def test_a_tie_is_half_a_win(stack, design):
    options = ("--game", "flinch", "--bots", "blocker,greedy", "--seats", 2, "--rule", "hands=2", *design)

    report = json.loads(
        stack.invoke("tournament", *options, "--games", 100, "--seed", 1, "--keep", "--json").stdout
    )

    run = json.loads(stack.invoke("stats", report["tables"][0]["runs"][0], "--json").stdout)
    best, wins = report["overall"]["ranking"][0], {bot["bot"]: bot["wins"] for bot in run["bots"]}
    assert best["ties"] == run["tied_games"] == sum(wins.values()) - 100 > 0
    assert best["score"] == pytest.approx((wins[best["bot"]] - best["ties"] / 2) / 100)


async def test_a_program_runs_a_tournament_with_no_terminal(stack, capfd):
    plan = Plan(["gambler", "threshold:25"], [setup_for("flip7", 2, {})], plan_checkpoints(40, False), seed=1)

    async with OperatorClient(stack.table) as client:
        report = await run_tournament(client, plan)

    assert (report.overall.games, report.overall.standings[0].bot) == (40, "threshold:25")
    assert capfd.readouterr().out == ""
