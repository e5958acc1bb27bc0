"""How the plain bots aim Flip 7's action cards: at another seat whenever they can."""

from mypy_extensions import i64

from flipdeck.games.cards import Card
from flipdeck.games.flip7.rules import FLIP_THREE, FREEZE, Flip7
from flipdeck.games.moves import Move, move_of
from flipdeck.games.rows.rules import AIM
from flipdeck.games.seats import NOBODY, Seat, includes, next_after, only


def aim(game: Flip7, wants_flips: bool) -> Move:
    held = game.card_to_aim()
    targets = game.targets(held)
    if wants_flips and held.card == FLIP_THREE and includes(targets, game.turn):
        return move_of(AIM, game.turn)
    others = targets & ~only(game.turn)
    best: Seat = NOBODY
    best_appeal: i64 = 0
    while others != 0:
        seat = next_after(game.turn, others)
        others &= ~only(seat)
        appeal = _appeal(game, held.card, seat)
        if best == NOBODY or appeal > best_appeal:
            best = seat
            best_appeal = appeal
    return move_of(AIM, best)


def _appeal(game: Flip7, card: Card, seat: Seat) -> i64:
    if card == FLIP_THREE:
        return game.rows[seat].numbers
    standing = game.totals[seat] + game.points(seat)
    return standing if card == FREEZE else -standing
