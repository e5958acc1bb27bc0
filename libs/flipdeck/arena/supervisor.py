"""Takes each arena run to its end. It works from the log alone, so no crash can leave a run stuck.

At most `window` batches of a run are queued at once: the worker that finishes batch N queues batch
N + `window`. Such a chain of batches is a lane.
The supervisor acts only when a run has no jobs at all: at its start, at its end, or after jobs were lost.
"""

import asyncio
import time

from flipdeck.errors import NotFound
from flipdeck.eventlog.connection import Log
from flipdeck.eventlog.damage import Damaged
from flipdeck.eventlog.jobs.queue import Job
from flipdeck.eventlog.streams.runs import batch_count
from flipdeck.v1.log_pb2 import RunRecord
from flipdeck.v1.run_pb2 import RUN_STATE_DELETED, RUN_STATE_FAILED, RUN_STATE_FINISHED, RUN_STATE_RUNNING

CHECK_SECONDS = 0.25
_FIRST_CHECK_SECONDS = 0.04
# Long enough for private workers to connect again after NATS has restarted.
ABSENCE_SECONDS = 5.0


class RunSupervisor:
    def __init__(self, log: Log) -> None:
        self._log = log
        # By run: since when its private workers have been missing.
        self._missing_since: dict[str, float] = {}

    async def run(self) -> None:
        while True:
            for reminder in await self._log.runs.reminders.take():
                try:
                    await self._check(reminder)
                except (Damaged, NotFound):
                    # The log has lost the run, so nothing can be done for it.
                    await reminder.done()

    async def _check(self, reminder: Job) -> None:
        run_id = reminder.id
        record = await self._log.runs.get(run_id)
        if record.private_queue:
            await self._check_private_workers(record)
        has_jobs = await self._log.batch_jobs.any_for(run_id)
        if has_jobs or not await self._advance(await self._log.runs.get(run_id)):
            await reminder.later(_pause_before_next_check(record))
        else:
            await reminder.done()

    async def _check_private_workers(self, record: RunRecord) -> None:
        """Nobody else can play a private run, so it ends with its workers, and their queue is removed."""
        run, now = record.run, time.monotonic()
        since = self._missing_since.pop(run.id, now)
        if await self._log.batch_jobs.is_attended(record.private_queue):
            return
        if run.state == RUN_STATE_RUNNING and now - since < ABSENCE_SECONDS:
            self._missing_since[run.id] = since
            return
        await self._log.runs.end(run.id, RUN_STATE_FAILED, "The command that was playing its bots has gone.")
        await self._log.batch_jobs.remove(record.private_queue)

    async def _advance(self, record: RunRecord) -> bool:
        """Queues the next batches of a run that has no jobs, or ends it. True if nothing is left to do."""
        run = record.run
        if run.state == RUN_STATE_DELETED:
            # Removes any batch that was stored while the run was being deleted.
            await self._log.arena.purge(run.id)
        if run.state != RUN_STATE_RUNNING:
            return True
        heads = _first_missing_in_each_lane(record, await self._log.arena.stored(run.id))
        if not heads:
            await self._log.runs.end(run.id, RUN_STATE_FINISHED)
        await asyncio.gather(
            *(self._log.batch_jobs.put(run.id, index, record.private_queue) for index in heads)
        )
        return not heads


def _pause_before_next_check(record: RunRecord) -> float:
    """A small run is over in moments, so a run is checked more often while it is young."""
    age = time.time() - record.time.ToMilliseconds() / 1000
    return min(max(age, _FIRST_CHECK_SECONDS), CHECK_SECONDS)


def _first_missing_in_each_lane(record: RunRecord, stored: set[int]) -> list[int]:
    lanes = (range(lane, batch_count(record), record.window) for lane in range(record.window))
    heads = (next((index for index in lane if index not in stored), None) for lane in lanes)
    return [index for index in heads if index is not None]
