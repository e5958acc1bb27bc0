"""Bots and the engine on one core, with every event recorded. The line-ups take turns, as speeds drift."""

import time
from statistics import median

from flipdeck.arena.player import Player
from flipdeck.games.packing import split_events
from flipdeck.games.registry import setup_for
from flipdeck.strategies.registry import bot_named
from tests.bench.measuring import report

PLAIN = ["threshold:25"] * 4
LINEUPS = [
    ("flip7", PLAIN),
    ("vengeance", PLAIN),
    ("flinch", ["greedy"] * 4),
    ("flip7", ["solver", *PLAIN[1:]]),
]
TURNS = 9


def player_for(game, bots):
    setup = setup_for(game, len(bots), {})
    return Player(setup, [bot_named(name, setup.spec).bot for name in bots], 1)


def games_a_second(player, seconds=0.25, step=100):
    began, played = time.perf_counter(), 0
    while time.perf_counter() - began < seconds:
        player.play(played + 1, step)
        played += step
    return played / (time.perf_counter() - began)


def run():
    players = [player_for(game, bots) for game, bots in LINEUPS]
    turns = [[games_a_second(player) for player in players] for _ in range(TURNS)]
    events = [len(split_events(player.play(1, 500))) / 500 for player in players]
    for index, (game, bots) in enumerate(LINEUPS):
        rate, share = median(turn[index] for turn in turns), median(turn[index] / turn[0] for turn in turns)
        lineup = ", ".join(f"{bots.count(name)} {name}" for name in dict.fromkeys(bots))
        report(
            f"{game}, {lineup}",
            f"{rate:,.0f} games/s ({share:.2f} of the first), "
            f"{rate * events[index] / 1e6:.1f}M events/s ({share * events[index] / events[0]:.2f})",
        )
