"""flipdeck.v1.LoadService. A test's progress is the sum of its reports in the log, so any replica has it."""

import secrets
import time
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import suppress

from flipdeck.errors import NotFound
from flipdeck.ids import id_for_request
from flipdeck.log.connection import Log
from flipdeck.log.loads import reports_in
from flipdeck.runtime.handlers import Context
from flipdeck.runtime.retry import Attempts
from flipdeck.runtime.settings import Settings
from flipdeck.runtime.tokens import require_admin
from flipdeck.v1 import load_service_pb2 as api
from flipdeck.v1.load_log_pb2 import LoadRecord, LoadReport
from flipdeck.v1.load_service_pb2_grpc import LoadServiceServicer
from flipdeck_bot.load.driver import REPORT_SECONDS
from flipdeck_bot.load.latencies import quantile_ms
from flipdeck_bot.load.plan import Timetable, checked, share_count

# How long a deletion waits for the workers to stop, so that they do not write after the purge.
_STOPPING_SECONDS = 20


class LoadHandlers(LoadServiceServicer):
    def __init__(self, settings: Settings, log: Log) -> None:
        self._settings = settings
        self._log = log

    async def StartLoad(self, request: api.StartLoadRequest, context: Context) -> api.StartLoadResponse:
        require_admin(self._settings, context)
        record = LoadRecord(
            load=api.Load(id=id_for_request("load", request.request_id), plan=checked(request.plan)),
            secret=secrets.token_hex(),
            tables_after=await self._log.tables.load_stream.head(),
            reports_after=await self._log.loads.stream.head(),
        )
        record.load.start_time.GetCurrentTime()
        return api.StartLoadResponse(
            load=(await self._log.loads.start(record, share_count(record.load.plan))).load
        )

    async def WatchLoad(
        self, request: api.WatchLoadRequest, context: Context
    ) -> AsyncIterator[api.WatchLoadResponse]:
        record, sums = await self._log.loads.get(request.load_id), _Sums()
        async with self._log.loads.reports(record) as reader:
            async for _ in Attempts(REPORT_SECONDS):
                async for chunk in reader.catch_up():
                    for report in reports_in(chunk.entries, request.load_id):
                        sums.add(report)
                yield (response := sums.response(await self._log.loads.get(request.load_id)))
                if response.complete:
                    return

    async def StopLoad(self, request: api.StopLoadRequest, context: Context) -> api.StopLoadResponse:
        require_admin(self._settings, context)
        await self._log.loads.stop(request.load_id, round(time.time() * 1000))
        return api.StopLoadResponse()

    async def DeleteLoad(self, request: api.DeleteLoadRequest, context: Context) -> api.DeleteLoadResponse:
        # A retry may find the test already gone.
        with suppress(NotFound):
            await self.StopLoad(api.StopLoadRequest(load_id=request.load_id), context)
            async for _ in Attempts(REPORT_SECONDS / 2, patience=_STOPPING_SECONDS):
                if not await self._log.loads.is_under_way(request.load_id):
                    break
            head = await self._log.tables.load_stream.head()
            is_alone = await self._log.loads.count() == 1
            await self._log.tables.delete_load(request.load_id, head if is_alone else 0)
            await self._log.loads.delete(request.load_id)
        return api.DeleteLoadResponse()


class _Sums:
    def __init__(self) -> None:
        self._moves = self._acknowledged = self._games = self._spectator_updates = 0
        self._latencies: Counter[int] = Counter()
        self._errors: Counter[str] = Counter()
        self._workers: set[str] = set()
        self._finished: set[int] = set()

    def add(self, report: LoadReport) -> None:
        self._moves += report.moves
        self._acknowledged += sum(len(table.versions) for table in report.acknowledged)
        self._games += report.games
        self._spectator_updates += report.spectator_updates
        self._latencies.update(dict(report.latencies))
        self._errors.update(dict(report.errors))
        self._workers.add(report.worker)
        self._finished.update(report.finished_shares)

    def response(self, record: LoadRecord) -> api.WatchLoadResponse:
        timetable = Timetable.of(record)
        return api.WatchLoadResponse(
            load=record.load,
            seconds=max(min(time.time(), timetable.end) - timetable.start, 0),
            moves=self._moves,
            acknowledged=self._acknowledged,
            games=self._games,
            spectator_updates=self._spectator_updates,
            p50_ms=quantile_ms(self._latencies, 0.5),
            p99_ms=quantile_ms(self._latencies, 0.99),
            max_ms=quantile_ms(self._latencies, 1),
            errors=self._errors,
            workers=len(self._workers),
            complete=len(self._finished) == share_count(record.load.plan),
        )
