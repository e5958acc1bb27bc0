import copy
import hashlib
import pickle
import random
import re
import subprocess
import sys
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil
import pytest
from pettingzoo.test import api_test, seed_test

from flipdeck import lab
from flipdeck.errors import BadInput, NotNow
from flipdeck.games.registry import BUILT_IN
from flipdeck.lab import features
from tests import ROOT

each_game = pytest.mark.parametrize("game", BUILT_IN)


def finish(env, seed=0):
    """Plays at random to the end, and gives each agent's reward."""
    rng, rewards = random.Random(seed), {}
    for agent in env.agent_iter():
        seen, rewards[agent], over, _, _ = env.last()
        env.step(None if over else rng.choice(np.flatnonzero(seen["action_mask"])))
    return rewards


def positions(name, seats, seed, rules=None, most=300):
    game, rng = lab.new_game(name, seats=seats, seed=seed, rules=rules), random.Random(seed)
    for _ in range(most):
        yield game
        if game.over:
            return
        game.play(rng.choice(game.legal))


def same(one, other):
    return all(np.array_equal(one[key], other[key]) for key in ("observation", "action_mask"))


# It warns of any observation with a mask, unless the environment is one of its own.
@pytest.mark.filterwarnings("ignore:Observation (is not a NumPy array|space for each agent probably)")
@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")
@each_game
@pytest.mark.parametrize("bots", [{}, {1: "wildcard", 3: "wildcard"}], ids=["agents", "with-bots"])
def test_pettingzoo_accepts_it(game, bots):
    def make():
        env = lab.env(game, seats=4, bots=bots, render_mode="ansi")
        for number, agent in enumerate(env.possible_agents):
            env.action_space(agent).seed(number)
        return env

    api_test(make(), num_cycles=50)
    seed_test(make, num_cycles=10)


@pytest.mark.parametrize(
    ("game", "seats", "rules"),
    [("flip7", 1, {}), ("flip7", 18, {}), ("vengeance", 5, {"brutal": True}), ("flinch", 8, {})],
)
def test_each_legal_move_has_its_own_action_and_observations_stay_in_bounds(game, seats, rules):
    encoding, space = lab.encoding(game, seats), lab.env(game, seats).observation_space("seat_1")
    verbs = set()
    for seed in range(2):
        for position in positions(game, seats, seed, rules, most=100):
            view = position.view(position.turn or 1)
            seen = lab.observe(view)
            actions = np.flatnonzero(seen["action_mask"])
            assert space.contains(seen)
            assert sorted(lab.move_for(view, action) for action in actions) == sorted(view.legal)
            assert sorted(encoding.action(view, move) for move in view.legal) == list(actions)
            verbs |= {move.split()[0] for move in view.legal}
    assert game != "vengeance" or {"swap", "steal", "discard", "target"} <= verbs


def test_hidden_cards_do_not_change_an_observation():
    env, differed = lab.env("flinch", seats=3), 0
    for seed, game in enumerate(positions("flinch", 3, 1, most=60)):
        seat, other = game.turn, game.turn % 3 + 1
        twin = lab.from_view(game.view(seat), seed=seed)
        differed += twin.view(other).me.hand != game.view(other).me.hand
        env._game = game
        seen = env.observe(f"seat_{seat}")
        env._game = twin
        assert same(seen, env.observe(f"seat_{seat}"))
    assert differed > 30


def moved_one_seat_on(view):
    count = len(view.seats)

    def on(seat):
        return seat and seat % count + 1

    def move(text):
        verb, *words = text.split()
        if view.game != "flinch":
            words[::2] = [str(on(int(seat))) for seat in words[::2]]
        if verb == "swap" and int(words[0]) > int(words[2]):
            words = words[2:] + words[:2]
        return " ".join([verb, *words])

    return replace(
        view,
        seat=on(view.seat),
        turn=on(view.turn),
        # The next round is begun by the next seat.
        round=view.round + 1,
        legal=[move(text) for text in view.legal],
        seats=[replace(seat, seat=on(seat.seat)) for seat in view.seats[-1:] + view.seats[:-1]],
        held=[replace(held, seat=on(held.seat), target=on(held.target)) for held in view.held],
    )


@each_game
def test_a_position_looks_the_same_from_any_seat(game):
    for position in positions(game, 4, 2, most=100):
        view = position.view(position.turn or 1)
        moved = lab.observe(moved_one_seat_on(view))
        lab.encoding(game, 4).split(moved["observation"])["round"][...] -= 1
        assert same(lab.observe(view), moved)


def test_features_say_what_the_view_says():
    encoding = lab.encoding("flip7", 3)
    for game in positions("flip7", 3, 1):
        view = game.view(2)
        part = encoding.split(lab.observe(view)["observation"])
        assert list(part["totals"]) == [game.totals[1], game.totals[2], game.totals[0]]
        row = np.repeat(encoding.cards, part["rows"][0].astype(int))
        assert sorted(row) == sorted(view.me.numbers + view.me.modifiers)
        assert part["cards_left"].sum() == part["draw_pile"] == view.draw_pile


@pytest.mark.parametrize(
    ("game", "digest"), [("flip7", "96788dd8e57b"), ("vengeance", "40a746a57bf5"), ("flinch", "400c672e3436")]
)
def test_version_1_keeps_its_meaning(game, digest):
    """Users' trained policies depend on it. A change here needs a new version."""
    found = hashlib.sha256(repr(lab.encoding(game, 4).actions).encode())
    for position in positions(game, 4, 1, most=100):
        found.update(lab.observe(position.view(2))["observation"].astype("<f4").tobytes())
    assert (lab.env(game).metadata["name"], found.hexdigest()[:12]) == (f"{game}_v1", digest)


def test_the_winners_share_a_reward_of_one():
    env, shares = lab.env("flinch", seats=2, rules={"hands": 2}), set()
    encoding, greedy = lab.encoding("flinch", 2), lab.bot("greedy")
    for seed in range(2, 8):
        env.reset(seed=seed)
        while not env.game.over:
            view = env.game.view(env.game.turn)
            env.step(encoding.action(view, greedy(view)))
        rewards = finish(env)
        assert [f"seat_{seat}" for seat in env.game.winners] == sorted(a for a in rewards if rewards[a])
        shares.add(tuple(sorted(rewards.values())))
    assert shares == {(0, 1), (0.5, 0.5)}


def test_a_seed_fixes_later_games_too_and_they_differ():
    def games(seed):
        env = lab.env("flip7", seats=2, rules={"target": 40}, bots={1: "wildcard"})
        for given in (seed, None, None):
            env.reset(seed=given)
            finish(env)
            yield repr(env.game.events)

    assert list(games(1)) == list(games(np.int64(1)))
    assert len({*games(1), *games(2)}) == 6


def test_your_own_bot_can_be_an_opponent():
    ended = []

    class First:
        def decide(self, view):
            return view.legal[0]

        def finish(self, view):
            ended.append((view.seat, view.over))

    env = lab.env("flip7", seats=3, rules={"target": 40}, bots={1: First, 3: lambda view: view.legal[-1]})
    env.reset(seed=1)
    assert list(finish(env)) == ["seat_2"]
    assert ended == [(1, True)]


RIVAL = """
import json, os, random, sys
def decide(view, at=20):
    return "stay" if "stay" in view.legal and view.me.points >= at else view.legal[0]
def lucky(view):
    return random.choice(view.legal)
if __name__ == "__main__":
    print(os.getpid(), file=open("started", "a"), flush=True)
    for line in sys.stdin:
        if (view := json.loads(line))["legal"]:
            print("stay" if "stay" in view["legal"] and view["me"]["points"] >= 20 else view["legal"][0])
"""
PROGRAM = f"exec:{sys.executable} -S -u rival.py"


@pytest.fixture
def against(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("rival.py").write_text(RIVAL)
    with ExitStack() as envs:
        yield lambda bot: envs.enter_context(closing(lab.env(seats=2, rules={"target": 60}, bots={1: bot})))


def two_games(env):
    for seed in (1, 2):
        env.reset(seed=seed)
        finish(env)
        yield env.game.events


@pytest.mark.parametrize("bot", ["./rival.py", Path("rival.py"), "rival.py:decide(at=20)", PROGRAM])
def test_it_takes_the_bots_that_play_takes(against, bot):
    def same(view):
        return "stay" if "stay" in view.legal and view.me.points >= 20 else view.legal[0]

    assert list(two_games(against(bot))) == list(two_games(against(same)))
    assert lab.play([bot, "gambler"], 1).events == lab.play([same, "gambler"], 1).events


def test_a_program_lasts_until_a_game_is_dropped_or_the_environment_closed(against):
    env = against(PROGRAM)
    list(two_games(env))
    env.reset(seed=1)
    assert len(Path("started").read_text().split()) == 1

    list(two_games(env))
    env.close()

    assert [psutil.pid_exists(int(pid)) for pid in Path("started").read_text().split()] == [False, False]


def test_a_files_global_luck_is_seeded_and_apart_from_the_trainers(against):
    env, before = against("rival.py:lucky"), random.getstate()
    games = list(two_games(env))
    assert random.getstate() == before
    random.random()
    assert list(two_games(env)) == games


def test_a_bots_fault_names_it(against):
    for call in (against("rival.py:bold").reset, lambda: lab.play(["rival.py:bold", "gambler"])):
        with pytest.raises(BadInput, match=r"The bot 'rival\.bold' has no function 'bold'"):
            call()


@pytest.mark.parametrize("bot", ["rival.py", PROGRAM])
def test_with_a_file_or_a_program_it_is_copied_only_before_it_plays(against, bot):
    env = against(bot)
    with closing(pickle.loads(pickle.dumps(env))) as twin:
        assert list(two_games(twin)) == list(two_games(env))
    with pytest.raises(NotNow, match="before reset"):
        copy.deepcopy(env)


class Moody:
    def __init__(self):
        self.moves = 0

    def decide(self, view, rng):
        self.moves += 1
        return view.legal[(self.moves + rng.randrange(3) // 2) % len(view.legal)]


@pytest.mark.parametrize("bot", ["wildcard", Moody])
@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_plays_on_alike(duplicate, bot):
    env = lab.env("flip7", seats=2, rules={"target": 40}, bots={1: bot})
    env.reset(seed=1)
    twin = duplicate(env)
    assert (finish(twin), twin.game.events) == (finish(env), env.game.events)


@each_game
def test_it_renders_every_seat_and_the_winner(game):
    env = lab.env(game, seats=2, bots={2: "greedy"} if game == "flinch" else {}, render_mode="ansi")
    env.reset(seed=1)
    assert f"seat {env.game.turn} to choose" in env.render()
    finish(env)
    assert f"won by seat {env.game.winners[0]}" in env.render()
    assert f"Seat 2: total {env.game.totals[1]}" in env.render()


@pytest.mark.parametrize("action", [2, -1, 99, None, "hit", 0.5])
def test_an_illegal_action_is_refused_and_changes_nothing(action):
    env = lab.env("flip7")
    env.reset(seed=1)
    before = env.game.events
    with pytest.raises(BadInput, match=r"allows: 0 \(hit\), 1 \(stay\)"):
        env.step(action)
    assert env.game.events == before


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lab.env("chess"), "Unknown game"),
        (lambda: lab.env("flinch", seats=1), "from 2 to 8"),
        (lambda: lab.env(render_mode="human"), "Choose from: ansi"),
        (lambda: lab.env(bots=["solver"]), "with its seat"),
        (lambda: lab.env(bots={5: "solver"}), "from 1 to 4"),
        (lambda: lab.env("flinch", bots={2: "solver"}), "does not play Flinch"),
        (lambda: lab.env(seats=1, bots={1: "solver"}), "at least one"),
        (lambda: lab.env().step(0), "reset"),
        (lambda: lab.observe(lab.new_game().view(0)), "spectator"),
        (lambda: lab.encoding("flip7", 3).observe(lab.new_game().view(1)), "with 3 seats"),
    ],
)
def test_a_mistake_is_named(call, message):
    with pytest.raises((BadInput, NotNow), match=message):
        call()


def test_the_lab_imports_without_the_extra_and_says_how_to_get_it():
    code = "import sys; sys.modules.update(numpy=None, pettingzoo=None); from flipdeck import lab; lab.env()"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=60)
    assert re.search(r"An environment needs pettingzoo.*\n.* install .*pettingzoo", done.stderr)


def test_the_guide_lists_every_feature_and_the_true_sizes():
    guide = (ROOT / "docs/guides/bots/training.md").read_text()
    for feature in features.COMMON + features.ROWS + features.HANDS:
        assert f"| `{feature.name}` | {', '.join(feature.axes)}".rstrip() + " |" in guide
    for game in ("flip7", "vengeance", "flinch"):
        encoding = lab.encoding(game, 4)
        assert f"| `{game}` | {encoding.size:,} | {len(encoding.actions):,} |" in guide
