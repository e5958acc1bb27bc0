"""The state of a game of Flinch, and the events that change it. There are no rules here.

Stacks with the same top card are alike, so the state only counts them.
"""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from flipdeck.games import packing
from flipdeck.games.cards import Card, Pile
from flipdeck.games.chance import Chance
from flipdeck.games.flinch.spot import HIDDEN, HIGHEST, PILES, Spot
from flipdeck.games.game import Game
from flipdeck.games.packing import DECK_RESHUFFLED
from flipdeck.games.seats import NOBODY, Seat

STOCK_DEALT: Final = 5
STOCK_REVEALED: Final = 6
CARD_DRAWN: Final = 7
TURN_STARTED: Final = 8
STOCK_PLAYED: Final = 9
HAND_PLAYED: Final = 10
RESERVE_PLAYED: Final = 11
STACK_FINISHED: Final = 12
CARD_RESERVED: Final = 13
SEAT_PASSED: Final = 14
RESERVES_RESHUFFLED: Final = 15
HAND_BLOCKED: Final = 16
HAND_WON: Final = 17

SEATS_FOR_ONE_DECK: Final = 4


class FlinchState(Game):
    def __init__(self, seats: i64, chance: Chance) -> None:
        copies = 9 if seats <= SEATS_FOR_ONE_DECK else 18
        super().__init__(seats, Pile([0] + [copies] * HIGHEST), chance)
        self.spots: Final = vec[Spot]([Spot() for _ in range(seats)])
        # How many stacks have each top card; and one bit for each card that would go on one.
        self.stacks: Final = vec[i64]([0] * (HIGHEST + 1))
        self.wanted: i64 = 0
        self.open_stacks: i64 = 0
        self.finished_stacks: i64 = 0
        self.first: Seat = 0
        # The seat whose turn it is, even while it has no choice to make; NOBODY until the cards are dealt.
        self.player: Seat = NOBODY
        # Whole turns in a row, and this one, in which no stock card has been played.
        self.idle_turns: i64 = 0
        self.turn_is_idle = True

    def cards_in_play(self) -> list[int]:
        stacked = [card for top in range(HIGHEST + 1) for card in list(range(1, top + 1)) * self.stacks[top]]
        return stacked + [card for spot in self.spots for card in spot.cards()]

    def _clear_table(self, first: Seat) -> None:
        self.pile.copy_from(self.deck)
        for spot in self.spots:
            spot.clear()
        for top in range(HIGHEST + 1):
            self.stacks[top] = 0
        self.wanted = self.open_stacks = self.finished_stacks = self.idle_turns = 0
        self.first = first
        self.player = NOBODY

    def _take_from_pile(self, card: Card) -> None:
        if card == HIDDEN:
            self.pile.size -= 1
        else:
            self.pile.take(card)

    def _stack(self, card: Card) -> None:
        if card == 1:
            self.open_stacks += 1
        else:
            self._unstack(card - 1)
        self.stacks[card] += 1
        self.wanted |= 2 << card

    def _unstack(self, top: Card) -> None:
        if top < 1 or self.stacks[top] == 0:
            raise ValueError("no stack takes that card")
        self.stacks[top] -= 1
        if self.stacks[top] == 0:
            self.wanted &= ~(2 << top)

    def _end_turn(self) -> None:
        self.idle_turns = self.idle_turns + 1 if self.turn_is_idle else i64(0)

    def _stock_dealt(self, seat: Seat, card: Card) -> None:
        self._record(STOCK_DEALT, seat, card)
        self._take_from_pile(card)
        spot = self.spots[seat]
        spot.stock[spot.stock_dealt] = card
        spot.stock_dealt += 1

    def _stock_revealed(self, seat: Seat, card: Card) -> None:
        self._record(STOCK_REVEALED, seat, card)
        spot = self.spots[seat]
        spot.stock[spot.stock_played] = card
        spot.stock_top = card

    def _card_drawn(self, seat: Seat, card: Card) -> None:
        self._record(CARD_DRAWN, seat, card)
        self._take_from_pile(card)
        self.spots[seat].add_to_hand(card)

    def _turn_started(self, seat: Seat) -> None:
        self._record(TURN_STARTED, seat, 0)
        self.player = seat
        self.turn_is_idle = True

    def _stock_played(self, seat: Seat, card: Card) -> None:
        self._record(STOCK_PLAYED, seat, card)
        self.spots[seat].stock_played += 1
        self.spots[seat].stock_top = HIDDEN
        self.turn_is_idle = False
        self._stack(card)

    def _hand_played(self, seat: Seat, card: Card) -> None:
        self._record(HAND_PLAYED, seat, card)
        self.spots[seat].take_from_hand(card)
        self._stack(card)

    def _reserve_played(self, seat: Seat, card: Card, pile: i64) -> None:
        self._record(RESERVE_PLAYED, seat, card)
        self._record_also(pile)
        self.spots[seat].take_reserve(pile)
        self._stack(card)

    def _stack_finished(self) -> None:
        self._record(STACK_FINISHED, 0, 0)
        self._unstack(HIGHEST)
        self.open_stacks -= 1
        self.finished_stacks += 1

    def _card_reserved(self, seat: Seat, card: Card, pile: i64) -> None:
        self._record(CARD_RESERVED, seat, card)
        self._record_also(pile)
        spot = self.spots[seat]
        spot.take_from_hand(card)
        spot.reserve(card, pile)
        spot.discards += 1
        self._end_turn()

    def _seat_passed(self, seat: Seat) -> None:
        self._record(SEAT_PASSED, seat, 0)
        self._end_turn()

    def _deck_reshuffled(self) -> None:
        for card in range(1, HIGHEST + 1):
            self.pile.counts[card] += self.finished_stacks
        self.pile.size += HIGHEST * self.finished_stacks
        self.finished_stacks = 0
        self._record(DECK_RESHUFFLED, 0, 0)
        self._record_also(self.pile.size)

    def _reserves_reshuffled(self) -> None:
        for spot in self.spots:
            for pile in range(PILES):
                spot.give_up_buried(pile, self.pile)
        self._record(RESERVES_RESHUFFLED, 0, 0)
        self._record_also(self.pile.size)

    def _hand_blocked(self) -> None:
        self._record(HAND_BLOCKED, 0, 0)

    def _hand_won(self, seat: Seat) -> None:
        self._record(HAND_WON, seat, 0)

    def _apply(self, kind: i64, seat: Seat, card: Card, event: bytes) -> None:
        if kind == STOCK_DEALT:
            self._stock_dealt(seat, card)
        elif kind == STOCK_REVEALED:
            self._stock_revealed(seat, card)
        elif kind == CARD_DRAWN:
            self._card_drawn(seat, card)
        elif kind == TURN_STARTED:
            self._turn_started(seat)
        elif kind == STOCK_PLAYED:
            self._stock_played(seat, card)
        elif kind == HAND_PLAYED:
            self._hand_played(seat, card)
        elif kind == RESERVE_PLAYED:
            self._reserve_played(seat, card, packing.operand(event, 0))
        elif kind == STACK_FINISHED:
            self._stack_finished()
        elif kind == CARD_RESERVED:
            self._card_reserved(seat, card, packing.operand(event, 0))
        elif kind == SEAT_PASSED:
            self._seat_passed(seat)
        elif kind == DECK_RESHUFFLED:
            self._deck_reshuffled()
        elif kind == RESERVES_RESHUFFLED:
            self._reserves_reshuffled()
        elif kind == HAND_BLOCKED:
            self._hand_blocked()
        elif kind == HAND_WON:
            self._hand_won(seat)
        else:
            super()._apply(kind, seat, card, event)
