"""A new version of a projection, and a change to schema.sql. For released databases, see compatibility/."""

import asyncio
from collections import Counter

import pytest

from flipdeck.errors import BadInput, NotNow, Unavailable
from flipdeck.tables.views.messages import update_for
from flipdeck.v1.stats_service_pb2 import SearchTablesRequest
from flipdeck.v1.table_pb2 import PHASE_LOBBY
from flipdeck_stats.players.profile_projection import ProfileProjection
from flipdeck_stats.projecting import schema
from flipdeck_stats.projecting.database import Database
from flipdeck_stats.projecting.rebuild import rebuild
from flipdeck_stats.tables.history import History
from flipdeck_stats.tables.projection import LiveProjection
from tests.integration.stats import busts
from tests.integration.stats.support import (
    PROJECTIONS,
    live,
    new_cache,
    new_player,
    replica,
    select,
    until_level,
)
from tests.support import eventually_async
from tests.support.scribe import Scribe

SQL = schema.schema_sql()
LAYOUT = """
    SELECT concat_ws(' ', table_name, column_name, udt_name, collation_name, is_nullable, column_default)
    FROM information_schema.columns WHERE table_schema = 'flipdeck'
    UNION SELECT regexp_replace(indexdef, '\\w+_pkey', 'key') FROM pg_indexes WHERE schemaname = 'flipdeck'
    ORDER BY 1
"""


async def test_replicas_that_start_at_once_make_one_database(new_database_url):
    async def start():
        async with Database(new_database_url, PROJECTIONS) as database:
            return dict(await select(database, "SELECT name, version FROM projections"))

    assert (
        await asyncio.gather(*(start() for _ in range(4))) == [{p.name: p.version for p in PROJECTIONS}] * 4
    )


async def test_a_wrong_password_is_refused_at_once_and_not_shown(postgres):
    with pytest.raises(BadInput, match="FLIPDECK_POSTGRES_URL") as refusal:
        await Database(postgres.replace("@", "mistyped@")).__aenter__()

    assert "mistyped" not in refusal.value.message


async def test_every_table_belongs_to_one_projection(database):
    tables = await select(database, "SELECT tablename FROM pg_tables WHERE schemaname = 'flipdeck'")

    owned = [table for projection in PROJECTIONS for table in projection.tables]
    assert sorted(name for (name,) in tables) == sorted(
        [*owned, "projections", "positions", "migrations", "watermarks"]
    )


async def test_a_new_version_is_filled_from_the_log_alone_and_older_replicas_stop(
    log, database, database_url, background
):
    class Newer(LiveProjection):
        version = LiveProjection.version + 1

    scribe = await Scribe().seat(await new_player(log, "Ada")).finish().store(log)
    older = background(replica(database, live(log), ProfileProjection(log)))
    await until_level(database, [live(log), ProfileProjection(log)])
    profiles = await select(database, "SELECT xmin::text, name FROM profiles")

    async with Database(database_url, [Newer, ProfileProjection]) as upgraded:
        with pytest.raises(Unavailable, match="being filled from the log after an upgrade"):
            await History(log, upgraded, patience=0).search(SearchTablesRequest())
        with pytest.raises((Unavailable, NotNow)):
            await older
        background(replica(upgraded, Newer(log, new_cache(log))))

        found = await History(log, upgraded, patience=30).search(SearchTablesRequest())

        assert [table.id for table in found.tables] == [scribe.id]
        assert await select(upgraded, "SELECT games FROM player_results") == [(1,)]
        assert await select(upgraded, "SELECT xmin::text, name FROM profiles") == profiles
    with pytest.raises(NotNow, match=f"version {Newer.version} of the projection 'live'"):
        await replica(database, live(log))


async def test_an_edited_schema_gives_an_old_database_the_layout_of_a_new_one(database_url, monkeypatch):
    edited = SQL
    for old, new in {
        "rated_wins integer NOT NULL,\n    PRIMARY KEY (player_id, game)\n);": (
            "rated_wins text, board text NOT NULL DEFAULT '', PRIMARY KEY (player_id, game, board));"
        ),
        "ON ratings (game, rating, player_id)": "ON ratings (game, board, rating, player_id)",
        "    summary bytea,\n": "summary bytea, notes jsonb NOT NULL,\n",
        "(name) WHERE human;": "(name) WHERE human; CREATE INDEX IF NOT EXISTS bots ON live_seats (bot);",
    }.items():
        assert edited.count(old) == 1, old
        edited = edited.replace(old, new)
    monkeypatch.setattr(schema, "schema_sql", lambda: edited)
    for projection in PROJECTIONS:
        monkeypatch.setattr(projection, "version", projection.version + 1)

    async with Database(database_url, PROJECTIONS) as database:
        altered = await select(database, LAYOUT)
        async with database.writer() as db:
            await db.execute("DROP SCHEMA flipdeck CASCADE")
        async with database.writer():
            assert altered == await select(database, LAYOUT)
    assert ("load_tables notes jsonb NO",) in altered


async def test_an_upgrade_keeps_the_options_that_a_user_gave_our_views(database, database_url, monkeypatch):
    async with database.writer() as db:
        await db.execute("ALTER VIEW live_states SET (security_invoker = on, security_barrier = on)")
    monkeypatch.setattr(LiveProjection, "version", LiveProjection.version + 1)

    async with Database(database_url, PROJECTIONS) as upgraded:
        found = await select(
            upgraded, "SELECT unnest(reloptions) FROM pg_class WHERE relname = 'live_states'"
        )

    assert sorted(found) == [("security_barrier=on",), ("security_invoker=on",)]


async def test_a_projection_that_is_added_is_filled_from_the_first_game(
    log, database_url, background, monkeypatch
):
    scribes = [await Scribe(game=game, rules={}).finish().store(log) for game in ("flip7", "vengeance")]
    monkeypatch.setattr(schema, "schema_sql", lambda: SQL + busts.__doc__.partition("\n")[2])
    added = busts.Busts(log, new_cache(log))

    async with Database(database_url, [*PROJECTIONS, added]) as database:
        background(replica(database, added))
        await until_level(database, [added])
        counted = dict(await select(database, "SELECT card, times FROM busts"))
        read = await rebuild(database, [live(log), added])

    assert read == {"games": 2, "events": sum(scribe.table.event_count for scribe in scribes)}
    events = update_for(scribes[0].table, 0, 0).events
    assert counted == Counter(event.card for event in events if event.type == "seat_busted") != {}


async def test_a_refill_is_over_at_the_logs_end_though_the_log_was_once_longer(log, database, background):
    await Scribe("Ada").store(log)
    async with database.writer() as db:
        await db.execute("UPDATE projections SET refill_to = 1000 WHERE name = 'live'")
    projecting = background(replica(database, live(log)))

    async def is_over():
        return await select(database, "SELECT max(refill_to) FROM projections") == [(0,)]

    await eventually_async(is_over)
    await background.stop(projecting)
    await Scribe("Bo").store(log)

    found = await History(log, database, patience=0).search(SearchTablesRequest(phases=[PHASE_LOBBY]))
    assert [table.players[0].name for table in found.tables] == ["Ada"]
