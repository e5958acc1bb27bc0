"""Plays Flip 7 to win the game: every choice is the one that its model of the race rates highest."""

from typing import Final, cast, final

from mypy_extensions import i64

from flipdeck.games.cards import Card
from flipdeck.games.flip7.rules import FLIP_THREE, FREEZE, Flip7
from flipdeck.games.game import Game
from flipdeck.games.generator import Generator
from flipdeck.games.moves import Move, move_of
from flipdeck.games.rows.rules import AIM, HIT, HIT_OR_STAY, STAY
from flipdeck.games.seats import NOBODY, Seat
from flipdeck.games.sets import includes
from flipdeck.strategies.bot import Bot
from flipdeck.strategies.counter import Counter
from flipdeck.strategies.lookahead import Lookahead, rivals_of
from flipdeck.strategies.outlook import Outlook, outlook_of
from flipdeck.strategies.race import Race
from flipdeck.strategies.weights import TUNED, Weights

# Between choices that give the same chance, as when the game is as good as decided, points decide.
_A_POINT: Final = 1e-9


@final
class Solver(Bot):
    def __init__(self, weights: list[float] = TUNED) -> None:
        self._weights: Final = Weights(weights)
        self._counter: Final = Counter()

    def choose(self, game: Game, luck: Generator) -> Move:
        flip7 = cast(Flip7, game)
        if game.seats == 1:
            # With nobody to race, the aim is to score quickly.
            return self._counter.choose(game, luck)
        if game.decision == HIT_OR_STAY:
            return HIT if Lookahead(flip7, self._weights).hits() else STAY
        return move_of(AIM, self._target(flip7))

    def _target(self, game: Flip7) -> Seat:
        held = game.card_to_aim()
        targets, rivals = game.targets(held), rivals_of(game, self._weights)
        own = self._own(outlook_of(game, game.turn, game.cards_to_come(), self._weights))
        best: Seat = NOBODY
        best_chance = -1.0
        for seat in range(game.seats):
            if includes(targets, seat):
                chance = self._chance_if(game, seat, self._struck(game, seat, held.card), own, rivals)
                if chance > best_chance:
                    best, best_chance = seat, chance
        return best

    def _chance_if(
        self, game: Flip7, seat: Seat, struck: Outlook, own: Outlook, rivals: list[Outlook]
    ) -> float:
        if seat == game.turn:
            own = self._own(struck)
        else:
            rivals = rivals.copy()
            rivals[seat - i64(seat > game.turn)] = struck
        lead = own.expected_total()
        for rival in rivals:
            lead -= rival.expected_total()
        return Race(own, rivals, float(game.target), self._weights).chance_with(own) + _A_POINT * lead

    def _struck(self, game: Flip7, seat: Seat, card: Card) -> Outlook:
        """The seat's outlook, were the card aimed at it."""
        if card == FREEZE:
            return Outlook(float(game.totals[seat]), float(game.points(seat)) if game.freeze_banks else 0.0)
        outlook = outlook_of(game, seat, game.cards_to_come(), self._weights, 3 if card == FLIP_THREE else 0)
        if card != FLIP_THREE:
            # A Second Chance undoes nearly every bust.
            outlook.survival += 0.9 * (1 - outlook.survival)
        return outlook

    def _own(self, outlook: Outlook) -> Outlook:
        outlook.points += self._weights.own_skill * min(outlook.flips, 1.0)
        return outlook
