"""Wires the stats service together."""

from collections import Counter
from contextlib import AsyncExitStack
from functools import partial

from flipdeck.eventlog.connection import connect, connected
from flipdeck.eventlog.damage import DAMAGED_COUNTER
from flipdeck.eventlog.nats.read_only_proxy import ReadOnlyProxy
from flipdeck.runtime.service import Service
from flipdeck.runtime.settings import Settings
from flipdeck.v1.audit_service_pb2 import ProjectionLag
from flipdeck.v1.audit_service_pb2_grpc import add_AuditServiceServicer_to_server
from flipdeck.v1.feed_source_service_pb2_grpc import add_FeedSourceServiceServicer_to_server
from flipdeck.v1.player_records_service_pb2_grpc import add_PlayerRecordsServiceServicer_to_server
from flipdeck.v1.stats_service_pb2_grpc import add_StatsServiceServicer_to_server
from flipdeck_stats.arena.projection import ArenaProjection
from flipdeck_stats.arena.results import Results
from flipdeck_stats.audit.auditor import AuditHandlers, Auditor
from flipdeck_stats.audit.trimmer import Trimmer
from flipdeck_stats.feed.handlers import FeedSourceHandlers
from flipdeck_stats.feed.index import FeedIndex
from flipdeck_stats.feed.load_feeds import LoadFeeds
from flipdeck_stats.feed.projector import FeedProjector
from flipdeck_stats.handlers import StatsHandlers
from flipdeck_stats.players.profile_projection import ProfileProjection
from flipdeck_stats.players.records import PlayerRecords, PlayerRecordsHandlers
from flipdeck_stats.players.scrubbing import keep_scrubbing
from flipdeck_stats.projecting import watermarks
from flipdeck_stats.projecting.database import Database
from flipdeck_stats.projecting.lag import gauges, keep_noting_progress, lags
from flipdeck_stats.projecting.ownership import Ownership
from flipdeck_stats.projecting.projection import Projection
from flipdeck_stats.projecting.projector import Projector, entries_counter
from flipdeck_stats.projecting.rebuild import rebuild
from flipdeck_stats.table_cache import TableCache
from flipdeck_stats.tables.damaged import keep_sweeping, sweep
from flipdeck_stats.tables.games import Games
from flipdeck_stats.tables.history import History
from flipdeck_stats.tables.load_projection import LoadProjection
from flipdeck_stats.tables.projection import LiveProjection
from flipdeck_stats.tables.replays import Replays
from flipdeck_stats.tables.retention import keep_deleting_old_events


async def serve(settings: Settings) -> None:
    async with (
        Service("stats", settings) as service,
        service.reaching("NATS", partial(connect, settings, waits=False)) as log,
        service.reaching("NATS", lambda: connected(ReadOnlyProxy(), settings, waits=False)) as gate,
        AsyncExitStack() as exits,
        Replays(games := Games(log)) as replays,
    ):
        await service.wait_for("NATS", log.profile_bucket.copy)
        cache = TableCache(log.tables, settings.cached_tables)
        arena = ArenaProjection(log)
        others: list[Projection] = [
            LiveProjection(log, cache, settings.live_events_days),
            LoadProjection(log, cache),
            ProfileProjection(log),
        ]
        projections: list[Projection] = [arena, *others]
        database = Database(settings.postgres_url, projections)
        await exits.enter_async_context(service.reaching("Postgres", lambda: database))
        entries = entries_counter()
        service.telemetry.metrics += [arena.games, entries, DAMAGED_COUNTER]
        ownership = Ownership(database)
        feeds = (
            [FeedProjector(log.feed, log.tables, cache, ownership, settings, entries)]
            if settings.feed
            else []
        )
        load_feeds = LoadFeeds(log, cache, ownership, settings, entries)
        service.poll(partial(gauges, database, projections, feeds))
        service.spawn(
            "noting progress", partial(keep_noting_progress, log.notes, database, projections, feeds)
        )
        service.spawn("watermarks", partial(watermarks.keep_watching, log.roster.rewinds, database))
        service.spawn("sharing the projections", ownership.run)
        for projection in projections:
            projector = Projector(database, ownership, projection, service.telemetry.tracing, entries)
            service.spawn(f"{projection.name} projection", projector.run)
        for feed in feeds:
            service.spawn(f"{feed.name} projection", feed.run)
        if settings.feed:
            service.spawn("the feeds of load tests", load_feeds.run)
        if days := settings.live_events_days:
            service.spawn("deleting old events", partial(keep_deleting_old_events, database, days))
        service.spawn("looking for damaged tables", partial(keep_sweeping, log, database, ownership))
        service.spawn("cleaning up after erasures", partial(keep_scrubbing, database, ownership))

        async def rebuild_all() -> Counter[str]:
            # With an arena projection of its own, so that old games are not metered again.
            read = await rebuild(database, [ArenaProjection(log), *others])
            await sweep(log, database)
            return read

        handlers = StatsHandlers(
            settings,
            Results(log, database),
            games,
            replays,
            History(log, database),
            rebuild_all,
        )
        service.add(add_StatsServiceServicer_to_server, handlers)
        records = PlayerRecordsHandlers(log.secret, PlayerRecords(log, database))
        service.add(add_PlayerRecordsServiceServicer_to_server, records)
        auditor = Auditor(log, database)
        service.spawn("trimming load tests", partial(Trimmer(log, database, auditor).run, ownership))

        async def every_lag() -> list[ProjectionLag]:
            return await lags(database, projections, feeds) + await load_feeds.lags()

        audits = AuditHandlers(settings, auditor, every_lag)
        service.add(add_AuditServiceServicer_to_server, audits)
        index = FeedIndex(database, log.tables.stream, LiveProjection.version, ownership.check)
        service.add(add_FeedSourceServiceServicer_to_server, FeedSourceHandlers(log, cache, index))
        service.spawn("usage", lambda: log.usage.answer(service.name))
        service.spawn("reports", partial(service.reporter.run, log.replica_reports.announce))
        service.health_check("NATS", log.check)
        service.health_check("streams", log.roster.check, stops_calls=False)
        service.spawn("the readers' gate", gate.run)
        # Games can still be read from the log.
        service.health_check("Postgres", ownership.check, stops_calls=False)
        service.health_check("archive", log.tables.archive.check, stops_calls=False)
        await service.run()
