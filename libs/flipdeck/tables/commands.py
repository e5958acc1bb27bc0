"""What can be asked of a table. Each command is a frozen dataclass that decides what would happen.

Clients retry, so every command is idempotent: given again after it was stored, it returns None.
"""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import cycle

from flipdeck.errors import BadInput, Conflict, Exhausted, Forbidden, NotNow
from flipdeck.games.generator import Generator
from flipdeck.strategies.registry import cautious_bot, usual_bots
from flipdeck.tables.caller import Caller
from flipdeck.tables.seating import TIMEOUTS_UNTIL_STAND_IN, Departure
from flipdeck.tables.table import Table
from flipdeck.v1.log_pb2 import Commit, SeatTaken, TableChange
from flipdeck.v1.table_pb2 import PHASE_LOBBY

# A table's log is kept for ever, so coming and going has limits: for one player, and for a whole lobby.
MOST_DEPARTURES_EACH = 50
MOST_DEPARTURES = 500
# If nothing has been done this long after a deadline, then nothing could be: that was an outage too.
OUTAGE_MS = 10_000
# After an outage. Without a limit, a restart every day would keep a day-long turn from ever ending.
MOST_OWED_MS = 3_600_000
_MOVES_TO_LIST = 12


@dataclass(frozen=True, slots=True)
class Open:
    """The first command, for a table at version 0. With seat 0 its creator only watches."""

    seat: int
    name: str
    start: bool

    def decide(self, table: Table, now_ms: int) -> Commit:
        commit = Commit(changes=[TableChange(opened=table.opened)])
        if self.seat:
            commit.changes.append(_seat_taken(self.seat, self.name, table.opened.creator))
        if self.start:
            commit.MergeFrom(_game_started(table, taken=[self.seat]))
        return commit


@dataclass(frozen=True, slots=True)
class Join:
    """Takes a free seat in the lobby, or takes the caller's own seat back from a stand-in."""

    by: Caller
    name: str = ""
    has_code: bool = False

    def decide(self, table: Table, now_ms: int) -> Commit | None:
        seating, seat = table.seating, self.by.seat(table)
        last = seating.departures.get(self.by.token_hash, Departure())
        if seat and not self.by.is_bot_service(table):
            if table.is_closed or not seating.occupants[seat].bot:
                return None
            if last.times > MOST_DEPARTURES_EACH:
                raise Exhausted("TOO_MANY_JOINS", "You have left too often. Make a move to return.")
            return Commit(changes=[TableChange(seat=seat, returned=True)])
        if table.opened.code and not self.has_code:
            raise Forbidden("CODE_NEEDED", "This table is private. Join it with its code.")
        _check_open(table)
        if table.phase != PHASE_LOBBY:
            raise NotNow("ALREADY_STARTED", "This game has started. You can still watch it.")
        if not (free := _free_seats(table, seating.occupants)):
            raise NotNow("TABLE_FULL", "Every seat at this table is taken. You can still watch it.")
        if last.times > MOST_DEPARTURES_EACH:
            raise Exhausted("TOO_MANY_JOINS", "You have left this table too often.")
        if sum(departure.times for departure in seating.departures.values()) >= MOST_DEPARTURES:
            raise Exhausted("TOO_MANY_JOINS", "Too many players have come and gone at this table.")
        seat = last.seat if last.seat in free else free[0]
        return Commit(changes=[_seat_taken(seat, self.name or last.name, self.by.token_hash)])


@dataclass(frozen=True, slots=True)
class Leave:
    """Frees a seat in the lobby. In a game, a bot stands in."""

    by: Caller

    def decide(self, table: Table, now_ms: int) -> Commit | None:
        if table.policy.brings_own_bots and self.by.is_bot_service(table):
            return None if table.is_closed else Commit(changes=[TableChange(abandoned=True)])
        if self.by.token_hash in table.seating.departures and not self.by.seat(table):
            return None
        seat, occupants = self.by.own_seat(table), table.seating.occupants
        if table.is_closed or occupants[seat].bot:
            return None
        if table.phase != PHASE_LOBBY:
            return Commit(changes=[_stand_in(table, seat)])
        commit = Commit(changes=[TableChange(seat=seat, vacated=True)])
        if len(occupants) == 1:
            commit.changes.add(abandoned=True)
        return commit


@dataclass(frozen=True, slots=True)
class Start:
    by: Caller

    def decide(self, table: Table, now_ms: int) -> Commit | None:
        if self.by.own_seat(table) != table.seating.host:
            raise Forbidden("NOT_HOST", "Only the host can start the game.")
        if table.has_started:
            return None
        _check_open(table)
        return _game_started(table, table.seating.occupants)


@dataclass(frozen=True, slots=True)
class Act:
    """A move, which answers the choice that the caller saw at `version`."""

    by: Caller
    version: int
    move: str
    command_id: str

    def decide(self, table: Table, now_ms: int) -> Commit | None:
        seat = self._seat(table)
        if table.version_made_by(seat, self.command_id):
            return None
        _check_open(table)
        if table.phase == PHASE_LOBBY:
            raise NotNow("NOT_STARTED", "The game has not started yet.")
        # Somebody's leaving or returning makes a new version, but the question is still the same.
        if not table.asked_at <= self.version <= table.version:
            message = f"That move answers version {self.version}, but the table is at {table.version}."
            raise Conflict("STALE_VERSION", message)
        if not (table.turn == seat if seat else table.waits_for_bot):
            raise NotNow("NOT_YOUR_TURN", f"It is seat {table.turn}'s turn.")
        commit = Commit(seat=seat, command_id=self.command_id, events=table.events_from(self._legal(table)))
        if seat and table.waits_for_bot:
            commit.changes.add(seat=seat, returned=True)
        return commit

    def version_made(self, table: Table) -> int:
        return table.version_made_by(self._seat(table), self.command_id)

    def _seat(self, table: Table) -> int:
        """0 for the bot service, which plays whichever bot's turn it is."""
        return 0 if self.by.is_bot_service(table) else self.by.own_seat(table)

    def _legal(self, table: Table) -> int:
        move = table.setup.spec.notation.move(self.move)
        if not table.game.allows(move):
            legal = table.setup.legal_moves(table.game)
            listed = ", ".join(legal[:_MOVES_TO_LIST]) + (", …" if len(legal) > _MOVES_TO_LIST else ".")
            raise BadInput("ILLEGAL_MOVE", f"That move is not legal now. Choose from: {listed}")
        return move


@dataclass(frozen=True, slots=True)
class Expire:
    """Does what is due once the deadline has passed. The table's alarm sends this."""

    # When the last outage ended.
    serving_since_ms: int = 0

    def decide(self, table: Table, now_ms: int) -> Commit | None:
        if table.is_closed or now_ms < table.deadline_ms:
            return None
        if now_ms < (fair_ms := self._fair_deadline(table, now_ms)):
            return Commit(deadline_ms=fair_ms)
        if table.phase == PHASE_LOBBY and table.opened.settings.lobby_seconds:
            return _game_started(table, table.seating.occupants)
        if table.phase == PHASE_LOBBY or 0 < table.deserted_ms <= now_ms - table.abandon_ms:
            return Commit(changes=[TableChange(abandoned=True)])
        safe_move = cautious_bot(table.setup.spec).choose(table.game, Generator())
        commit, occupant = Commit(events=table.events_from(safe_move)), table.seating.occupants[table.turn]
        if not occupant.bot:
            commit.changes.add(seat=table.turn, timed_out=True)
            if occupant.timeouts + 1 >= TIMEOUTS_UNTIL_STAND_IN:
                commit.changes.append(_stand_in(table, table.turn))
        return commit

    def _fair_deadline(self, table: Table, now_ms: int) -> int:
        """If an outage fell in this turn, or in the lobby's wait, the time counts from the outage's end."""
        since_ms = now_ms if now_ms - table.deadline_ms > OUTAGE_MS else self.serving_since_ms
        if table.phase == PHASE_LOBBY:
            began_ms, seconds = table.opened.time_ms, table.opened.settings.lobby_seconds
        else:
            began_ms, seconds = table.asked_ms, table.turn_seconds
        owed_ms = min(round(seconds * 1000) or table.abandon_ms, MOST_OWED_MS)
        return since_ms + owed_ms if since_ms > began_ms else 0


def _seat_taken(seat: int, name: str, token_hash: bytes) -> TableChange:
    return TableChange(seat=seat, taken=SeatTaken(name=name or f"Player {seat}", token_hash=token_hash))


def _stand_in(table: Table, seat: int) -> TableChange:
    return TableChange(seat=seat, stand_in=usual_bots(table.setup.spec)[0])


def _game_started(table: Table, taken: Collection[int]) -> Commit:
    commit, bots = Commit(events=table.events_from(None)), list(table.opened.settings.bots)
    # A line-up with a bot for every seat, such as a fork's, keeps each bot in its place.
    by_seat = len(bots) == table.setup.seats
    for seat, bot in zip(_free_seats(table, taken), cycle(bots)):
        commit.changes.add(seat=seat, bot_seated=bots[seat - 1] if by_seat else bot)
    commit.changes.add(started=True)
    return commit


def _free_seats(table: Table, taken: Collection[int]) -> list[int]:
    return [seat for seat in range(1, table.setup.seats + 1) if seat not in taken]


def _check_open(table: Table) -> None:
    if table.is_closed:
        raise NotNow("TABLE_CLOSED", "This game is over.")
