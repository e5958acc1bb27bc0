"""The example's rules, as its rules.md gives them."""

from collections import Counter

import pytest
from hearts.rules import Hearts, State, playable, score_round

from flipdeck.bots.player import Player
from flipdeck.bots.registry import bot_named
from flipdeck.engine.packing import split_events
from flipdeck.errors import BadInput
from flipdeck.games.registry import game_named
from flipdeck.replay.batches import split_games, summarize
from flipdeck.replay.recording import Recording
from flipdeck.rules import STANDARD_52, GameEnded, RoundScored


def games(*bots, count):
    setup = game_named("hearts").setup(4, {})
    events = Player(setup, [bot_named(bot, setup.spec).bot for bot in bots], 1).play(1, count)
    return setup, split_games(events)


FILLER = "3d 4d 5d 6d 7d 8d 9d 10d jd qd"


@pytest.mark.parametrize(
    ("hand", "trick", "is_broken", "allowed"),
    [
        (f"2c qs 2h {FILLER}", "", False, "2c"),
        (f"qs 2h 3h {FILLER}", "2c", False, FILLER),
        ("3c kc qs 2h", "2c", False, "3c kc"),
        ("qs 2h", "2c", False, "qs 2h"),
        ("qs 2h", "", False, "qs"),
        ("qs 2h", "2c 3c 4c 5c", True, "qs 2h"),
        ("2h 3h", "", False, "2h 3h"),
    ],
)
def test_what_may_be_played(hand, trick, is_broken, allowed):
    state = State(
        100, [0] * 4, trick=dict(enumerate(STANDARD_52.cards_in(trick), 1)), hearts_broken=is_broken
    )
    assert playable(state, STANDARD_52.cards_in(hand)) == allowed.split()


def test_shooting_the_moon_gives_everybody_else_26_and_the_lowest_totals_share_the_win():
    state, events = State(100, [80, 30, 4, 50], points={1: 0, 2: 26, 3: 0, 4: 0}), []
    for event in score_round(state):
        Hearts().evolve(state, event)
        events.append(event)
    assert events[1:] == [RoundScored([26, 0, 26, 26]), GameEnded([2, 3])]


def test_cards_go_left_right_across_and_then_stay_and_the_two_of_clubs_leads():
    setup, (events,) = games(*["wildcard"] * 4, count=1)
    passes, leads = {}, []
    for facts in Recording(setup, split_events(events)).facts():
        if facts["type"] == "round_started":
            number = facts["round"]
        elif facts["type"] == "received" and facts["giver"] == 1:
            passes[number] = facts["seat"]
        elif facts["type"] == "played" and len(leads) < number:
            leads.append(facts["card"])
    assert [passes.get(number) for number in range(1, 6)] == [2, 4, 3, None, 2]
    assert set(leads) == {"2c"}


def test_ducker_beats_random_play():
    _, played = games("ducker", "wildcard", "wildcard", "wildcard", count=16)
    # Game N has the first bot at the seat that is N - 1 places before seat 1.
    wins = Counter((1 - n) % 4 + 1 in summarize(events, 4).winners for n, events in enumerate(played, 1))
    assert wins[True] >= 12


def test_another_number_of_seats_is_refused_with_the_only_one():
    with pytest.raises(BadInput, match="The number of seats in Hearts must be 4, not 3"):
        game_named("hearts").setup(3, {})
