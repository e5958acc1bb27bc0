"""Audits a load test: its reports against the log, and the log against Postgres.

The order of reading makes that exact even while tables are being played. Reports come first, so each move in
them was stored before the rest is read. The rows come with their position, and the log is read to just there.
"""

import asyncio
import time
from collections.abc import AsyncIterator

from flipdeck.errors import NotNow, Unavailable
from flipdeck.log.connection import Log
from flipdeck.log.loads import reports_in
from flipdeck.log.reader import Entry, StreamPosition, StreamReader
from flipdeck.log.tables import table_id_of
from flipdeck.v1.audit_service_pb2 import AuditLoadResponse
from flipdeck.v1.load_log_pb2 import LoadRecord
from flipdeck.v1.log_pb2 import Commit
from flipdeck_stats import positions
from flipdeck_stats.database import Database
from flipdeck_stats.ledger import Ledger
from flipdeck_stats.live_tables import LOAD
from flipdeck_stats.load_projection import OF_LOAD

PATIENCE_SECONDS = 60.0
_PAUSE_SECONDS = 0.1
# Other calls get their turn after this many commits or tables.
_AT_A_TIME = 512
_ROWS = f"SELECT table_id, version, events FROM load_states JOIN load_tables USING (table_id) WHERE {OF_LOAD}"


class Auditor:
    def __init__(self, log: Log, database: Database, patience: float = PATIENCE_SECONDS) -> None:
        self._log = log
        self._database = database
        self._patience = patience

    async def audit(self, load_id: str) -> AuditLoadResponse:
        record, ledger = await self._log.loads.get(load_id), Ledger()
        await self._enter_reports(ledger, record)
        projected = await self._enter_rows(ledger, load_id)
        await self._enter_commits(ledger, record, projected)
        for count, table_id in enumerate(ledger.table_ids()):
            ledger.settle(table_id)
            if count % _AT_A_TIME == 0:
                await asyncio.sleep(0)
        # If the test was deleted meanwhile, its moves must not pass for lost.
        await self._log.loads.get(load_id)
        return ledger.verdict

    async def _enter_reports(self, ledger: Ledger, record: LoadRecord) -> None:
        head = (await self._log.loads.stream.info()).state.last_seq
        async with self._log.loads.reports(record) as reader:
            async for entries in _up_to(reader, head):
                for report in reports_in(entries, record.load.id):
                    ledger.enter_report(report)
                    await asyncio.sleep(0)

    async def _enter_rows(self, ledger: Ledger, load_id: str) -> int:
        """Waits for the projection to pass the head, and returns the sequence that the rows stand at."""
        stream = self._log.tables.load_stream
        head, deadline = (await stream.info()).state.last_seq, time.monotonic() + self._patience
        while True:
            async with self._database.snapshot() as db:
                projected = max(await positions.sequence_of(db, LOAD, stream.name), 0)
                if projected >= head:
                    async for row in db.cursor(_ROWS, load_id, prefetch=_AT_A_TIME):
                        ledger.enter_row(*row)
                    return projected
                if failure := await positions.failure_of(db, LOAD):
                    message = f"The projection of load tests has stopped. {failure.rstrip('.')}."
                    raise NotNow("PROJECTION_STOPPED", message)
            if time.monotonic() > deadline:
                raise Unavailable(
                    "PROJECTION_BEHIND",
                    f"After {self._patience:g} seconds Postgres is still {head - projected:,} entries behind "
                    f"the log, so load test {load_id} cannot be audited yet. Try again.",
                )
            await asyncio.sleep(_PAUSE_SECONDS)

    async def _enter_commits(self, ledger: Ledger, record: LoadRecord, last: int) -> None:
        prefix = f"load-{record.load.id}-"
        async with StreamReader(self._log.tables.load_stream, StreamPosition(record.tables_after)) as reader:
            async for entries in _up_to(reader, last):
                for entry in entries:
                    if (table_id := table_id_of(entry.subject)).startswith(prefix):
                        ledger.enter_commit(table_id, Commit.FromString(entry.data))


async def _up_to(reader: StreamReader, last: int) -> AsyncIterator[list[Entry]]:
    while reader.position.sequence < last:
        entries = [entry for entry in (await reader.read(wait=0)).entries if entry.sequence <= last]
        for start in range(0, len(entries), _AT_A_TIME):
            yield entries[start : start + _AT_A_TIME]
            await asyncio.sleep(0)
