"""What a seat sees of Flinch: all that is face up, and its own hand.

The counts of cards left are worked out from those alone, so they cannot give a hidden card away.
"""

from collections import Counter

from flipdeck.games.flinch.rules import Flinch
from flipdeck.games.flinch.spot import HIDDEN, HIGHEST, PILES, STOCK_SIZE
from flipdeck.games.notation import Notation
from flipdeck.games.view import View

_VALUES = range(1, HIGHEST + 1)


def show(notation: Notation, game: Flinch, view: View) -> None:
    view.stacks = [notation.cards[top] for top in _VALUES for _ in range(game.stacks[top])]
    view.finished_stacks = game.finished_stacks
    seen: Counter[str] = Counter()
    for seat, spot in zip(view.seats, game.spots, strict=True):
        if seat.seat == view.seat:
            seat.hand = [notation.cards[card] for card in _VALUES for _ in range(spot.hand[card])]
        seat.hand_size, seat.stock_size = spot.hand_size, spot.stock_size()
        seat.stock_top = notation.cards[spot.stock_top] if spot.stock_top != HIDDEN else ""
        seat.reserves = [[notation.cards[card] for card in spot.pile_cards(pile)] for pile in range(PILES)]
        seat.next_pile = spot.discards + 1 if spot.discards < PILES else 0
        seen.update([seat.stock_top, *seat.hand, *(card for pile in seat.reserves for card in pile)])
    stacked = game.finished_stacks
    for card in reversed(_VALUES):
        stacked += game.stacks[card]
        if count := seen[notation.cards[card]] + stacked:
            view.cards_seen[notation.cards[card]] = count
        if left := game.deck.counts[card] - count:
            view.cards_left[notation.cards[card]] = left


def restore(notation: Notation, game: Flinch, view: View) -> None:
    game.player, game.pile.size = game.turn, view.draw_pile
    game.open_stacks, game.finished_stacks = len(view.stacks), view.finished_stacks
    for top in map(notation.card, view.stacks):
        game.add_stack(top)
    for seat, spot in zip(view.seats, game.spots, strict=True):
        spot.stock_dealt, spot.stock_played = STOCK_SIZE, STOCK_SIZE - seat.stock_size
        spot.stock_top = int(seat.stock_top or HIDDEN)
        spot.discards = seat.next_pile - 1 if seat.next_pile else PILES
        for card in list(map(notation.card, seat.hand)) or [HIDDEN] * seat.hand_size:
            spot.add_to_hand(card)
        for pile, cards in enumerate(seat.reserves):
            for token in cards:
                spot.reserve(notation.card(token), pile)
