"""A game as one viewer may see it. It is all that a bot is given. view.proto describes each field."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(slots=True)
class SeatView:
    seat: int
    total: int = 0
    points: int = 0
    status: str = "active"
    numbers: list[str] = field(default_factory=list)
    modifiers: list[str] = field(default_factory=list)
    hand: list[str] = field(default_factory=list)
    hand_size: int = 0
    stock_top: str = ""
    stock_size: int = 0
    reserves: list[list[str]] = field(default_factory=list)
    next_pile: int = 0


@dataclass(slots=True)
class HeldCard:
    card: str
    seat: int
    target: int
    forcing: bool
    flips_left: int
    waiting: list[str]


@dataclass(slots=True)
class View:
    game: str
    rules: Mapping[str, str | int | bool]
    seat: int
    round: int
    turn: int
    decision: str
    legal: list[str]
    seats: list[SeatView]
    draw_pile: int
    over: bool
    winners: list[int]
    card: str = ""
    cards_left: dict[str, int] = field(default_factory=dict)
    cards_seen: dict[str, int] = field(default_factory=dict)
    held: list[HeldCard] = field(default_factory=list)
    stacks: list[str] = field(default_factory=list)
    finished_stacks: int = 0

    @property
    def me(self) -> SeatView:
        if not self.seat:
            raise ValueError("A spectator has no seat.")
        return self.seats[self.seat - 1]

    @property
    def others(self) -> list[SeatView]:
        return [other for other in self.seats if other.seat != self.seat]
