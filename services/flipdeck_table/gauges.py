"""The gauges that a table replica reports. They include the bots' queues, since no bot may be running."""

from prometheus_client.core import GaugeMetricFamily

from flipdeck.log.connection import Log
from flipdeck.runtime.metrics import gauge
from flipdeck_table.limits import Streams


async def table_gauges(log: Log, streams: Streams) -> list[GaugeMetricFamily]:
    depths = {
        "batches": await log.batch_jobs.queue().depth(),
        "seats": await log.seat_jobs.queue.depth(),
        "alarms": await log.alarms.queue.depth(),
        "load": await log.loads.shares.depth(),
    }
    sizes, limits = {}, {}
    for stream in (log.tables.stream, log.tables.load_stream, log.loads.stream, log.arena.stream):
        _, sizes[stream.name], limits[stream.name] = await stream.usage()
    return [
        GaugeMetricFamily("flipdeck_open_streams", "Watches and Play streams on this replica.", streams.open),
        GaugeMetricFamily(
            "flipdeck_open_tables", "Open tables, over all replicas.", await log.alarms.count()
        ),
        gauge("flipdeck_queue_depth", "Jobs that wait or are being done.", "queue", depths),
        gauge("flipdeck_log_bytes", "What a stream of the log holds.", "stream", sizes),
        gauge("flipdeck_log_limit_bytes", "What a stream of the log may hold.", "stream", limits),
    ]
