import json
import os
import pty
import re
import signal
import subprocess
from contextlib import contextmanager, suppress

import pytest

from flipdeck.cli.arena.run_progress import follow
from flipdeck.eventlog.connection import connect
from flipdeck.runtime.settings import Settings
from flipdeck.v1.run_pb2 import RUN_STATE_FAILED
from tests.support import FLIPDECK, clean_env, invoke, refusal
from tests.support.commands import json_of


@contextmanager
def long_run(stack):
    """An arena whose standard error is a terminal, once that shows live results and the time left."""
    screen, terminal = pty.openpty()
    command = [*FLIPDECK, "arena", "--games", "5e6", "--workers", "1", "--json"]
    environment = clean_env({"FLIPDECK_DATA": stack.data, "TERM": "xterm"})
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=terminal) as arena:
        os.close(terminal)

        def finish():
            rest = b""
            with suppress(OSError):
                while more := os.read(screen, 65536):
                    rest += more
            return json.loads(arena.communicate(timeout=60)[0]), rest.decode(errors="replace")

        try:
            shown = b""
            while not (
                b"Win rate" in shown and b"a second" in shown and re.search(rb"about \d.* left", shown)
            ):
                shown += os.read(screen, 65536)
            yield arena, finish
        finally:
            arena.terminate()
            os.close(screen)


def id_of_long_run(stack):
    runs = json_of(stack.invoke("runs", "--json"))["runs"]
    return next(run["run"] for run in runs if run["games_planned"] == 5_000_000)


def test_a_server_is_the_judge_of_its_own_bots(stack):
    assert "Unknown bot 'oracle'" in refusal(invoke("arena", "--bots", "oracle", "--server", stack.table))


def test_a_run_is_played_shown_listed_and_deleted(stack):
    rules = ("--rule", "target=50", "--rule", "freeze=zero")
    played = stack.invoke(
        "arena", "--bots", "Gambler, gambler,threshold:20", "--games", "1e3", "--seed", 0, *rules
    )
    run_id = played.stdout.split()[1].rstrip(":")
    results = json_of(stack.invoke("stats", run_id, "--json"))
    shown = stack.cli("stats", run_id, env={"PYTHONIOENCODING": "ascii"}).stdout

    assert played.returncode == 0
    assert "freeze=zero, target=50, seed 0" in played.stdout
    assert all(words in played.stdout for words in ("Finished: 1,000 games", "a second", "kB of disk"))
    assert [(bot["bot"], bot["seats"]) for bot in results["bots"]] == [("gambler", 2), ("threshold:20", 1)]
    assert all(f"{bot['win_rate']:.2%}" in played.stdout for bot in results["bots"])
    assert all(game["game"] in shown for game in results["notable_games"].values())
    assert "Wins by seat" in shown and "Round scores" in shown
    assert run_id in stack.invoke("runs").stdout

    assert json_of(stack.invoke("runs", "delete", run_id, "--json")) == {"run": run_id, "state": "deleted"}
    assert run_id not in stack.invoke("runs", "list", "--json").stdout
    assert "has been deleted" in refusal(stack.invoke("stats", run_id))


def test_flinch_shows_only_the_records_that_set_a_game_apart(stack):
    results = json_of(stack.invoke("arena", "--game", "flinch", "--games", 40, "--seed", 7, "--json"))
    shown = stack.invoke("stats", results["run"]).stdout

    notable = {kind: game for kind, game in results["notable_games"].items() if "unremarkable" not in game}
    assert set(notable) == {"most_events", "fewest_events"}
    assert notable["most_events"]["value"] > results["events"] / 40 > notable["fewest_events"]["value"]
    assert set(re.findall(r"\w+:\d+", shown)) == {game["game"] for game in notable.values()}


def test_ctrl_c_cancels_the_run_and_keeps_its_games(stack):
    with long_run(stack) as (arena, finish):
        arena.send_signal(signal.SIGINT)
        results, _ = finish()

    stored = json_of(stack.invoke("stats", results["run"], "--json"))
    assert (arena.returncode, results["state"], stored["state"]) == (130, "cancelled", "cancelled")
    assert 0 < results["games"] <= stored["games"] < 5_000_000
    # A batch that was being played may land at any time.
    listed = next(
        run for run in json_of(stack.invoke("runs", "--json"))["runs"] if run["run"] == stored["run"]
    )
    assert stored["games"] <= listed["games_played"] < listed["games_planned"]
    assert re.search(rf"{stored['run']} .* [\d,]+ of 5,000,000", stack.invoke("runs").stdout)
    assert stored["seconds_left"] is None


def test_a_run_that_is_cancelled_from_elsewhere_exits_1(stack):
    with long_run(stack) as (arena, finish):
        run_id = id_of_long_run(stack)
        so_far = json_of(stack.invoke("stats", run_id, "--json"))
        cancelled = json_of(stack.invoke("runs", "cancel", run_id, "--json"))
        results, _ = finish()

    assert (so_far["state"], so_far["complete"]) == ("running", False)
    assert so_far["seconds_left"] == pytest.approx((5e6 - so_far["games"]) / so_far["games_per_second"])
    assert (arena.returncode, cancelled["state"], results["state"]) == (1, "cancelled", "cancelled")


def test_a_failed_run_prints_its_reason_as_plain_text_and_exits_1(stack, monkeypatch):
    async def fail_and_follow(client, run_id):
        async with connect(Settings(nats_url=stack.nats)) as log:
            await log.runs.end(run_id, RUN_STATE_FAILED, "The [red]bot\a broke.")
        return await follow(client, run_id)

    monkeypatch.setattr("flipdeck.cli.arena.arena.follow", fail_and_follow)

    done = stack.invoke("arena", "--games", "4e6", "--workers", 1, "--json")

    assert (done.returncode, json.loads(done.stdout)["state"]) == (1, "failed")
    assert r"The run failed: The [red]bot\x07 broke." in done.stderr
