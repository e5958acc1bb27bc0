"""The plain bot for Flinch."""

from typing import cast, final

from mypy_extensions import i64

from flipdeck.games.cards import Card
from flipdeck.games.flinch.rules import DISCARD, PASS, PLAY_HAND, PLAY_RESERVE, PLAY_STOCK, Flinch, pile_with
from flipdeck.games.flinch.spot import HIGHEST, PILES, Spot
from flipdeck.games.game import Game
from flipdeck.games.generator import Generator
from flipdeck.games.moves import Move, move_of
from flipdeck.games.seats import includes, lowest
from flipdeck.strategies.bot import Bot


@final
class Greedy(Bot):
    def choose(self, game: Game, luck: Generator) -> Move:
        spot, wanted = cast(Flinch, game).spots[game.turn], cast(Flinch, game).wanted
        if includes(wanted, spot.stock_top):
            return PLAY_STOCK
        if wanted & spot.hand_values != 0:
            return move_of(PLAY_HAND, lowest(wanted & spot.hand_values))
        if wanted & spot.top_values != 0:
            return move_of(PLAY_RESERVE, pile_with(spot, lowest(wanted & spot.top_values)))
        if spot.hand_size == 0:
            return PASS
        return move_of(
            DISCARD, _highest(spot), spot.discards if spot.discards < PILES else _shortest_pile(spot)
        )


def _highest(spot: Spot) -> Card:
    card: Card = HIGHEST
    while spot.hand[card] == 0:
        card -= 1
    return card


def _shortest_pile(spot: Spot) -> i64:
    shortest: i64 = 0
    for pile in range(1, PILES):
        if spot.heights[pile] < spot.heights[shortest]:
            shortest = pile
    return shortest
