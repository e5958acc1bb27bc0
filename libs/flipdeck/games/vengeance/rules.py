"""What is With a Vengeance's own: special numbers, cards that reach any standing seat, and Brutal Mode."""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from flipdeck.games.cards import Card
from flipdeck.games.chance import Chance
from flipdeck.games.moves import Move, argument, move_of, verb_of
from flipdeck.games.rows.held import Held
from flipdeck.games.rows.row import BONUS, BUSTED, FULL_ROW, Row
from flipdeck.games.rows.rules import AIM, TARGET
from flipdeck.games.seats import NOBODY, Seat, SeatSet, everyone, includes, lowest, only, only_if, several
from flipdeck.games.vengeance.state import (
    CARD_DISCARDED,
    CARD_STOLEN,
    DISCARD,
    FLIP_FOUR,
    HALVER,
    JUST_ONE_MORE,
    LUCKY_THIRTEEN,
    STEAL,
    SWAP,
    UNLUCKY_SEVEN,
    ZERO,
    VengeanceState,
)

# Verbs. Each of the first four is also the decision at which it is made.
SWAP_CARDS: Final = 3
STEAL_CARD: Final = 4
DISCARD_CARD: Final = 5
TAKE_BONUS: Final = 6
PENALIZE: Final = 7


def pick_for(action: Card) -> i64:
    return action - SWAP + SWAP_CARDS


@final
class Vengeance(VengeanceState):
    def __init__(self, seats: i64, target: i64, brutal: bool, chance: Chance) -> None:
        super().__init__(seats, target, chance)
        self.brutal: Final = brutal

    def points(self, seat: Seat) -> i64:
        row = self.rows[seat]
        if not self.brutal:
            if row.status == BUSTED:
                return 0
            return max(self._worth(row), i64(0)) + (BONUS if row.numbers == FULL_ROW else 0)
        worth = row.extra - self.forgiven[seat] if row.status == BUSTED else self._worth(row)
        return worth + (BONUS if seat == self.rewarded else 0) - (BONUS if seat == self.penalized else 0)

    def _worth(self, row: Row) -> i64:
        if row.holds(ZERO) and row.numbers != FULL_ROW:
            return 0
        return (row.sum >> row.scalers) + row.extra

    def targets(self, held: Held) -> SeatSet:
        if held.card <= HALVER:
            return everyone(self.seats) if self.brutal else self.standing
        if not SWAP <= held.card <= DISCARD:
            return self.standing
        holders = self.holders()
        if several(holders):
            return self.standing
        if holders == 0 or held.card == SWAP:
            return 0
        return self.standing & ~holders if held.card == STEAL else self.standing

    def holders(self) -> SeatSet:
        """The seats that have a card to be picked."""
        holders: SeatSet = 0
        for seat in range(self.seats):
            holders |= only_if(self.rows[seat].size > 0, seat)
        return holders & self.standing

    def card_at_stake(self) -> Held | None:
        return None if self.decision == TAKE_BONUS or self.held.size == 0 else self.held.top()

    # Choices

    def legal_moves(self) -> vec[i64]:
        if self.turn == NOBODY or self.decision <= TARGET:
            return super().legal_moves()
        if self.decision != TAKE_BONUS:
            return self._picks(self.decision, self.turn)
        moves = vec[i64]([TAKE_BONUS])
        for seat in range(self.seats):
            if seat != self.turn:
                moves = append(moves, move_of(PENALIZE, seat))
        return moves

    def _picks(self, verb: i64, picker: Seat) -> vec[i64]:
        moves = vec[i64]()
        for seat in range(self.seats):
            cards = self.pickable(seat) if seat != picker or verb != STEAL_CARD else i64(0)
            while cards != 0:
                move = move_of(verb, seat, lowest(cards))
                moves = self._with_partners(moves, move) if verb == SWAP_CARDS else append(moves, move)
                cards &= cards - 1
        return moves

    def _with_partners(self, moves: vec[i64], half: Move) -> vec[i64]:
        for seat in range(argument(half, 0) + 1, self.seats):
            cards = self.pickable(seat)
            while cards != 0:
                moves = append(moves, half | move_of(0, 0, 0, seat, lowest(cards)))
                cards &= cards - 1
        return moves

    def pickable(self, seat: Seat) -> i64:
        """One bit for each kind of card that can be picked from the seat."""
        return self.rows[seat].kinds if includes(self.standing, seat) else i64(0)

    def allows(self, move: Move) -> bool:
        # There can be thousands of picks, too many to list for the sake of one.
        if not SWAP_CARDS <= self.decision <= DISCARD_CARD:
            return super().allows(move)
        seat, card = argument(move, 0), argument(move, 1)
        if not self._can_pick(seat, card):
            return False
        if self.decision != SWAP_CARDS:
            return move == move_of(self.decision, seat, card) and (
                seat != self.turn or self.decision != STEAL_CARD
            )
        other, other_card = argument(move, 2), argument(move, 3)
        is_swap = move == move_of(SWAP_CARDS, seat, card, other, other_card)
        return is_swap and seat < other and self._can_pick(other, other_card)

    def _can_pick(self, seat: Seat, card: Card) -> bool:
        return seat < self.seats and card <= HALVER and includes(self.pickable(seat), card)

    def _make(self, seat: Seat, move: Move) -> None:
        verb = verb_of(move)
        if verb <= AIM:
            super()._make(seat, move)
        elif verb == SWAP_CARDS:
            self._swap(seat, argument(move, 0), argument(move, 1), argument(move, 2), argument(move, 3))
        elif verb == STEAL_CARD:
            self._card_taken(CARD_STOLEN, seat, argument(move, 1), argument(move, 0))
            self._welcome(seat, argument(move, 1))
            self._check_for_seven(seat)
        elif verb == DISCARD_CARD:
            self._card_taken(CARD_DISCARDED, seat, argument(move, 1), argument(move, 0))
        elif verb == TAKE_BONUS:
            self._bonus_taken(seat)
            self._end_round()
        else:
            self._seat_penalized(seat, argument(move, 0))
            self._end_round()

    # Cards

    def _take_special(self, seat: Seat, card: Card) -> None:
        if card <= LUCKY_THIRTEEN:
            self._welcome(seat, card)
            self._check_for_seven(seat)
        elif self.held.size > 0 and self.held.top().card == FLIP_FOUR:
            self._card_deferred(seat, card)
        else:
            self._card_held(seat, card)

    def _carry_out(self, held: Held) -> None:
        if held.card <= HALVER:
            self._card_received(held.target)
        elif held.card == JUST_ONE_MORE:
            self._flips_started(held.target, 1)
        elif held.card == FLIP_FOUR:
            self._flips_started(held.target, 4)
        else:
            self._pick(pick_for(held.card), held.target)

    def _pick(self, verb: i64, picker: Seat) -> None:
        # Cards at three other seats, or two kinds at one, make a choice: no need to list the picks.
        others = self.holders() & ~only(picker)
        if (
            several(others & (others - 1))
            or (others != 0 and several(self.pickable(lowest(others))))
            or len(self._picks(verb, picker)) > 1
        ):
            self._choice_asked(picker, verb)
        else:
            self._make(picker, self._picks(verb, picker)[0])

    def _end_flips(self, held: Held) -> None:
        # Read first: ending the flips lets `held` be used for another card.
        seat, must_stay = held.target, held.card == JUST_ONE_MORE
        self._flips_ended(seat)
        if must_stay and includes(self.active, seat):
            self._seat_stayed(seat)

    def _swap(self, picker: Seat, seat: Seat, card: Card, other: Seat, other_card: Card) -> None:
        self._cards_swapped(picker, card, seat, other_card, other)
        self._welcome(seat, other_card)
        self._welcome(other, card)
        # Only one of the two can have gained a number.
        self._check_for_seven(seat if other_card <= LUCKY_THIRTEEN < card else other)

    def _welcome(self, seat: Seat, card: Card) -> None:
        """What a card does as it joins a row, however it came."""
        if card == UNLUCKY_SEVEN and self.rows[seat].size > 1:
            self._row_cleared(seat)
        elif self.rows[seat].has_duplicate:
            self._seat_busted(seat, card)

    def _check_for_seven(self, seat: Seat) -> None:
        if self.rows[seat].numbers == FULL_ROW and includes(self.standing, seat):
            self._complete_row(seat)

    def _complete_row(self, seat: Seat) -> None:
        self._seven_reached(seat)
        if not self.brutal:
            self._end_round()
        elif self.seats == 1:
            self._make(seat, TAKE_BONUS)
        else:
            self._choice_asked(seat, TAKE_BONUS)
