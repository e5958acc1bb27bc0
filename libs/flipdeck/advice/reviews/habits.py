"""Adds up one bot's mistakes over many games, by kind."""

from dataclasses import dataclass

from flipdeck.advice.reviews.decisions import Walk
from flipdeck.engine.notation import tidy
from flipdeck.errors import quoted, unknown
from flipdeck.files.game_logs import ExportedGame
from flipdeck.v1.review_pb2 import Mistake

_MOST_NAMES_OFFERED = 36


@dataclass
class Habit:
    """One kind of mistake. Its example is the costliest."""

    example: Mistake
    example_game: str
    count: int = 0
    cost: float = 0.0


class Habits:
    def __init__(self, bot: str) -> None:
        self.bot = bot
        self.games = 0
        # A bot that has two seats in a game plays it twice.
        self.seats_played = 0
        # The games that were too long to review whole.
        self.shortened_games = 0
        self.decisions = 0
        # Of every decision, including those that cost too little to be called mistakes.
        self.cost = 0.0
        self._by_kind: dict[str, Habit] = {}
        self._other_names: dict[str, None] = {}

    def add(self, entry: ExportedGame) -> None:
        """A game that the bot had no seat in is passed over, as are the moves of others in its seat."""
        header = entry.log.header
        occupants = [(each.seat - 1, each.name) for each in header.occupants] or list(enumerate(header.seats))
        if not (names := self._matching({name for _, name in occupants})):
            self._other_names |= dict.fromkeys(name for _, name in occupants)
            return
        seats = {seat for seat, name in occupants if name in names}
        walk = Walk(entry)
        self.games += 1
        self.seats_played += len(seats)
        if walk.from_reason == "length":
            self.shortened_games += 1
        for event, seat, decision in walk.costs(seats):
            if walk.movers.occupant(seat + 1, event + 1).name not in names:
                continue
            self.decisions += 1
            self.cost += decision.cost if decision else 0.0
            if decision and (mistake := decision.mistake):
                self._count(Habit(mistake, header.id, 1, mistake.cost))

    def merge(self, later: "Habits") -> None:
        """Takes in the same bot's habits in other games."""
        self.games += later.games
        self.seats_played += later.seats_played
        self.shortened_games += later.shortened_games
        self.decisions += later.decisions
        self.cost += later.cost
        self._other_names |= later._other_names
        for habit in later._by_kind.values():
            self._count(habit)

    def costliest(self) -> list[Habit]:
        """Refuses if the bot was in none of the games."""
        if not self.games:
            raise unknown("bot", self.bot, map(quoted, list(self._other_names)[:_MOST_NAMES_OFFERED]))
        return sorted(self._by_kind.values(), key=lambda habit: -habit.cost)

    def _count(self, more: Habit) -> None:
        habit = self._by_kind.setdefault(more.example.kind, Habit(more.example, more.example_game))
        habit.count += more.count
        habit.cost += more.cost
        if more.example.cost > habit.example.cost:
            habit.example, habit.example_game = more.example, more.example_game

    def _matching(self, names: set[str]) -> set[str]:
        """Two files' names may differ only in case, so an exact match comes first."""
        return names & {self.bot} or {name for name in names if tidy(name) == tidy(self.bot)}
