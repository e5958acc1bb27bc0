"""Tunes the solver's weights, and prints the line for libs/flipdeck/strategies/weights.py.

Simultaneous perturbation: each step nudges every weight up or down at random, plays the same deals with
that nudge and with its opposite, and moves toward whichever won more. It takes a few minutes on one core.
"""

import random
import sys

from flipdeck.arena.player import Player
from flipdeck.arena.tally import Tally
from flipdeck.games.registry import setup_for
from flipdeck.strategies.registry import bot_named
from flipdeck.strategies.solver import Solver

# The games' seeds count up from here, far from any that results are quoted for.
SEED = 7_000_000
STEPS = 90
GAMES = 1000
RATE = 30.0

# For each weight: where it starts, the size of a nudge, and its least value.
WEIGHTS = [
    (0.075, 0.015, 0.02),
    (0.6, 0.2, 0.25),
    (1.5, 1.0, -9.0),
    (25.0, 2.0, 10.0),
    (3.0, 0.8, 1.0),
    (4.0, 2.5, -9.0),
    (3.0, 2.5, -9.0),
    (0.5, 0.25, 0.25),
    (0.0, 0.4, -9.0),
    (0.09, 0.015, 0.02),
    (2.0, 1.5, -1.0),
    (20.0, 4.0, 8.0),
]
TABLES = [("threshold:25", 3, "bank"), ("counter", 3, "bank"), ("counter", 5, "zero")]


def win_rate(weights: list[float], seed: int) -> float:
    wins = 0
    for rival, count, freeze in TABLES:
        setup = setup_for("flip7", count + 1, {"freeze": freeze})
        player = Player(setup, [Solver(weights)] + [bot_named(rival, setup.spec).bot] * count, seed)
        tally = Tally(setup.spec, ["solver"] + [rival] * count)
        tally.add(player.play(1, GAMES), 1)
        wins += tally.totals().bots["solver"].wins
    return wins / GAMES / len(TABLES)


def moved(weights: list[float], signs: list[int], nudges: float) -> list[float]:
    return [
        weight + nudges * sign * size
        for weight, sign, (_, size, _) in zip(weights, signs, WEIGHTS, strict=True)
    ]


def tune() -> list[float]:
    luck = random.Random(SEED)
    weights, path = [start for start, _, _ in WEIGHTS], []
    for step in range(STEPS):
        signs = [1 if luck.random() < 0.5 else -1 for _ in WEIGHTS]
        up, down = (win_rate(moved(weights, signs, way), SEED + step) for way in (1, -1))
        weights = moved(weights, signs, RATE * (up - down) / 2)
        weights = [max(weight, least) for weight, (_, _, least) in zip(weights, WEIGHTS, strict=True)]
        path.append(weights)
        print(f"step {step + 1} of {STEPS}: {(up + down) / 2:.1%}", file=sys.stderr)
    # The last steps wander about the best weights, so their mean is closer than any one of them.
    last = path[STEPS // 2 :]
    return [round(sum(values) / len(last), 3) for values in zip(*last, strict=True)]


if __name__ == "__main__":
    print(f"TUNED: Final = {tune()}")
