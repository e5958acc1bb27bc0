"""The chances are rated with less work where more would change nothing. Each shortcut meets the long way."""

from math import inf

import pytest

from flipdeck.advice.odds import endings, winning
from flipdeck.advice.odds.position import of_row
from flipdeck.advice.odds.winning import LEAST_COST, WinChances
from flipdeck.games.registry import setup_for
from flipdeck.games.rows.rules import HIT, STAY
from tests.unit.games.playing import decisions, started


def test_play_outs_stop_once_they_agree_and_end_near_the_figure_of_all_of_them(monkeypatch):
    game, steps, step = of_row(["2 3"], totals=["196,60"]).game(), [], endings._up_to_a_flip
    monkeypatch.setattr(endings, "_up_to_a_flip", lambda *given: steps.append(1) or step(*given))

    early, early_steps = WinChances(game).by_move(game)[HIT], len(steps)
    monkeypatch.setattr(endings, "SETTLED", 0)
    whole = WinChances(game).by_move(game)[HIT]

    assert early == pytest.approx(whole, abs=LEAST_COST)
    assert len(steps) - early_steps > 3 * early_steps


@pytest.mark.parametrize(("name", "seats", "target"), [("flip7", 3, 50), ("vengeance", 12, 40)])
def test_the_best_of_the_contenders_is_as_good_as_the_best_of_all(name, seats, target, monkeypatch):
    monkeypatch.setattr(endings, "EFFORT", endings.EFFORT // 4)
    game, passed_over = started(setup_for(name, seats, {"target": target}), 1), 0
    model = WinChances(game)
    for _ in decisions(game, 1):
        if not model.choice(game).others:
            continue
        passed_over += 1
        quick = model.by_move(game)
        with monkeypatch.context() as long_way:
            long_way.setattr(winning, "MOST_CONTENDERS", inf)
            long_way.setattr(winning, "CLEAR_LEAD", inf)
            whole = model.by_move(game)
        assert quick.keys() == whole.keys()
        for move in whole:
            assert quick[move][game.turn] == pytest.approx(whole[move][game.turn], abs=LEAST_COST)
    assert passed_over >= 3


def test_a_nearly_won_game_is_played_on_until_its_close_moves_are_told_apart():
    game = of_row(["7"], totals=["195,100"]).game()

    assert list(WinChances(game).by_move(game)) == [STAY, HIT]
