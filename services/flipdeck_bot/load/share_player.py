"""Plays one share of a load test: a set of slots, in each of which one table follows another.

A table's id and token are derived from its slot and its number there, so a worker that takes over a dead
worker's share continues the same games.
"""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import count
from typing import TypeVar

from flipdeck.client.play_stream import PlayStream
from flipdeck.errors import Conflict, Exhausted, FlipdeckError, NotFound, NotNow, Unavailable
from flipdeck.ids import id_from, load_table_id
from flipdeck.v1 import table_service_pb2 as api
from flipdeck.v1.load_log_pb2 import LoadRecord
from flipdeck.v1.table_pb2 import PHASE_FINISHED, Update
from flipdeck.wire.views import setup_of
from flipdeck_bot.choosing import Chooser
from flipdeck_bot.load.latencies import bucket_of
from flipdeck_bot.load.meter import Meter
from flipdeck_bot.load.plan import Timetable

T = TypeVar("T")

# After the end, a command is tried for this long: one that was stored must be seen to be acknowledged.
_GRACE_SECONDS = 60
_RETRY_SECONDS = 0.2
# The last tables open this far into the ramp, so that all are playing when it ends.
_OPENING_FRACTION = 0.75


class SharePlayer:
    def __init__(
        self,
        record: LoadRecord,
        worker: str,
        meter: Meter,
        stream: PlayStream,
        chooser: Chooser,
    ) -> None:
        self.timetable = Timetable.of(record)
        self._record = record
        self._plan = record.load.plan
        self._period = self._plan.tables / self._plan.rate if self._plan.rate else 0.0
        self._setup = setup_of(self._plan.settings)
        self._worker = worker
        self._meter = meter
        self._stream = stream
        self._chooser = chooser

    async def keep_playing(self, slot: int) -> None:
        place = slot / self._plan.tables
        opens = self.timetable.ramp + place * _OPENING_FRACTION * self._plan.ramp_seconds
        await self._wait_until(opens)
        dues = self._dues(place)
        with suppress(FlipdeckError):
            for game in count():
                table_id = load_table_id(self._record.load.id, slot, game)
                if time.time() >= self.timetable.end and not await self._exists(table_id):
                    return
                await self._play(table_id, dues)

    async def _wait_until(self, moment: float) -> None:
        # In steps, because the test may be stopped meanwhile.
        while (wait := min(moment, self.timetable.end) - time.time()) > 0:
            await asyncio.sleep(min(max(wait, 0.001), 5))

    def _dues(self, place: float) -> Iterator[float]:
        """When each move is due. At a fixed rate, the slots' turns are spread evenly over one period."""
        if not self._period:
            yield from iter(time.time, None)
        origin = self.timetable.ramp + place * self._period
        for turn in count(math.ceil((time.time() - origin) / self._period)):
            yield origin + turn * self._period

    async def _play(self, table_id: str, dues: Iterator[float]) -> None:
        request = api.CreateTableRequest(
            settings=self._plan.settings,
            load_table_id=table_id,
            seat_token=id_from(self._record.secret, table_id, length=32),
        )
        grant, update = await self._persistently(lambda: self._stream.create(request))
        token = grant.seat_token
        with self._spectators(table_id):
            while update.view.legal:
                due = next(dues)
                if self._period:
                    await self._wait_until(due)
                if time.time() >= self.timetable.end and not self._plan.finish:
                    leave = api.LeaveTableRequest(table_id=table_id, seat_token=token)
                    await self._persistently(partial(self._stream.leave, leave))
                    return
                update = await self._move(table_id, token, update, due)

    async def _move(self, table_id: str, token: str, update: Update, due: float) -> Update:
        move = api.ActRequest(
            table_id=table_id,
            seat_token=token,
            version=update.version,
            move=await self._chooser.move_for(update, self._setup),
            command_id=f"{self._worker}.{update.version}",
        )
        try:
            update = await self._persistently(lambda: self._stream.act(move))
        except (Conflict, NotNow):
            # The timer, or a worker that has taken this share over, moved first.
            latest = api.GetTableRequest(table_id=table_id, seat_token=token)
            return await self._persistently(lambda: self._stream.get(latest))
        meter, timetable, now = self._meter, self.timetable, time.time()
        meter.acknowledged[table_id].append(update.version)
        meter.moves += timetable.start <= now < timetable.end
        meter.games += update.table.phase == PHASE_FINISHED
        if timetable.start <= due < timetable.end:
            meter.latencies[bucket_of(now - due)] += 1
        return update

    async def _exists(self, table_id: str) -> bool:
        async def look() -> bool:
            with suppress(NotFound):
                return bool(await self._stream.get(api.GetTableRequest(table_id=table_id)))
            return False

        return await self._persistently(look)

    async def _persistently(self, attempt: Callable[[], Awaitable[T]]) -> T:
        """Counts every failure, and tries again after those that may pass."""
        began = time.time()
        while True:
            try:
                return await attempt()
            except FlipdeckError as error:
                self._meter.errors[error.reason] += 1
                now, end = time.time(), self.timetable.end
                if now >= max(end, began) + _GRACE_SECONDS:
                    raise
                if isinstance(error, Exhausted) and (error.retry_seconds or now < end):
                    await asyncio.sleep(error.retry_seconds or 1)
                elif isinstance(error, Unavailable):
                    await asyncio.sleep(_RETRY_SECONDS)
                else:
                    raise

    @contextmanager
    def _spectators(self, table_id: str) -> Iterator[None]:
        """One whose watch fails is counted as an error, and is back for the next game."""

        def heard(news: Update | FlipdeckError) -> None:
            if isinstance(news, FlipdeckError):
                self._meter.errors[news.reason] += 1
            else:
                self._meter.spectator_updates += 1

        tags = [
            self._stream.watch(api.WatchRequest(table_id=table_id), heard)
            for _ in range(self._plan.spectators)
        ]
        try:
            yield
        finally:
            for tag in tags:
                self._stream.unwatch(tag)
