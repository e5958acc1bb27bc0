"""Keeps the log's watermarks in Postgres, which outlasts whatever happens to NATS's disk.

The projections' positions cannot serve: they do not tell a loss from a restore.
"""

from contextlib import suppress

from flipdeck.errors import FlipdeckError
from flipdeck.eventlog.streams.rewinds import LOOK_SECONDS, Rewinds, as_json, from_json
from flipdeck.runtime.retry import Attempts
from flipdeck_stats.projecting.database import Database

_KEEP = "INSERT INTO watermarks VALUES (true, $1) ON CONFLICT (is_only_row) DO UPDATE SET marks = $1"


async def keep_watching(rewinds: Rewinds, database: Database) -> None:
    async for _ in Attempts(LOOK_SECONDS):
        # The health checks report an outage.
        with suppress(FlipdeckError):
            await watch(rewinds, database)


async def watch(rewinds: Rewinds, database: Database) -> None:
    async with database.snapshot() as db:
        text = await db.fetchval("SELECT marks FROM watermarks")
    kept = from_json(text) if text else {}
    if (present := await rewinds.renew(kept)) != kept:
        await database.execute(_KEEP, as_json(present))
