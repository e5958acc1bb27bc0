"""A replica of the stats service's projectors, in this process."""

import secrets

from flipdeck.runtime.tasks import first_to_end
from flipdeck_stats.ownership import Ownership
from flipdeck_stats.projector import Projector

# Undoes the migrations that came after release 1.0.
AS_RELEASED = """
    DROP TABLE profiles, player_tables, player_results, pending_ratings, ratings;
    ALTER TABLE live_seats DROP COLUMN player_id;
    ALTER TABLE load_seats DROP COLUMN player_id;
    DELETE FROM positions WHERE shard > 0;
    ALTER TABLE positions DROP COLUMN shard, ADD PRIMARY KEY (projection, stream);
    DELETE FROM migrations WHERE version > 4
"""


async def replica(database, *projections):
    """Runs until its first failure, and raises that."""
    ownership = Ownership(database)
    await first_to_end(ownership.run(), *(Projector(database, ownership, each).run() for each in projections))


async def new_player(log, name):
    """The id of a new profile."""
    player_id = (await log.profiles.find_or_add(secrets.token_hex(32), 0)).record.player_id
    await log.profiles.rename(player_id, name)
    return player_id
