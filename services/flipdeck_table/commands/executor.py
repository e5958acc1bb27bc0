"""The one loop that every command goes through: decide, append, evolve.

No replica owns a table. An append names the last commit that it expects, and the log refuses it if another
has been stored since: optimistic concurrency. The loser catches up and decides again.
"""

from dataclasses import dataclass

import structlog

from flipdeck.errors import Conflict, FlipdeckError, Unavailable
from flipdeck.eventlog.store import EventStore, StoredCommit
from flipdeck.packaged.failures import GameFailed, GameStalled
from flipdeck.runtime.clock import Clock
from flipdeck.tables.commands.decide import Command, decide, needs_alarm
from flipdeck.tables.commands.failing import Fail
from flipdeck.tables.commands.resigning import Withdraw
from flipdeck.tables.table import Table
from flipdeck.tables.views.names import players_in
from flipdeck.v1.log_pb2 import Commit
from flipdeck_table.commands.cached_table import CachedTable
from flipdeck_table.commands.follow_ups import FollowUps
from flipdeck_table.commands.table_cache import TableCache
from flipdeck_table.metrics import Metrics

MOST_TRIES = 12

logger = structlog.get_logger()


def log_failure(failure: GameFailed) -> None:
    """Not for an open table, since the detail may name hidden cards. It gives no id, which may be private."""
    logger.error("a game's code has failed", cause=failure.message, detail=failure.detail)


@dataclass
class Executor:
    store: EventStore
    cache: TableCache
    follow_ups: FollowUps
    metrics: Metrics
    clock: Clock

    def __post_init__(self) -> None:
        self.cache.on_code_failure = lambda *failed: self.follow_ups.attempt(self._close_soon(*failed))

    async def execute(self, table_id: str, command: Command) -> CachedTable:
        """Returns once the command is stored, or is found to have nothing to do."""
        async with self.cache.hold(table_id) as cached:
            try:
                if not await self._try_from_cache(cached, command):
                    await self._run_from_log(cached, command)
            except GameFailed as failure:
                # The other reason is that a host has asked for a game which does not load.
                if failure.reason == "GAME_FAILED":
                    await self._close(cached, failure)
                raise
            return cached

    async def _close_soon(self, table_id: str, failure: GameFailed) -> None:
        """For a failure in a read. If this is lost, the table's next move or timer closes it."""
        async with self.cache.hold(table_id) as cached:
            await self.cache.catch_up(cached)
            await self._close(cached, failure)

    async def _close(self, cached: CachedTable, failure: GameFailed) -> None:
        if not cached.table.is_closed:
            await self._run_from_log(cached, Fail(failure.message))
            log_failure(failure)

    async def _try_from_cache(self, cached: CachedTable, command: Command) -> bool:
        """True if a commit was stored. Only that proves that the cached table was not behind the log."""
        if not self.cache.is_trusted(cached):
            return False
        try:
            if self._withdrawal(cached):
                return False
            commit = self._decide(cached, command)
        except FlipdeckError:
            return False
        return commit is not None and await self.append(cached, cached.table, commit)

    async def _run_from_log(self, cached: CachedTable, command: Command) -> None:
        for _ in range(MOST_TRIES):
            await self.cache.catch_up(cached)
            if withdrawal := self._withdrawal(cached):
                await self.append(cached, cached.table, withdrawal)
                continue
            commit = self._decide(cached, command)
            if commit is None or await self.append(cached, cached.table, commit):
                return
        raise Unavailable("TABLE_BUSY", "Too many commands reached this table at once. Try again.")

    def _withdrawal(self, cached: CachedTable) -> Commit | None:
        """Whoever may no longer have their seat loses it before anything else happens at the table."""
        player_ids = cached.players.to_withdraw(cached.table.seating)
        return decide(cached.table, Withdraw(player_ids), self.clock()) if player_ids else None

    def _decide(self, cached: CachedTable, command: Command) -> Commit | None:
        # The service's own commands are by nobody.
        if caller := getattr(command, "by", None):
            cached.players.admit(caller)
        try:
            return decide(cached.table, command, self.clock())
        except GameStalled as failure:
            # At once, or every retry that is already waiting would stall the service again.
            cached.table.give_up_code(failure)
            raise

    async def append(self, cached: CachedTable, table: Table, commit: Commit) -> bool:
        """Stores the commit and evolves the cached table. False if another commit was stored first."""
        # Read before any wait: an echo may evolve the table meanwhile, and this commit must then lose.
        after = cached.last.sequence
        if commit.changes:
            await cached.players.load(players_in(commit.changes))
        if needs_alarm(table, commit):
            # The alarm comes first: one too many does no harm, but a table with none would never close.
            await self.follow_ups.set_alarm(table)
        data = cached.being_stored = commit.SerializeToString()
        try:
            sequence = await self.store.append(cached.id, data, after)
        except Conflict:
            self.metrics.conflicts.inc()
            return False
        finally:
            cached.being_stored = b""
        cached.add(StoredCommit(sequence, data), commit)
        self.follow_ups.after(cached, commit)
        return True
