"""Keeps a stack's processes running. All start at once, and one that dies is restarted on the same port."""

import asyncio
import time
from collections.abc import Callable

import structlog

from flipdeck.errors import FlipdeckError, Unavailable
from flipdeck.local.child import Child
from flipdeck.local.disk_guard import DiskGuard
from flipdeck.local.nats_server import check_room
from flipdeck.local.plan import StackPlan
from flipdeck.runtime.retry import Attempts
from flipdeck.runtime.tasks import cancel

START_SECONDS = 90
FORMING_SECONDS = 20
_POLL_SECONDS = 0.02
_PATIENT_SECONDS = 5
_FIRST_RETRY_SECONDS = 0.05
_LAST_RETRY_SECONDS = 2.0

logger = structlog.get_logger()


class Keeper:
    def __init__(self, plan: StackPlan, lock: int, on_start: Callable[[], None]) -> None:
        self._plan = plan
        self._lock = lock
        self._on_start = on_start
        self._tasks: dict[Child, asyncio.Task[None]] = {}
        self._started: set[Child] = set()
        self._guard = DiskGuard(plan.nats_nodes, lock)
        self._guarding = asyncio.create_task(self._guard.watch())

    def pids(self) -> dict[str, int]:
        return {child.name: child.process.pid for child in self._tasks if child.process}

    async def start(self) -> None:
        """Starts the children that are not running yet, and waits until each has been ready once."""
        # A command that joins a stack whose NATS waits for room is told so.
        if not any(node.is_running for node in self._plan.nats_nodes):
            for node in self._plan.nats_nodes:
                check_room(node.home)
        for child in self._plan.children():
            if child not in self._tasks or self._tasks[child].done():
                self._tasks[child] = asyncio.create_task(self._keep(child))
        began = forming_since = time.monotonic()
        async for _ in Attempts(_POLL_SECONDS):
            if not (waiting := [child for child in self._tasks if child not in self._started]):
                return
            for child in waiting:
                if self._tasks[child].done():
                    self._tasks[child].result()
            if time.monotonic() - forming_since > FORMING_SECONDS:
                await self._restart_an_empty_cluster()
                forming_since = time.monotonic()
            if self._guard.is_rescuing:
                began = time.monotonic()  # That takes as long as it takes to copy the log.
            elif time.monotonic() - began > START_SECONDS:
                break
        message = f"The embedded {waiting[0].name} took over {START_SECONDS} s. See {waiting[0].log}."
        raise Unavailable("START_FAILED", message)

    async def stop(self) -> None:
        await cancel(*self._tasks.values())
        # Services first, so that they can finish their writes.
        for group in (self._plan.services.values(), self._plan.servers):
            await asyncio.gather(*(child.stop() for child in group))
        await cancel(self._guarding)

    async def _restart_an_empty_cluster(self) -> None:
        """Now and then a new NATS 2.10 cluster elects a leader that never finds peers for a stream."""
        nodes = self._plan.nats_nodes
        is_up = self._started.issuperset(nodes) and not self._guard.is_rescuing
        if len(nodes) > 1 and is_up and not any(node.store.streams.exists() for node in nodes):
            logger.warning("restarting NATS, whose new cluster has made no stream")
            await asyncio.gather(*(node.stop() for node in nodes))

    async def _keep(self, child: Child) -> None:
        async for _ in Attempts(_FIRST_RETRY_SECONDS, _LAST_RETRY_SECONDS, healthy_after=_LAST_RETRY_SECONDS):
            began = time.monotonic()
            try:
                await self._run(child)
            except (OSError, FlipdeckError) as error:
                if child not in self._started:
                    raise
                logger.warning("cannot restart", child=child.name, error=str(error))
            lived = time.monotonic() - began
            if child not in self._started and not self._gave_up_on_a_server(child, lived):
                raise child.failure()

    async def _run(self, child: Child) -> None:
        async with self._guard.safe_to_start(child):
            process = await child.start(self._lock)
        logger.info("started", child=child.name, pid=process.pid)
        self._on_start()
        while process.returncode is None:
            if await child.is_ready():
                logger.info("ready", child=child.name)
                self._started.add(child)
                break
            await asyncio.sleep(_POLL_SECONDS)
        logger.warning("died", child=child.name, status=await process.wait())

    def _gave_up_on_a_server(self, child: Child, lived: float) -> bool:
        """Recovering a large log, or a cluster's elections, can take longer than a service will wait."""
        servers = self._plan.servers
        may_be_slow = len(self._plan.nats_nodes) > 1 or not self._started.issuperset(servers)
        return lived > _PATIENT_SECONDS and child not in servers and may_be_slow
