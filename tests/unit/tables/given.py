"""Given, when, then for a table's commands, with no server and no clock."""

import pytest

from flipdeck.errors import FlipdeckError
from flipdeck.games.registry import game_named
from flipdeck.tables.caller import Caller
from flipdeck.tables.commands.decide import decide
from flipdeck.tables.commands.playing import Act, Open
from flipdeck.tables.commands.settings import settings_from
from flipdeck.tables.history import table_from
from flipdeck.tables.table import Table, evolve
from flipdeck.tables.views.messages import update_for
from flipdeck.tables.views.redaction import public_snapshot
from flipdeck.v1.log_pb2 import TableOpened
from flipdeck.v1.table_pb2 import TableSettings
from flipdeck.wire.descriptions import description_to_store

ADA, BO, CY, BOTS, NOBODY = map(Caller.with_token, ("ada", "bo", "cy", "bots", ""))
SECOND = 1000
ABANDON = 600 * SECOND


class Given:
    """A lobby that Ada opened at time 0, after these commands. With the seed, she has the first choice."""

    def __init__(self, *commands, table_id="table", opening=None, origin=0, **settings):
        opened = TableOpened(
            settings=settings_from(TableSettings(**{"seats": 2} | settings)),
            seed="plain",
            bot_token="bots",
            code="code" if settings.get("private") else "",
            creator=b"server" if origin else ADA.token_hash,
            origin=origin,
        )
        if description := description_to_store(game_named(opened.settings.game)):
            opened.description.CopyFrom(description)
            opened.rules_revision = description.revision
        self.table, self.log, self.changes = Table(table_id, opened, ABANDON), [], []
        for command in (opening or Open(ADA, 1, "Ada", start=False), *commands):
            self.when(command)

    def when(self, command, at=None):
        """Decides the command, and stores its commit if it has one. By default no time has passed."""
        table, before = self.table, self._views()
        commit = decide(table, command, table.time_ms if at is None else at)
        assert self._views() == before, "deciding changed the table"
        if commit is not None:
            evolve(table, commit)
            self.log.append(commit.SerializeToString())
            after = self._views()
            assert after == self._views(table_from(table.id, self.log)), "the log gives another table"
            self.changes += commit.changes
            snapshot = table_from(table.id, [public_snapshot(table, self.changes)])
            snapshot.seed_hash = table.seed_hash
            # Postgres keeps only a closed table's. A packaged game's zones cannot be made with cards hidden.
            if table.is_closed or not table.seating.description:
                assert update_for(snapshot, 0, 0) == after[0], "Postgres gives another table"
        return commit

    def move(self, by, move=None, command_id=None):
        """The command for a move that answers the latest version."""
        table = self.table
        move = move or table.setup.legal_moves(table.game)[0]
        return Act(by, table.version, move, command_id or str(table.version))

    def play(self, *people, until=lambda table: table.is_closed):
        """Everybody makes their last legal move, which in Flip 7 is to stay."""
        while not until(table := self.table):
            by = BOTS if table.waits_for_bot else next(who for who in people if who.seat(table) == table.turn)
            commit = self.when(self.move(by, table.setup.legal_moves(table.game)[-1]))
        return commit

    def _views(self, table=None):
        table = table or self.table
        return [update_for(table, seat, 0) for seat in range(table.setup.seats + 1)]


def refusal(given, command):
    with pytest.raises(FlipdeckError) as raised:
        given.when(command)
    return raised.value.reason


def changes(commit):
    """Each as its kind and its seat."""
    return [(change.WhichOneof("change"), change.seat) for change in commit.changes]
