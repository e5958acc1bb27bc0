"""Writes live tables into a log by hand, so that a test decides each commit and knows each secret."""

import random

from flipdeck.games import packing
from flipdeck.ids import new_id
from flipdeck.tables.table import Table, token_hash
from flipdeck.v1.log_pb2 import Commit, SeatTaken, TableChange, TableOpened
from flipdeck.v1.table_pb2 import TableSettings

NOON = 1_800_000_000_000


class Scribe:
    """One table. Each method makes a commit, and `store` appends those that are waiting."""

    def __init__(self, *people, seats=3, private=False, seed="0", **opened):
        self.id, self.waiting, self._sequence = new_id(), [], 0
        self._random = random.Random(seed)
        self.opened = TableOpened(
            settings=TableSettings(game="flip7", seats=seats, private=private),
            seed=f"secret-seed-{seed}",
            bot_token="secret-bot-token",
            code="SECRETCODE",
            creator=token_hash("creator"),
            time_ms=NOON,
            **opened,
        )
        first = Commit(version=1, time_ms=NOON, changes=[TableChange(opened=self.opened)])
        self.table = Table(self.id, first)
        self.waiting.append(first)
        for seat, name in enumerate(people, start=1):
            self.join(seat, name)

    def commit(self, *changes, game=None):
        version = self.table.version + 1
        commit = Commit(version=version, time_ms=NOON + version, deadline_ms=NOON + 60_000, changes=changes)
        if game:
            commit.packing, commit.events = packing.VERSION, game.take_events()
        self.table.apply(commit, game)
        if self.table.is_closed:
            commit.deadline_ms = 0
        self.waiting.append(commit)
        return self

    def join(self, seat, name):
        return self.commit(TableChange(seat=seat, taken=SeatTaken(name=name, token_hash=token_hash(name))))

    def start(self):
        empty = [seat for seat in range(1, self.table.setup.seats + 1) if seat not in self.table.occupants]
        game = self.table.lend_game()
        game.start()
        bots = (TableChange(seat=seat, bot_seated="gambler") for seat in empty)
        return self.commit(*bots, TableChange(started=True), game=game)

    def move(self):
        game = self.table.lend_game()
        game.play(self._random.choice(list(game.legal_moves())))
        return self.commit(game=game)

    def finish(self):
        if not self.table.has_started:
            self.start()
        while not self.table.is_closed:
            self.move()
        return self

    def abandon(self):
        return self.commit(TableChange(abandoned=True))

    async def store(self, log, most=None):
        for commit in self.waiting[:most]:
            self._sequence = await log.tables.append(self.id, commit.SerializeToString(), self._sequence)
            self.waiting.pop(0)
        return self
