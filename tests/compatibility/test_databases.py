"""A database that a release filled is upgraded by itself, and keeps what its users added to it.

databases/1.0.sql is a `pg_dump` of what release 1.0's stats service made of v1/log.backup. Like the other
fixtures, it never changes.
"""

import json
import secrets
from pathlib import Path

import asyncpg
import pytest

from flipdeck.errors import NotNow
from flipdeck.eventlog.backup.restoring import Backup
from flipdeck.eventlog.upcasting import read_table
from flipdeck.tables.history import table_from
from flipdeck.tables.views.messages import update_for
from flipdeck_stats.projecting.database import Database
from tests.integration.stats.fixtures import execute
from tests.integration.stats.projecting.test_upgrade import LAYOUT
from tests.integration.stats.support import PROJECTIONS, every_projection, replica, select, until_level
from tests.support.archiving import archived_log

HERE = Path(__file__).parent
RELEASES = {
    "1.0": (HERE / "databases/1.0.sql", HERE / "v1/log.backup"),
    "1.1": (HERE / "v1.1/database.sql", HERE / "v1.1/log.backup"),
    "1.2": (HERE / "v1.2/database.sql", HERE / "v1.2/log.backup"),
}
# All but Flipdeck's own. `state` is compared by what it holds.
DOCUMENTED_COLUMNS = """
    SELECT table_name, string_agg(quote_ident(column_name), ', ') FROM information_schema.columns
    WHERE table_schema = 'flipdeck'
        AND table_name NOT IN (
            'positions', 'migrations', 'projections', 'live_progress', 'load_progress',
            'feed_index', 'listed_people', 'pending_corrections', 'player_links', 'rated_results',
            'live_arrivals', 'pending_erasures', 'watermarks'
        )
        AND column_name NOT IN ('packed', 'summary', 'state_changes')
        AND NOT (column_name = 'state' AND table_name LIKE '%_states')
    GROUP BY table_name
"""
CLOSED_STATES = """
    SELECT table_id, state FROM flipdeck.live_states JOIN flipdeck.live_tables USING (table_id)
    WHERE end_time IS NOT NULL
"""
AN_ANALYSTS_OWN = """
    CREATE ROLE {analyst};
    GRANT USAGE ON SCHEMA flipdeck TO {analyst};
    GRANT SELECT ON flipdeck.live_states, flipdeck.live_tables, flipdeck.runs TO {analyst} WITH GRANT OPTION;
    GRANT SELECT (version) ON flipdeck.load_states TO {analyst};
    CREATE ROLE {analyst}_of_new;
    ALTER DEFAULT PRIVILEGES IN SCHEMA flipdeck GRANT SELECT ON TABLES TO {analyst}_of_new;
    CREATE VIEW public.sheets AS
        SELECT table_id, score_sheet, state IS NULL AS is_open FROM flipdeck.live_states;
    CREATE VIEW flipdeck.finished AS SELECT table_id FROM flipdeck.live_tables WHERE phase = 'finished';
    CREATE MATERIALIZED VIEW public.kept AS SELECT * FROM flipdeck.live_states;
    CREATE INDEX by_seed ON flipdeck.live_tables (seed_hash);
    ALTER TABLE flipdeck.live_seats ADD COLUMN note text;
"""


@pytest.fixture
async def db(postgres, new_database_url, release):
    """A connection to the database as the release left it."""
    await execute(postgres, f"CREATE DATABASE {new_database_url.rpartition('/')[2]}")
    await execute(new_database_url, RELEASES[release][0].read_text("utf-8"))
    connection = await asyncpg.connect(new_database_url)
    yield connection
    await connection.close()


async def answers(db, columns):
    rows = {name: await db.fetch(f"SELECT {listed} FROM flipdeck.{name}") for name, listed in columns}
    states = {
        table_id: update_for(table_from(table_id, [state]), 0, 0)
        for table_id, state in await db.fetch(CLOSED_STATES)
    }
    return {name: sorted(map(str, found)) for name, found in rows.items()} | states


@pytest.mark.parametrize("release", ["1.0", "1.1"])
async def test_it_is_filled_again_with_the_same_answers_and_keeps_what_an_analyst_added(
    db, new_database_url, database, log, background, release
):
    with RELEASES[release][1].open("rb") as file:
        await Backup(file).restore(log)
    columns, analyst = await db.fetch(DOCUMENTED_COLUMNS), f"analyst_{secrets.token_hex(4)}"
    before = await answers(db, columns)
    await db.execute(AN_ANALYSTS_OWN.format(analyst=analyst))

    async with Database(new_database_url, PROJECTIONS) as upgraded:
        assert await db.fetchval("SELECT count(*) FROM flipdeck.live_tables") == 0
        background(replica(upgraded, *every_projection(log)))
        await until_level(upgraded, every_projection(log))
        layout = set(await select(upgraded, LAYOUT))

    assert before["live_states"] and before["bot_wins"]
    if release == "1.0":
        # It kept fewer kinds of record.
        await db.execute("DELETE FROM flipdeck.notable_games WHERE kind IN ('most_events', 'fewest_events')")
    assert await answers(db, columns) == before
    todays = set(await select(database, LAYOUT))
    assert todays <= layout
    assert sorted(line.split()[:3] for (line,) in layout - todays) == [
        ["CREATE", "INDEX", "by_seed"],
        ["finished", "table_id", "text"],
        ["live_seats", "note", "text"],
    ]
    # The release's own replicas refuse a number that they do not know.
    assert await db.fetchval("SELECT max(version) FROM flipdeck.migrations") > 10

    settings = "SELECT table_id, labels, rated, board, voided FROM flipdeck.live_tables"
    for table_id, labels, *rest in await db.fetch(settings):
        table = table_from(table_id, [stored.data for stored in await read_table(log.tables, table_id)])
        assert [json.loads(labels), *rest] == [table.settings.labels, table.seating.is_rated, "", False]
    filled = "SELECT bool_or(rated), bool_or(labels <> '{}') FROM flipdeck.live_tables"
    assert list(await db.fetchrow(filled)) == [release == "1.1"] * 2

    open_tables = await db.fetch(
        "SELECT table_id FROM flipdeck.live_tables WHERE end_time IS NULL ORDER BY 1"
    )
    assert await db.fetch("SELECT table_id FROM sheets WHERE is_open ORDER BY 1") == open_tables != []
    assert await db.fetch("SELECT FROM flipdeck.finished")
    await db.execute("REFRESH MATERIALIZED VIEW kept")
    may = "SELECT has_table_privilege($1, $2, $3)"
    assert await db.fetchval(may, analyst, "flipdeck.live_states", "SELECT WITH GRANT OPTION")
    assert await db.fetchval(may, f"{analyst}_of_new", "flipdeck.projections", "SELECT")
    await db.execute(f"SET ROLE {analyst}")
    assert await db.fetch("SELECT * FROM flipdeck.live_states, flipdeck.live_tables, flipdeck.runs LIMIT 1")
    assert await db.fetch("SELECT version FROM flipdeck.load_states") == []
    for forbidden in ("state FROM flipdeck.load_states", "* FROM flipdeck.live_seats"):
        with pytest.raises(asyncpg.InsufficientPrivilegeError):
            await db.fetch(f"SELECT {forbidden}")


@pytest.mark.parametrize("release", ["1.2"])
async def test_it_opens_and_a_new_one_filled_from_its_log_has_the_same_answers(
    db, new_database_url, database, nats, tmp_path, background, release
):
    columns = await db.fetch(DOCUMENTED_COLUMNS)
    before = await answers(db, columns)
    assert before["board_ratings"] and before["profiles"] and before["bot_wins"]

    async with archived_log(nats, tmp_path) as log, Database(new_database_url, PROJECTIONS) as upgraded:
        with RELEASES[release][1].open("rb") as file:
            await Backup(file).restore(log)
        for each in (upgraded, database):
            background(replica(each, *every_projection(log)))
            await until_level(each, every_projection(log))
        assert set(await select(upgraded, LAYOUT)) == set(await select(database, LAYOUT))

    assert await answers(db, columns) == before
    async with database.snapshot() as new:
        assert await answers(new, columns) == before


NOTES = """
    CREATE TABLE public.notes (run text CONSTRAINT about REFERENCES flipdeck.runs ON DELETE CASCADE);
    INSERT INTO public.notes SELECT run_id FROM flipdeck.runs
"""


@pytest.mark.parametrize(
    ("release", "added", "named"),
    [
        ("1.0", "ALTER TABLE flipdeck.live_states ENABLE ROW LEVEL SECURITY", "live_states.*row security"),
        ("1.1", NOTES, r"about on public\.notes"),
        (
            "1.1",
            "CREATE VIEW public.raw AS SELECT packed FROM flipdeck.live_events",
            r"view public\.raw depends on column packed",
        ),
        (
            "1.1",
            """CREATE INDEX by_bytes ON flipdeck.live_events (packed);
            CREATE INDEX long_ones ON flipdeck.live_progress (version) WHERE length(state_head) > 9;
            ALTER TABLE flipdeck.load_events ADD CONSTRAINT filled CHECK (packed <> '')""",
            "constraint filled .*; index by_bytes depends on column packed .*; index long_ones",
        ),
    ],
    ids=["row security", "a foreign key", "a view of a column that goes", "indexes on such columns"],
)
async def test_what_cannot_be_kept_stops_the_upgrade_by_name_and_nothing_changes(
    db, new_database_url, added, named
):
    await db.execute(added)
    columns = await db.fetch(DOCUMENTED_COLUMNS)
    before = await answers(db, columns), await db.fetch(LAYOUT)

    with pytest.raises(NotNow, match=named) as refusal:
        await Database(new_database_url, PROJECTIONS).__aenter__()

    assert refusal.value.reason == "UPGRADE_BLOCKED"
    assert (await answers(db, columns), await db.fetch(LAYOUT)) == before
