"""Wires the table service together. Its port is also the one address that clients need."""

from flipdeck.log.connection import connect
from flipdeck.runtime.service import Service
from flipdeck.runtime.settings import Settings
from flipdeck.v1 import advice_pb2, audit_service_pb2, bot_service_pb2, load_service_pb2, stats_service_pb2
from flipdeck.v1.stats_service_pb2_grpc import StatsServiceStub
from flipdeck.v1.table_service_pb2_grpc import add_TableServiceServicer_to_server
from flipdeck_table.gauges import table_gauges
from flipdeck_table.handlers import Handlers
from flipdeck_table.limits import Rates, Streams, Turnstile
from flipdeck_table.opening import Opener
from flipdeck_table.relay import Relay
from flipdeck_table.seats import Seats
from flipdeck_table.tables import Tables
from flipdeck_table.timekeeper import Timekeeper
from flipdeck_table.watching import Watching


async def serve(settings: Settings) -> None:
    async with (
        Service("table", settings) as service,
        connect(settings) as log,
        service.channel(settings.bot_address) as bot,
        service.channel(settings.stats_address) as stats,
    ):
        tables, streams = Tables(log, settings), Streams(settings.max_streams)
        watching = Watching(log.tables, tables, streams)
        seats = Seats(tables, watching)
        service.telemetry.metrics += (seats.moves, seats.durations, tables.conflicts, tables.games)
        service.poll(lambda: table_gauges(log, streams))
        handlers = Handlers(
            settings=settings,
            tables=tables,
            opener=Opener(log, tables, settings),
            seats=seats,
            watching=watching,
            rates=Rates(settings.calls_per_second),
            turnstile=Turnstile(),
            streams=streams,
            tracing=service.telemetry.tracing,
            stats=StatsServiceStub(stats),
        )
        service.add(add_TableServiceServicer_to_server, handlers)
        service.spawn("timekeeper", Timekeeper(log, tables, settings).run)
        for relay, upstream in (
            (Relay("bot", bot), bot_service_pb2.DESCRIPTOR.services_by_name["BotService"]),
            (Relay("bot", bot), advice_pb2.DESCRIPTOR.services_by_name["AdviceService"]),
            (Relay("bot", bot), load_service_pb2.DESCRIPTOR.services_by_name["LoadService"]),
            (Relay("stats", stats), audit_service_pb2.DESCRIPTOR.services_by_name["AuditService"]),
            (Relay("stats", stats), stats_service_pb2.DESCRIPTOR.services_by_name["StatsService"]),
        ):
            service.add_methods(upstream.full_name, relay.methods(upstream))
        await service.run()
