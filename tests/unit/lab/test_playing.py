"""Bots, rollouts and files in the lab, and its manual."""

import asyncio
import copy
import re
import subprocess
import sys

import pytest

from flipdeck import lab
from flipdeck.bots.custom.files import FileBots
from flipdeck.bots.custom.protocol import PlayGames
from flipdeck.bots.custom.sandbox import Sandbox
from flipdeck.errors import BadInput, NotNow
from flipdeck.files.game_logs import read_logs
from flipdeck.replay.verify import verify
from tests import ROOT
from tests.support import invoke

BOTS = {"flip7": "solver", "vengeance": "counter", "flinch": "blocker"}


def finish(game, name):
    bot = lab.bot(BOTS[name])
    while not game.over:
        game.play(bot(game.view(game.turn)))
    return game


@pytest.mark.parametrize("name", BOTS)
def test_stepping_and_playing_give_the_same_game(name):
    stepped = finish(lab.new_game(name, 2, seed=3), name)

    assert lab.play([BOTS[name], lab.bot(BOTS[name])], 3, game=name).events == stepped.events
    assert stepped.events[-1] == {"type": "game_ended", "winners": stepped.winners}


def test_a_bot_plays_as_it_does_in_the_arena():
    path, written = ROOT / "examples/search_bot.py", {}
    exec(path.read_text(), written)

    async def in_the_arena():
        sandbox, bots = Sandbox(), [FileBots().add(str(path)), "wildcard", "solver"]
        try:
            return await sandbox.ask(PlayGames("flip7", {"target": "60"}, bots, 5, 2, 1))
        finally:
            await sandbox.close()

    game = lab.play([written["decide"], "wildcard", "solver"], 5, rules={"target": 60}, number=2)
    assert game._journal() == asyncio.run(in_the_arena())


def test_a_class_is_made_for_each_seat_and_sees_each_event_once_as_its_seat_may():
    seen = {}

    class Watcher:
        def __init__(self):
            self.events = []

        def decide(self, view):
            self.events.append(view.events)
            return lab.bot("greedy")(view)

        def finish(self, view):
            seen[view.seat] = [*self.events, view.events]

    game = lab.play([Watcher, Watcher], 1, game="flinch")
    stepped, by_hand = lab.new_game("flinch", 2, 1), []
    while not stepped.over:
        view = stepped.view(stepped.turn)
        by_hand += [view.events] if view.seat == 1 else []
        stepped.play(lab.bot("greedy")(view))

    assert seen[1] == [*by_hand, stepped.view(1).events]
    events = [event for some in seen[2] for event in some]
    assert [event["type"] for event in events] == [event["type"] for event in game.events]
    assert {e["card"] for e in events if e["type"] == "card_drawn" and e["seat"] == 1} == {"?"}


def test_rollouts_begin_with_the_move_follow_the_seed_and_leave_the_game_alone():
    game = lab.new_game("flip7", 1, seed=2, rules={"target": 1})
    view = game.view(1)

    assert lab.rollouts(game, "gambler", 1500, 1, "stay") == lab.Outcome(1500, [1.0], [view.me.points])
    assert lab.rollouts(game, "counter", 50, 1) == lab.rollouts(game, ["counter"], 50, 1)
    assert lab.rollouts(game, "counter", 50, 1) != lab.rollouts(game, "counter", 50, 2)
    assert game.view(1) == view


@pytest.mark.parametrize("bots", [["gambler", "solver"], ["solver", "gambler"]])
def test_rollouts_seat_the_bots_as_listed(bots):
    rates = dict(zip(bots, lab.rollouts(lab.new_game(seats=2, seed=1), bots, 60, 1).win_rates, strict=True))

    assert rates["solver"] > 2 * rates["gambler"]


@pytest.mark.parametrize("name", BOTS)
def test_every_game_with_a_past_is_saved_as_a_log_that_verifies(name, tmp_path):
    path, begun = tmp_path / "game.jsonl", lab.new_game(name, 2, seed=2)
    begun.play(begun.legal[0])
    clone = begun.clone(4)
    clone.play(clone.legal[0])
    played, ended = lab.play([BOTS[name]] * 2, 1, game=name, number=5), finish(clone.clone(5), name)
    lab.save(played, path)
    branched = finish(lab.load(path, at=80, seed=1), name)

    for game in (begun, clone, played, ended, ended.clone(), branched, finish(copy.copy(begun), name)):
        for _ in range(2):
            lab.save(game, path)
            (log,) = read_logs(path.read_bytes())
            assert verify(log).passed, verify(log).message
            events, game = game.events, lab.load(path)
            assert game.events == events
    with pytest.raises(NotNow, match="no past"):
        lab.save(lab.from_view(begun.view(1)).clone(), path)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda game: game.play("target 2"), "Seat 1 cannot play 'target 2'. Choose from: 'hit', 'stay'."),
        (lambda game: game.play(None), "cannot play None"),
        (lambda game: game.view(5), "from 0 to 4"),
        (lambda game: game.clone(-1), "The seed"),
        (lambda game: lab.new_game(rules="target=5"), "as a dict"),
        (lambda game: lab.from_view(game), "needs a View"),
        (lambda game: lab.play("solver"), "a bot for each seat"),
        (lambda game: lab.play([lambda view: "fold", "solver"]), "cannot play 'fold'"),
        (lambda game: lab.rollouts(game, ["solver"]), "each of the 4 seats"),
        (lambda game: lab.bot("blocker")(game.view(1)), "does not play Flip 7"),
        (lambda game: lab.load("missing.jsonl"), "Cannot read"),
    ],
)
def test_a_mistake_is_explained(call, message):
    with pytest.raises(BadInput, match=re.escape(message)):
        call(lab.new_game(seed=1))


def test_the_manual_runs_and_the_lab_starts_without_protobuf(tmp_path):
    page, example = (
        (ROOT / "docs/guides/bots/lab.md").read_text(),
        (ROOT / "examples/search_bot.py").read_text(),
    )
    start = "import sys, flipdeck.lab\nassert not {'google.protobuf', 'grpc', 'numpy'} & set(sys.modules)\n"
    code = start + "\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL))

    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)

    assert done.returncode == 0, done.stderr
    assert invoke("replay", tmp_path / "game.jsonl", "--verify").returncode == 0
    assert len(example.splitlines()) < 40
