"""Learns Flip 7 by playing itself, with NumPy alone, then enters the arena. Run: python examples/train.py

The policy is a softmax over a few features, and it learns by REINFORCE: a choice becomes likelier when its
seat went on to score more in that round than is usual from such a position.
"""

import argparse
import inspect
import subprocess
import sys
from pathlib import Path

import numpy as np

from flipdeck import lab

SEATS = 4
GAMES_A_STEP = 20
BOT = """import numpy as np

from flipdeck import lab

SEATS = {seats}
WEIGHTS = np.array({weights})


{features}

def decide(view, rng):
    seen = lab.observe(view)
    scores = np.where(seen["action_mask"], WEIGHTS @ features(seen), -np.inf)
    return lab.move_for(view, scores.argmax())
"""


def features(seen):
    encoding = lab.encoding("flip7", SEATS)
    part, card = encoding.split(seen["observation"]), encoding.cards.index
    row, left = part["rows"][0], part["cards_left"]  # Seat 0 is always the observer.
    risk = row[:13] @ left[:13] / max(left.sum(), 1) * (1 - row[card("second-chance")])
    points = part["points"][0] / 25
    aimed = part["card"][[card("freeze"), card("flip-three")]]
    return np.array([1, points - 1, 4 * risk - 1, 4 * risk * points - 1, *aimed])


def play(env, weights, rng):
    """Yields each choice of one game: its features, which way makes it likelier, and the points it led to."""
    env.reset(seed=int(rng.integers(2**32)))
    waiting = {agent: [] for agent in env.agents}
    for agent in env.agent_iter():
        seen, _, over, _, _ = env.last()
        part = env.encoding.split(seen["observation"])
        round_now, total = int(part["round"]), part["totals"][0]
        while waiting[agent] and (over or waiting[agent][0][0] < round_now):
            _, total_then, inputs, direction = waiting[agent].pop(0)
            yield inputs, direction, total - total_then
        if over:
            env.step(None)
            continue
        inputs = features(seen)
        scores = np.where(seen["action_mask"], weights @ inputs, -np.inf)
        chances = np.exp(scores - scores.max())
        chances /= chances.sum()
        action = rng.choice(len(chances), p=chances)
        waiting[agent].append((round_now, total, inputs, np.eye(len(chances))[action] - chances))
        env.step(action)


def train(games, seed):
    env, rng = lab.env("flip7", seats=SEATS), np.random.default_rng(seed)
    env.reset(seed=seed)
    weights = np.zeros((len(env.encoding.actions), len(features(env.last()[0]))))
    for step in range(games // GAMES_A_STEP):
        choices = [choice for _ in range(GAMES_A_STEP) for choice in play(env, weights, rng)]
        inputs, directions, points = map(np.array, zip(*choices, strict=True))
        usual = inputs @ np.linalg.lstsq(inputs, points, rcond=None)[0]
        gradient = (directions * (points - usual)[:, None]).T @ inputs
        weights += 0.5 * gradient / np.linalg.norm(gradient)
        if step % 10 == 0:
            print(f"{step * GAMES_A_STEP:5} games: a choice leads to {points.mean():.1f} points", flush=True)
    return weights


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000, help="how many to learn from")
    parser.add_argument("--arena-games", type=int, default=2000, help="how many against each rival")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--output", type=Path, default=Path("trained.py"), help="where to write the bot")
    options = parser.parse_args()
    learned = train(options.games, options.seed).round(3).tolist()
    options.output.write_text(BOT.format(seats=SEATS, weights=learned, features=inspect.getsource(features)))
    print(f"Wrote {options.output}", flush=True)
    for rival in ("wildcard", "threshold:25"):
        bots = ",".join([str(options.output.resolve()), *[rival] * (SEATS - 1)])
        arena = ["arena", "--bots", bots, "--games", str(options.arena_games), "--seed", str(options.seed)]
        if status := subprocess.call([sys.executable, "-m", "flipdeck", *arena]):
            sys.exit(status)
