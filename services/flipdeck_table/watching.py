"""A table's watchers share one subscription. It can miss commits, so a quiet table is checked."""

import asyncio
from collections.abc import AsyncGenerator, Iterator
from contextlib import contextmanager, suppress

from flipdeck.errors import BadInput, Exhausted, Unavailable
from flipdeck.log.tables import CommitLog, Stored
from flipdeck.tables.messages import serialized_update
from flipdeck_table.limits import Streams
from flipdeck_table.live import LiveTable, Watcher
from flipdeck_table.tables import Tables
from flipdeck_table.viewer import Viewer

HEARTBEAT_SECONDS = 5.0
CHECK_SECONDS = 2.0


def check_version(live: LiveTable, version: int | None) -> None:
    if version is not None and version > live.version:
        raise BadInput("UNKNOWN_VERSION", f"This table is at version {live.version}, not yet {version}.")


class Watching:
    def __init__(self, log: CommitLog, tables: Tables, streams: Streams) -> None:
        self._log = log
        self._tables = tables
        self._streams = streams
        self._followers: dict[LiveTable, asyncio.Task[None]] = {}

    async def updates(
        self, table_id: str, viewer: Viewer, after: int | None
    ) -> AsyncGenerator[bytes | None, None]:
        """Each version after `after`, or from the latest on. None is a heartbeat."""
        with self._streams.one():
            live = await self._tables.read(table_id)
            viewer.check(live.table)
            check_version(live, after)
            with self._watcher(live, viewer) as watcher:
                sent = live.version
                if after is None:
                    yield serialized_update(live.table, viewer.seat(live.table), sent)
                else:
                    for past in live.updates(after, sent, viewer):
                        yield past
                while sent < live.version or not live.table.is_closed:
                    if watcher.fell_behind:
                        raise Exhausted(
                            "SLOW_WATCHER",
                            f"You are too far behind. Watch again after version {sent}.",
                            retry_seconds=0.05,
                        )
                    if watcher.waiting:
                        sent += 1
                        yield watcher.waiting.popleft()
                    elif not await _woken(watcher.woken, HEARTBEAT_SECONDS):
                        yield None

    async def wait_for_change(self, live: LiveTable, seconds: float) -> None:
        with self._streams.one(), self._watcher(live, Viewer("")) as watcher:
            await _woken(watcher.woken, seconds)

    @contextmanager
    def _watcher(self, live: LiveTable, viewer: Viewer) -> Iterator[Watcher]:
        watcher = Watcher(viewer)
        if not live.watchers:
            self._followers[live] = asyncio.create_task(self._follow(live))
        live.watchers.add(watcher)
        try:
            yield watcher
        finally:
            live.watchers.remove(watcher)
            if not live.watchers:
                self._followers.pop(live).cancel()

    async def _follow(self, live: LiveTable) -> None:
        missed = asyncio.Event()

        def heard(stored: Stored) -> None:
            if stored.sequence > live.sequence and not live.add(stored):
                missed.set()

        async with self._log.following(live.id, heard):
            # The first check covers the moment before the subscription.
            sequence = live.sequence
            while not live.table.is_closed:
                if missed.is_set() or sequence == live.sequence:
                    missed.clear()
                    with suppress(Unavailable, Exhausted):
                        await self._tables.refresh(live)
                sequence = live.sequence
                if not missed.is_set():
                    await _woken(missed, CHECK_SECONDS)


async def _woken(event: asyncio.Event, seconds: float) -> bool:
    event.clear()
    try:
        async with asyncio.timeout(seconds):
            return await event.wait()
    except TimeoutError:
        return False
