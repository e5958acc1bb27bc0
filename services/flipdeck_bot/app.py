"""Wires the bot service together."""

from flipdeck.client.play_stream import PlayStream
from flipdeck.log.connection import connect
from flipdeck.runtime.service import Service
from flipdeck.runtime.settings import Settings
from flipdeck.v1.bot_service_pb2_grpc import add_BotServiceServicer_to_server
from flipdeck_bot.handlers import Handlers
from flipdeck_bot.seats import SeatPlayer
from flipdeck_bot.steward import Steward
from flipdeck_bot.worker import Worker


async def serve(settings: Settings) -> None:
    async with (
        Service("bot", settings) as service,
        connect(settings) as log,
        service.channel(settings.table_address) as table,
        PlayStream(table) as stream,
    ):
        service.add(add_BotServiceServicer_to_server, Handlers(settings, log))
        service.spawn("steward", Steward(log).run)
        service.spawn("worker", Worker(log).run)
        service.spawn("seats", SeatPlayer(log.seat_jobs.queue, stream).run)
        await service.run()
