"""Timers that outlive any replica. A table's deadline is in its last commit, and it has one alarm in a work
queue. Whichever replica gets the alarm does what is due, and puts the alarm off until the next deadline."""

from flipdeck.log.connection import Log
from flipdeck.log.queue import Job
from flipdeck.tables.commands import Expire
from flipdeck.tables.policy import policy_of
from flipdeck.v1.log_pb2 import Commit
from flipdeck_table.copies import Copies
from flipdeck_table.executor import Executor, now_ms
from flipdeck_table.follow_ups import FollowUps

# After this long with no commit, the bots are called again, in case the first call was lost.
_QUIET_MS = 3_000
_AT_ONCE = 200


class Timekeeper:
    def __init__(self, log: Log, copies: Copies, executor: Executor, follow_ups: FollowUps) -> None:
        self._log = log
        self._copies = copies
        self._executor = executor
        self._follow_ups = follow_ups

    async def run(self) -> None:
        await self._log.alarms.queue.serve(self._ring, _AT_ONCE)

    async def _ring(self, alarm: Job) -> None:
        table_id, longest_sleep = alarm.id, float(alarm.data)
        head = await self._log.tables.last(table_id)
        if head is None and alarm.attempt < policy_of(table_id).looks_for_table:
            await alarm.later(min(alarm.attempt * 0.1, 2))
        elif head and (deadline_ms := await self._expire(table_id, Commit.FromString(head.data))):
            await alarm.later(min((deadline_ms - now_ms()) / 1000, longest_sleep))
        else:
            self._copies.forget(table_id)
            await alarm.done()

    async def _expire(self, table_id: str, last: Commit) -> int:
        """Returns the next deadline. A table that is being played is not even loaded."""
        is_quiet = not policy_of(table_id).brings_own_bots and now_ms() >= last.time_ms + _QUIET_MS
        if not last.deadline_ms or (now_ms() < last.deadline_ms and not is_quiet):
            return last.deadline_ms
        table = (await self._executor.execute(table_id, Expire())).table
        self._follow_ups.call_bots(table)
        return table.deadline_ms
