"""A replica of the stats service's projectors, in this process."""

import secrets

from flipdeck.eventlog.nats.shares import EVERY_SHARD
from flipdeck.runtime.tasks import first_to_end
from flipdeck_stats.arena.projection import ArenaProjection
from flipdeck_stats.players.profile_projection import ProfileProjection
from flipdeck_stats.projecting.lag import lags
from flipdeck_stats.projecting.ownership import Ownership
from flipdeck_stats.projecting.projector import Projector
from flipdeck_stats.table_cache import TableCache
from flipdeck_stats.tables.load_projection import LoadProjection
from flipdeck_stats.tables.projection import LiveProjection
from tests.support import eventually_async

# A Database needs only their names, versions and tables.
PROJECTIONS = (ArenaProjection, LiveProjection, LoadProjection, ProfileProjection)


def new_cache(log, most_tables=100):
    return TableCache(log.tables, most_tables)


def live(log):
    return LiveProjection(log, new_cache(log))


def loads(log):
    return LoadProjection(log, new_cache(log))


def every_projection(log):
    return [ArenaProjection(log), live(log), loads(log), ProfileProjection(log)]


async def replica(database, *projections):
    """Runs until its first failure, and raises that."""
    ownership = Ownership(database)
    await first_to_end(ownership.run(), *(Projector(database, ownership, each).run() for each in projections))


async def settled_replicas(database, background, *projections_of_each):
    """Their projectors start once the shards are divided, so that none starts again for a new share."""
    owners = [Ownership(database) for _ in projections_of_each]
    for owner in owners:
        background(owner.run())

    async def are_divided():
        shares = [owner.share for owner in owners]
        return all(shares) and sorted(shard for share in shares for shard in share) == list(EVERY_SHARD)

    await eventually_async(are_divided)
    for owner, projections in zip(owners, projections_of_each, strict=True):
        for projection in projections:
            background(Projector(database, owner, projection).run())


async def until_level(database, projections):
    async def is_level():
        return not any(lag.entries for lag in await lags(database, projections))

    await eventually_async(is_level, interval=0.05)


async def select(database, query, *arguments):
    async with database.snapshot() as db:
        return [tuple(row) for row in await db.fetch(query, *arguments)]


async def every_row(database):
    return {
        name: await select(database, f"SELECT * FROM {name} ORDER BY 1, 2, {name}::text")
        for name in LiveProjection.tables
    }


async def link(log, guest_id, account_id, merged_after=None):
    """By default as of the log's head."""
    merged_after = await log.tables.stream.head() if merged_after is None else merged_after

    def join(record):
        record.merged_into, record.merged_after, record.name = account_id, merged_after, ""

    await log.profiles.update(guest_id, join)


async def new_player(log, name):
    """The id of a new profile."""
    player_id = (await log.profiles.find_or_add(secrets.token_hex(32), 0)).record.player_id
    await log.profiles.rename(player_id, name)
    return player_id
