"""Checks the network's figure against the rest of the round, where that round may well end the game.

The network is least exact there. Playing the round out would correct it, but the cards' luck takes
thousands of play-outs to cancel. So a play-out adds up only the network's errors: at each step, how far
its figure for the position is from its mean figure one move or one flip on. A hundred play-outs are then
enough, and a dozen where they agree.
"""

from collections.abc import Iterator
from typing import NamedTuple

from flipdeck.advice.solver.judge import Judge
from flipdeck.engine.generator import Generator
from flipdeck.engine.seats import THE_DECK
from flipdeck.games.rows.rules import HIT_OR_STAY, RowGame

# The most for one move: steps times seats. That takes a few hundredths of a second.
EFFORT = 2400
# Play-outs stop sooner, once the standard error of the mover's chance is below this. That is for an even
# game. Nearer to 0 or 1 the moves differ by less, so the bound shrinks with the spread of the result.
SETTLED = 0.005
# Fewer could agree by luck.
_FEWEST_PLAY_OUTS = 12
_NEAR_POINTS = 20
# Past these sizes, too few play-outs would fit in the time.
_MOST_ACTIVE = 3
_MOST_SEATS = 8


class _Step(NamedTuple):
    """The best moves from one flip to the next."""

    # From the network's figures before those moves, to their mean over the cards that could come next.
    errors: list[float]
    moves: list[int]


def is_small_ending(game: RowGame) -> bool:
    if game.decision != HIT_OR_STAY or game.seats > _MOST_SEATS:
        return False
    top = max(game.totals[seat] + game.points(seat) for seat in range(game.seats))
    return int(game.active).bit_count() <= _MOST_ACTIVE and top >= game.target - _NEAR_POINTS


def played_on(judge: Judge, game: RowGame, move: int) -> list[float]:
    """Each seat's chance after the move. The play-outs are seeded, so a position has one answer."""
    first = game.sketch()
    first.play(move)
    guesses = list(judge.chances(first))
    sums, squares, count = [0.0] * game.seats, 0.0, 0
    for count, errors in enumerate(_play_outs(judge, first, game.round), 1):
        sums = _added(sums, errors)
        squares += errors[game.turn] * errors[game.turn]
        if _has_settled(guesses[game.turn], count, sums[game.turn], squares):
            break
    return [max(guess + error / (count or 1), 0.0) for guess, error in zip(guesses, sums, strict=True)]


def _has_settled(guess: float, count: int, total: float, squares: float) -> bool:
    if count < _FEWEST_PLAY_OUTS:
        return False
    variance = (squares - total * total / count) / (count - 1)
    chance = guess + total / count
    return variance / count < SETTLED * SETTLED * 4 * chance * (1 - chance)


def _play_outs(judge: Judge, first: RowGame, round_number: int) -> Iterator[list[float]]:
    """The sum of each seat's errors in one play-out after another, until the effort is spent."""
    table, luck, steps = first.sketch(), Generator(1), 0
    # By the cards flipped so far. Play-outs often begin alike, and the network is asked only once.
    known: dict[tuple[int, ...], _Step] = {}
    while steps < EFFORT // first.seats and _is_in(first, round_number):
        table.copy_from(first)
        errors = [0.0] * first.seats
        cards: tuple[int, ...] = ()
        while _is_in(table, round_number):
            if step := known.get(cards):
                for best in step.moves:
                    table.play(best)
            else:
                step = known[cards] = _up_to_a_flip(judge, table, round_number)
            errors = _added(errors, step.errors)
            steps += len(step.moves)
            if _is_in(table, round_number):
                steps += 1
                cards += (table.pile.card_at(luck.below(table.pile.size)),)
                table.turn_up(cards[-1])
        yield errors


def _added(sums: list[float], more: list[float]) -> list[float]:
    return [first + second for first, second in zip(sums, more, strict=True)]


def _up_to_a_flip(judge: Judge, table: RowGame, round_number: int) -> _Step:
    """Makes the best moves until a card must be flipped, or the round ends."""
    before, moves = list(judge.chances(table)), []
    while _is_in(table, round_number) and table.turn != THE_DECK:
        moves.append(judge.best_of(table, table.legal_moves(), 0.0))
        table.play(moves[-1])
    after = judge.over_cards(table) if _is_in(table, round_number) else judge.chances(table)
    return _Step([new - old for new, old in zip(after, before, strict=True)], moves)


def _is_in(game: RowGame, round_number: int) -> bool:
    return not game.over and game.round == round_number
