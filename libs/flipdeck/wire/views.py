"""A view, as the engine's plain objects and as protobuf."""

from functools import lru_cache

from flipdeck.games.registry import setup_for
from flipdeck.games.spec import Setup
from flipdeck.games.view import HeldCard, SeatView, View
from flipdeck.v1 import view_pb2
from flipdeck.v1.table_pb2 import TableSettings, Update


def setup_of(settings: TableSettings) -> Setup:
    return _setup(settings.game, settings.seats, tuple(settings.rules.items()))


@lru_cache(maxsize=256)
def _setup(game: str, seats: int, rules: tuple[tuple[str, str], ...]) -> Setup:
    return setup_for(game, seats, dict(rules))


def view_message(view: View) -> view_pb2.View:
    message = view_pb2.View(
        seat=view.seat,
        round=view.round,
        turn=view.turn,
        decision=view.decision,
        card=view.card,
        legal=view.legal,
        draw_pile=view.draw_pile,
        cards_left=view.cards_left,
        cards_seen=view.cards_seen,
        over=view.over,
        winners=view.winners,
    )
    for s in view.seats:
        message.seats.add(
            seat=s.seat,
            total=s.total,
            points=s.points,
            status=s.status,
            numbers=s.numbers,
            modifiers=s.modifiers,
        )
    for h in view.held:
        message.held.add(
            card=h.card,
            seat=h.seat,
            target=h.target,
            forcing=h.forcing,
            flips_left=h.flips_left,
            waiting=h.waiting,
        )
    return message


def view_of(update: Update) -> View:
    setup, message = setup_of(update.table.settings), update.view
    return View(
        game=setup.spec.name,
        rules=dict(setup.rules),
        seat=message.seat,
        round=message.round,
        turn=message.turn,
        decision=message.decision,
        card=message.card,
        legal=message.legal[:],
        seats=[
            SeatView(s.seat, s.total, s.points, s.status, s.numbers[:], s.modifiers[:]) for s in message.seats
        ],
        draw_pile=message.draw_pile,
        cards_left=dict(message.cards_left),
        cards_seen=dict(message.cards_seen),
        held=[
            HeldCard(h.card, h.seat, h.target, h.forcing, h.flips_left, h.waiting[:]) for h in message.held
        ],
        over=message.over,
        winners=message.winners[:],
    )
