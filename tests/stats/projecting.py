"""A replica of the stats service's projectors, in this process."""

from flipdeck.runtime.tasks import first_to_end
from flipdeck_stats.ownership import Ownership
from flipdeck_stats.projector import Projector

# Undoes the migrations that came after release 1.0.
AS_RELEASED = """
    DELETE FROM positions WHERE shard > 0;
    ALTER TABLE positions DROP COLUMN shard, ADD PRIMARY KEY (projection, stream);
    DELETE FROM migrations WHERE version > 4
"""


async def replica(database, *projections):
    """Runs until its first failure, and raises that."""
    ownership = Ownership(database)
    await first_to_end(ownership.run(), *(Projector(database, ownership, each).run() for each in projections))
