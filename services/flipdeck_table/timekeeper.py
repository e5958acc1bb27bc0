"""Each open table has one alarm in a queue. Whoever gets it does what is due, and puts it off again."""

from flipdeck.ids import load_of
from flipdeck.log.connection import Log
from flipdeck.log.queue import Job
from flipdeck.runtime.settings import Settings
from flipdeck.v1.log_pb2 import Commit
from flipdeck_table import commands
from flipdeck_table.tables import Tables, now_ms

# An alarm also sleeps no longer than the table's turn, so it always wakes before any new deadline.
LONGEST_SLEEP_SECONDS = 10.0
# An alarm is set before its table is stored. If no table has come after this many looks, none will.
_LOOKS_FOR_A_TABLE = 40
# Fewer, since deleting a load test leaves thousands of alarms with no table.
_LOOKS_FOR_A_LOAD_TABLE = 5
_QUIET_MS = 3_000
_AT_ONCE = 200


class Timekeeper:
    def __init__(self, log: Log, tables: Tables, settings: Settings) -> None:
        self._log = log
        self._tables = tables
        self._abandon_seconds = settings.abandon_seconds

    async def run(self) -> None:
        await self._log.alarms.queue.serve(self._ring, _AT_ONCE)

    async def _ring(self, alarm: Job) -> None:
        table_id, longest_sleep = alarm.id, float(alarm.data)
        head = await self._log.tables.head(table_id)
        if head is None:
            if alarm.attempt < (_LOOKS_FOR_A_LOAD_TABLE if load_of(table_id) else _LOOKS_FOR_A_TABLE):
                await alarm.later(min(alarm.attempt * 0.1, 2))
            else:
                self._tables.forget(table_id)
                await alarm.done()
            return
        latest = Commit.FromString(head.data)
        deadline_ms = latest.deadline_ms
        # A table that is being played is not even loaded. A load test plays its own bots, at its own pace.
        due_ms = deadline_ms if load_of(table_id) else min(deadline_ms, latest.time_ms + _QUIET_MS)
        if deadline_ms and now_ms() >= due_ms:
            deadline_ms = await self._see_to(table_id)
        if deadline_ms:
            await alarm.later(min((deadline_ms - now_ms()) / 1000, longest_sleep))
        else:
            self._tables.forget(table_id)
            await alarm.done()

    async def _see_to(self, table_id: str) -> int:
        live = await self._tables.execute(
            table_id, lambda _, draft: commands.see_to(draft, self._abandon_seconds)
        )
        self._tables.call_bots(live.table)
        return live.table.deadline_ms
