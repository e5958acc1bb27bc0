"""Finds a bot's habits in many games, on several cores. Their number does not change the result."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from functools import partial

from flipdeck.advice.reviews.habits import Habits
from flipdeck.files.game_logs import ExportedGame
from flipdeck.runtime.processes import Processes

# About this many games take as long as starting a process, so they are reviewed in this one.
FIRST_GAMES = 12
_BUSY = ("REVIEWS_BUSY", "Too many reviews are waiting.")
_LOST = ("REVIEW_LOST", "A process ended while it was reviewing a game. Try again.")


async def habits_in(
    entries: AsyncIterator[ExportedGame], bot: str, most: int, cores: int
) -> tuple[Habits, int]:
    """Reads at most `most` games, and also says how many it read."""
    habits, read = Habits(bot), 0
    # Games differ in length, so several wait for each core. They are added up in the order read.
    most_waiting = 8 * cores
    waiting: deque[asyncio.Task[Habits]] = deque()
    async with Processes(cores, most_waiting, _BUSY, _LOST) as pool:
        try:
            while read < most and (entry := await anext(entries, None)):
                read += 1
                if cores == 1 or read <= FIRST_GAMES:
                    habits.merge(_of_one_game(bot, entry))
                    continue
                if len(waiting) == most_waiting:
                    habits.merge(await waiting.popleft())
                waiting.append(asyncio.create_task(pool.run(partial(_of_one_game, bot, entry))))
            while waiting:
                habits.merge(await waiting.popleft())
        finally:
            for job in waiting:
                job.cancel()
            await asyncio.gather(*waiting, return_exceptions=True)
    return habits, read


def _of_one_game(bot: str, entry: ExportedGame) -> Habits:
    habits = Habits(bot)
    habits.add(entry)
    return habits
