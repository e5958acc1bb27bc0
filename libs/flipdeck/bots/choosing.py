"""Chooses a bot's move at a live table, from the same view that a person in its seat would get."""

import asyncio
import random
import zlib
from collections import defaultdict
from collections.abc import Awaitable, Callable

import structlog
from cachetools import LRUCache

from flipdeck.bots.catalog import AnyBot, OutsideBot, bot_named, installed
from flipdeck.bots.custom.protocol import MOST_LIVE_SEATS, ChooseMove, LoadBot
from flipdeck.bots.custom.sandbox import BotFailed, Sandbox
from flipdeck.bots.registry import NamedBot, cautious_bot
from flipdeck.engine.generator import Generator
from flipdeck.engine.spec import Setup
from flipdeck.engine.view import Events, View
from flipdeck.errors import BadInput, Conflict, Unavailable
from flipdeck.packaged.failures import GameFailed
from flipdeck.runtime.retry import Attempts
from flipdeck.v1.table_pb2 import Update
from flipdeck.wire.events import view_events
from flipdeck.wire.views import setup_of, view_of

RETRY_SECONDS = 10.0

logger = structlog.get_logger()

# The table, with its events after a version.
Since = Callable[[int], Awaitable[Update]]


def _seed(update: Update) -> int:
    """At a table with a chosen seed the bots repeat themselves too, so that a client's test can."""
    table = update.table
    if not table.deal.chosen_seed:
        return random.getrandbits(64)
    seed = int(table.deal.seed_hash[:8], 16) << 32 | len(table.rounds) << 16 | update.view.draw_pile
    # In a game of zones, the draw pile may stay the same for a whole round.
    return seed ^ zlib.crc32(b"".join(zone.SerializeToString() for zone in update.view.zones))


def _log_failure(update: Update, reason: str) -> None:
    """Whoever has a private table's id can watch it."""
    table = update.table
    logger.error("bot failed", table="private" if table.settings.private else table.id, reason=reason)


class Chooser:
    def __init__(self) -> None:
        # One for each outside bot, so that a slow one holds up only its own tables.
        # What a bot prints may show its hand, so that must not reach the service's log.
        self._sandboxes: defaultdict[str, Sandbox] = defaultdict(lambda: Sandbox(silent=True))
        # For each of those, the version up to which each of its seats has been told the events.
        self._told: defaultdict[str, LRUCache[str, int]] = defaultdict(lambda: LRUCache(MOST_LIVE_SEATS))
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        # Those that could not start when last tried. Their seats get the cautious move at once.
        self._broken: set[str] = set()

    async def aclose(self) -> None:
        await asyncio.gather(*(sandbox.close() for sandbox in self._sandboxes.values()))

    async def keep_trying_bots(self) -> None:
        """Loads each installed bot once, and then again and again those that could not start."""
        untried = set(installed())
        async for _ in Attempts(RETRY_SECONDS):
            for name in sorted(untried | self._broken):
                await self._try(installed()[name])
            untried.clear()

    async def check(self) -> None:
        """A health check."""
        if self._broken:
            names = ", ".join(sorted(self._broken))
            raise Unavailable("BOT_CANNOT_START", f"Cannot start {names}. The service's log has more.")

    async def move_for(
        self, update: Update, setup: Setup | None = None, since: Since | None = None, as_bot: str = ""
    ) -> str:
        """The move of the seat's bot, or of `as_bot`. If it fails or is gone, the people's game goes on."""
        try:
            setup = setup or setup_of(update.table.settings)
            return await self._choose(update, setup, since, as_bot)
        except (BadInput, GameFailed) as error:
            # This replica lacks the table's game, or has another revision of it. The view is enough to go on.
            _log_failure(update, error.message)
            return random.Random(_seed(update)).choice(update.view.legal)

    async def _choose(self, update: Update, setup: Setup, since: Since | None, as_bot: str) -> str:
        table, seed = update.table, _seed(update)
        named: AnyBot | None = None
        try:
            named = bot_named(as_bot or table.players[update.view.seat - 1].bot, setup.spec)
        except BadInput as error:
            _log_failure(update, error.message)
        # The built-in bots work out for themselves what has been seen.
        view = view_of(update, setup, with_seen=isinstance(named, OutsideBot))
        if isinstance(named, OutsideBot) and (move := await self._ask(named, update, view, seed, since)):
            return move
        game, move_text = setup.game_from(view), setup.spec.notation.move_text
        if isinstance(named, NamedBot):
            try:
                return move_text(named.bot.choose(game, Generator(seed)))
            except GameFailed as failure:
                # Its traceback may name the seat's cards, and the game goes on.
                _log_failure(update, failure.message)
        return move_text(cautious_bot(setup.spec).choose(game, Generator(seed)))

    async def _ask(self, bot: OutsideBot, update: Update, view: View, seed: int, since: Since | None) -> str:
        """Empty if it gives no move."""
        place = f"{update.table.id} {view.seat}"
        if since and bot.name not in self._broken:
            view.events = await self._news(self._told[bot.name], place, update.version, since)
        # Those who wait their turn behind a load that fails do not each try it again.
        async with self._turns[bot.name]:
            if bot.name in self._broken:
                self._told[bot.name].clear()
                return ""
            try:
                return (await self._sandboxes[bot.name].ask(ChooseMove(bot, view, seed, place))).decode()
            except (BotFailed, OSError) as failure:
                # Its instances went with its process.
                self._told[bot.name].clear()
                _log_failure(update, failure.summary if isinstance(failure, BotFailed) else str(failure))
                if isinstance(failure, OSError) or failure.loading:
                    self._broken.add(bot.name)
                return ""

    async def _try(self, bot: OutsideBot) -> None:
        """In a process of its own, so that no table waits for it, and an unused bot takes no memory."""
        sandbox = Sandbox()
        try:
            await sandbox.ask(LoadBot(bot))
        except (BotFailed, OSError) as failure:
            if bot.name not in self._broken:
                logger.error("bot cannot start", bot=bot.name, reason=str(failure))
            self._broken.add(bot.name)
        else:
            self._broken.discard(bot.name)
        finally:
            await sandbox.close()

    async def _news(self, told: LRUCache[str, int], place: str, version: int, since: Since) -> Events:
        """Another replica may have made the last moves, so these go back to the last one made here."""
        last = told.get(place, 0)
        latest = await since(last if last <= version else 0)
        if latest.version != version:
            raise Conflict("STALE_VERSION", "The table has moved on.")
        told[place] = version
        return view_events(latest.events)
