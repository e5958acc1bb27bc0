"""Keeps the embedded NATS away from a full disk, which it does not survive well.

A node is stopped while its disk is nearly full, and the keeper starts it again when there is room. Another
program can still fill the disk between two looks, so no node starts before the stores have been checked.
"""

import asyncio
import shutil
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress

import structlog

from flipdeck.local.child import Child
from flipdeck.local.nats_server import NatsServer, check_room
from flipdeck.local.rescue import needs_rescue, rescue

# More than an arena run writes between two looks, and less than `check_room` asks for.
STOP_BELOW_BYTES = 64_000_000
_LOOK_SECONDS = 0.1
_ASK_SECONDS = 3

logger = structlog.get_logger()


class DiskGuard:
    def __init__(self, nodes: Sequence[NatsServer], lock: int) -> None:
        self._nodes = nodes
        self._lock = lock
        self._starting = asyncio.Lock()
        self.is_rescuing = False

    async def watch(self) -> None:
        await asyncio.gather(*(watch(node) for node in self._nodes for watch in (_watch_disk, _watch_node)))

    @asynccontextmanager
    async def safe_to_start(self, child: Child) -> AsyncIterator[None]:
        """Start the child inside this. It raises if the child is a node that must not start yet."""
        if not isinstance(child, NatsServer):
            yield
            return
        async with self._starting:
            check_room(child.home)
            while needs_rescue(self._nodes):
                await self._rescue()
            yield

    async def _rescue(self) -> None:
        for node in self._nodes:
            check_room(node.home)
        logger.warning("a NATS node has lost its list of streams; rescuing the log")
        self.is_rescuing = True
        try:
            await asyncio.gather(*(node.stop() for node in self._nodes))
            await rescue(self._nodes, self._lock)
        finally:
            self.is_rescuing = False
        logger.info("rescued the log")


async def _watch_disk(node: NatsServer) -> None:
    while True:
        await asyncio.sleep(_LOOK_SECONDS)
        with suppress(OSError):
            if node.is_running and (free := shutil.disk_usage(node.home).free) < STOP_BELOW_BYTES:
                node.kill()  # An orderly stop would write to the disk.
                logger.error("stopped NATS until its disk has room", child=node.name, free_bytes=free)


async def _watch_node(node: NatsServer) -> None:
    """A disk that is full for only a moment leaves NATS running, with JetStream off for good."""
    while True:
        await asyncio.sleep(_ASK_SECONDS)
        if await node.has_disabled_jetstream():
            node.kill()
            logger.error("restarting NATS, which has disabled JetStream", child=node.name)
