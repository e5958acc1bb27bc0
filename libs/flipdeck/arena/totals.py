"""What games add up to. All are whole numbers, so the order in which games are counted cannot matter."""

from dataclasses import dataclass, field


@dataclass
class BotTotals:
    wins: int = 0
    # The sum over games of (its wins in that game)², which differs from `wins` only if its seats share one.
    wins_squared: int = 0
    event_counts: dict[str, int] = field(default_factory=dict)
    round_scores: dict[int, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Record:
    value: int
    game: int


@dataclass
class Totals:
    games: int
    events: int
    rounds: int
    wins_by_seat: list[int]
    bots: dict[str, BotTotals]
    records: dict[str, Record]
