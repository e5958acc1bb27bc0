"""The state of one live table. It changes only by `apply`, and decides nothing."""

from array import array
from dataclasses import dataclass
from hashlib import sha256

from flipdeck.errors import NotNow
from flipdeck.games import packing
from flipdeck.games.chance import FairChance
from flipdeck.games.game import Game
from flipdeck.v1.log_pb2 import Commit, TableChange, TableOpened
from flipdeck.v1.table_pb2 import PHASE_ABANDONED, PHASE_FINISHED, PHASE_LOBBY, PHASE_PLAYING
from flipdeck.wire.views import setup_of

SPECTATOR = 0


def token_hash(token: str) -> bytes:
    return sha256(token.encode()).digest()


@dataclass(slots=True)
class Occupant:
    name: str
    human: bool
    token_hash: bytes = b""
    # For a person's seat, the bot that stands in while they are away.
    bot: str = ""
    timeouts: int = 0


class Table:
    """Seats count from 1 here, as they do in the log and the API."""

    def __init__(self, table_id: str, first: Commit) -> None:
        self.id = table_id
        # A copy, so that the whole first commit is not kept alive.
        self.opened = TableOpened.FromString(first.changes[0].opened.SerializeToString())
        self.setup = setup_of(self.opened.settings)
        # Copied out, because each move reads them, and reading a protobuf field is slow.
        self.seed, self.bot_token = self.opened.seed, self.opened.bot_token.encode()
        self.turn_seconds, self.bot_pace_seconds = (
            self.opened.settings.turn_seconds,
            self.opened.settings.bot_pace_seconds,
        )
        self.is_of_later_rules = self.opened.rules_revision > self.setup.spec.revision
        self._past = len(self.opened.past)
        self.phase = PHASE_LOBBY
        self.is_closed = False
        # The seat that must choose, or 0.
        self.turn = 0
        self.occupants: dict[int, Occupant] = {}
        # The hashed tokens of those who left the lobby, so that leaving is safe to retry.
        self.departed: set[bytes] = set()
        self.version = self.time_ms = self.deadline_ms = 0
        # The version that asked for the choice which the game now waits for, and its time.
        self.asked_at = self.asked_ms = 0
        # When the last person left; 0 while one is here, and at a table of bots.
        self.deserted_ms = 0
        self.rounds: list[list[int]] = []
        self.winners: list[int] = []
        self.event_count = 0
        # Kept by flipdeck.tables.messages until something in it changes.
        self.serialized: bytes | None = None
        self._events = bytearray()
        self._ends = array("I", [0])
        self._changes = bytearray()
        self._drawn = 0
        self._game: Game | None = None
        self._game_end = 0
        self.apply(first)

    @property
    def has_started(self) -> bool:
        return self.event_count > 0

    @property
    def host(self) -> int:
        """Of the people at the table, the one who came first."""
        return next((seat for seat, occupant in self.occupants.items() if occupant.human), 0)

    @property
    def waits_for_bot(self) -> bool:
        return bool(self.turn and self.occupants[self.turn].bot)

    @property
    def game(self) -> Game:
        """Built from the events when it is first wanted, and caught up each time after."""
        if self._game is None:
            self._game, self._game_end = self.setup.new_game(), 0
        if self._game_end < len(self._events):
            for event in packing.split_events(bytes(self._events[self._game_end :])):
                self._game.apply(event)
            self._game.take_events()
            self._game_end = len(self._events)
        return self._game

    def lend_game(self) -> Game:
        """The game, to play on. Until its commit is applied, this table reads from the events instead."""
        game = self.game
        game.chance = FairChance(self.seed, self._drawn)
        self._game = None
        return game

    def seat_of(self, hashed_token: bytes) -> int:
        for seat, occupant in self.occupants.items():
            if occupant.token_hash == hashed_token:
                return seat
        return SPECTATOR

    def events_after(self, version: int) -> list[bytes]:
        return packing.split_events(bytes(self._events[self._ends[version] :]))

    def compacted(self) -> Commit:
        """One commit that gives a table which looks the same from outside."""
        commit = Commit.FromString(bytes(self._changes))
        commit.version, commit.time_ms, commit.deadline_ms = self.version, self.time_ms, self.deadline_ms
        commit.packing, commit.events = packing.VERSION, bytes(self._events)
        return commit

    def apply(self, commit: Commit, played: Game | None = None) -> None:
        """`played` is a lent game that the commit's events came from."""
        if self.version and commit.version != self.version + 1:
            raise NotNow(
                "BROKEN_LOG", f"Table {self.id} goes from version {self.version} to {commit.version}."
            )
        self.version, self.time_ms, self.deadline_ms = commit.version, commit.time_ms, commit.deadline_ms
        if commit.seat:
            self.occupants[commit.seat].timeouts = 0
        if commit.changes:
            self._apply_changes(commit)
        if events := commit.events:
            packing.check_version(commit.packing)
            self._apply_events(events)
        self._ends.append(len(self._events))
        if played is not None:
            self._game, self._game_end = played, len(self._events)

    def _apply_changes(self, commit: Commit) -> None:
        for change in commit.changes:
            self._apply_change(change)
        self._changes += Commit(changes=commit.changes).SerializeToString()
        people = [occupant for occupant in self.occupants.values() if occupant.human]
        deserted = bool(people) and all(person.bot for person in people)
        self.deserted_ms = (self.deserted_ms or commit.time_ms) if deserted else 0
        self.serialized = None

    def _apply_change(self, change: TableChange) -> None:
        match change.WhichOneof("change"):
            case "opened":
                pass
            case "taken":
                self.occupants[change.seat] = Occupant(change.taken.name, True, change.taken.token_hash)
            case "vacated":
                self.departed.add(self.occupants.pop(change.seat).token_hash)
            case "bot_seated":
                self.occupants[change.seat] = Occupant(change.bot_seated, False, bot=change.bot_seated)
            case "started":
                self.phase = PHASE_PLAYING
            case "timed_out":
                self.occupants[change.seat].timeouts += 1
            case "stand_in":
                self.occupants[change.seat].bot = change.stand_in
            case "returned":
                self.occupants[change.seat].bot, self.occupants[change.seat].timeouts = "", 0
            case "abandoned":
                self.phase, self.is_closed, self.turn = PHASE_ABANDONED, True, 0
            case _:
                raise NotNow(
                    "UNKNOWN_CHANGE", f"Table {self.id} has a record from a later version of Flipdeck."
                )

    def _apply_events(self, events: bytes) -> None:
        self.asked_at, self.asked_ms = self.version, self.time_ms
        type_of, end = self.setup.spec.notation.type_of, len(self._events)
        for event in packing.split_events(events):
            event_type = type_of(event)
            end += len(event)
            self.event_count += 1
            if event_type.draws:
                # A fork's past was not drawn by this table's seed.
                self._drawn += end > self._past
            elif event_type.kind == packing.CHOICE_ASKED:
                self.turn = packing.seat_of(packing.word_at(event, 0)) + 1
            elif event_type.kind == packing.ROUND_SCORED:
                self.rounds.append(packing.operands(event))
                self.serialized = None
            elif event_type.kind == packing.GAME_ENDED:
                self.winners = [seat + 1 for seat in packing.operands(event)]
                self.phase, self.is_closed, self.turn = PHASE_FINISHED, True, 0
        self._events += events
