"""Replicas share the projections out through Postgres's advisory locks, which end with their connection.

Every replica holds a shared lock on each projection, so the holders can be counted. The one that also holds
the exclusive lock is its owner, and no replica keeps more than its share.
"""

import asyncio
import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from flipdeck_stats.schema import Connection

RETRY_SECONDS = 0.5
# A frozen replica loses its connection, and so its projections, after this long.
_SILENCE = "20s"
_CANDIDATE, _OWNER = 7001, 7002
_COUNT_CANDIDATES = """
    SELECT count(*) FROM pg_locks
    WHERE locktype = 'advisory' AND classid = $1::int::oid AND objid = hashtext($2)::oid
        AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
"""


class Ownership:
    def __init__(self, projections: int) -> None:
        self._projections = projections
        self._owned: set[str] = set()

    @asynccontextmanager
    async def of(self, db: Connection, name: str) -> AsyncIterator[None]:
        """Waits to own the projection. The caller closes the connection to let it go."""
        await db.execute(
            f"SET idle_session_timeout = '{_SILENCE}'; SET idle_in_transaction_session_timeout = '{_SILENCE}'"
        )
        await db.execute("SELECT pg_advisory_lock_shared($1, hashtext($2))", _CANDIDATE, name)
        try:
            while not await self._take(db, name):
                await asyncio.sleep(RETRY_SECONDS)
            yield
        finally:
            self._owned.discard(name)

    async def keeps(self, db: Connection, name: str) -> bool:
        """False once new replicas have left this one with more than its share."""
        if len(self._owned) > 1 and await self._share(db, name) < len(self._owned):
            self._owned.discard(name)
        return name in self._owned

    async def _take(self, db: Connection, name: str) -> bool:
        if await self._share(db, name) <= len(self._owned):
            return False
        if await db.fetchval("SELECT pg_try_advisory_lock($1, hashtext($2))", _OWNER, name):
            self._owned.add(name)
        return name in self._owned

    async def _share(self, db: Connection, name: str) -> int:
        replicas: int = await db.fetchval(_COUNT_CANDIDATES, _CANDIDATE, name)
        return math.ceil(self._projections / replicas)
