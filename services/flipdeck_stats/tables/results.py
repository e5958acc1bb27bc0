"""What a finished game adds to the results: by id for players, and by name for bots and typed names.

A void adds the same again, with the opposite sign.
"""

from collections import defaultdict
from collections.abc import Iterator

from flipdeck.tables.table import Table
from flipdeck_stats.projecting.connection import Connection
from flipdeck_stats.projecting.table_projection import Write

TABLES = ("live_results", "player_results")

# Other shares add to the same rows. All lock them in one order, so none can deadlock.
ADD_TO_NAME = """
    INSERT INTO live_results AS old (name, human, game, games, seats, wins, folded_name)
    SELECT name, human, game, sum(sign(seats)), sum(seats), sum(wins), folded_name
    FROM unnest($1::text[], $2::bool[], $3::text[], $4::int[], $5::int[], $6::text[])
        AS new (name, human, game, seats, wins, folded_name)
    GROUP BY name, human, game, folded_name ORDER BY name, human, game
    ON CONFLICT (name, human, game) DO UPDATE SET
        games = old.games + excluded.games, seats = old.seats + excluded.seats,
        wins = old.wins + excluded.wins
"""
ADD_TO_PLAYER = """
    INSERT INTO player_results AS old (player_id, game, games, wins)
    SELECT coalesce((SELECT account_id FROM player_links WHERE guest_id = id), id),
        game, sum(games), sum(wins)
    FROM unnest($1::text[], $2::text[], $3::int[], $4::int[]) AS new (id, game, games, wins)
    GROUP BY 1, 2 ORDER BY 1, 2
    ON CONFLICT (player_id, game) DO UPDATE SET
        games = old.games + excluded.games, wins = old.wins + excluded.wins
"""


def counts(table: Table) -> bool:
    """Only a real game with a fair deal counts, and only against somebody."""
    is_fair = not (table.opened.chosen_seed or table.opened.forked_from)
    return table.policy.counts_in_results and is_fair and table.setup.seats > 1


def rows(table: Table, sign: int = 1) -> Iterator[Write]:
    game = table.setup.spec.name
    # One bot, or one typed name, may have several seats.
    seats_by_name: defaultdict[tuple[str, bool], set[int]] = defaultdict(set)
    for seat, who in table.seating.occupants.items():
        if who.player_id:
            yield ADD_TO_PLAYER, (who.player_id, game, sign, sign if seat in table.winners else 0)
        else:
            seats_by_name[who.name, who.human].add(seat)
    for (name, human), seats in seats_by_name.items():
        wins = len(seats.intersection(table.winners))
        yield ADD_TO_NAME, (name, human, game, sign * len(seats), sign * wins, name.casefold())


async def delete_empty(db: Connection) -> None:
    """After a void, which may have been of somebody's only game."""
    for table in TABLES:
        await db.execute(f"DELETE FROM {table} WHERE games = 0")
