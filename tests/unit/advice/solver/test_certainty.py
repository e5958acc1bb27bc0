import json
from collections import Counter

import pytest

from flipdeck.advice.odds.winning import LEAST_DOUBT, WinChances
from flipdeck.advice.solver.bot import Solver
from flipdeck.advice.solver.certainty import LONG_SHOT, OPEN, SURE_LOSS, SURE_WIN, Certainty
from flipdeck.advice.solver.certainty_bounds import Bounds
from flipdeck.advice.solver.shortlist import MOST_PICKS
from flipdeck.engine.generator import Generator
from flipdeck.files.scenario_files import scenario_from
from flipdeck.games.registry import setup_for
from flipdeck.games.rows.bots.plain import Threshold
from tests import ROOT
from tests.unit.advice.solver.brute_force import FAULTS, audit, late_choices
from tests.unit.games.playing import decisions, started

FILE = ROOT / "tests/cases/bot-choices.jsonl"
CASES = [json.loads(line) for line in FILE.read_text().splitlines()]
RULES = [("flip7", {}), ("flip7", {"freeze": "zero"}), ("vengeance", {}), ("vengeance", {"brutal": True})]
under_every_rule = pytest.mark.parametrize(("name", "rules"), RULES, ids=str)


class Position:
    def __init__(self, **given):
        scenario = scenario_from(given)
        self.game, _ = scenario.play()
        self.text = scenario.setup.spec.notation.move_text

    def solvers_move(self):
        return self.text(Solver().choose(self.game, Generator()))

    def chances(self):
        return {self.text(move): row for move, row in WinChances(self.game).by_move(self.game).items()}

    def grades(self):
        return {self.text(move): grade for move, grade in Certainty(self.game).grades(self.game).items()}


def position(game, totals, cards, moves="", **rules):
    moves = [move for move in moves.split(",") if move]
    return Position(
        game=game, seats=len(totals), totals=totals, cards=cards.split(), moves=moves, rules=rules
    )


def moves_of(bot):
    return lambda game: bot.choose(game, Generator())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_solver_and_the_chances_find_the_right_move(case):
    at = Position(**{key: value for key, value in case.items() if key != "right"})
    grades = at.grades()

    assert at.solvers_move() == next(iter(at.chances())) == case["right"]
    assert grades.pop(case["right"]) > max(grades.values())


@pytest.mark.parametrize(
    ("game", "totals", "cards", "moves", "grade"),
    [
        # With 11 and the best of the deck, a rival makes 2 x 63 + 30 + 15 = 171.
        ("flip7", [190, 30], "12 11", "", SURE_WIN),
        ("flip7", [190, 31], "12 11", "", OPEN),
        ("vengeance", [190, 0], "12 11", "", OPEN),
        ("flip7", [150, 195], "3 10 2", "hit,stay", SURE_LOSS),
        ("flip7", [200, 195], "3 10 2", "hit,stay", OPEN),
        ("flip7", [150, 195], "3 10", "", LONG_SHOT),
        ("flip7", [150, 195, 0], "3 10 4 2 5", "hit,stay,hit", SURE_LOSS),
        # The third seat could tie with the second, or in With a Vengeance attack it.
        ("flip7", [150, 195, 180], "3 10 4 2 5", "hit,stay,hit", LONG_SHOT),
        ("vengeance", [150, 195, 0], "3 10 4 2 5", "hit,stay,hit", OPEN),
        # A tie that is already there brings another round.
        ("flip7", [150, 195, 195], "3 10 10 2", "hit,stay,stay", OPEN),
    ],
)
def test_staying_is_graded_and_only_the_sure_is_shown_as_sure(game, totals, cards, moves, grade):
    at = position(game, totals, cards, moves)
    chance = at.chances()["stay"][0]

    assert at.grades()["stay"] == grade
    if grade in (SURE_WIN, SURE_LOSS):
        assert chance == (grade == SURE_WIN)
    else:
        assert LEAST_DOUBT <= chance <= 1 - LEAST_DOUBT


def test_a_seat_that_cannot_win_has_no_chance_while_others_still_race():
    chances = position("flip7", [180, 195, 0], "3 10 4 2", "hit,stay,stay").chances()

    assert chances["stay"] == [0, 1, 0]
    assert 0 < chances["hit"][0] < 1


def test_the_last_round_is_won_without_reaching_the_target():
    at = position("flip7", [20, 10], "3 10 2", "hit,stay")
    at.game.round = 500

    assert (at.solvers_move(), at.chances()["stay"]) == ("stay", [1, 0])


def test_a_winning_pick_is_found_among_more_than_the_shortlist_holds():
    # Seat 2 has stayed. Seat 1 has 193, and reaches 200 only by giving its 2 for the 9.
    at = position("vengeance", [168, 100], "2 3 4 5 6 7 8 9 5 swap", "hit," * 7 + "stay,hit,target 1")
    grades = at.grades()

    assert len(grades) > MOST_PICKS
    assert [move for move in grades if grades[move] == SURE_WIN] == [at.solvers_move()] == ["swap 1 2 2 9"]
    assert next(iter(at.chances().items())) == ("swap 1 2 2 9", [1, 0])


@under_every_rule
@pytest.mark.parametrize("seats", [2, 5, 19])
def test_every_round_ends_within_the_bounds_of_each_of_its_choices(name, rules, seats):
    setup, checked = setup_for(name, seats, {**rules, "target": 120}), 0
    for seed in range(max(60 // seats, 2)):
        game = started(setup, seed)
        bounds, promises = Bounds(game), []
        for _ in decisions(game, seed):
            if promises and game.round != promises[0][0]:
                for number, floors, ceilings in promises:
                    # A round can pass without a choice, and then these totals are a later round's.
                    if game.round == number + 1:
                        assert all(a <= b <= c for a, b, c in zip(floors, game.totals, ceilings, strict=True))
                        checked += 1
                promises = []
            bounds.measure(game)
            promises.append((game.round, list(bounds.floors), list(bounds.ceilings)))
    assert checked > 150


@under_every_rule
def test_brute_force_agrees_with_every_grade_that_it_can_settle(name, rules):
    setup, settled = setup_for(name, 3, {**rules, "target": 90}), set()
    certainty = Certainty(started(setup, 1))
    for checker, _ in late_choices(setup, moves_of(Threshold(25)), 1, range(25)):
        for move, grade in certainty.grades(checker.game).items():
            wins, survives = checker.must_win(move), checker.may_survive(move)
            assert wins in (None, grade == SURE_WIN)
            assert survives in (None, grade != SURE_LOSS)
            if None not in (wins, survives):
                settled.add(grade)
    assert settled == {SURE_LOSS, OPEN, SURE_WIN} | ({LONG_SHOT} if name == "flip7" else set())


@under_every_rule
def test_the_audit_finds_no_fault_in_solver_and_every_kind_in_a_plain_bot(name, rules):
    setup = setup_for(name, 3, {**rules, "target": 60})
    solver, plain = audit(setup, moves_of(Solver()), 1, range(30)), Counter()
    kinds = FAULTS[: 3 if name == "flip7" else 2]
    for number in range(120):
        plain += audit(setup, moves_of(Threshold(25)), 1, [number])
        if all(plain[fault] for fault in kinds):
            break

    assert [solver[fault] for fault in FAULTS] == [0, 0, 0]
    assert solver["sure wins taken"] > 5
    assert all(plain[fault] for fault in kinds)


@under_every_rule
def test_a_chance_of_0_or_1_comes_true(name, rules, few_play_outs):
    setup, sure = setup_for(name, 3, {**rules, "target": 60}), 0
    model = WinChances(started(setup, 1))
    for seed in range(16):
        game, said = started(setup, seed), set()
        while not game.over:
            move, chances = next(iter(model.by_move(game).items()))
            assert move in Certainty(game).best_moves(game)
            said |= {(seat, chance) for seat, chance in enumerate(chances) if chance in (0, 1)}
            game.play(move)
        assert said <= set(enumerate(model.now(game)))
        sure += len(said)
    assert sure > 3
