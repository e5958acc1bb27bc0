"""A game's call that never returns is that game's failure, and what it prints goes nowhere."""

import time
from contextlib import suppress

import pytest

from flipdeck import lab
from flipdeck.packaged.failures import GameFailed
from flipdeck.runtime import game_guards
from flipdeck.runtime.game_guards import guarded_against_games
from tests.support import stalling_games

# The usual method needs the signal that the watchdog takes.
pytestmark = pytest.mark.timeout(method="thread")


@pytest.fixture(autouse=True)
def quick_ticks(monkeypatch, installing):
    monkeypatch.setattr(game_guards, "TICK_SECONDS", 0.01)
    installing(high_card=f"{stalling_games.__name__}:Stalling")


def show_a_card():
    game = lab.new_game("high-card", seats=2, seed=1)
    game.play(game.legal[0])
    return game


def spin():
    while True:
        with suppress(Exception):
            time.sleep(0)


@pytest.mark.parametrize("slip", [spin, lambda: time.sleep(3600)])
def test_a_call_that_does_not_return_fails_its_game(monkeypatch, slip):
    monkeypatch.setattr(stalling_games, "slip", slip)

    with guarded_against_games(), pytest.raises(GameFailed, match="in decide: it did not return") as failed:
        show_a_card()

    assert "stalling_games.py" in failed.value.detail


def test_many_short_calls_and_slow_code_of_our_own_are_left_alone(monkeypatch):
    def wait_for_a_tick():
        before = len(ticks)
        while len(ticks) == before:
            time.sleep(0.001)

    ticks, tick = [], game_guards._Watchdog.tick
    monkeypatch.setattr(game_guards, "MOST_TICKS", 10)
    monkeypatch.setattr(game_guards._Watchdog, "tick", lambda *signal: ticks.append(tick(*signal)))
    monkeypatch.setattr(stalling_games, "slip", wait_for_a_tick)

    with guarded_against_games():
        turns = [show_a_card().turn for _ in range(12)]
        for _ in range(12):
            wait_for_a_tick()

    assert turns == [2] * 12


def test_what_a_game_prints_is_dropped(monkeypatch, capfd):
    monkeypatch.setattr(stalling_games, "slip", lambda: print("a hand"))

    with guarded_against_games():
        show_a_card()
    assert capfd.readouterr() == ("", "")

    show_a_card()
    assert capfd.readouterr().out == "a hand\n"
