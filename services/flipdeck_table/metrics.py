"""What a table replica counts. Its gauges include the queues and the lag, since no bot or stats may run."""

from contextlib import suppress

from prometheus_client.core import GaugeMetricFamily

from flipdeck.errors import FlipdeckError, Unavailable
from flipdeck.eventlog.archive.archiver import Archiver
from flipdeck.eventlog.connection import Log
from flipdeck.eventlog.damage import Damaged
from flipdeck.games.registry import all_games
from flipdeck.runtime.telemetry.metrics import counter, games_counter, gauge, histogram, lag_gauges
from flipdeck.tables.policy import LIVE, LOAD
from flipdeck_table.limits import Streams

# A younger entry may have been projected and not yet noted, so it does not count as lag.
NOTED_WITHIN_SECONDS = 10.0


class Metrics:
    def __init__(self) -> None:
        moves = counter("flipdeck_moves", "Moves that players and bots sent.", outcome=("stored", "refused"))
        self.stored_moves, self._refused_moves = moves.labels("stored"), moves.labels("refused")
        self._failed_moves = counter("flipdeck_failed_moves", "Moves refused through the server's fault.")
        self.durations = histogram("flipdeck_move_duration_seconds", "From a move's arrival to its answer.")
        self.conflicts = counter("flipdeck_conflicts", "Appends that another writer beat.")
        self.games = games_counter(all_games(), LIVE.name, LOAD.name)
        self.all = (moves, self._failed_moves, self.durations, self.conflicts, self.games)

    def count_refusal(self, error: Exception) -> None:
        self._refused_moves.inc()
        if _is_our_fault(error):
            self._failed_moves.inc()


def _is_our_fault(error: Exception) -> bool:
    if not isinstance(error, FlipdeckError) or isinstance(error, Unavailable | Damaged):
        return True
    return error.reason in ("LOG_FULL", "RECORD_TOO_LARGE")


async def gauges(log: Log, streams: Streams) -> list[GaugeMetricFamily]:
    queues = {
        "batches": log.batch_jobs.queue(),
        "seats": log.seat_jobs.queue,
        "alarms": log.alarms.queue,
        "load": log.loads.shares,
    }
    waiting, depths = {}, {}
    for name, queue in queues.items():
        waiting[name], taken = await queue.waiting_and_taken()
        depths[name] = waiting[name] + taken
    sizes, limits = {}, {}
    for stream in (log.tables.stream, log.tables.load_stream, log.loads.stream, log.arena.stream):
        _, sizes[stream.name], limits[stream.name] = await stream.usage()
    losses = {*await log.roster.losses(), *await log.roster.rewinds.noted()}
    lost = {stream.name: int(stream.name in losses) for stream in log.roster.watched}
    return [
        GaugeMetricFamily("flipdeck_open_streams", "Watches and Play streams on this replica.", streams.open),
        GaugeMetricFamily(
            "flipdeck_open_tables", "Open tables, over all replicas.", await log.alarms.count()
        ),
        gauge("flipdeck_queue_depth", "Jobs that wait or are being done.", "queue", depths),
        gauge("flipdeck_queue_waiting", "Jobs that no worker has had yet.", "queue", waiting),
        gauge("flipdeck_log_bytes", "What a stream of the log holds.", "stream", sizes),
        gauge("flipdeck_log_limit_bytes", "What a stream of the log may hold.", "stream", limits),
        gauge("flipdeck_log_lost", "1 if NATS has lost the stream or its end, or else 0.", "stream", lost),
        GaugeMetricFamily(
            "flipdeck_last_backup_timestamp_seconds",
            "When the last good backup began; 0 if there has been none.",
            await log.notes.last_backup(),
        ),
    ]


async def noted_lag_gauges(log: Log) -> list[GaugeMetricFamily]:
    """The projections' lag, from the last progress that `stats` noted."""
    streams = {stream.name: stream for stream in log.streams}
    entries, seconds = {}, {}
    # The health checks report an outage of NATS or of the archive.
    with suppress(FlipdeckError):
        for projection, reached in (await log.notes.progress()).items():
            backlogs = [await streams[name].backlog(reached[name]) for name in reached.keys() & streams]
            late = [(count, age) for count, age in backlogs if age > NOTED_WITHIN_SECONDS]
            entries[projection] = sum(count for count, _ in late)
            seconds[projection] = max((age for _, age in late), default=0.0)
    return lag_gauges(entries, seconds)


async def archive_gauges(archiver: Archiver) -> list[GaugeMetricFamily]:
    with suppress(FlipdeckError):
        entries, seconds = await archiver.backlog()
        return [
            GaugeMetricFamily("flipdeck_archive_backlog_entries", "Records due and not archived.", entries),
            GaugeMetricFamily("flipdeck_archive_backlog_seconds", "How overdue the oldest is.", seconds),
        ]
    return []
