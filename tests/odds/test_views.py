from dataclasses import replace

import pytest

from flipdeck.errors import BadInput, NotNow
from flipdeck.games.registry import setup_for
from flipdeck.games.view import HeldCard, SeatView
from flipdeck.odds.position import of_row, of_view
from flipdeck.odds.registry import ADVISORS
from tests.games.playing import decisions, started


@pytest.mark.parametrize("name", ADVISORS)
@pytest.mark.parametrize("seats", [1, 4, 18])
def test_every_hit_or_stay_of_a_game_has_advice(name, seats):
    setup = setup_for(name, seats, {"target": 60})
    game, asked = started(setup, seats), 0

    for _ in decisions(game, seats):
        view = setup.view(game, 0)
        if view.decision == "hit_or_stay":
            advice, asked = of_view(view).advice(), asked + 1
            assert (advice.stay_value, advice.can_stay) == (view.seats[view.turn - 1].points, True)
            assert advice.cards_left == view.draw_pile or not view.draw_pile
            assert (advice.win_advice is not None) == (name == "flip7" and seats > 1)

    assert asked


def test_a_seat_that_is_far_behind_must_risk_its_points_to_win():
    position = of_row(["12 11 10"], totals=["150,190"])
    position.view.seats[1] = SeatView(2, total=190, points=17, status="stayed", numbers=["9", "8"])
    position.view.cards_left.update({"9": 8, "8": 7})
    position.view.draw_pile -= 2

    advice = of_view(position.view).advice()

    assert (advice.advice, advice.win_advice) == ("stay", "hit")


@pytest.mark.parametrize(
    ("change", "error"),
    [
        ({"turn": 3}, BadInput),
        ({"draw_pile": 5}, BadInput),
        ({"cards_left": {"sc": 1}, "draw_pile": 1}, BadInput),
        ({"cards_left": {"5": 50}, "draw_pile": 50}, BadInput),
        ({"decision": "dance"}, BadInput),
        ({"seats": []}, BadInput),
        ({"seats": [SeatView(1, numbers=["12"] * 40)]}, BadInput),
        ({"seats": [SeatView(1, status="asleep")]}, BadInput),
        ({"held": [HeldCard("freeze", 1, 0, False, 0, [])]}, BadInput),
        ({"seats": [SeatView(1, status="stayed")]}, NotNow),
        ({"turn": 0, "over": True}, NotNow),
    ],
)
def test_a_view_that_no_game_could_show_is_refused(change, error):
    with pytest.raises(error):
        of_view(replace(of_row(["12"]).view, **change))
