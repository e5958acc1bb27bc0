"""What a replica does because of a commit that it stored. It is all read from the commit."""

import asyncio
from contextlib import suppress

from flipdeck.errors import Exhausted, Unavailable
from flipdeck.log.table_jobs import SeatJobs
from flipdeck.tables.table import Table
from flipdeck.v1.log_pb2 import Commit, SeatJob
from flipdeck_table.metrics import Metrics


class FollowUps:
    def __init__(self, seat_jobs: SeatJobs, metrics: Metrics) -> None:
        self._seat_jobs = seat_jobs
        self._calls: set[asyncio.Task[None]] = set()
        self._metrics = metrics

    def after(self, table: Table, commit: Commit) -> None:
        if is_move := bool(commit.command_id):
            self._metrics.stored_moves.inc()
        if not commit.deadline_ms and commit.events:
            self._metrics.games.labels(table.setup.spec.name, table.policy.name).inc()
        # The bot service needs no call after its own move: it plays on until a person has the turn.
        if not (table.policy.brings_own_bots or (is_move and not commit.seat)):
            self.call_bots(table)

    def call_bots(self, table: Table) -> None:
        """Nobody waits for this. If it is lost, the table's alarm does it again."""
        if table.waits_for_bot:
            job = SeatJob(table_id=table.id, bot_token=table.opened.bot_token)
            call = asyncio.create_task(self._queue(job, table.asked_at))
            self._calls.add(call)
            call.add_done_callback(self._calls.discard)

    async def _queue(self, job: SeatJob, version: int) -> None:
        with suppress(Unavailable, Exhausted):
            await self._seat_jobs.put(job, version)
