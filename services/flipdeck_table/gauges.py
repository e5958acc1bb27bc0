"""The levels that a table replica reports. The queues are among them because there may be no bot to ask."""

from flipdeck.log.connection import Log
from flipdeck.runtime.metrics import Gauge
from flipdeck_table.limits import Streams


class Gauges:
    def __init__(self, log: Log, streams: Streams) -> None:
        self._log = log
        self._streams = streams
        self._queues = {
            "batches": log.batch_jobs.queue(),
            "seats": log.seat_jobs.queue,
            "alarms": log.alarms.queue,
            "load": log.loads.shares,
        }
        self._open_streams = Gauge("flipdeck_open_streams", "Watches and Play streams on this replica.")
        self._open_tables = Gauge("flipdeck_open_tables", "Open tables, over all replicas.")
        self._depth = Gauge("flipdeck_queue_depth", "Jobs that wait or are being done.", ("queue",))
        self._bytes = Gauge("flipdeck_log_bytes", "What a stream of the log holds.", ("stream",))
        self._limits = Gauge("flipdeck_log_limit_bytes", "What a stream of the log may hold.", ("stream",))
        self.all = (self._open_streams, self._open_tables, self._depth, self._bytes, self._limits)

    async def measure(self) -> None:
        log = self._log
        self._open_streams.values[()] = self._streams.open
        self._open_tables.values[()] = await log.alarms.count()
        for name, queue in self._queues.items():
            self._depth.values[(name,)] = await queue.depth()
        for stream in (log.tables.stream, log.tables.load_stream, log.loads.stream, log.arena.stream):
            usage = await stream.usage()
            self._bytes.values[(stream.name,)] = usage.bytes
            self._limits.values[(stream.name,)] = usage.limit
