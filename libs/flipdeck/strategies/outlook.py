"""How a seat's round of Flip 7 is likely to end: with nothing, or else with about so many points."""

from typing import Final, final

from mypy_extensions import i64

from flipdeck.games.cards import Pile
from flipdeck.games.flip7.rules import DOUBLER, NUMBERS, SECOND_CHANCE, Flip7, doubled
from flipdeck.games.rows.row import ACTIVE
from flipdeck.games.seats import Seat
from flipdeck.strategies.weights import Weights

_MOST_FLIPS: Final = 7


@final
class Outlook:
    def __init__(self, total: float, points: float) -> None:
        self.total: Final = total
        self.points = points
        self.survival = 1.0
        # The flips that it is still expected to make.
        self.flips = 0.0

    def expected_total(self) -> float:
        return self.total + self.survival * self.points


def outlook_of(game: Flip7, seat: Seat, pile: Pile, weights: Weights, forced: i64 = 0) -> Outlook:
    """Supposes that the seat makes its `forced` flips, then hits until its row is worth the usual goal."""
    row = game.rows[seat]
    outlook = Outlook(float(game.totals[seat]), float(game.points(seat)))
    if row.status != ACTIVE:
        return outlook
    duplicates: i64 = 0
    worth: i64 = pile.counts[DOUBLER] * doubled(row.sum, row.scalers)
    for card in range(i64(NUMBERS)):
        held = i64(row.holds(card))
        duplicates += held * pile.counts[card]
        worth += (1 - held) * pile.counts[card] * doubled(card, row.scalers)
    for card in range(i64(NUMBERS), DOUBLER):
        worth += pile.counts[card] * game.faces.values[card]
    risk = float(duplicates) / float(max(pile.size, 1))
    gain = max(float(worth) / float(max(pile.size - duplicates, 1)), 1.0)
    guarded = 1.0 if row.holds(SECOND_CHANCE) else 0.0
    for flip in range(i64(_MOST_FLIPS)):
        # Cards differ, so a row that is close to the goal on average hits only some of the time.
        short = weights.rivals_goal - outlook.points
        by_choice = (1.0 if short > 0 else 0.0) if flip == 0 else min(short / gain + 0.5, 1.0)
        hits = 1.0 if flip < forced else by_choice
        if hits <= 0:
            break
        outlook.survival *= 1 - hits * risk * (1 - guarded)
        outlook.points += hits * gain * (1 - risk * guarded)
        outlook.flips += hits
        guarded *= 1 - hits * risk
        risk = min(risk + hits * weights.risk_growth, 0.95)
    return outlook
