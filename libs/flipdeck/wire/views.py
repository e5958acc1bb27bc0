"""A view, as the engine's plain objects and as protobuf."""

from dataclasses import asdict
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
    return view_pb2.View(
        seat=view.seat,
        round=view.round,
        turn=view.turn,
        decision=view.decision,
        card=view.card,
        legal=view.legal,
        seats=map(_seat_message, view.seats),
        draw_pile=view.draw_pile,
        cards_left=view.cards_left,
        cards_seen=view.cards_seen,
        held=[view_pb2.HeldCard(**asdict(held)) for held in view.held],
        over=view.over,
        winners=view.winners,
        stacks=view.stacks,
        finished_stacks=view.finished_stacks,
    )


def _seat_message(seat: SeatView) -> view_pb2.SeatView:
    message = view_pb2.SeatView(
        seat=seat.seat,
        total=seat.total,
        points=seat.points,
        status=seat.status,
        numbers=seat.numbers,
        modifiers=seat.modifiers,
    )
    if seat.reserves:
        message.hand.extend(seat.hand)
        message.hand_size, message.next_pile = seat.hand_size, seat.next_pile
        message.stock_top, message.stock_size = seat.stock_top, seat.stock_size
        message.reserves.extend(view_pb2.Pile(cards=pile) for pile in seat.reserves)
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
        seats=[_seat_of(seat) for seat in message.seats],
        draw_pile=message.draw_pile,
        cards_left=dict(message.cards_left),
        cards_seen=dict(message.cards_seen),
        held=[
            HeldCard(h.card, h.seat, h.target, h.forcing, h.flips_left, h.waiting[:]) for h in message.held
        ],
        over=message.over,
        winners=message.winners[:],
        stacks=message.stacks[:],
        finished_stacks=message.finished_stacks,
    )


def _seat_of(message: view_pb2.SeatView) -> SeatView:
    seat = SeatView(
        message.seat, message.total, message.points, message.status, message.numbers[:], message.modifiers[:]
    )
    if message.reserves:
        seat.hand, seat.hand_size, seat.next_pile = message.hand[:], message.hand_size, message.next_pile
        seat.stock_top, seat.stock_size = message.stock_top, message.stock_size
        seat.reserves = [pile.cards[:] for pile in message.reserves]
    return seat
