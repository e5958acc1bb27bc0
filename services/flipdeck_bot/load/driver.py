"""Takes shares of load tests from the queue, plays them, and writes their reports to the log meanwhile."""

import asyncio
from contextlib import suppress

import grpc

from flipdeck.client.play_stream import PlayStream
from flipdeck.errors import NotFound, Unavailable
from flipdeck.ids import new_id
from flipdeck.log.loads import LoadLog
from flipdeck.log.queue import Job
from flipdeck.runtime.retry import retry
from flipdeck.runtime.tasks import running
from flipdeck.runtime.tokens import Metadata
from flipdeck_bot.choosing import Chooser
from flipdeck_bot.load.meter import Meter
from flipdeck_bot.load.plan import Timetable, share_count
from flipdeck_bot.load.share_player import SharePlayer

MOST_SHARES = 200
REPORT_SECONDS = 0.5


class Drivers:
    def __init__(self, log: LoadLog, table: grpc.aio.Channel, chooser: Chooser, metadata: Metadata) -> None:
        self._log = log
        self._table = table
        self._chooser = chooser
        self._metadata = metadata
        self._worker = new_id()[:6]

    async def run(self) -> None:
        # One at a time, so that replicas take turns.
        await self._log.shares.serve(self._drive, MOST_SHARES, at_once=1)

    async def _drive(self, job: Job) -> None:
        load_id, number = job.part
        # A test that has been deleted has nothing left to do.
        with suppress(NotFound):
            record, meter = await self._log.get(load_id), Meter(self._log, load_id, self._worker)
            plan = record.load.plan
            async with PlayStream(self._table, self._metadata) as stream:
                player = SharePlayer(record, self._worker, meter, stream, self._chooser)
                slots = range(number, plan.tables, share_count(plan))
                async with running(asyncio.gather(*map(player.keep_playing, slots))) as playing:
                    while not (await asyncio.wait([playing], timeout=REPORT_SECONDS))[0]:
                        with suppress(Unavailable):
                            player.timetable = Timetable.of(await self._log.get(load_id))
                            await meter.report()
                    playing.result()
            await retry(lambda: meter.report(number), REPORT_SECONDS)
        await job.done()
