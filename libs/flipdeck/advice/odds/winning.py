"""Chances to win, as people are shown them: from `solver`'s network, with every seat playing to win.

A quick look finds the contenders, which are the moves that may be the best. They are rated with care, and the
highest is the best move. Any other move is rated only when asked about, and changes no figure but its own.
So the advisor, which lists every move, and the review, which needs only two, give a position one verdict.

A chance is 0 or 1 only if it is proved, for every card and every move of the seats that are not on turn.
"""

from itertools import pairwise
from math import sqrt
from typing import NamedTuple

from flipdeck.advice.odds.endings import is_small_ending, played_on
from flipdeck.advice.solver.certainty import OPEN, SURE_LOSS, SURE_WIN, Certainty
from flipdeck.advice.solver.learned.trained import judge_for
from flipdeck.engine.sets import includes, only_if, without
from flipdeck.games.rows.rules import RowGame
from flipdeck.games.vengeance.rules import Vengeance

# The model is never surer than this, so that 0% and 100% can mean what they say.
LEAST_DOUBT = 0.001
# The model's own errors are about this large, so a smaller cost may be none at all.
LEAST_COST = 0.005
# The network makes a little too much of a lead, and more so the more seats can attack the leader. So its log
# odds are scaled down by this much for each seat (temperature scaling), as scripts/calibration.py suggested.
_DOUBT_A_SEAT = 0.004
_DOUBT_A_SEAT_WITH_A_VENGEANCE = 0.012
_MOST_SEATS_MEASURED = 8
# Of more targets or picks than this, only those that look best are contenders.
MOST_CONTENDERS = 8
# Playing an ending on hardly ever overturns a lead of this many standard deviations of a game's result,
CLEAR_LEAD = 0.3
# and this much more.
_CLEAR_MARGIN = 0.01


class Choice(NamedTuple):
    """What a quick look shows of the moves in one position."""

    grades: dict[int, int]
    contenders: list[int]
    # The rest of the moves that are worth listing.
    others: list[int]


class WinChances:
    """For games of two seats or more, with the setup of the one that it is made with."""

    def __init__(self, game: RowGame, plays_on: bool = True) -> None:
        """Without `plays_on` it gives the network's own figures, for measuring the network."""
        self._plays_on = plays_on
        self._judge = judge_for(game)
        doubt = _DOUBT_A_SEAT_WITH_A_VENGEANCE if isinstance(game, Vengeance) else _DOUBT_A_SEAT
        self._judge.confidence = 1 - doubt * min(int(game.seats), _MOST_SEATS_MEASURED)
        self._certainty = Certainty(game)

    def by_move(self, game: RowGame, made: int | None = None) -> dict[int, list[float]]:
        """Each seat's chance after each legal move, the best move for the seat on turn first.

        Of a great many picks, it has only the most promising, and the one that was `made`.
        """
        choice = self.choice(game)
        return self.rated(game, choice, choice.others if made is None else [*choice.others, made])

    def choice(self, game: RowGame) -> Choice:
        grades = self._certainty.grades(game)
        tried = set(self._judge.worth_trying(game, game.legal_moves()))
        if len(tried) < len(grades):
            tried.update(self._judge.worth_trying(game, self._certainty.best_moves(game)))
        moves = [move for move in grades if move in tried]
        if self._is_played_on(game) and len(moves) == 2:
            return self._of_an_ending(game, grades)
        if len(moves) <= MOST_CONTENDERS or any(grades[move] != OPEN for move in moves):
            return Choice(grades, moves, [])
        moves.sort(key=lambda move: -self._judge.chances_after(game, move, False)[game.turn])
        return Choice(grades, moves[:MOST_CONTENDERS], moves[MOST_CONTENDERS:])

    def rated(self, game: RowGame, choice: Choice, also: list[int]) -> dict[int, list[float]]:
        """As `by_move`, but of the contenders and these moves alone."""
        grades, seat = choice.grades, game.turn
        chances = self._ranked(game, grades, choice.contenders)
        best = next(iter(chances.values()))
        for move in also:
            if move not in chances:
                own = _settled(self._guess(game, move, grades[move]), self._lost(game, move, grades[move]))
                own = _capped(own, seat, best[seat])
                chances[move] = own if own[seat] <= best[seat] else best
        return dict(sorted(chances.items(), key=lambda entry: -entry[1][seat]))

    def _of_an_ending(self, game: RowGame, grades: dict[int, int]) -> Choice:
        guesses = {move: self._judge.chances_after(game, move, True)[game.turn] for move in grades}
        worse, better = sorted(grades, key=lambda move: (grades[move], guesses[move]))
        if grades[better] > grades[worse] or _is_clear(guesses[better], guesses[worse]):
            return Choice(grades, [better], [worse])
        return Choice(grades, list(grades), [])

    def _ranked(self, game: RowGame, grades: dict[int, int], contenders: list[int]) -> dict[int, list[float]]:
        """Moves go by their grade, and then by their chance. None has more than the one before."""
        moves, seat = list(contenders), game.turn
        guesses = {move: self._guess(game, move, grades[move]) for move in moves}
        chances = {move: _settled(guesses[move], self._lost(game, move, grades[move])) for move in moves}

        def merit(move: int) -> tuple[int, float, float]:
            # The guess still tells moves apart where the least doubt has made their chances equal.
            return grades[move], chances[move][seat], 1.0 if grades[move] == SURE_WIN else guesses[move][seat]

        moves.sort(key=merit, reverse=True)
        # The network may rate a long shot above a move that is proved to be better.
        for higher, lower in pairwise(moves):
            chances[lower] = _capped(chances[lower], seat, chances[higher][seat])
        return {move: chances[move] for move in moves}

    def now(self, game: RowGame) -> list[float]:
        """Each seat's chance at a choice, if the best move is made, or in a game that is over."""
        if game.over:
            return list(self._judge.chances(game))
        return next(iter(self.rated(game, self.choice(game), []).values()))

    def _is_played_on(self, game: RowGame) -> bool:
        return self._plays_on and is_small_ending(game)

    def _guess(self, game: RowGame, move: int, grade: int) -> list[float]:
        if grade != SURE_WIN and self._is_played_on(game):
            return played_on(self._judge, game, move)
        return list(self._judge.chances_after(game, move, True))

    def _lost(self, game: RowGame, move: int, grade: int) -> int:
        """The set of the seats that cannot win after the move."""
        if grade == SURE_WIN:
            return without(game.everyone, game.turn)
        return self._certainty.rivals_lost_after(game, move) | only_if(grade == SURE_LOSS, game.turn)


def is_mistake(chance: float, best_chance: float) -> bool:
    return best_chance - chance >= LEAST_COST


def _is_clear(higher: float, lower: float) -> bool:
    mean = (higher + lower) / 2
    return higher - lower > CLEAR_LEAD * sqrt(max(mean * (1 - mean), 0.0)) + _CLEAR_MARGIN


def _settled(guesses: list[float], lost: int) -> list[float]:
    left = {seat: guess for seat, guess in enumerate(guesses) if not includes(lost, seat)}
    if len(left) == 1:
        return [float(seat in left) for seat in range(len(guesses))]
    whole = sum(left.values()) or 1.0
    return [
        min(max(left[seat] / whole, LEAST_DOUBT), 1 - LEAST_DOUBT) if seat in left else 0.0
        for seat in range(len(guesses))
    ]


def _capped(chances: list[float], seat: int, most: float) -> list[float]:
    """The rivals share what the seat had too much."""
    if not most < chances[seat] < 1:
        return chances
    scale = (1 - most) / (1 - chances[seat])
    return [
        most if other == seat else min(chance * scale, 1 - LEAST_DOUBT)
        for other, chance in enumerate(chances)
    ]
