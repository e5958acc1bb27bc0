"""Workers in the user's own process, for a run with their own bots. They alone read that run's queue."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import replace
from pathlib import Path

from flipdeck.arena.worker import Worker
from flipdeck.bots.catalog import OutsideBot
from flipdeck.eventlog.connection import connect
from flipdeck.ids import new_id
from flipdeck.local.lease import lease
from flipdeck.local.plan import outside_url
from flipdeck.runtime.cores import default_workers
from flipdeck.runtime.retry import retry
from flipdeck.runtime.settings import Settings
from flipdeck.runtime.tasks import cancel
from flipdeck.v1.bot_service_pb2 import PrivateWorkers

_RETRY_SECONDS = 0.25


@asynccontextmanager
async def private_workers(
    data: Path | None, bots: Mapping[str, OutsideBot], count: int | None
) -> AsyncIterator[PrivateWorkers]:
    """Joins the embedded stack in `data`. Yields what a request needs for its run to be played by them."""
    queue, count = new_id(), count or default_workers()
    async with (
        lease(data) as stack,
        connect(_settings(stack.state.nats)) as log,
        log.batch_jobs.attending(queue),
        _task_group() as group,
    ):
        tasks = [group.create_task(retry(Worker(log, queue, bots).run, _RETRY_SECONDS)) for _ in range(count)]
        try:
            yield PrivateWorkers(queue=queue, bot_revisions={bot.name: bot.revision for bot in bots.values()})
        finally:
            await cancel(*tasks)


@asynccontextmanager
async def _task_group() -> AsyncIterator[asyncio.TaskGroup]:
    """What the caller's block raises, such as a command's exit, comes out as it is and not in a group."""
    try:
        async with asyncio.TaskGroup() as group:
            yield group
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None


def _settings(nats_url: str) -> Settings:
    """Only an outside NATS gets the user's credentials, and the stack sets the streams' limits."""
    given = Settings.load() if outside_url("nats_url") else Settings()
    return replace(given, nats_url=nats_url, arena_log_bytes=0, table_log_bytes=0)
