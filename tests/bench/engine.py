"""Bots and the engine on one core, with every event recorded."""

import time
from statistics import median

from flipdeck.arena.player import Player
from flipdeck.games.packing import split_events
from flipdeck.games.registry import setup_for
from flipdeck.strategies.registry import bot_named
from tests.bench.measuring import report

LINEUPS = [
    ("flip7", ["threshold:25"] * 4),
    ("vengeance", ["threshold:25"] * 4),
    ("flinch", ["greedy"] * 4),
    ("flip7", ["solver"] + ["threshold:25"] * 3),
]


def player_for(game, bots):
    setup = setup_for(game, len(bots), {})
    return Player(setup, [bot_named(name, setup.spec).bot for name in bots], 1)


def games_a_second(player, seconds=0.5, step=100):
    began, played = time.perf_counter(), 0
    while time.perf_counter() - began < seconds:
        player.play(played + 1, step)
        played += step
    return played / (time.perf_counter() - began)


def run():
    for game, bots in LINEUPS:
        player = player_for(game, bots)
        rate = median(games_a_second(player) for _ in range(5))
        events = len(split_events(player.play(1, 500))) / 500
        lineup = ", ".join(f"{bots.count(name)} {name}" for name in dict.fromkeys(bots))
        report(f"{game}, {lineup}", f"{rate:,.0f} games/s, {rate * events / 1e6:.1f}M events/s")
