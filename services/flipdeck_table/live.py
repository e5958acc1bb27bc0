"""A replica's copy of one table. It may be behind the log, and is never ahead of it.

Updates are serialized here, once for each seat that watches.
"""

import asyncio
from collections import deque
from collections.abc import Iterator, Sequence

from flipdeck.games.game import Game
from flipdeck.log.tables import Stored, no_such_table
from flipdeck.tables.loading import table_from
from flipdeck.tables.messages import serialized_update
from flipdeck.tables.table import Table
from flipdeck.v1.log_pb2 import Commit, TableChange
from flipdeck_table.viewer import Viewer

MOST_UPDATES_WAITING = 256


class Watcher:
    def __init__(self, viewer: Viewer) -> None:
        self.viewer = viewer
        self.waiting: deque[bytes] = deque()
        self.woken = asyncio.Event()
        self.fell_behind = False

    def offer(self, update: bytes) -> None:
        if len(self.waiting) == MOST_UPDATES_WAITING:
            self.fell_behind = True
            self.waiting.clear()
        if not self.fell_behind:
            self.waiting.append(update)
        self.woken.set()


class LiveTable:
    def __init__(self, table_id: str) -> None:
        self.id = table_id
        # Spares this replica's own commands from racing each other. Only the log's check is relied on.
        self.lock = asyncio.Lock()
        self.sequence = 0
        self.watchers: set[Watcher] = set()
        self._table: Table | None = None
        self.version = 0
        self._commits: list[bytes] = []
        self._latest_changes: Sequence[TableChange] = ()
        self._versions: dict[str, int] = {}

    @property
    def table(self) -> Table:
        if self._table is None:
            raise no_such_table(self.id)
        return self._table

    def version_made_by(self, seat: int, command_id: str) -> int | None:
        return self._versions.get(f"{seat} {command_id}")

    def add(self, stored: Stored, commit: Commit | None = None, played: Game | None = None) -> bool:
        """Takes a stored commit, unless it has it already. False if earlier ones are missing."""
        commit = commit or Commit.FromString(stored.data)
        if commit.version != self.version + 1:
            return commit.version <= self.version
        if self._table is None:
            self._table = Table(self.id, commit)
        else:
            self._table.apply(commit, played)
        self.sequence = stored.sequence
        self.version += 1
        self._latest_changes = commit.changes or ()
        self._commits.append(stored.data)
        if command_id := commit.command_id:
            self._versions[f"{commit.seat} {command_id}"] = self.version
        if self.watchers:
            self._tell_watchers(commit)
        return True

    def update_at(self, version: int, viewer: Viewer) -> bytes:
        if version < self.version:
            return next(self.updates(version - 1, version, viewer))
        table = self.table
        return serialized_update(table, viewer.seat(table), version - 1, self._latest_changes)

    def updates(self, after: int, last: int, viewer: Viewer) -> Iterator[bytes]:
        """Past versions, made again from the commits."""
        if after >= last:
            return
        table = table_from(self.id, self._commits[: after + 1])
        for version in range(after + 1, last + 1):
            commit = Commit.FromString(self._commits[version - 1])
            if version > table.version:
                table.apply(commit)
            yield _update(table, viewer.seat(table), commit)

    def _tell_watchers(self, commit: Commit) -> None:
        by_seat: dict[int, bytes] = {}
        for watcher in self.watchers:
            seat = watcher.viewer.seat(self.table)
            if seat not in by_seat:
                by_seat[seat] = _update(self.table, seat, commit)
            watcher.offer(by_seat[seat])


def _update(table: Table, seat: int, commit: Commit) -> bytes:
    return serialized_update(table, seat, commit.version - 1, commit.changes)
