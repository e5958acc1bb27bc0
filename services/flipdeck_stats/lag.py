"""How far each projection is behind. Positions are in Postgres and heads in the log: any replica can tell."""

import time
from collections.abc import Sequence

from flipdeck.log.stream import Stream
from flipdeck.v1.audit_service_pb2 import ProjectionLag
from flipdeck_stats import positions
from flipdeck_stats.database import Database
from flipdeck_stats.projection import Projection


async def lags(database: Database, projections: Sequence[Projection]) -> list[ProjectionLag]:
    found = []
    for projection in projections:
        lag = ProjectionLag(name=projection.name)
        for stream in projection.streams:
            async with database.snapshot() as db:
                position = max(await positions.sequence_of(db, projection.name, stream.name), 0)
            entries, seconds = await _behind(stream, position)
            lag.entries += entries
            lag.seconds = max(lag.seconds, seconds)
        found.append(lag)
    return found


async def _behind(stream: Stream, position: int) -> tuple[int, float]:
    state = (await stream.info()).state
    oldest = await stream.first_after(position) if state.last_seq > position else None
    if not (oldest and oldest.seq and oldest.time):
        return 0, 0.0
    # Purges leave holes among the sequences, and NATS's clock may be ahead of ours.
    entries = min(state.last_seq - oldest.seq + 1, state.messages)
    return max(entries, 1), max(time.time() - oldest.time.timestamp(), 0.0)
