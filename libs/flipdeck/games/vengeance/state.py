"""The cards of With a Vengeance, and the events that are its own."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from flipdeck.games import packing
from flipdeck.games.cards import Card
from flipdeck.games.chance import Chance
from flipdeck.games.rows.held import Held
from flipdeck.games.rows.row import Faces
from flipdeck.games.rows.rules import RowGame, deck_for
from flipdeck.games.seats import NOBODY, Seat

# Cards 1 to 13 are the plain numbers, and the minus cards come before the halver.
ZERO: Final = 0
UNLUCKY_SEVEN: Final = 14
LUCKY_THIRTEEN: Final = 15
HALVER: Final = 21
JUST_ONE_MORE: Final = 22
SWAP: Final = 23
STEAL: Final = 24
DISCARD: Final = 25
FLIP_FOUR: Final = 26

COUNTS: Final = [1, 1, 2, 3, 4, 5, 6, 6, 8, 9, 10, 11, 12, 12, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2]
FACES: Final = Faces(
    values=[*range(14), 7, 13, -2, -4, -6, -8, -10, 0, 0, 0, 0, 0, 0],
    # Each Lucky 13 allows one more 13, which is to say that it duplicates nothing.
    clashes=[*[1 << number for number in range(14)], 1 << 7, 0],
    plain=UNLUCKY_SEVEN,
    scaler=HALVER,
    binding=1 << ZERO,
)

ROW_CLEARED: Final = 20
CARD_STOLEN: Final = 21
CARD_DISCARDED: Final = 22
CARDS_SWAPPED: Final = 23
BONUS_TAKEN: Final = 24
SEAT_PENALIZED: Final = 25


class VengeanceState(RowGame):
    def __init__(self, seats: i64, target: i64, chance: Chance) -> None:
        super().__init__(seats, deck_for(seats, COUNTS), FACES, target, chance)
        # For a busted seat, the minus cards that it had before its bust.
        self.forgiven: Final = vec[i64]([0] * seats)
        self.rewarded: Seat = NOBODY
        self.penalized: Seat = NOBODY

    def _is_on_table(self, held: Held) -> bool:
        # An action is set aside as soon as it is given.
        return held.target == NOBODY or held.card <= HALVER

    def _clear_table(self, first: Seat) -> None:
        super()._clear_table(first)
        self.rewarded = self.penalized = NOBODY

    def _seat_busted(self, seat: Seat, card: Card) -> None:
        super()._seat_busted(seat, card)
        self.forgiven[seat] = self.rows[seat].extra

    def _row_cleared(self, seat: Seat) -> None:
        self._record(ROW_CLEARED, seat, 0)
        self.rows[seat].clear()
        self.rows[seat].add(UNLUCKY_SEVEN)

    def _card_taken(self, kind: i64, seat: Seat, card: Card, target: Seat) -> None:
        self._record(kind, seat, card)
        self._record_also(target)
        self.held.pop()
        self.rows[target].remove(card)
        if kind == CARD_STOLEN:
            self.rows[seat].add(card)

    def _cards_swapped(
        self, seat: Seat, card: Card, target: Seat, other_card: Card, other_seat: Seat
    ) -> None:
        self._record(CARDS_SWAPPED, seat, card)
        self._record_also(target)
        self._record_also(other_card)
        self._record_also(other_seat)
        self.held.pop()
        self.rows[target].remove(card)
        self.rows[other_seat].remove(other_card)
        self.rows[target].add(other_card)
        self.rows[other_seat].add(card)

    def _bonus_taken(self, seat: Seat) -> None:
        self._record(BONUS_TAKEN, seat, 0)
        self.rewarded = seat

    def _seat_penalized(self, seat: Seat, target: Seat) -> None:
        self._record(SEAT_PENALIZED, seat, 0)
        self._record_also(target)
        self.penalized = target

    def _apply(self, kind: i64, seat: Seat, card: Card, event: bytes) -> None:
        if kind == ROW_CLEARED:
            self._row_cleared(seat)
        elif CARD_STOLEN <= kind <= CARD_DISCARDED:
            self._card_taken(kind, seat, card, packing.operand(event, 0))
        elif kind == CARDS_SWAPPED:
            target, other_card, other_seat = packing.operands(event)
            self._cards_swapped(seat, card, target, other_card, other_seat)
        elif kind == BONUS_TAKEN:
            self._bonus_taken(seat)
        elif kind == SEAT_PENALIZED:
            self._seat_penalized(seat, packing.operand(event, 0))
        else:
            super()._apply(kind, seat, card, event)
