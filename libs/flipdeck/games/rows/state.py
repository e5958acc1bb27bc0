"""The state of a game of rows, and the events that change it. There are no rules here.

Every flipped card lands in its seat's row. One that must be aimed is then taken up onto `held`. A card
that forces flips stays there until they end, and keeps the cards that must wait for that.
"""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from flipdeck.games import packing
from flipdeck.games.cards import Card, Pile
from flipdeck.games.chance import Chance
from flipdeck.games.game import Game
from flipdeck.games.packing import DECK_RESHUFFLED
from flipdeck.games.rows.held import Held, HeldCards
from flipdeck.games.rows.row import ACTIVE, BUSTED, STAYED, Faces, Row
from flipdeck.games.seats import Seat, SeatSet, everyone, only

CARD_DEALT: Final = 5
CARD_FLIPPED: Final = 6
CARD_FORCED: Final = 7
SEAT_STAYED: Final = 8
SEAT_BUSTED: Final = 9
SEVEN_REACHED: Final = 10
CARD_HELD: Final = 11
CARD_DEFERRED: Final = 12
CARD_AIMED: Final = 13
CARD_DROPPED: Final = 14
CARD_RECEIVED: Final = 15
FLIPS_STARTED: Final = 16
FLIPS_ENDED: Final = 17
FLIPS_ABANDONED: Final = 18
DECK_EXHAUSTED: Final = 19


class RowState(Game):
    def __init__(self, seats: i64, deck: Pile, faces: Faces, chance: Chance) -> None:
        super().__init__(seats, deck, chance)
        self.faces: Final = faces
        self.rows: Final = vec[Row]([Row(faces) for _ in range(seats)])
        self.held: Final = HeldCards()
        self.active: SeatSet = 0
        self.standing: SeatSet = 0
        self.undealt: SeatSet = 0
        # The seat that last flipped a card on its own turn.
        self.cursor: Seat = 0

    def cards_in_play(self) -> list[int]:
        elsewhere = self.deck.copy()
        self._take_out_cards_in_play(elsewhere)
        counts = enumerate(self.deck.counts)
        return [card for card, count in counts for _ in range(count - elsewhere.counts[card])]

    def cards_to_come(self) -> Pile:
        """What the next flip is drawn from: the draw pile or, if that is empty, the cards set aside."""
        if self.pile.size > 0:
            return self.pile
        aside = self.deck.copy()
        self._take_out_cards_in_play(aside)
        return aside

    def _take_out_cards_in_play(self, cards: Pile) -> None:
        for row in self.rows:
            for index in range(row.size):
                cards.take(row.card_at(index))
        if self.held.size > 0:
            for held in self.held.all():
                if self._is_on_table(held):
                    cards.take(held.card)
                for card in held.waiting_cards():
                    cards.take(card)

    def _is_on_table(self, held: Held) -> bool:
        return True

    def _clear_table(self, first: Seat) -> None:
        for row in self.rows:
            row.clear()
            row.status = ACTIVE
        self.held.size = 0
        self.active = self.standing = self.undealt = everyone(self.seats)
        self.cursor = first - 1

    def _put_out(self, seat: Seat, status: i64) -> None:
        self.rows[seat].status = status
        self.active &= ~only(seat)

    def _card_flipped(self, kind: i64, seat: Seat, card: Card) -> None:
        self._record(kind, seat, card)
        self.pile.take(card)
        self.rows[seat].add(card)
        if kind == CARD_FORCED:
            self.held.top().flips_left -= 1
        else:
            self.cursor = seat
            self.undealt &= ~only(seat)

    def _seat_stayed(self, seat: Seat) -> None:
        self._record(SEAT_STAYED, seat, 0)
        self._put_out(seat, STAYED)

    def _seat_busted(self, seat: Seat, card: Card) -> None:
        self._record(SEAT_BUSTED, seat, card)
        self._put_out(seat, BUSTED)
        self.standing &= ~only(seat)

    def _seven_reached(self, seat: Seat) -> None:
        self._record(SEVEN_REACHED, seat, 0)

    def _card_held(self, seat: Seat, card: Card) -> None:
        self._record(CARD_HELD, seat, card)
        self.rows[seat].remove(card)
        self.held.push(card, seat)

    def _card_deferred(self, seat: Seat, card: Card) -> None:
        self._record(CARD_DEFERRED, seat, card)
        self.rows[seat].remove(card)
        self.held.top().keep_waiting(card)

    def _card_aimed(self, target: Seat) -> None:
        held = self.held.unaimed()
        if held is None:
            raise ValueError("no card is waiting to be aimed")
        self._record(CARD_AIMED, held.owner, held.card)
        self._record_also(target)
        held.target = target

    def _card_dropped(self) -> None:
        held = self.held.pop()
        self._record(CARD_DROPPED, held.owner, held.card)

    def _card_received(self, seat: Seat) -> None:
        card = self.held.pop().card
        self._record(CARD_RECEIVED, seat, card)
        self.rows[seat].add(card)

    def _flips_started(self, seat: Seat, count: i64) -> None:
        held = self.held.top()
        self._record(FLIPS_STARTED, seat, held.card)
        self._record_also(count)
        held.forcing = True
        held.flips_left = count

    def _flips_ended(self, seat: Seat) -> None:
        self._record(FLIPS_ENDED, seat, 0)
        self.held.release_waiting()

    def _flips_abandoned(self, seat: Seat) -> None:
        self._record(FLIPS_ABANDONED, seat, 0)
        self.held.pop()

    def _deck_reshuffled(self) -> None:
        self.pile.copy_from(self.deck)
        self._take_out_cards_in_play(self.pile)
        self._record(DECK_RESHUFFLED, 0, 0)
        self._record_also(self.pile.size)

    def _deck_exhausted(self, seat: Seat) -> None:
        self._record(DECK_EXHAUSTED, seat, 0)

    def _apply(self, kind: i64, seat: Seat, card: Card, event: bytes) -> None:
        if CARD_DEALT <= kind <= CARD_FORCED:
            self._card_flipped(kind, seat, card)
        elif kind == SEAT_STAYED:
            self._seat_stayed(seat)
        elif kind == SEAT_BUSTED:
            self._seat_busted(seat, card)
        elif kind == SEVEN_REACHED:
            self._seven_reached(seat)
        elif kind == CARD_HELD:
            self._card_held(seat, card)
        elif kind == CARD_DEFERRED:
            self._card_deferred(seat, card)
        elif kind == CARD_AIMED:
            self._card_aimed(packing.operand(event, 0))
        elif kind == CARD_DROPPED:
            self._card_dropped()
        elif kind == CARD_RECEIVED:
            self._card_received(seat)
        elif kind == FLIPS_STARTED:
            self._flips_started(seat, packing.operand(event, 0))
        elif kind == FLIPS_ENDED:
            self._flips_ended(seat)
        elif kind == FLIPS_ABANDONED:
            self._flips_abandoned(seat)
        elif kind == DECK_RESHUFFLED:
            self._deck_reshuffled()
        elif kind == DECK_EXHAUSTED:
            self._deck_exhausted(seat)
        else:
            super()._apply(kind, seat, card, event)
