"""Every command goes through one loop: decide, append, and on a conflict catch up and decide again."""

import asyncio
import time
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress

from flipdeck.errors import Conflict, Exhausted, FlipdeckError, Unavailable
from flipdeck.games.registry import GAMES
from flipdeck.ids import check_id, load_of
from flipdeck.log.connection import Log
from flipdeck.log.tables import Stored
from flipdeck.runtime.metrics import counter, games_counter
from flipdeck.runtime.settings import Settings
from flipdeck.tables.table import Table
from flipdeck.v1.log_pb2 import Commit, SeatJob
from flipdeck_table.draft import Draft
from flipdeck_table.limits import Commands
from flipdeck_table.live import LiveTable

MOST_TRIES = 12

Command = Callable[[LiveTable, Draft], None]


def now_ms() -> int:
    return time.time_ns() // 1_000_000


class Tables:
    def __init__(self, log: Log, settings: Settings) -> None:
        self._log = log
        self._settings = settings
        self._cache: OrderedDict[str, LiveTable] = OrderedDict()
        self.commands = Commands(settings.max_commands)
        self.conflicts = counter("flipdeck_conflicts", "Appends that another writer beat.")
        self.games = games_counter(GAMES, "live", "load")
        self._calls: set[asyncio.Task[None]] = set()

    async def read(self, table_id: str) -> LiveTable:
        """The table, no older than this call. It has no `table` if there is none."""
        live = self._entry(table_id)
        await self.refresh(live)
        return live

    async def refresh(self, live: LiveTable) -> None:
        try:
            with self.commands:
                async with live.lock:
                    await self._catch_up(live)
        finally:
            self._release(live)

    async def open(self, table_id: str, first: Commit) -> LiveTable:
        """Stores a table's first commit, unless it has one."""
        live, data = self._entry(table_id), first.SerializeToString()
        try:
            live.add(Stored(await self._log.tables.append(table_id, data, 0), data), first)
        except Conflict:
            await self.refresh(live)
        if not load_of(table_id):
            self.call_bots(live.table)
        return live

    async def execute(self, table_id: str, command: Command) -> LiveTable:
        live = self._entry(table_id)
        try:
            with self.commands:
                async with live.lock:
                    calls_bots = await self._commit(live, command)
        finally:
            self._release(live)
        if calls_bots:
            self.call_bots(live.table)
        return live

    def call_bots(self, table: Table) -> None:
        """Nobody waits for this. If it is lost, the table's alarm does it again."""
        if table.waits_for_bot:
            job = SeatJob(table_id=table.id, bot_token=table.opened.bot_token)
            call = asyncio.create_task(self._queue(job, table.asked_at))
            self._calls.add(call)
            call.add_done_callback(self._calls.discard)

    async def _queue(self, job: SeatJob, version: int) -> None:
        with suppress(Unavailable, Exhausted):
            await self._log.seat_jobs.put(job, version)

    async def _commit(self, live: LiveTable, command: Command) -> bool:
        """Whether the bot service may need to be told of what was stored."""
        is_fresh = not live.version and await self._catch_up(live)
        for _ in range(MOST_TRIES):
            draft = Draft(live.table, now_ms())
            try:
                command(live, draft)
            except FlipdeckError:
                # Neither a refusal nor an "already done" may rest on a copy that is behind.
                if is_fresh or not await self._catch_up(live):
                    raise
            else:
                if draft.is_empty:
                    if is_fresh or not await self._catch_up(live):
                        return False
                elif await self._append(live, draft):
                    return bool(draft.commit.seat or not draft.commit.command_id)
                else:
                    await self._catch_up(live)
            is_fresh = True
        raise Unavailable("TABLE_BUSY", "Too many commands reached this table at once. Try again.")

    async def _append(self, live: LiveTable, draft: Draft) -> bool:
        commit = draft.sealed(self._settings.abandon_seconds)
        data = commit.SerializeToString()
        try:
            sequence = await self._log.tables.append(live.id, data, live.sequence)
        except Conflict:
            self.conflicts.inc()
            return False
        live.add(Stored(sequence, data), commit, draft.game)
        if draft.game and draft.closes:
            self.games.labels(live.table.setup.spec.name, "load" if load_of(live.id) else "live").inc()
        return True

    async def _catch_up(self, live: LiveTable) -> bool:
        """Whether the copy has changed."""
        before = live.version
        for stored in await self._log.tables.read(live.id, live.sequence, live.version):
            live.add(stored)
        return live.version > before

    def _entry(self, table_id: str) -> LiveTable:
        if (live := self._cache.get(table_id)) is not None:
            self._cache.move_to_end(table_id)
            return live
        live = self._cache[table_id] = LiveTable(check_id(table_id))
        if len(self._cache) > self._settings.cached_tables:
            self._cache.popitem(last=False)
        return live

    def _release(self, live: LiveTable) -> None:
        if not live.version or live.table.is_closed:
            self.forget(live.id)

    def forget(self, table_id: str) -> None:
        self._cache.pop(table_id, None)
