"""Who has each seat from which event and round. schema.sql's views use it to name events and scores.

A row is added for each seat at the deal, and whenever a seat changes hands. None is ever changed.
"""

from collections.abc import Iterator

from flipdeck.engine import packing
from flipdeck.tables.table import Table
from flipdeck_stats.projecting.table_projection import Write
from flipdeck_stats.table_cache import TrackedTable

TABLES = ("live_arrivals",)

ADD_ARRIVAL = """
    INSERT INTO live_arrivals (table_id, seat, version, first_event, first_round, name, human, player_id)
    SELECT * FROM unnest(
        $1::text[], $2::int[], $3::int[], $4::int[], $5::int[], $6::text[], $7::bool[], $8::text[]
    )
"""


def rows(tracked: TrackedTable) -> Iterator[Write]:
    """For its latest commit."""
    table, before = tracked.table, tracked.seating_before
    if not table.has_started:
        return
    is_the_deal = tracked.events_before == 0
    events, rounds = _copied(table) if is_the_deal else (tracked.events_before, tracked.rounds_before)
    for seat, who in table.seating.occupants.items():
        if is_the_deal or seat not in before.occupants or before.occupants[seat].since != who.since:
            since = table.version, events + 1, rounds + 1
            yield ADD_ARRIVAL, (table.id, seat, *since, who.name, who.human, who.player_id or None)


def _copied(table: Table) -> tuple[int, int]:
    """How many events and scored rounds a fork began with. They happened to others, in another game."""
    notation = table.setup.spec.notation
    kinds = [notation.type_of(event).kind for event in packing.split_events(table.opened.past)]
    return len(kinds), kinds.count(packing.ROUND_SCORED)
