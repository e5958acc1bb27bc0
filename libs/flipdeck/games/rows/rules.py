"""The rules that both games of rows follow: turns, flips, aiming, the deck and the end."""

from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i64

from flipdeck.games.cards import Card, Pile
from flipdeck.games.chance import Chance
from flipdeck.games.moves import Move, argument, move_of
from flipdeck.games.rows.held import Held
from flipdeck.games.rows.row import BUSTED, FULL_ROW, Faces
from flipdeck.games.rows.state import CARD_DEALT, CARD_FLIPPED, CARD_FORCED, RowState
from flipdeck.games.seats import NOBODY, Seat, SeatSet, includes, lowest, next_after, several

# Verbs
HIT: Final = 0
STAY: Final = 1
AIM: Final = 2

# Decisions
HIT_OR_STAY: Final = 0
TARGET: Final = 1

SEATS_FOR_ONE_DECK: Final = 18


def deck_for(seats: int, counts: list[int]) -> Pile:
    decks = 1 if seats <= SEATS_FOR_ONE_DECK else 2
    return Pile([count * decks for count in counts])


class RowGame(RowState):
    def __init__(self, seats: i64, deck: Pile, faces: Faces, target: i64, chance: Chance) -> None:
        super().__init__(seats, deck, faces, chance)
        self.target: Final = target

    # What each game provides

    def points(self, seat: Seat) -> i64:
        """What the seat would score if the round ended now."""
        raise NotImplementedError

    def targets(self, held: Held) -> SeatSet:
        raise NotImplementedError

    def _take_special(self, seat: Seat, card: Card) -> None:
        """Deals with a flipped card that is not a plain number."""
        raise NotImplementedError

    def _carry_out(self, held: Held) -> None:
        raise NotImplementedError

    # Choices

    def legal_moves(self) -> vec[i64]:
        moves = vec[i64]()
        if self.turn == NOBODY:
            return moves
        if self.decision == HIT_OR_STAY:
            return append(append(moves, HIT), STAY)
        targets = self.targets(self.card_to_aim())
        for seat in range(self.seats):
            if includes(targets, seat):
                moves = append(moves, move_of(AIM, seat))
        return moves

    def card_at_stake(self) -> Held | None:
        """The card that the pending choice is about."""
        return self.held.unaimed()

    def card_to_aim(self) -> Held:
        held = self.held.unaimed()
        assert held is not None
        return held

    def allows(self, move: Move) -> bool:
        if self.decision == HIT_OR_STAY:
            return HIT <= move <= STAY
        if self.decision == TARGET:
            seat = argument(move, 0)
            return (
                move == move_of(AIM, seat)
                and seat < self.seats
                and includes(self.targets(self.card_to_aim()), seat)
            )
        return super().allows(move)

    def _make(self, seat: Seat, move: Move) -> None:
        if move == HIT:
            self._flip(CARD_FLIPPED, seat)
        elif move == STAY:
            self._seat_stayed(seat)
        else:
            self._card_aimed(argument(move, 0))

    # A round

    def _carry_on(self) -> None:
        if self.held.size > 0:
            self._resolve(self._next_held())
        elif self.active == 0:
            self._end_round()
        else:
            self._take_turn(next_after(self.cursor, self.active))

    def _take_turn(self, seat: Seat) -> None:
        if includes(self.undealt, seat):
            self._flip(CARD_DEALT, seat)
        elif self._may_stay(seat):
            self._choice_asked(seat, HIT_OR_STAY)
        else:
            self._flip(CARD_FLIPPED, seat)

    def _may_stay(self, seat: Seat) -> bool:
        return self.rows[seat].size > 0 and self.rows[seat].kinds & self.faces.binding == 0

    def _flip(self, kind: i64, seat: Seat) -> None:
        if self.pile.size == 0:
            if not self._a_number_is_set_aside():
                self._deck_exhausted(seat)
                self._end_round()
                return
            self._deck_reshuffled()
        card = self.chance.draw(self.pile)
        self._card_flipped(kind, seat, card)
        if card < self.faces.plain:
            self._take_number(seat, card)
        else:
            self._take_special(seat, card)

    def _take_number(self, seat: Seat, card: Card) -> None:
        if self.rows[seat].has_duplicate:
            self._take_duplicate(seat, card)
        elif self.rows[seat].numbers == FULL_ROW:
            self._complete_row(seat)

    def _take_duplicate(self, seat: Seat, card: Card) -> None:
        self._seat_busted(seat, card)

    def _complete_row(self, seat: Seat) -> None:
        self._seven_reached(seat)
        self._end_round()

    def _a_number_is_set_aside(self) -> bool:
        aside: i64 = 0
        for card in range(self.faces.numbers):
            aside += self.deck.counts[card]
        for row in self.rows:
            aside -= row.numbers
        return aside > 0

    # Held cards

    def _next_held(self) -> Held:
        return self.held.top()

    def _resolve(self, held: Held) -> None:
        if held.target == NOBODY:
            self._aim(held)
        elif held.forcing:
            self._force_flip(held)
        else:
            self._carry_out(held)

    def _aim(self, held: Held) -> None:
        targets = self.targets(held)
        if several(targets):
            self._choice_asked(held.owner, TARGET)
        elif targets != 0:
            self._card_aimed(lowest(targets))
        else:
            self._card_dropped()

    def _force_flip(self, held: Held) -> None:
        if self.rows[held.target].status == BUSTED:
            self._flips_abandoned(held.target)
        elif held.flips_left > 0:
            self._flip(CARD_FORCED, held.target)
        else:
            self._end_flips(held)

    def _end_flips(self, held: Held) -> None:
        self._flips_ended(held.target)

    # Scores

    def round_points(self) -> list[int] | None:
        return [self.points(seat) for seat in range(self.seats)]

    def _end_round(self) -> None:
        for seat in range(self.seats):
            self.scores[seat] = self.points(seat)
        self._close_round()

    def _is_decided(self) -> bool:
        reached = False
        for total in self.totals:
            reached |= total >= self.target
        return reached and not several(self.leaders())
