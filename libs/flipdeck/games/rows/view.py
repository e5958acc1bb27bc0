"""In a game of rows every card is face up, so a view is the whole state."""

from flipdeck.games.notation import Notation
from flipdeck.games.rows.row import ACTIVE, BUSTED
from flipdeck.games.rows.rules import RowGame
from flipdeck.games.view import HeldCard, View

_STATUSES = ("active", "stayed", "busted", "frozen")


def show(notation: Notation, game: RowGame, view: View) -> None:
    tokens, numbers = notation.cards, game.faces.numbers
    for seat, row in zip(view.seats, game.rows, strict=True):
        seat.points, seat.status = game.points(seat.seat - 1), _STATUSES[row.status]
        for card in row.cards():
            (seat.numbers if card < numbers else seat.modifiers).append(tokens[card])
    for held in game.held.all():
        waiting = [tokens[card] for card in held.waiting_cards()]
        view.held.append(
            HeldCard(
                tokens[held.card], held.owner + 1, held.target + 1, held.forcing, held.flips_left, waiting
            )
        )
    if view.turn and (at_stake := game.card_at_stake()):
        view.card = tokens[at_stake.card]
    view.cards_left = notation.counts(game.pile.counts)
    view.cards_seen = notation.counts(map(int.__sub__, game.deck.counts, game.pile.counts))


def restore(notation: Notation, game: RowGame, view: View) -> None:
    for index, (seat, row) in enumerate(zip(view.seats, game.rows, strict=True)):
        row.status = _STATUSES.index(seat.status)
        game.active |= (row.status == ACTIVE) << index
        game.standing |= (row.status != BUSTED) << index
        for token in (*seat.numbers, *seat.modifiers):
            row.add(notation.card(token))
    for shown in view.held:
        game.held.push(notation.card(shown.card), shown.seat - 1)
        held = game.held.top()
        held.target, held.forcing, held.flips_left = shown.target - 1, shown.forcing, shown.flips_left
        for token in shown.waiting:
            held.keep_waiting(notation.card(token))
    for card, token in enumerate(notation.cards):
        game.pile.counts[card] = view.cards_left.get(token, 0)
    game.pile.size = view.draw_pile
