"""A commit while it is being decided. Nothing in the table changes until it is stored."""

from typing import Any

from flipdeck.errors import BadInput, NotNow
from flipdeck.games import packing
from flipdeck.games.game import Game
from flipdeck.tables.table import Table
from flipdeck.v1.log_pb2 import Commit

# Bots get at least this long, whatever the table's timer, before the table moves for them.
BOT_SECONDS = 10
_MOVES_TO_LIST = 12


class Draft:
    def __init__(self, table: Table, now_ms: int) -> None:
        self.table = table
        self.commit = Commit(version=table.version + 1, time_ms=now_ms)
        self.now_ms = now_ms
        self.is_empty = True
        self.game: Game | None = None
        # What the table will be once the changes so far are applied: each seat's bot, or "" for a person.
        self.bots = {seat: occupant.bot for seat, occupant in table.occupants.items()}
        self.closes = False

    def change(self, seat: int = 0, **change: Any) -> None:
        self.commit.changes.add(seat=seat, **change)
        self.is_empty = False

    def give_to_bot(self, seat: int, bot: str) -> None:
        self.change(seat, **{"stand_in" if seat in self.bots else "bot_seated": bot})
        self.bots[seat] = bot

    def give_back(self, seat: int) -> None:
        self.change(seat, returned=True)
        self.bots[seat] = ""

    def abandon(self) -> None:
        self.change(abandoned=True)
        self.closes = True

    def deal(self) -> None:
        game = self._lent_game()
        for event in packing.split_events(self.table.opened.past):
            game.apply(event)
        if not self.table.opened.past:
            game.start()
        self._record(game)

    def play(self, move: int) -> None:
        if move not in self.table.game.legal_moves():
            legal = self.table.setup.legal_moves(self.table.game)
            listed = ", ".join(legal[:_MOVES_TO_LIST]) + (", …" if len(legal) > _MOVES_TO_LIST else ".")
            raise BadInput("ILLEGAL_MOVE", f"That move is not legal now. Choose from: {listed}")
        game = self._lent_game()
        game.play(move)
        self._record(game)

    def sealed(self, abandon_seconds: float) -> Commit:
        self.commit.deadline_ms = 0 if self.closes else self._deadline_ms(round(abandon_seconds * 1000))
        return self.commit

    def _lent_game(self) -> Game:
        if self.table.is_of_later_rules:
            raise NotNow(
                "OTHER_REVISION", "This table has newer rules than this server. Try another replica."
            )
        return self.table.lend_game()

    def _record(self, game: Game) -> None:
        self.commit.packing, self.commit.events = packing.VERSION, game.take_events()
        self.game, self.closes, self.is_empty = game, game.over, False

    def _deadline_ms(self, abandon_ms: int) -> int:
        table, now = self.table, self.now_ms
        if self.game is None and not table.has_started:
            wait = round(table.opened.settings.lobby_seconds * 1000)
            return table.opened.time_ms + wait if wait else now + abandon_ms
        seconds = table.turn_seconds
        if self.bots[(self.game or table.game).turn + 1]:
            seconds = max(seconds, BOT_SECONDS) + table.bot_pace_seconds
        deadline = (now if self.game else table.asked_ms) + round(seconds * 1000)
        if (table.deserted_ms or self.commit.changes) and table.host and all(self.bots.values()):
            return min(deadline, (table.deserted_ms or now) + abandon_ms)
        return deadline
