"""Keeps a projection up with the log, applying each entry exactly once.

One transaction applies a chunk of entries and moves the projection's position, by compare-and-set. So no
crash, redelivery or second owner can count an entry twice or skip one.
"""

import asyncio
import time
from typing import NoReturn

import structlog

from flipdeck.log.reader import Chunk, OtherLog, StreamPosition, StreamReader
from flipdeck.log.stream import Stream
from flipdeck.runtime.tasks import cancel
from flipdeck.runtime.tracing import Attributes, Tracing, step
from flipdeck_stats import positions
from flipdeck_stats.database import Database
from flipdeck_stats.ownership import Ownership
from flipdeck_stats.projection import Projection, Unreadable
from flipdeck_stats.schema import Connection

# Once caught up, entries gather for this long, so that one transaction takes many.
GATHER_SECONDS = 0.05
# The busier the stream, the longer: a table that moved five times is still written once.
_GATHER_SECONDS_PER_ENTRY = 0.002
_LONGEST_GATHER_SECONDS = 1.2
_SHARE_SECONDS = 2.0

logger = structlog.get_logger()


class Projector:
    def __init__(
        self, database: Database, ownership: Ownership, projection: Projection, tracing: Tracing | None = None
    ) -> None:
        self._database = database
        self._ownership = ownership
        self._projection = projection
        self._tracing = tracing or Tracing()
        # The streams share the connection that holds the lock.
        self._turn = asyncio.Lock()

    async def run(self) -> NoReturn:
        """Raises at any failure. Running it again is the whole of recovery."""
        while True:
            async with self._database.writer() as db, self._ownership.of(db, self._projection.name):
                logger.info("projecting", projection=self._projection.name)
                while await self._ownership.keeps(db, self._projection.name):
                    try:
                        await self._follow_all(db)
                    except positions.Moved:
                        continue
                    except OtherLog as error:
                        logger.warning(
                            "starting afresh", projection=self._projection.name, cause=error.message
                        )
                        await positions.start_afresh(db, self._projection)

    async def _follow_all(self, db: Connection) -> None:
        """Returns when another replica should have the projection."""
        start = await positions.load(db, self._projection)
        tasks = [asyncio.create_task(self._follow(db, s, start[s.name])) for s in self._projection.streams]
        try:
            while True:
                ended, _ = await asyncio.wait(tasks, timeout=_SHARE_SECONDS, return_when="FIRST_COMPLETED")
                # Stopping a task inside a transaction could leave the connection in it.
                async with self._turn:
                    if ended or not await self._ownership.keeps(db, self._projection.name):
                        await cancel(*tasks)
                        for task in ended:
                            task.result()
                        return
        finally:
            await cancel(*tasks)

    async def _follow(self, db: Connection, stream: Stream, position: StreamPosition) -> NoReturn:
        projection, apply = self._projection, self._projection.applier()
        async with StreamReader(stream, position) as reader:
            while True:
                chunk = await reader.read()
                read_ns = time.time_ns()
                async with self._turn:
                    if chunk.position == position:
                        # Even when idle, notice a rebuild, or a database that was dropped.
                        await positions.confirm(db, projection, stream.name, position)
                        continue
                    began_ns = time.time_ns()
                    try:
                        async with db.transaction():
                            await positions.advance(db, projection, stream.name, position, chunk.position)
                            await apply(db, stream, chunk.entries)
                    except Unreadable as error:
                        logger.error("projection stopped", projection=projection.name, cause=error.message)
                        await positions.note_failure(db, projection, stream.name, error.message)
                        raise
                self._trace(chunk, read_ns, began_ns)
                position = chunk.position
                if chunk.caught_up:
                    busy = len(chunk.entries) * _GATHER_SECONDS_PER_ENTRY
                    await asyncio.sleep(min(max(GATHER_SECONDS, busy), _LONGEST_GATHER_SECONDS))

    def _trace(self, chunk: Chunk, read_ns: int, began_ns: int) -> None:
        """One transaction serves many traces, so each is told of it once it has committed."""
        name = f"project {self._projection.name}"
        batch: Attributes = {"messaging.system": "nats", "messaging.batch.message_count": len(chunk.entries)}
        for traceparent in chunk.traceparents:
            with (
                self._tracing.enter(name, traceparent, batch, "CONSUMER", read_ns),
                step("transaction", {"db.system.name": "postgresql"}, "CLIENT", began_ns),
            ):
                pass
