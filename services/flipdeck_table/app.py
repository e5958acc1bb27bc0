"""Wires the table service together. Its port is also the one address that clients need."""

from functools import partial

import structlog

from flipdeck.eventlog.archive.archiver import Archiver
from flipdeck.eventlog.connection import connect
from flipdeck.eventlog.damage import DAMAGED_COUNTER
from flipdeck.eventlog.room import check_room_for_tables
from flipdeck.games.registry import installed
from flipdeck.runtime.clock import system_clock
from flipdeck.runtime.service import Service
from flipdeck.runtime.settings import Settings
from flipdeck.v1 import (
    advice_pb2,
    audit_service_pb2,
    bot_service_pb2,
    load_service_pb2,
    review_pb2,
    stats_service_pb2,
)
from flipdeck.v1.cluster_service_pb2_grpc import add_ClusterServiceServicer_to_server
from flipdeck.v1.feed_service_pb2_grpc import add_FeedServiceServicer_to_server
from flipdeck.v1.player_service_pb2_grpc import add_PlayerServiceServicer_to_server
from flipdeck.v1.replica_report_service_pb2_grpc import add_ReplicaReportServiceServicer_to_server
from flipdeck.v1.stats_service_pb2_grpc import StatsServiceStub
from flipdeck.v1.support_service_pb2_grpc import add_SupportServiceServicer_to_server
from flipdeck.v1.table_service_pb2_grpc import add_TableServiceServicer_to_server
from flipdeck_table.api.feed_handlers import FeedHandlers
from flipdeck_table.api.handlers import Handlers
from flipdeck_table.api.moves import Moves
from flipdeck_table.api.relay import Relay
from flipdeck_table.cluster.handlers import ClusterHandlers, ReplicaReportHandlers
from flipdeck_table.cluster.sampler import Sampler
from flipdeck_table.commands.executor import Executor
from flipdeck_table.commands.follow_ups import FollowUps
from flipdeck_table.commands.invitees import Invitees
from flipdeck_table.commands.matching import Matcher
from flipdeck_table.commands.opening import Opener
from flipdeck_table.commands.table_cache import TableCache
from flipdeck_table.limits import Rates, Streams, TableCapacity
from flipdeck_table.metrics import Metrics, archive_gauges, gauges, noted_lag_gauges
from flipdeck_table.players.handlers import PlayerHandlers, Records
from flipdeck_table.players.identity import Identities
from flipdeck_table.players.linking import Linker
from flipdeck_table.players.logins import Logins
from flipdeck_table.players.profile_cache import ProfileCache
from flipdeck_table.players.withdrawals import Withdrawals
from flipdeck_table.support.directory import Directory
from flipdeck_table.support.handlers import SupportHandlers
from flipdeck_table.timers.alarms import AlarmHandler
from flipdeck_table.timers.attendance import Attendance
from flipdeck_table.timers.uptime import Uptime
from flipdeck_table.watching.absent_hosts import AbsentHosts
from flipdeck_table.watching.followers import Followers
from flipdeck_table.watching.presence import Presence
from flipdeck_table.watching.watches import Watches

logger = structlog.get_logger()


async def serve(settings: Settings) -> None:
    async with (
        Service("table", settings) as service,
        service.reaching("NATS", partial(connect, settings, waits=False)) as log,
        service.channel(settings.bot_address) as bot,
        service.channel(settings.stats_address) as stats,
    ):
        await service.wait_for("NATS", log.reset_unset_limits)
        await service.wait_for("NATS", log.profile_bucket.move)
        for name, error in installed().broken.items():
            logger.error("a game does not load", game=name, cause=error.message, detail=error.detail)
        rates, streams, metrics = Rates(settings.calls_per_second), Streams(settings.max_streams), Metrics()
        profile_cache, presence = ProfileCache(log.profiles), Presence(log.presence)
        logins = Logins(settings) if settings.jwks_url else None
        identities, records = (
            Identities(log.profiles, profile_cache, logins, settings),
            Records(stats, settings, log.secret),
        )
        store, clock = log.tables, system_clock
        cache = TableCache(store, profile_cache, settings)
        follow_ups = FollowUps(log.alarms, log.seat_jobs, metrics, clock)
        executor = Executor(store, cache, follow_ups, metrics, clock)
        opener = Opener(store, cache, executor, TableCapacity(log.alarms, store, settings).check, clock)
        uptime = Uptime(clock)
        invitees, attendance = Invitees(log.profiles, records), Attendance(presence, uptime, clock)
        hosts = AbsentHosts(executor, settings.host_seconds, clock)
        followers = Followers(store, cache, follow_ups, presence, hosts)
        service.telemetry.metrics += [*metrics.all, DAMAGED_COUNTER]
        service.poll(lambda: gauges(log, streams))
        service.poll(lambda: noted_lag_gauges(log), "measuring the lag")
        handlers = Handlers(
            settings=settings,
            identities=identities,
            records=records,
            cache=cache,
            executor=executor,
            moves=Moves(executor, presence, metrics),
            opener=opener,
            matcher=Matcher(
                log.matches, cache, executor, opener, invitees, attendance, settings.quick_match_board
            ),
            watching=Watches(cache, streams, followers, follow_ups, presence),
            presence=presence,
            rates=rates,
            streams=streams,
            tracing=service.telemetry.tracing,
            ended_calls=service.ended_calls,
            stats=StatsServiceStub(stats),
        )
        service.add(add_TableServiceServicer_to_server, handlers)
        players = PlayerHandlers(identities, records, rates, log.secret, Linker(log.profiles, store.stream))
        service.add(add_PlayerServiceServicer_to_server, players)
        directory = Directory(log.profiles, records, settings.jwt_issuer)
        support = SupportHandlers(log.secret, directory, log.profiles, records, cache, executor, rates)
        service.add(add_SupportServiceServicer_to_server, support)
        service.spawn("profiles", profile_cache.run)
        service.spawn("erasure", log.profiles.keep_erasing)
        service.spawn(
            "withdrawals", Withdrawals(log.profiles, profile_cache, executor, records.open_tables).serve
        )
        if logins:
            service.spawn("logins", logins.run)
            # Guests, seat tokens and the known keys still work, and every replica has the same provider.
            service.health_check("logins", logins.check, stops_calls=False)
        service.spawn("presence", presence.run)
        alarm_handler = AlarmHandler(store, cache, executor, follow_ups, uptime, attendance, clock)
        service.spawn("uptime", lambda: uptime.track(store))
        service.spawn("alarms", lambda: alarm_handler.serve(log.alarms.queue))
        # Apart from the players' streams, so that these can never use those up.
        relayed = Streams(max(settings.max_streams // 4, 1))
        to_bot = Relay("bot", bot, identities.admit, rates, relayed)
        # With limits of its own, so that advice never queues behind reviews, which can take seconds.
        to_reviews = Relay("bot", bot, identities.admit, rates, relayed)
        to_stats = Relay("stats", stats, identities.admit, rates, relayed)
        for relay, upstream in (
            (to_bot, bot_service_pb2.DESCRIPTOR.services_by_name["BotService"]),
            (to_bot, advice_pb2.DESCRIPTOR.services_by_name["AdviceService"]),
            (to_bot, load_service_pb2.DESCRIPTOR.services_by_name["LoadService"]),
            (to_reviews, review_pb2.DESCRIPTOR.services_by_name["ReviewService"]),
            (to_stats, audit_service_pb2.DESCRIPTOR.services_by_name["AuditService"]),
            (to_stats, stats_service_pb2.DESCRIPTOR.services_by_name["StatsService"]),
        ):
            service.add_methods(upstream.full_name, relay.methods(upstream))
        service.add(add_FeedServiceServicer_to_server, FeedHandlers(log.secret, identities, to_stats, rates))
        service.spawn("usage", lambda: log.usage.answer(service.name))
        sampler = Sampler(log, service.reporter.id)
        service.spawn("sampler", sampler.run)
        service.spawn("reports", partial(service.reporter.run, log.replica_reports.announce))
        cluster = ClusterHandlers(settings, identities, sampler.history, rates, relayed)
        service.add(add_ClusterServiceServicer_to_server, cluster)
        reports = ReplicaReportHandlers(settings, log.replica_reports)
        service.add(add_ReplicaReportServiceServicer_to_server, reports)
        service.spawn("watermarks", log.roster.rewinds.keep_watching)
        service.on_stop(log.roster.rewinds.watch)
        service.health_check("NATS", log.check)
        service.health_check("streams", log.roster.check, stops_calls=False)
        service.health_check("room", partial(check_room_for_tables, log), stops_calls=False)
        service.health_check("archive", log.tables.archive.check, stops_calls=False)
        if settings.archive_url:
            archiver = Archiver(log, settings.archive_after_seconds)
            service.spawn("archiver", archiver.run)
            service.poll(lambda: archive_gauges(archiver), "measuring the archive")
        await service.run()
