"""What a table does with each command. Given again after it has been stored, each does nothing."""

from itertools import cycle

from flipdeck.errors import Conflict, Exhausted, Forbidden, NotNow
from flipdeck.games.generator import Generator
from flipdeck.ids import load_of
from flipdeck.strategies.registry import cautious_bot, usual_bots
from flipdeck.tables.table import Table
from flipdeck.v1.log_pb2 import SeatTaken
from flipdeck.v1.table_pb2 import PHASE_LOBBY
from flipdeck_table.draft import Draft
from flipdeck_table.viewer import Viewer

TIMEOUTS_UNTIL_STAND_IN = 2
MOST_DEPARTURES = 500


def join(draft: Draft, viewer: Viewer, name: str, has_code: bool) -> None:
    table = draft.table
    assert viewer.hash is not None
    if seat := table.seat_of(viewer.hash):
        if table.occupants[seat].bot and not table.is_closed:
            draft.give_back(seat)
        return
    if table.opened.code and not has_code:
        raise Forbidden("CODE_NEEDED", "This table is private. Join it with its code.")
    _check_open(table)
    free = _free_seats(draft)
    if table.phase != PHASE_LOBBY:
        raise NotNow("ALREADY_STARTED", "This game has started. You can still watch it.")
    if not free:
        raise NotNow("TABLE_FULL", "Every seat at this table is taken. You can still watch it.")
    if len(table.departed) >= MOST_DEPARTURES:
        raise Exhausted("TOO_MANY_JOINS", "Too many players have come and gone at this table.")
    take_seat(draft, free[0], name, viewer.hash)


def take_seat(draft: Draft, seat: int, name: str, token_hash: bytes) -> None:
    draft.change(seat, taken=SeatTaken(name=name or f"Player {seat}", token_hash=token_hash))
    draft.bots[seat] = ""


def leave(draft: Draft, viewer: Viewer) -> None:
    table = draft.table
    if load_of(table.id) and viewer.is_bot_service(table):
        if not table.is_closed:
            draft.abandon()
        return
    if viewer.hash in table.departed and not viewer.seat(table):
        return
    seat = viewer.own_seat(table)
    if table.phase == PHASE_LOBBY:
        draft.change(seat, vacated=True)
        if len(table.occupants) == 1:
            draft.abandon()
    elif not table.is_closed and not table.occupants[seat].bot:
        _stand_in(draft, seat)


def start(draft: Draft, viewer: Viewer) -> None:
    table = draft.table
    if viewer.own_seat(table) != table.host:
        raise Forbidden("NOT_HOST", "Only the host can start the game.")
    if not table.has_started:
        _check_open(table)
        begin(draft)


def begin(draft: Draft) -> None:
    table = draft.table
    bots = list(table.opened.settings.bots)
    # A line-up with a bot for every seat, such as a fork's, keeps each bot in its place.
    by_seat = len(bots) == table.setup.seats
    for seat, bot in zip(_free_seats(draft), cycle(bots)):
        draft.give_to_bot(seat, bots[seat - 1] if by_seat else bot)
    draft.change(started=True)
    draft.deal()


def act(draft: Draft, seat: int, version: int, move: str, command_id: str) -> None:
    """`seat` is 0 for the bot service, which plays whichever bot's turn it is."""
    table = draft.table
    _check_open(table)
    if table.phase == PHASE_LOBBY:
        raise NotNow("NOT_STARTED", "The game has not started yet.")
    # Somebody's leaving or returning makes a new version, but the question is still the same.
    if not table.asked_at <= version <= table.version:
        raise Conflict(
            "STALE_VERSION", f"That move answers version {version}, but the table is at {table.version}."
        )
    if table.turn != seat and (seat or not table.waits_for_bot):
        raise NotNow("NOT_YOUR_TURN", f"It is seat {table.turn}'s turn.")
    draft.play(table.setup.spec.notation.move(move))
    draft.commit.seat, draft.commit.command_id = seat, command_id
    if seat and table.occupants[seat].bot:
        draft.give_back(seat)


def see_to(draft: Draft, abandon_seconds: float) -> None:
    """Does what is due once a table's deadline has passed."""
    table, now = draft.table, draft.now_ms
    if table.is_closed or now < table.deadline_ms:
        return
    if table.phase == PHASE_LOBBY:
        (begin if table.opened.settings.lobby_seconds else Draft.abandon)(draft)
    elif table.deserted_ms and now >= table.deserted_ms + abandon_seconds * 1000:
        draft.abandon()
    else:
        _time_out(draft, table.turn)


def _time_out(draft: Draft, seat: int) -> None:
    table = draft.table
    occupant = table.occupants[seat]
    if not occupant.bot:
        draft.change(seat, timed_out=True)
        if occupant.timeouts + 1 >= TIMEOUTS_UNTIL_STAND_IN:
            _stand_in(draft, seat)
    draft.play(cautious_bot(table.setup.spec).choose(table.game, Generator()))


def _stand_in(draft: Draft, seat: int) -> None:
    draft.give_to_bot(seat, usual_bots(draft.table.setup.spec)[0])


def _free_seats(draft: Draft) -> list[int]:
    return [seat for seat in range(1, draft.table.setup.seats + 1) if seat not in draft.bots]


def _check_open(table: Table) -> None:
    if table.is_closed:
        raise NotNow("TABLE_CLOSED", "This game is over.")
