"""Copies players' names, and who is on no leaderboard. A forgotten player's entry erases their name."""

from collections import Counter

from flipdeck.eventlog.connection import Log
from flipdeck.eventlog.nats.reader import Entry
from flipdeck.eventlog.nats.shares import Positions, Share, ShareReader, Undivided
from flipdeck.eventlog.nats.stream import Stream
from flipdeck.eventlog.streams.profiles import is_banned, profile_in, shown_name
from flipdeck.v1.log_pb2 import ProfileRecord
from flipdeck_stats.projecting.connection import Connection
from flipdeck_stats.unreadable import Reading

NAME = "profiles"

_SAVE = """
    INSERT INTO profiles (player_id, name, folded_name, merged_into, hidden)
    SELECT * FROM unnest($1::text[], $2::text[], $3::text[], $4::text[], $5::bool[])
    ON CONFLICT (player_id) DO UPDATE SET
        name = excluded.name, folded_name = excluded.folded_name, merged_into = excluded.merged_into,
        hidden = excluded.hidden
"""


class ProfileProjection:
    name = NAME
    version = 3
    tables = ("profiles", "pending_erasures")

    def __init__(self, log: Log) -> None:
        self.streams = (log.profiles.stream,)

    def reader(self, stream: Stream, after: Positions) -> ShareReader:
        return Undivided(stream, after)

    async def apply(self, db: Connection, stream: Stream, entries: list[Entry], share: Share) -> Counter[str]:
        with Reading(stream.name, entries):
            records = [stored.record for stored in map(profile_in, entries) if stored]
        if latest := {record.player_id: _row(record) for record in records}:
            await db.execute(_SAVE, *zip(*latest.values(), strict=True))
        if any(record.forgotten for record in records):
            await db.execute("INSERT INTO pending_erasures DEFAULT VALUES")
        return Counter()


def _row(record: ProfileRecord) -> tuple[object, ...]:
    if record.merged_into:
        return record.player_id, None, None, record.merged_into, False
    if record.forgotten:
        return record.player_id, None, None, None, True
    name = shown_name(record)
    return record.player_id, name, name.casefold(), None, is_banned(record)
