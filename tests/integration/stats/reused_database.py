"""One database for test after test, since making and dropping one costs ten times as much as emptying it.

A trigger notes any change to its layout, and the next test then gets a new one.
"""

import asyncpg

from flipdeck_stats.projecting.database import Database
from tests.integration.stats.support import PROJECTIONS

NAME = "reused"
# A rebuild's temporary tables end with its connection.
_NOTE_CHANGES = """
    CREATE SCHEMA tests;
    CREATE TABLE tests.changes (statement text);
    CREATE FUNCTION tests.note_change() RETURNS event_trigger LANGUAGE plpgsql SECURITY DEFINER AS $$ BEGIN
        INSERT INTO tests.changes SELECT current_query() WHERE current_query() NOT LIKE 'CREATE TEMPORARY %';
    END $$;
    CREATE EVENT TRIGGER note_change ON ddl_command_end EXECUTE FUNCTION tests.note_change()
"""
_DISCONNECT_OTHERS = """
    SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
    WHERE datname = current_database() AND backend_type = 'client backend' AND pid <> pg_backend_pid()
"""


async def make(url):
    async with Database(url, PROJECTIONS) as database, database.writer() as db:
        await db.execute(_NOTE_CHANGES)


async def empty(url):
    """Leaves it as `make` did. False if it is missing, or its layout has changed."""
    try:
        db = await asyncpg.connect(url, server_settings={"search_path": "flipdeck"})
    except asyncpg.InvalidCatalogNameError:
        return False
    try:
        await db.execute(_DISCONNECT_OTHERS)
        if await db.fetchval("SELECT count(*) FROM tests.changes"):
            return False
        tables = ["positions", "projections", "watermarks"]
        tables += [table for each in PROJECTIONS for table in each.tables]
        await db.execute("; ".join(f"DELETE FROM {table}" for table in tables))
        versions = [(each.name, each.version) for each in PROJECTIONS]
        await db.executemany("INSERT INTO projections VALUES ($1, $2, 0)", versions)
        return True
    finally:
        await db.close()
