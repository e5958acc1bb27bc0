"""Each projection's checkpoint: how far it has read in each stream, stored beside its rows.

Every transaction that writes a projection locks its positions first, so two writers cannot interleave.
"""

from flipdeck.errors import Conflict
from flipdeck.log.reader import START, StreamPosition
from flipdeck_stats.projection import Projection
from flipdeck_stats.schema import SCHEMA, Connection

_SEQUENCE = "SELECT sequence FROM positions WHERE projection = $1 AND stream = $2"


class Moved(Conflict):
    """Somebody else has changed the position, as a rebuild does."""

    def __init__(self) -> None:
        super().__init__("POSITION_MOVED", "The projection's position has moved.")


async def load(db: Connection, projection: Projection) -> dict[str, StreamPosition]:
    """By stream. Rows whose positions are missing cannot be trusted, so then it starts afresh."""
    rows = await db.fetch("SELECT * FROM positions WHERE projection = $1", projection.name)
    if {row["stream"] for row in rows} != {stream.name for stream in projection.streams}:
        return await start_afresh(db, projection)
    return {row["stream"]: StreamPosition(row["sequence"], row["checksum"]) for row in rows}


async def advance(
    db: Connection, projection: Projection, stream: str, old: StreamPosition, new: StreamPosition
) -> None:
    moved = await db.fetchval(
        "UPDATE positions SET sequence = $4, checksum = $5, failure = NULL"
        " WHERE projection = $1 AND stream = $2 AND sequence = $3 RETURNING true",
        *(projection.name, stream, old.sequence, new.sequence, new.checksum),
    )
    if not moved:
        raise Moved


async def sequence_of(db: Connection, name: str, stream: str) -> int:
    """0 if the projection has not begun."""
    return await db.fetchval(_SEQUENCE, name, stream) or 0


async def confirm(db: Connection, projection: Projection, stream: str, position: StreamPosition) -> None:
    if await db.fetchval(_SEQUENCE, projection.name, stream) != position.sequence:
        raise Moved


async def start_afresh(db: Connection, projection: Projection) -> dict[str, StreamPosition]:
    positions = {stream.name: START for stream in projection.streams}
    async with db.transaction():
        await replace(db, projection, positions)
    return positions


async def replace(db: Connection, projection: Projection, positions: dict[str, StreamPosition]) -> None:
    """Sets the positions and empties the tables, for the caller's transaction to fill."""
    # Rows that do not exist yet cannot be locked, so those who replace them queue here.
    await db.execute(
        "SELECT pg_advisory_xact_lock(hashtext('flipdeck replace'), hashtext($1))", projection.name
    )
    await db.execute(
        "DELETE FROM positions WHERE projection = $1 AND stream <> ALL($2)", projection.name, list(positions)
    )
    await db.executemany(
        "INSERT INTO positions VALUES ($1, $2, $3, $4) ON CONFLICT (projection, stream)"
        " DO UPDATE SET sequence = excluded.sequence, checksum = excluded.checksum, failure = NULL",
        [(projection.name, stream, at.sequence, at.checksum) for stream, at in positions.items()],
    )
    for table in projection.tables:
        # TRUNCATE would hold queries up, and empty the table under those that had begun.
        await db.execute(f"DELETE FROM {SCHEMA}.{table}")


async def note_failure(db: Connection, projection: Projection, stream: str, failure: str) -> None:
    query = "UPDATE positions SET failure = $3 WHERE projection = $1 AND stream = $2"
    await db.execute(query, projection.name, stream, failure)


async def failure_of(db: Connection, name: str) -> str | None:
    failure: str | None = await db.fetchval("SELECT max(failure) FROM positions WHERE projection = $1", name)
    return failure
