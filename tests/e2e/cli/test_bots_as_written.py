"""Classes, programs and events, through the commands, the SDK and the services."""

import json
import re
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from flipdeck.client import Client
from flipdeck.errors import BadInput
from flipdeck.wire.events import view_events
from tests import ROOT
from tests.support import refusal
from tests.support.commands import json_of

GUIDE = (ROOT / "docs/guides/bots/your-bot.md").read_text()
# Writes down what each instance has seen so far.
WATCHER = """
import json, pathlib
class Bot:
    def __init__(self, name="seen"):
        self.events, self.file = [], pathlib.Path(__file__).with_name(name)
    def decide(self, view):
        self.finish(view)
        return view.legal[-1]
    def finish(self, view):
        self.events += view.events
        self.file.write_text(json.dumps(self.events))
"""
SHORT = ("--pace", 0, "--seed", 1, "--rule", "target=10")


def events_at(client, table_id):
    return view_events(client.get_table(table_id, after_version=0).events)


def test_the_guides_node_bot_gets_a_win_rate_against_solver(stack, tmp_path):
    source = (ROOT / "examples/bot.js").read_text()
    (tmp_path / "bot.js").write_text(source)
    bots = re.search(r'^flipdeck arena --bots "(exec:.*)"', GUIDE, re.MULTILINE)[1]
    options = ("--bots", bots, "--games", 80, "--seed", 1, "--workers", 1, "--json")

    results = json_of(stack.invoke("arena", *options, cwd=tmp_path))

    assert len(source.splitlines()) < 40
    assert [bot["bot"] for bot in results["bots"]] == ["bot", "solver"]
    assert 0.3 < results["bots"][0]["win_rate"] < 0.55


def test_the_guides_class_is_tuned_over_a_range(stack, tmp_path):
    (tmp_path / "bot.py").write_text(re.search(r"```python\n(class .*?)```", GUIDE, re.DOTALL)[1])
    bots = re.search(r'^flipdeck tournament --bots "(.*)"', GUIDE, re.MULTILINE)[1]
    options = ("--bots", bots, "--against", "solver", "--games", 2, "--seed", 1, "--workers", 1, "--json")
    small = ("--seats", 2, "--rule", "target=20")

    ranking = json_of(stack.invoke("tournament", *options, *small, cwd=tmp_path))["overall"]["ranking"]

    assert {row["bot"] for row in ranking} == {"solver", *(f"bot-risk-0.{n}" for n in (2, 25, 3, 35))}


def test_no_service_runs_what_a_request_names(stack, tmp_path):
    (tmp_path / "bot.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    path = tmp_path / "bot.py"

    with Client(stack.table) as client:
        lobby = client.create_table("Me")
        for bot in (str(path), f"{path}:Bot(x=1)", f"exec:{sys.executable} {path}"):
            for request in (
                lambda bot: client.create_table("Me", bots=[bot], start=True),
                lambda bot: client.create_bot_table(bots=[bot]),
                lambda bot: client.quick_match("Me", bots=[bot]),
                lambda bot: client.start_run([bot, "solver"], 1),
                lambda bot: lobby.change_settings(bots=[bot]),
                lambda bot: lobby.seat_bot(2, bot),
            ):
                with pytest.raises(BadInput) as refused:
                    request(bot)
                assert refused.value.reason == "UNKNOWN_BOT"
            options = ("--bots", f"{bot},solver", "--server", stack.table)
            assert "never loads" in refusal(stack.invoke("arena", *options))

    assert not (tmp_path / "ran").exists()


def test_the_sdk_plays_a_class_which_sees_each_event_once(stack, tmp_path):
    written = {"__file__": str(tmp_path / "bot.py")}
    exec(WATCHER, written)

    with Client(stack.table) as client:
        seat = client.create_table("Me", start=True, seed="1", rules={"target": 60}, bot_pace_seconds=0)
        # Its first move is made by hand, so the bot must fetch what it has missed.
        while not seat.update.view.legal:
            seat.refresh(5)
        seat.act(seat.view.legal[0])
        seat.play(written["Bot"])

        assert json.loads((tmp_path / "seen").read_text()) == events_at(client, seat.table_id)


def play(stack, folder, *options):
    moves = "stay\nhit\n1\n2\n3\n4\n" * 100
    return stack.invoke("play", *options, *SHORT, cwd=folder, input=moves, env={"XDG_STATE_HOME": folder})


def test_a_person_plays_against_their_own_bots(stack, tmp_path):
    (tmp_path / "mine.py").write_text(WATCHER)
    bots = f"gambler,./mine.py:Bot(name='a,b'),exec:node '{ROOT}/examples/bot.js'"

    finished = play(stack, tmp_path, "--bots", bots, "--server", stack.table)

    assert finished.returncode == 0, finished.stderr
    table_id = re.search(r"flipdeck replay (\w+)", finished.stdout)[1]
    with Client(stack.table) as client:
        assert json.loads((tmp_path / "a,b").read_text()) == events_at(client, table_id)
        players = client.get_table(table_id).table.players
    assert [player.bot or player.name for player in players[1:]] == ["gambler", "mine.bot-name-a-b", "bot"]


def test_the_game_goes_on_if_their_bot_fails(stack, tmp_path):
    (tmp_path / "mine.py").write_text("def decide(view):\n    return 1 / 0")

    finished = play(stack, tmp_path, "--bots", "./mine.py")

    assert finished.returncode == 1
    assert "flipdeck replay" in finished.stdout
    assert "the bot 'mine' at seat 2 raised an error" in finished.stderr


def test_their_bot_accepts_a_rematch_and_begins_it_afresh(terminal, stack, tmp_path):
    (tmp_path / "mine.py").write_text(WATCHER)
    screen = terminal("--bots", str(tmp_path / "mine.py"), *map(str, SHORT))
    while b"flipdeck replay" not in screen.raw:
        screen.press(screen.expect(r"(?s)\A.*\[(s|\d)\] |.")[1] or "")
    screen.shows("[r] rematch")
    first, screen.raw = re.search(rb"flipdeck replay (\w+)", screen.raw)[1].decode(), b""

    screen.press("r")
    second = screen.play_to_the_end()

    assert second != first
    with Client(stack.table) as client:
        assert json.loads((tmp_path / "seen").read_text()) == events_at(client, second)


@pytest.mark.parametrize("way", ["--host", "--public"])
def test_their_bot_sits_down_first_and_a_friend_joins(terminal, stack, tmp_path, way):
    (tmp_path / "mine.py").write_text(WATCHER)
    screen = terminal(way, "--seats", "4", "--bots", str(tmp_path / "mine.py"), *map(str, SHORT))
    invitation = screen.expect(r"--join (\S+)\s")[1]

    with ThreadPoolExecutor() as pool, Client(stack.table) as client:
        friend = client.join_table("Bo", **{"code" if way == "--host" else "table_id": invitation})
        pool.submit(friend.play, lambda view: view.legal[-1])
        screen.shows("3 Bo")
        screen.press("\r")
        table_id = screen.play_to_the_end()

        assert [player.name for player in client.get_table(table_id).table.players[1:3]] == ["mine", "Bo"]
        assert json.loads((tmp_path / "seen").read_text()) == events_at(client, table_id)
