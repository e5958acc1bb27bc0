"""Plays bots' seats at live tables, over gRPC like any client, and from the same view as a person gets."""

import asyncio
import secrets
from collections import defaultdict

import structlog

from flipdeck.client.play_stream import PlayStream
from flipdeck.errors import Conflict, NotFound, NotNow, Unavailable
from flipdeck.games.generator import Generator
from flipdeck.log.queue import Job, Queue
from flipdeck.outside.catalog import OutsideBot, bot_named
from flipdeck.outside.protocol import ChooseMove
from flipdeck.outside.sandbox import BotFailed, Sandbox
from flipdeck.strategies.registry import cautious_bot
from flipdeck.v1.log_pb2 import SeatJob
from flipdeck.v1.table_pb2 import Update
from flipdeck.v1.table_service_pb2 import ActRequest, GetTableRequest
from flipdeck.wire.views import setup_of, view_of

MOST_TABLES = 10_000
_RETRY_SECONDS = 0.25

logger = structlog.get_logger()


def _seed(update: Update) -> int:
    """At a table with a chosen seed the bots repeat themselves too, so that a client's test can."""
    table = update.table
    if not table.deal.chosen_seed:
        return secrets.randbits(64)
    return int(table.deal.seed_hash[:8], 16) << 32 | len(table.rounds) << 16 | update.view.draw_pile


class SeatPlayer:
    def __init__(self, jobs: Queue, stream: PlayStream) -> None:
        self._jobs = jobs
        self._stream = stream
        # One for each outside bot, so that a slow one holds up only its own tables.
        self._sandboxes: defaultdict[str, Sandbox] = defaultdict(Sandbox)

    async def run(self) -> None:
        try:
            await self._jobs.serve(self._handle, MOST_TABLES)
        finally:
            await asyncio.gather(*(sandbox.close() for sandbox in self._sandboxes.values()))

    async def _handle(self, job: Job) -> None:
        try:
            await self._play(SeatJob.FromString(job.data))
        except Unavailable:
            await job.later(_RETRY_SECONDS)
            return
        except (Conflict, NotNow, NotFound):
            # Somebody else has moved, and whoever did has also called the bots if they are needed.
            pass
        await job.done()

    async def _play(self, job: SeatJob) -> None:
        update = await self._stream.get(GetTableRequest(table_id=job.table_id, seat_token=job.bot_token))
        while update.view.legal:
            if pace := update.table.settings.bot_pace_seconds:
                await asyncio.sleep(pace)
            move = ActRequest(
                table_id=job.table_id,
                seat_token=job.bot_token,
                version=update.version,
                move=await self._move_for(update),
                # If two workers have the table, one must lose and stop, so their ids must differ.
                command_id=secrets.token_urlsafe(6),
            )
            update = await self._stream.act(move)

    async def _move_for(self, update: Update) -> str:
        """The move of the bot whose view this is. If an outside bot fails, the people's game goes on."""
        table, view, seed = update.table, view_of(update), _seed(update)
        setup = setup_of(table.settings)
        named = bot_named(table.players[view.seat - 1].bot, setup.spec)
        if isinstance(named, OutsideBot):
            try:
                return (await self._sandboxes[named.name].ask(ChooseMove(named, view, seed))).decode()
            except BotFailed as failure:
                logger.error("bot failed", table=table.id, reason=str(failure))
            bot = cautious_bot(setup.spec)
        else:
            bot = named.bot
        return setup.spec.notation.move_text(bot.choose(setup.game_from(view), Generator(seed)))
