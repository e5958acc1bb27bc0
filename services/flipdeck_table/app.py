"""The table service: the one address that clients need."""

from flipdeck.client.channel import open_channel
from flipdeck.runtime.service import Service
from flipdeck.runtime.settings import Settings
from flipdeck.v1 import bot_service_pb2, stats_service_pb2
from flipdeck_table.relay import Relay


async def serve(settings: Settings) -> None:
    async with (
        Service("table", settings) as service,
        open_channel(settings.bot_address) as bot,
        open_channel(settings.stats_address) as stats,
    ):
        for relay, upstream in (
            (Relay("bot", bot), bot_service_pb2.DESCRIPTOR.services_by_name["BotService"]),
            (Relay("stats", stats), stats_service_pb2.DESCRIPTOR.services_by_name["StatsService"]),
        ):
            service.add_methods(upstream.full_name, relay.methods(upstream))
        await service.run()
