import json
import re
import subprocess

import psutil
import pytest

from flipdeck.bots.custom import sandbox
from tests import ROOT
from tests.support import FLIPDECK, clean_env, refusal
from tests.support.commands import json_of
from tests.support.waiting import eventually, is_running

THRESHOLD = """
def decide(view):
    print("thinking")
    return "stay" if "stay" in view.legal and view.me.points >= 25 else view.legal[0]
"""
RANDOM = "def decide(view, rng):\n    return rng.choice(list(set(view.legal)))\n"


def arena(stack, folder, source, *arguments, bots="./mine.py:decide,gambler"):
    (folder / "mine.py").write_text(source)
    return stack.invoke("arena", "--bots", bots, "--json", *arguments, cwd=folder)


def test_the_guide_takes_a_new_user_to_a_win_rate_against_solver(stack, tmp_path):
    guide = (ROOT / "docs/guides/bots/your-bot.md").read_text()
    source = re.search(r"```python\n(.*?)```", guide, re.DOTALL)[1]
    command = re.search(r"^flipdeck (arena .*)", guide, re.MULTILINE)[1].split()
    (tmp_path / "mybot.py").write_text(source)
    options = ("--games", 80, "--seed", 1, "--workers", 1, "--json")

    results = json_of(stack.invoke(*command, *options, cwd=tmp_path))

    assert source == (ROOT / "examples/mybot.py").read_text()
    assert [bot["bot"] for bot in results["bots"]] == ["mybot", "solver"]
    assert 0 < results["bots"][0]["win_rate"] < 0.25


def test_a_seed_fixes_a_random_bot_on_any_number_of_workers(stack, tmp_path):
    options = ("--game", "vengeance", "--rule", "target=40", "--games", 32, "--seed", 3, "--workers")

    one, two = (json_of(arena(stack, tmp_path, RANDOM, *options, workers)) for workers in (1, 2))

    assert (one["events"], one["bots"]) == (two["events"], two["bots"])


def test_a_bot_may_print_and_leave_out_the_generator(stack, tmp_path):
    finished = arena(stack, tmp_path, "\ufeff" + THRESHOLD, "--games", 1, "--seed", 1, "--workers", 1)

    assert json_of(finished)["line_up"] == ["mine", "gambler"]
    assert "thinking" in finished.stderr


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("view.seats.clear(); 1 / 0", "ZeroDivisionError: division by zero"),
        ("import os; os.kill(os.getpid(), 9)", "by signal 9"),
        ("import time; time.sleep(60)", "seconds over one move"),
        ("pass\nimport no_such_module", "could not be loaded"),
    ],
)
def test_a_bot_that_goes_wrong_fails_the_run_with_game_view_and_error(
    stack, tmp_path, monkeypatch, body, expected
):
    if "sleep" in body:
        monkeypatch.setattr(sandbox, "MOVE_SECONDS", 0.25)

    finished = arena(
        stack, tmp_path, f"def decide(view):\n    {body}\n", "--games", 1, "--seed", 1, "--workers", 1
    )

    assert (finished.returncode, json.loads(finished.stdout)["state"]) == (1, "failed")
    assert "In game 1, the bot 'mine' at seat 1" in finished.stderr
    assert expected in finished.stderr
    view = json.loads(finished.stderr.partition("Its view: ")[2])
    assert (view["turn"], len(view["seats"]), bool(view["legal"])) == (1, 2, True)


def test_a_file_is_refused_for_a_server_and_when_it_is_missing(stack, tmp_path):
    assert "never loads" in refusal(arena(stack, tmp_path, RANDOM, "--server", stack.table))
    assert "No such file" in refusal(arena(stack, tmp_path, RANDOM, bots="other.py,gambler"))


def test_a_bots_process_ends_with_a_command_that_is_killed(stack, tmp_path):
    (tmp_path / "mine.py").write_text(f"open('loaded', 'w')\n{RANDOM}")
    command = [*FLIPDECK, "arena", "--bots", "mine.py,gambler", "--games", "1e5", "--workers", "1"]
    with subprocess.Popen(command, cwd=tmp_path, env=clean_env({"FLIPDECK_DATA": stack.data})) as process:
        try:
            eventually((tmp_path / "loaded").exists)
            (child,) = psutil.Process(process.pid).children()
        finally:
            process.kill()

    eventually(lambda: not is_running(child.pid))
