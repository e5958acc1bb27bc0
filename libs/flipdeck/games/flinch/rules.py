"""The rules of Flinch. Sets of card values are bits, as sets of seats are, and use the same functions."""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from flipdeck.games.cards import Card
from flipdeck.games.chance import Chance
from flipdeck.games.flinch.spot import HAND_SIZE, HIGHEST, PILES, STOCK_SIZE, Spot
from flipdeck.games.flinch.state import FlinchState
from flipdeck.games.moves import Move, argument, move_of, verb_of
from flipdeck.games.seats import NOBODY, Seat, SeatSet, includes, lowest, only, only_if, several

# Verbs
PLAY_STOCK: Final = 0
PLAY_HAND: Final = 1
PLAY_RESERVE: Final = 2
DISCARD: Final = 3
PASS: Final = 4

# The one decision
PLAY: Final = 0

MOST_STACKS: Final = 15
IDLE_TURNS_TO_BLOCK: Final = 400


@final
class Flinch(FlinchState):
    def __init__(self, seats: i64, wins: i64, hands: i64, chance: Chance) -> None:
        """One of `wins` and `hands` is 0."""
        super().__init__(seats, chance)
        self.wins: Final = wins
        self.hands: Final = hands

    # Choices

    def legal_moves(self) -> vec[i64]:
        moves = vec[i64]()
        if self.turn == NOBODY:
            return moves
        candidates = vec[i64]([PLAY_STOCK])
        for card in range(1, HIGHEST + 1):
            candidates = append(candidates, move_of(PLAY_HAND, card))
        for pile in range(PILES):
            candidates = append(candidates, move_of(PLAY_RESERVE, pile))
        for card in range(1, HIGHEST + 1):
            for pile in range(PILES if self.spots[self.turn].hand[card] > 0 else 0):
                candidates = append(candidates, move_of(DISCARD, card, pile))
        for move in append(candidates, PASS):
            if self.allows(move):
                moves = append(moves, move)
        return moves

    def allows(self, move: Move) -> bool:
        spot = self.spots[self.turn]
        first, second = argument(move, 0), argument(move, 1)
        if move == PLAY_STOCK:
            return includes(self.wanted, spot.stock_top)
        if move == move_of(PLAY_HAND, first):
            return first <= HIGHEST and includes(self.wanted & spot.hand_values, first)
        if move == move_of(PLAY_RESERVE, first):
            return first < PILES and includes(self.wanted, spot.tops[first])
        if move == move_of(DISCARD, first, second):
            is_open = second < PILES if spot.discards >= PILES else second == spot.discards
            return is_open and 1 <= first <= HIGHEST and spot.hand[first] > 0
        return move == PASS and spot.hand_size == 0

    def _make(self, seat: Seat, move: Move) -> None:
        verb, spot = verb_of(move), self.spots[seat]
        if verb == PLAY_STOCK:
            self._play_stock(seat)
        elif verb == PLAY_HAND:
            self._hand_played(seat, argument(move, 0))
            self._clear_finished(argument(move, 0))
        elif verb == PLAY_RESERVE:
            card = spot.tops[argument(move, 0)]
            self._reserve_played(seat, card, argument(move, 0))
            self._clear_finished(card)
        elif verb == DISCARD:
            self._card_reserved(seat, argument(move, 0), argument(move, 1))
            self._pass_turn(seat)
        else:
            self._seat_passed(seat)
            self._pass_turn(seat)

    # A hand

    def _carry_on(self) -> None:
        if self.player == NOBODY:
            self._deal()
            return
        seat, spot = self.player, self.spots[self.player]
        if spot.hand_size == 0:
            self._draw_hand(seat)
        reachable = spot.hand_values | spot.top_values | 1 << spot.stock_top
        if includes(reachable, 1) and self.open_stacks < MOST_STACKS:
            self._make(seat, _play_of_one(spot))
        elif reachable & self.wanted != 0:
            self._choice_asked(seat, PLAY)
        elif spot.hand_size == 0:
            self._make(seat, PASS)
        elif spot.discards < PILES and not several(spot.hand_values):
            self._make(seat, move_of(DISCARD, lowest(spot.hand_values), spot.discards))
        else:
            self._choice_asked(seat, PLAY)

    def _deal(self) -> None:
        for place in range(self.seats):
            seat = (self.first + place) % self.seats
            for _ in range(STOCK_SIZE):
                self._stock_dealt(seat, self.chance.draw(self.pile))
            self._stock_revealed(seat, self.spots[seat].stock[0])
        for place in range(self.seats):
            self._draw_hand((self.first + place) % self.seats)
        self._turn_started(self.first)

    def _draw_hand(self, seat: Seat) -> None:
        for _ in range(HAND_SIZE):
            if self.pile.size == 0 and not self._reshuffle():
                return
            self._card_drawn(seat, self.chance.draw(self.pile))

    def _reshuffle(self) -> bool:
        if self.finished_stacks > 0:
            self._deck_reshuffled()
        elif self._a_reserve_card_is_buried():
            self._reserves_reshuffled()
        return self.pile.size > 0

    def _a_reserve_card_is_buried(self) -> bool:
        for spot in self.spots:
            for height in spot.heights:
                if height > 1:
                    return True
        return False

    def _play_stock(self, seat: Seat) -> None:
        spot = self.spots[seat]
        card = spot.stock_top
        self._stock_played(seat, card)
        self._clear_finished(card)
        if spot.stock_size() == 0:
            self._end_hand(only(seat))
        else:
            self._stock_revealed(seat, spot.stock[spot.stock_played])

    def _clear_finished(self, played: Card) -> None:
        if played == HIGHEST:
            self._stack_finished()

    def _pass_turn(self, seat: Seat) -> None:
        if self.idle_turns < IDLE_TURNS_TO_BLOCK:
            self._turn_started(seat + 1 if seat + 1 < self.seats else 0)
            return
        self._hand_blocked()
        fewest = min([spot.stock_size() for spot in self.spots])
        closest: SeatSet = 0
        for other in range(self.seats):
            closest |= only_if(self.spots[other].stock_size() == fewest, other)
        self._end_hand(0 if several(closest) else closest)

    def _end_hand(self, winners: SeatSet) -> None:
        if winners != 0:
            self._hand_won(lowest(winners))
        for seat in range(self.seats):
            self.scores[seat] = winners >> seat & 1
        self._close_round()

    def _is_decided(self) -> bool:
        return (
            self.round == self.hands if self.hands > 0 else self.totals[lowest(self.leaders())] >= self.wins
        )


def _play_of_one(spot: Spot) -> Move:
    if spot.stock_top == 1:
        return PLAY_STOCK
    return move_of(PLAY_HAND, 1) if spot.hand[1] > 0 else move_of(PLAY_RESERVE, pile_with(spot, 1))


def pile_with(spot: Spot, top: Card) -> i64:
    """The first reserve pile that has this card on top. There must be one."""
    pile: i64 = 0
    while spot.tops[pile] != top:
        pile += 1
    return pile
