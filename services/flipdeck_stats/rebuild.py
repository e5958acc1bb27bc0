"""Computes a projection afresh while its owner and the queries go on.

Temporary tables hide the real ones from this connection alone, so the projection's own SQL fills them, and a
rebuild that dies leaves nothing. One transaction then swaps the rows in. The real tables are never dropped
or locked, so an analyst's views, grants and long queries are safe.
"""

from collections import Counter
from collections.abc import Sequence

from flipdeck.log.reader import START, StreamPosition, StreamReader
from flipdeck.log.stream import Stream
from flipdeck_stats import positions
from flipdeck_stats.database import Database
from flipdeck_stats.projection import Projection
from flipdeck_stats.schema import SCHEMA, Connection

# The second pass reads what came during the first, so that results hardly step back at the swap.
_PASSES = 2


async def rebuild(database: Database, projections: Sequence[Projection]) -> Counter[str]:
    """Returns the "games" and "events" that were read."""
    read: Counter[str] = Counter()
    for projection in projections:
        await _rebuild(database, projection, read)
    return read


async def _rebuild(database: Database, projection: Projection, read: Counter[str]) -> None:
    reached = {stream.name: START for stream in projection.streams}
    async with database.writer() as db:
        for table in projection.tables:
            await db.execute(f"CREATE TEMPORARY TABLE {table} (LIKE {SCHEMA}.{table} INCLUDING ALL)")
        for stream in [*projection.streams] * _PASSES:
            reached[stream.name] = await _catch_up(db, projection, stream, reached[stream.name], read)
        async with db.transaction():
            await positions.replace(db, projection, reached)
            for table in projection.tables:
                await db.execute(f"INSERT INTO {SCHEMA}.{table} SELECT * FROM pg_temp.{table}")


async def _catch_up(
    db: Connection, projection: Projection, stream: Stream, start: StreamPosition, read: Counter[str]
) -> StreamPosition:
    apply = projection.applier()
    async with StreamReader(stream, start) as reader:
        async for chunk in reader.catch_up():
            async with db.transaction():
                read.update(await apply(db, stream, chunk.entries))
        return reader.position
