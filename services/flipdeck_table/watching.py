"""Sends a table's versions to those who wait for them.

A commit may be stored by any replica, so all the watchers of a table share one follower, which hears NATS's
echo of each commit. An echo can be lost, so the follower also reads the log at a gap, and when it is quiet.
"""

import asyncio
from collections.abc import AsyncGenerator, Iterator
from contextlib import contextmanager, suppress
from copy import copy as duplicate
from itertools import islice

import structlog

from flipdeck.errors import BadInput, Exhausted, FlipdeckError, Unavailable
from flipdeck.log.tables import CommitLog, StoredCommit
from flipdeck.tables.caller import Caller
from flipdeck.v1.table_service_pb2 import GetTableRequest, WatchRequest
from flipdeck_table.copies import Copies
from flipdeck_table.follow_ups import FollowUps
from flipdeck_table.limits import Streams
from flipdeck_table.table_copy import TableCopy, Watcher

HEARTBEAT_SECONDS = 5.0
CHECK_SECONDS = 2.0
LONGEST_WAIT_SECONDS = 30

logger = structlog.get_logger()


class Watching:
    def __init__(self, log: CommitLog, copies: Copies, streams: Streams, follow_ups: FollowUps) -> None:
        self._log = log
        self._copies = copies
        self._streams = streams
        self._follow_ups = follow_ups
        self._followers: dict[TableCopy, asyncio.Task[None]] = {}

    async def get(self, request: GetTableRequest) -> bytes:
        """The latest version, after waiting for a change if the request asks for that."""
        if not 0 <= request.wait_seconds <= LONGEST_WAIT_SECONDS:
            raise BadInput("BAD_SETTING", f"wait_seconds must be from 0 to {LONGEST_WAIT_SECONDS}.")
        copy, caller, after = await self._read(request)
        if request.wait_seconds and after == copy.version and not copy.table.is_closed:
            with self._streams.one(), self._watcher(copy, caller) as watcher:
                await _woken(watcher.woken, request.wait_seconds)
            if len(watcher.waiting) == 1 and copy.version == after + 1:
                return watcher.waiting[0]
            if watcher.failure and not watcher.waiting:
                raise watcher.failure
        # While a move is on its way to the log the cached game is ahead, and showing this one would replay.
        async with copy.lock:
            return copy.update_since(copy.version if after is None else after, caller)

    async def updates(self, request: WatchRequest) -> AsyncGenerator[bytes | None, None]:
        """Each version after `after_version`, or from the latest on. None is a heartbeat."""
        with self._streams.one():
            copy, caller, after = await self._read(request)
            with self._watcher(copy, caller) as watcher:
                latest = copy.version
                if after is None:
                    yield copy.update_since(latest, caller)
                else:
                    for past in islice(copy.updates_after(after, caller), latest - after):
                        yield past
                while watcher.waiting or watcher.failure or not copy.table.is_closed:
                    if watcher.waiting:
                        yield watcher.waiting.popleft()
                    elif watcher.failure:
                        raise watcher.failure
                    elif not await _woken(watcher.woken, HEARTBEAT_SECONDS):
                        yield None

    async def _read(self, request: GetTableRequest | WatchRequest) -> tuple[TableCopy, Caller, int | None]:
        copy, caller = await self._copies.read(request.table_id), Caller.with_token(request.seat_token)
        caller.check(copy.table)
        if (after := request.after_version) > copy.version:
            raise BadInput("UNKNOWN_VERSION", f"This table is at version {copy.version}, not yet {after}.")
        return copy, caller, after if request.HasField("after_version") else None

    @contextmanager
    def _watcher(self, copy: TableCopy, caller: Caller) -> Iterator[Watcher]:
        watcher = Watcher(caller)
        if copy not in self._followers or self._followers[copy].done():
            self._followers[copy] = asyncio.create_task(self._follow_or_fail(copy))
        copy.watchers.add(watcher)
        try:
            yield watcher
        finally:
            copy.watchers.remove(watcher)
            if not copy.watchers:
                self._followers.pop(copy).cancel()

    async def _follow_or_fail(self, copy: TableCopy) -> None:
        """Without their follower, watchers would get heartbeats for ever. So they get its error."""
        try:
            await self._follow(copy)
            return
        except FlipdeckError as error:
            failure = error
        except Exception:
            logger.exception("following a table failed")
            failure = FlipdeckError("INTERNAL", "The server failed. Its log has the cause.")
        for watcher in copy.watchers:
            # One each, because an exception keeps the frames of everyone who raised it.
            watcher.fail(duplicate(failure))

    async def _follow(self, copy: TableCopy) -> None:
        missed = asyncio.Event()

        def heard(stored: StoredCommit) -> None:
            # A commit that cannot be applied counts as missed: reading it from the log raises the error.
            with suppress(FlipdeckError):
                is_trusted = copy.version and copy.generation == self._log.generation
                if is_trusted and (stored.sequence <= copy.sequence or copy.add(stored)):
                    return
            missed.set()

        async with self._log.following(copy.id, heard):
            # The first check covers the moment before the subscription.
            sequence = copy.sequence
            while not (copy.version and copy.table.is_closed):
                if missed.is_set() or sequence == copy.sequence:
                    missed.clear()
                    with suppress(Unavailable, Exhausted):
                        await self._copies.refresh(copy)
                        if copy.version:
                            self._follow_ups.remind_bots(copy.table)
                sequence = copy.sequence
                if not missed.is_set():
                    await _woken(missed, CHECK_SECONDS)


async def _woken(event: asyncio.Event, seconds: float) -> bool:
    event.clear()
    try:
        async with asyncio.timeout(seconds):
            return await event.wait()
    except TimeoutError:
        return False
