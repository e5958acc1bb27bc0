"""Finds public tables by phase, game and name, the latest first. A name's case is ignored.

Each phase is read from an index in order, so a page costs the same however long the history is, and however
many games the person has had. For that, `listed_people` repeats a table's game and phase for each person.
"""

from collections.abc import Iterator

from flipdeck_stats.projecting.connection import Connection
from flipdeck_stats.projecting.table_projection import Write
from flipdeck_stats.table_cache import TrackedTable
from flipdeck_stats.tables.rows import phase_name

TABLES = ("listed_people",)

SAVE_PERSON = """
    INSERT INTO listed_people AS old (table_id, person, sequence, game, phase)
    SELECT * FROM unnest($1::text[], $2::text[], $3::bigint[], $4::text[], $5::text[])
    ON CONFLICT (table_id, person) DO UPDATE SET game = excluded.game, phase = excluded.phase
    WHERE old IS DISTINCT FROM excluded
"""
REMOVE_PERSON = """
    DELETE FROM listed_people WHERE (table_id, person) IN (SELECT * FROM unnest($1::text[], $2::text[]))
"""
# If the planner expects less than a page, as most people have, it fetches every row and sorts them.
# Given an inner limit that it cannot see, it reads the index in order.
_ANYBODYS = """
    SELECT found.* FROM unnest($1::text[]) AS wanted (phase), LATERAL (
        SELECT table_id, sequence FROM live_tables
        WHERE listed AND phase = wanted.phase AND sequence < $2 AND $3 IN ('', game)
        ORDER BY sequence DESC LIMIT (SELECT $4::bigint)
    ) AS found ORDER BY sequence DESC LIMIT $4
"""
# Names have no statistics, so the planner would expect thousands of namesakes. Of an array it expects ten.
_BY_NAME = """
    WITH namesakes AS (SELECT ARRAY(SELECT player_id FROM profiles WHERE folded_name = $5) AS ids)
    SELECT DISTINCT found.* FROM unnest($1::text[]) AS wanted (phase), (
        SELECT 'name ' || $5::text
        UNION ALL SELECT 'player ' || unnest(ids) FROM namesakes
        UNION ALL SELECT 'player ' || guest_id FROM namesakes JOIN player_links ON account_id = ANY(ids)
    ) AS named (person), LATERAL (
        SELECT table_id, sequence FROM listed_people
        WHERE person = named.person AND phase = wanted.phase AND sequence < $2 AND $3 IN ('', game)
        ORDER BY sequence DESC LIMIT (SELECT $4::bigint)
    ) AS found ORDER BY sequence DESC LIMIT $4
"""


def rows(tracked: TrackedTable) -> Iterator[Write]:
    """For a table that has closed, or whose seats or settings have changed."""
    table = tracked.table
    if table.settings.private:
        return
    people = {_person(who.name, who.player_id) for who in table.seating.occupants.values() if who.human}
    game, phase = table.setup.spec.name, phase_name(table.phase)
    for person in people:
        yield SAVE_PERSON, (table.id, person, tracked.first_sequence, game, phase)
    seated = (who for change in tracked.changes() for who in (change.taken, change.held))
    for person in {_person(who.name, who.player_id) for who in seated if who.name or who.player_id} - people:
        yield REMOVE_PERSON, (table.id, person)


def _person(name: str, player_id: str) -> str:
    return f"player {player_id}" if player_id else f"name {name.casefold()}"


async def find(db: Connection, phases: list[str], game: str, name: str, before: int, most: int) -> list[str]:
    """The tables' ids. An empty game or name is no filter."""
    arguments = phases, before, game, most
    found = await (
        db.fetch(_BY_NAME, *arguments, name.casefold()) if name else db.fetch(_ANYBODYS, *arguments)
    )
    return [row["table_id"] for row in found]
