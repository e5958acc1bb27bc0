"""Who sits where: the part of a table's state that a commit's `changes` make. Seats count from 1.

A Seating is a value. `after` gives a new one and leaves the old alone, so `decide` can look ahead with it,
and `evolve` can find out that it understands every change before it applies any.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from flipdeck.errors import NotNow
from flipdeck.v1.log_pb2 import TableChange
from flipdeck.v1.table_pb2 import PHASE_ABANDONED, PHASE_LOBBY, PHASE_PLAYING, Phase

TIMEOUTS_UNTIL_STAND_IN = 2


class Occupant(NamedTuple):
    name: str
    human: bool
    token_hash: bytes = b""
    # For a person's seat, the bot that stands in while they are away.
    bot: str = ""
    # Turns in a row on which the timer ran out.
    timeouts: int = 0


class Departure(NamedTuple):
    """Where somebody sat when they last chose to leave, and how often they have left."""

    seat: int = 0
    name: str = ""
    times: int = 0


@dataclass(slots=True, eq=False)
class Seating:
    phase: Phase.ValueType = PHASE_LOBBY
    occupants: dict[int, Occupant] = field(default_factory=dict)
    # By the hash of their token.
    departures: dict[bytes, Departure] = field(default_factory=dict)
    # People have seats here, and a bot stands in for every one of them.
    is_deserted: bool = False

    @property
    def host(self) -> int:
        """Of the people at the table, the one who came first."""
        return next((seat for seat, occupant in self.occupants.items() if occupant.human), 0)

    def after(self, changes: Iterable[TableChange]) -> Self:
        new = replace(self, occupants=dict(self.occupants), departures=dict(self.departures))
        for change in changes:
            new._apply(change)
        new.is_deserted = bool(new.host) and all(occupant.bot for occupant in new.occupants.values())
        return new

    def after_move_by(self, seat: int) -> Self:
        """A move of their own ends a person's run of timeouts."""
        if not self.occupants[seat].timeouts:
            return self
        return replace(self, occupants=self.occupants | {seat: self.occupants[seat]._replace(timeouts=0)})

    def _apply(self, change: TableChange) -> None:
        seat, occupants = change.seat, self.occupants
        match change.WhichOneof("change"):
            case "opened":
                pass
            case "taken":
                occupants[seat] = Occupant(change.taken.name, True, change.taken.token_hash)
            case "vacated":
                self._note_departure(seat)
                del occupants[seat]
            case "bot_seated":
                occupants[seat] = Occupant(change.bot_seated, False, bot=change.bot_seated)
            case "started":
                self.phase = PHASE_PLAYING
            case "timed_out":
                occupants[seat] = occupants[seat]._replace(timeouts=occupants[seat].timeouts + 1)
            case "stand_in":
                if occupants[seat].timeouts < TIMEOUTS_UNTIL_STAND_IN:
                    self._note_departure(seat)
                occupants[seat] = occupants[seat]._replace(bot=change.stand_in)
            case "returned":
                occupants[seat] = occupants[seat]._replace(bot="", timeouts=0)
            case "abandoned":
                self.phase = PHASE_ABANDONED
            case _:
                raise NotNow("UNKNOWN_CHANGE", "This table has a record from a later version of Flipdeck.")

    def _note_departure(self, seat: int) -> None:
        occupant = self.occupants[seat]
        before = self.departures.get(occupant.token_hash, Departure())
        self.departures[occupant.token_hash] = Departure(seat, occupant.name, before.times + 1)
