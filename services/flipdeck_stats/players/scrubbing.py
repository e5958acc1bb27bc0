"""Takes forgotten players' names out of Postgres's files.

An UPDATE leaves the old row in the table's file and in its indexes, and a plain VACUUM only marks that space
as free. VACUUM FULL copies the table to new files and drops the old ones. Only `profiles` has players' names.

The transaction that erases a name also adds a row to `pending_erasures`, which is deleted once the files are
clean. So a crash loses nothing, and one rewrite serves all the erasures before it. Every step is safe to
repeat, even by two replicas at once.
"""

import asyncio
import time
from typing import NoReturn

import asyncpg
import structlog

from flipdeck.runtime.retry import Attempts
from flipdeck_stats.projecting.connection import Connection
from flipdeck_stats.projecting.database import Database
from flipdeck_stats.projecting.ownership import Ownership

POLL_SECONDS = 2.0
# Queries of names wait during a rewrite. So the rest after one is at least this, and 100 times its length.
REST_SECONDS = 30.0
_REST_FACTOR = 100
# They also queue behind a rewrite that waits for its lock, so it soon gives way.
_LOCK_TIMEOUT = "200ms"
_FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 0.25, 10.0
_QUIET_WAIT_SECONDS = 60.0

# schema.sql turns statistics off for names. But release 1.1 had them, and a user's own index may.
_HAS_SAMPLES = """
    SELECT EXISTS (
        SELECT FROM pg_stats WHERE schemaname = current_schema() AND (
            tablename = 'profiles' AND attname IN ('name', 'folded_name')
            OR tablename IN (
                SELECT indexname FROM pg_indexes
                WHERE schemaname = current_schema() AND tablename = 'profiles'
            )
        )
    )
"""
# Only a superuser could delete the samples, so they are replaced by names that are still in use.
_SAMPLE_AGAIN = """
    ALTER TABLE profiles ALTER name SET STATISTICS 1, ALTER folded_name SET STATISTICS 1;
    ANALYZE profiles;
    ALTER TABLE profiles ALTER name SET STATISTICS 0, ALTER folded_name SET STATISTICS 0
"""
_OWNS_DATABASE = "SELECT pg_has_role(datdba, 'USAGE') FROM pg_database WHERE datname = current_database()"
# A plain VACUUM has a snapshot too, but it keeps no rows for that.
_OLDER_TRANSACTIONS = """
    SELECT pid FROM pg_stat_activity
    WHERE pid NOT IN (SELECT pid FROM pg_stat_progress_vacuum) AND (
        age(backend_xid) >= age($1::xid) OR datname = current_database() AND age(backend_xmin) >= age($1::xid)
    )
"""
# A rewrite sets `relfrozenxid` to the oldest transaction for which it has kept old rows.
_KEPT_OLD_ROWS = "SELECT age(relfrozenxid) >= age($2::xid) FROM pg_class WHERE oid = $1::text::regclass"
# A server that recycles the files of its write-ahead log renames them, and they keep their bytes.
_CAN_DROP_WAL = "SELECT current_setting('is_superuser')::bool AND NOT current_setting('wal_recycle')::bool"

logger = structlog.get_logger()


async def keep_scrubbing(database: Database, ownership: Ownership) -> NoReturn:
    """The replica that has the first shard does it for all."""
    while True:
        if 0 in ownership.share and await _is_due(database):
            seconds = await scrub(database)
            await asyncio.sleep(max(REST_SECONDS, _REST_FACTOR * seconds))
        await asyncio.sleep(POLL_SECONDS)


async def _is_due(database: Database) -> bool:
    async with database.snapshot() as db:
        return bool(await db.fetchval("SELECT EXISTS (SELECT FROM pending_erasures)"))


async def scrub(database: Database) -> float:
    """Cleans up after the erasures so far, or leaves them pending. Returns the seconds that it held locks."""
    async with database.writer() as db:
        await db.execute(f"SET lock_timeout = '{_LOCK_TIMEOUT}'")
        erasures = await db.fetchval("SELECT ARRAY(SELECT id FROM pending_erasures)")
        tables = ["profiles"]
        if await db.fetchval(_HAS_SAMPLES):
            await _when_unlocked(db, _SAMPLE_AGAIN)
            if await db.fetchval(_OWNS_DATABASE):
                tables.append("pg_statistic")
        now = await db.fetchval("SELECT pg_current_xact_id()::xid")
        await _outlast_transactions(db, now)

        seconds = 0.0
        for table in tables:
            seconds += await _when_unlocked(db, f"VACUUM FULL {table}")
            if await db.fetchval(_KEPT_OLD_ROWS, table, now):
                cause = "a standby, a replication slot or a prepared transaction may need the old rows"
                logger.warning("erased names are still in Postgres's files", table=table, cause=cause)
                return seconds
        if await db.fetchval(_CAN_DROP_WAL):
            await db.execute("SELECT pg_switch_wal()")
            await db.execute("CHECKPOINT")
        await _when_unlocked(db, "DELETE FROM pending_erasures WHERE id = ANY($1)", erasures)
        logger.info("erased names have left Postgres's files", locked_seconds=round(seconds, 3))
        return seconds


async def _outlast_transactions(db: Connection, xid: int) -> None:
    """Waits for those that are older than `xid`. A rewrite would copy every row that one of them can see."""
    warn_at = time.monotonic() + _QUIET_WAIT_SECONDS
    async for _ in Attempts(_FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS):
        if not (pids := [pid for (pid,) in await db.fetch(_OLDER_TRANSACTIONS, xid)]):
            return
        if time.monotonic() > warn_at:
            logger.warning("erased names are still in Postgres's files", cause="long transactions", pids=pids)
            warn_at += _QUIET_WAIT_SECONDS


async def _when_unlocked(db: Connection, statement: str, *arguments: object) -> float:
    """Tries until it gets its locks. Returns the seconds that the last try took."""
    async for _ in Attempts(_FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS):
        began = time.monotonic()
        try:
            await db.execute(statement, *arguments)
            break
        except asyncpg.LockNotAvailableError:
            logger.info("the clean-up after an erasure waits for a lock")
    return time.monotonic() - began
