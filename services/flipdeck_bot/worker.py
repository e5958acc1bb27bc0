"""Plays batches from the queue. A batch is stored, and its successor queued, before its job is done."""

import asyncio
import time

import structlog

from flipdeck.arena.player import Player
from flipdeck.errors import BadInput, Exhausted, Unavailable
from flipdeck.games.registry import setup_for
from flipdeck.ids import new_id
from flipdeck.log.arena import new_batch
from flipdeck.log.batch_jobs import batch_of
from flipdeck.log.connection import Log
from flipdeck.log.queue import SILENCE_SECONDS, Job
from flipdeck.log.runs import batch_count
from flipdeck.strategies.registry import bot_named
from flipdeck.v1.log_pb2 import BatchRecord, RunRecord
from flipdeck.v1.run_pb2 import RUN_STATE_FAILED, RUN_STATE_RUNNING, Run

MOST_ATTEMPTS = 10
REVISION_PATIENCE_SECONDS = 600
# Between slices of a batch, the service answers its other calls.
_SLICES = 4

logger = structlog.get_logger()


class Worker:
    def __init__(self, log: Log) -> None:
        self._log = log
        self._queue = log.batch_jobs.queue()
        self._id = new_id()

    async def run(self) -> None:
        # One batch is stored while the next is played.
        storing = asyncio.Lock()
        try:
            async with asyncio.TaskGroup() as tasks:
                while True:
                    for job in await self._queue.take():
                        if played := await self._work(job):
                            await storing.acquire()
                            tasks.create_task(self._store(job, *played)).add_done_callback(
                                lambda _: storing.release()
                            )
        except* Unavailable as errors:
            raise errors.exceptions[0] from None

    async def _work(self, job: Job) -> tuple[RunRecord, BatchRecord] | None:
        run_id, index = batch_of(job)
        record = await self._log.runs.get(run_id)
        if record.run.state != RUN_STATE_RUNNING:
            await job.done()
        elif job.attempt > MOST_ATTEMPTS:
            await self._fail(job, f"Batch {index + 1} was lost with its worker {MOST_ATTEMPTS} times.")
        elif (player := _player_for(record.run)) is None:
            await self._hand_back(job)
        else:
            try:
                return record, await self._play(job, record, player)
            except Unavailable:
                raise
            except Exception as error:
                # A seed fixes the game, so it would fail again.
                await self._fail(job, f"Game {player.game_number} could not be played: {error!r}")
        return None

    async def _play(self, job: Job, record: RunRecord, player: Player) -> BatchRecord:
        first = batch_of(job)[1] * record.batch_games + 1
        end = min(first + record.batch_games, record.run.games + 1)
        step = -(-record.batch_games // _SLICES)
        heard_from = time.monotonic()
        slices = []
        for start in range(first, end, step):
            await asyncio.sleep(0)
            slices.append(player.play(start, min(step, end - start)))
            if time.monotonic() - heard_from > SILENCE_SECONDS / 4:
                heard_from = time.monotonic()
                await job.still_working()
        return new_batch(record.run.id, first, end - first, b"".join(slices), self._id)

    async def _store(self, job: Job, record: RunRecord, batch: BatchRecord) -> None:
        run_id, index = batch_of(job)
        try:
            await self._log.arena.store(index, batch)
        except Exhausted as error:
            await self._fail(job, error.message)
            return
        if index + record.window < batch_count(record):
            await self._log.batch_jobs.put(run_id, index + record.window, once=True)
        await job.done()

    async def _hand_back(self, job: Job) -> None:
        """Leaves the job for a worker of the run's own revision. Queued anew, it costs no attempt."""
        since = float(job.data or time.time())
        if time.time() - since > REVISION_PATIENCE_SECONDS:
            await self._fail(
                job, "No worker has the rules and bots, at their revisions, that this run began with."
            )
        elif job.attempt == 1:
            await job.later(1)
        else:
            await self._log.batch_jobs.put(*batch_of(job), note=str(since).encode())
            await job.done()

    async def _fail(self, job: Job, reason: str) -> None:
        run_id, _ = batch_of(job)
        logger.error("run failed", run=run_id, reason=reason)
        await self._log.runs.end(run_id, RUN_STATE_FAILED, reason)
        await job.done()


def _player_for(run: Run) -> Player | None:
    """None if this process would play the run differently from the one that started it."""
    try:
        setup = setup_for(run.game, len(run.bots), run.rules)
        bots = [bot_named(name, setup.spec) for name in run.bots]
    except BadInput:
        return None
    if setup.spec.revision != run.rules_revision or any(
        b.revision != run.bot_revisions.get(b.name) for b in bots
    ):
        return None
    return Player(setup, [bot.bot for bot in bots], run.seed)
