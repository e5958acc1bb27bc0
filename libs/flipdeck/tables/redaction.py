"""What of a table may leave the services. Updates, game logs and Postgres all take it from here.

Tokens and the join code never leave. The seed and the hidden cards do, once the table has closed.
"""

from collections.abc import Iterable
from functools import lru_cache

from flipdeck.games import packing
from flipdeck.games.notation import Notation
from flipdeck.tables.table import SPECTATOR, Table
from flipdeck.v1.log_pb2 import Commit, TableChange


def visible_seed(table: Table) -> str:
    return table.seed if table.is_closed else ""


def visible_rematch_id(table: Table, viewer: int) -> str:
    """Somebody who was told a private table's id has not been told the next one's."""
    return table.seating.rematch_id if viewer or not table.settings.private else ""


def visible_events(table: Table, viewer: int, events: list[bytes]) -> list[bytes]:
    notation = table.setup.spec.notation
    if table.is_closed or not notation.hides_cards:
        return events
    return [_as_seen_by(notation, viewer, event) for event in events]


def public_changes(table: Table, changes: Iterable[TableChange]) -> bytes:
    """Serialized so that those of many commits can be joined, for `public_snapshot`."""
    commit = Commit(changes=changes)
    for change in commit.changes:
        if change.HasField("opened"):
            opened = change.opened
            opened.seed = opened.bot_token = opened.code = ""
            opened.creator, opened.past = b"", _for_spectators(table, opened.past)
        elif change.HasField("taken"):
            change.taken.token_hash = b""
        elif change.HasField("held"):
            change.held.token_hash = b""
    return commit.SerializeToString()


def public_snapshot(table: Table, changes: bytes) -> Commit:
    """One commit that evolves into a table which looks the same to a spectator."""
    commit = Commit.FromString(changes)
    commit.version, commit.time_ms, commit.deadline_ms = table.version, table.time_ms, table.deadline_ms
    commit.packing, commit.events = packing.VERSION, _for_spectators(table, bytes(table.events))
    commit.changes[0].opened.seed = visible_seed(table)
    return commit


def _for_spectators(table: Table, events: bytes) -> bytes:
    if not table.setup.spec.notation.hides_cards:
        return events
    return b"".join(visible_events(table, SPECTATOR, packing.split_events(events)))


@lru_cache(maxsize=20_000)
def _as_seen_by(notation: Notation, viewer: int, event: bytes) -> bytes:
    return notation.as_seen_by(viewer, event)
