"""A position is a question for an advisor: a view of a game, and the seat that wants advice.

Cards that a user types are first laid out as a view, so typed and live positions are answered the same way.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from flipdeck.errors import BadInput, NotNow, unknown
from flipdeck.games.game import MOST_ROUNDS
from flipdeck.games.rows.row import FULL_ROW, STATUS_NAMES
from flipdeck.games.rows.rules import HIT_OR_STAY, RowGame
from flipdeck.games.spec import Setup, whole_number
from flipdeck.games.view import View
from flipdeck.odds.advice import Advice
from flipdeck.odds.registry import advisor_for
from flipdeck.odds.typed import cards_in, words_in

HIGHEST_TOTAL = 100_000
_LONGEST_ROW = 30


@dataclass(frozen=True)
class Position:
    """Plain data, which another process can answer. Make one with `of_row` or `of_view`."""

    view: View
    seat: int
    race: bool

    def advice(self) -> Advice:
        return advisor_for(self.view.game).advise(self.game(), self.seat - 1, self.race)

    def effort(self) -> int:
        return advisor_for(self.view.game).effort(self.game(), self.seat - 1)

    def game(self) -> RowGame:
        game = _setup_of(self.view).game_from(self.view)
        assert isinstance(game, RowGame)
        return game


def of_row(
    cards: Iterable[str],
    gone: Iterable[str] = (),
    totals: Sequence[str] = (),
    game: str | None = None,
    seats: object = None,
    rules: Mapping[str, object] | None = None,
) -> Position:
    """The asker has seat 1 and the first total. The other seats have yet to play this round."""
    spec = advisor_for(game).spec
    known = [whole_number(word, "A total", -HIGHEST_TOTAL, HIGHEST_TOTAL) for word in words_in(totals)]
    setup = spec.setup((len(known) or 1) if seats is None else seats, rules or {})
    if len(known) == 1 or len(known) not in (0, setup.seats):
        wanted = f"each of the {setup.seats} seats" if setup.seats > 1 else "each seat"
        raise BadInput("BAD_TOTALS", f"Give a total for {wanted}: yours first, then the others'.")
    row = cards_in(spec.notation, cards)
    out = row + cards_in(spec.notation, gone)
    _check_copies(setup, Counter(out))

    table = _game_with_row(setup, row)
    table.round, table.turn, table.decision = 1, 0, HIT_OR_STAY
    for card in out:
        table.pile.take(card)
    for seat, total in enumerate(known):
        table.totals[seat] = total
    return Position(setup.view(table, 1), 1, race=bool(known))


def of_view(view: View, seat: int = 0) -> Position:
    """For a seat that is still active, by default the one on turn. The view need not be trustworthy."""
    setup, seat = _setup_of(view), seat or view.turn
    _check_view(setup, view)
    if view.over or not seat:
        raise NotNow("NOTHING_TO_ADVISE", "No seat has a choice to make here.")
    own = view.seats[seat - 1]
    if own.status != "active" or len(own.numbers) == FULL_ROW:
        raise NotNow("NOTHING_TO_ADVISE", f"Seat {seat} has no more flips to choose in this round.")
    _game_with_row(setup, [setup.spec.notation.card(token) for token in (*own.numbers, *own.modifiers)])
    asked = seat == view.turn and setup.spec.notation.decision(view.decision) == HIT_OR_STAY
    return Position(view, seat, race=asked and setup.seats > 1)


def _setup_of(view: View) -> Setup:
    return advisor_for(view.game).spec.setup(len(view.seats), view.rules)


def _check_copies(setup: Setup, copies: Counter[int]) -> None:
    deck = setup.new_game().deck
    for card, count in copies.items():
        if count > deck.counts[card]:
            token = setup.spec.notation.cards[card]
            message = f"The card {token!r} is counted {count} times, but the deck has {deck.counts[card]}."
            raise BadInput("TOO_MANY_COPIES", message)


def _game_with_row(setup: Setup, cards: list[int]) -> RowGame:
    """A new game with these cards at its first seat. Refuses a row that could not be in play."""
    game, tokens = setup.new_game(), setup.spec.notation.cards
    assert isinstance(game, RowGame)
    if (stray := advisor_for(setup.spec.name).unholdable(cards)) is not None:
        copy = "a second " if cards.count(stray) > 1 else ""
        raise BadInput("BAD_ROW", f"A row in play cannot hold {copy}{tokens[stray]!r}. List it as gone.")
    row = game.rows[0]
    for card in cards:
        if row.clashes_with(card):
            raise BadInput("BAD_ROW", f"This row is already bust: {tokens[card]!r} is a duplicate.")
        row.add(card)
        if row.numbers == FULL_ROW:
            raise BadInput("BAD_ROW", "This row is already complete: seven numbers end the round.")
    return game


def _check_view(setup: Setup, view: View) -> None:
    notation = setup.spec.notation
    whole_number(view.turn, "The seat on turn", 0, setup.seats)
    whole_number(view.round, "The round", 0, MOST_ROUNDS)
    whole_number(len(view.held), "The number of held cards", 0, _LONGEST_ROW)
    if view.turn:
        notation.decision(view.decision)
    copies: Counter[int] = Counter()
    for token, count in view.cards_left.items():
        if token not in notation.cards:
            raise unknown("card", token, notation.cards)
        copies[notation.card(token)] += whole_number(count, f"The count of {token!r}", 0, HIGHEST_TOTAL)
    if copies.total() != view.draw_pile:
        message = f"The view's draw_pile is {view.draw_pile}, but its cards_left add up to {copies.total()}."
        raise BadInput("BAD_VIEW", message)
    for seat in view.seats:
        if seat.status not in STATUS_NAMES:
            raise unknown("status", seat.status, STATUS_NAMES)
        whole_number(seat.total, "A total", -HIGHEST_TOTAL, HIGHEST_TOTAL)
        whole_number(len(seat.numbers) + len(seat.modifiers), "The length of a row", 0, _LONGEST_ROW)
        copies.update(map(notation.card, (*seat.numbers, *seat.modifiers)))
    for held in view.held:
        whole_number(len(held.waiting), "The number of waiting cards", 0, _LONGEST_ROW)
        whole_number(held.seat, "A held card's seat", 1, setup.seats)
        whole_number(held.target, "A held card's target", 0, setup.seats)
    _check_copies(setup, copies)
    # Only the game knows which of its held cards are still on the table.
    on_table = Counter(setup.game_from(view).cards_in_play())
    _check_copies(setup, on_table + Counter({notation.card(t): n for t, n in view.cards_left.items()}))
