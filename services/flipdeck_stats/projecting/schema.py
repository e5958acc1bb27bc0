"""Brings a database up to schema.sql, when a projection's version is newer than the one that filled it.

All rows can be made again from the log, so an upgrade converts none: it empties the projection's tables, and
the projector fills them. It alters tables and never drops one, so users' grants, views and triggers stay.
It is one transaction under one lock, so replicas may race, and a refusal changes nothing.
"""

from collections.abc import Sequence
from importlib.resources import files

import asyncpg
import structlog

from flipdeck.errors import NotNow
from flipdeck_stats.projecting.connection import SCHEMA, SILENCE_SECONDS, Connection, transaction
from flipdeck_stats.projecting.layout import alter_to_match
from flipdeck_stats.projecting.projection import Projection

# The tables that belong to no projection, and so have no version.
_BOOKKEEPING = ("positions", "projections", "watermarks")
# An older replica would go on writing its own kind of rows. Once disconnected, it refuses this database.
_DISCONNECT_OTHERS = """
    SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
    WHERE application_name = current_setting('application_name') AND pid <> pg_backend_pid()
        AND datname = current_database() AND usename = current_user
"""
_FOREIGN_KEYS = """
    SELECT format('%I on %s', conname, conrelid::regclass) AS name,
        condeferred AND confdeltype = 'a' AS is_deferred
    FROM pg_constraint WHERE contype = 'f' AND confrelid = ANY($1::text[]::regclass[]) ORDER BY 1
"""
# Postgres drops an index, a constraint or a statistics object along with its column, and says nothing.
_ON_COLUMNS = """
    SELECT format('%s depends on %s', pg_describe_object(classid, objid, objsubid),
        pg_describe_object(refclassid, refobjid, refobjsubid)), refobjid, refobjsubid
    FROM pg_depend JOIN pg_class ON (refclassid, refobjid) = ('pg_class'::regclass, pg_class.oid)
    WHERE relnamespace = current_schema()::text::regnamespace AND refobjsubid > 0 AND deptype = 'a'
        AND classid <> 'pg_attrdef'::regclass
        AND NOT EXISTS (
            SELECT FROM pg_constraint
            WHERE (tableoid, oid) = (classid, objid) AND contype IN ('n', 'p')
        )
"""
_DROPPED_COLUMNS = "SELECT attrelid, attnum FROM pg_attribute WHERE attisdropped"
_EXISTING = "SELECT name FROM unnest($1::text[]) AS name WHERE to_regclass(name) IS NOT NULL"
_FORGET_POSITIONS = """
    WITH forgotten AS (DELETE FROM positions WHERE projection = $1 RETURNING sequence)
    SELECT coalesce(max(sequence), 0) FROM forgotten
"""
_SET_VERSION = """
    INSERT INTO projections AS old (name, version, refill_to) VALUES ($1, $2, $3)
    ON CONFLICT (name) DO UPDATE SET
        version = excluded.version, refill_to = greatest(old.refill_to, excluded.refill_to)
"""
_READERS = """
    SELECT format(
        'GRANT SELECT %s ON %s TO %s %s', columns, $2::text,
        CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END,
        CASE WHEN is_grantable THEN 'WITH GRANT OPTION' END
    ) FROM pg_class, LATERAL (
        SELECT '', relacl
        UNION ALL SELECT format('(%I)', attname), attacl FROM pg_attribute WHERE attrelid = pg_class.oid
    ) AS lists (columns, acl), aclexplode(acl)
    WHERE oid = $1::text::regclass AND privilege_type = 'SELECT'
"""

logger = structlog.get_logger()


def schema_sql() -> str:
    return (files("flipdeck_stats") / "schema.sql").read_text("utf-8")


async def upgrade(db: Connection, projections: Sequence[Projection]) -> None:
    """Does nothing to a database that is up to date."""
    async with transaction(db):
        # Every writer needs the lock, so a replica that freezes here must lose it.
        await db.execute(f"SET LOCAL idle_in_transaction_session_timeout = '{SILENCE_SECONDS}s'")
        await db.execute("SELECT pg_advisory_xact_lock(hashtext('flipdeck migrations'))")
        # IF NOT EXISTS would need the right to create, even where an administrator has made the schema.
        if await db.fetchval("SELECT to_regnamespace($1) IS NULL", SCHEMA):
            await db.execute(f"CREATE SCHEMA {SCHEMA}")
        existing = await _existing(db, _BOOKKEEPING)
        stored = await _stored_versions(db) if "projections" in existing else {}
        outdated = _outdated(projections, stored)
        reached: dict[str, int] = {}
        try:
            if not existing:
                await db.execute(schema_sql())
            elif outdated or len(existing) < len(_BOOKKEEPING):
                reached = await _empty_and_alter(db, outdated)
        except (asyncpg.DependentObjectsStillExistError, asyncpg.FeatureNotSupportedError) as error:
            cause = "; ".join(error.as_dict().get("detail", error.args[0]).splitlines())
            raise _blocked(f"{cause}. Drop or change what is yours") from error
        for projection in outdated:
            await db.execute(
                _SET_VERSION, projection.name, projection.version, reached.get(projection.name, 0)
            )


async def foreign_keys_to(db: Connection, tables: Sequence[str]) -> dict[str, bool]:
    """Ours have none, so these are users'. With each, whether it lets one transaction replace the rows."""
    return {row["name"]: row["is_deferred"] for row in await db.fetch(_FOREIGN_KEYS, tables)}


async def _existing(db: Connection, tables: Sequence[str]) -> list[str]:
    return [name for (name,) in await db.fetch(_EXISTING, tables)]


async def _stored_versions(db: Connection) -> dict[str, int]:
    return {row["name"]: row["version"] for row in await db.fetch("SELECT * FROM projections")}


def _outdated(projections: Sequence[Projection], stored: dict[str, int]) -> list[Projection]:
    for projection in projections:
        if (version := stored.get(projection.name, 0)) > projection.version:
            raise NotNow(
                "NEWER_SCHEMA",
                f"The database has version {version} of the projection {projection.name!r}, "
                f"and this Flipdeck knows only {projection.version}. "
                f"Upgrade Flipdeck, or drop the schema {SCHEMA!r}, which refills from the log.",
            )
    return [projection for projection in projections if stored.get(projection.name) != projection.version]


async def _empty_and_alter(db: Connection, outdated: list[Projection]) -> dict[str, int]:
    """Gives how far each of the projections had read."""
    await db.execute(_DISCONNECT_OTHERS)
    for kind in ("live", "load"):
        await _make_states_a_view(db, f"{kind}_states", f"{kind}_progress")
    tables = await _existing(db, [table for projection in outdated for table in projection.tables])
    if keys := await foreign_keys_to(db, tables):
        advice = "Drop them, and add them again once the rows are back"
        raise _blocked(f"foreign keys refer to rows that it must delete: {', '.join(keys)}. {advice}")
    if tables:
        await db.execute(f"TRUNCATE {', '.join(tables)}")
    reached = {each.name: await db.fetchval(_FORGET_POSITIONS, each.name) for each in outdated}
    dependents = await db.fetch(_ON_COLUMNS)
    await alter_to_match(db, schema_sql())
    dropped = {tuple(column) for column in await db.fetch(_DROPPED_COLUMNS)}
    if lost := sorted({what for what, *column in dependents if tuple(column) in dropped}):
        raise _blocked(f"{'; '.join(lost)}. Drop or change what is yours")
    logger.info("filling again from the log", projections=list(reached))
    return reached


async def _make_states_a_view(db: Connection, view: str, table: str) -> None:
    """In release 1.0 it was the table. Users' views follow it to its new name; grants must be copied."""
    kind = "SELECT relrowsecurity FROM pg_class WHERE oid = to_regclass($1) AND relkind = 'r'"
    has_row_security = await db.fetchval(kind, view)
    if has_row_security is None:
        return
    if has_row_security:
        raise _blocked(f"{view} becomes a view, which would get around its row security. Turn that off")
    await db.execute(f"ALTER TABLE {view} RENAME TO {table}")
    columns = "table_id, version, events, update_time, score_sheet, state"
    await db.execute(f"CREATE VIEW {view} AS SELECT {columns} FROM {table}")
    for (grant,) in await db.fetch(_READERS, table, view):
        await db.execute(grant)


def _blocked(cause: str) -> NotNow:
    return NotNow("UPGRADE_BLOCKED", f"The database cannot be upgraded, and is unchanged: {cause}.")
