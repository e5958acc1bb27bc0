"""What the full-screen and line-by-line displays share: running their tasks, and starting the game."""

import asyncio
from collections.abc import Coroutine
from typing import Any, TypeVar

from flipdeck.client.seat import AsyncSeat
from flipdeck.errors import FlipdeckError
from flipdeck.runtime.tasks import cancel

T = TypeVar("T")


async def until_one_ends(*jobs: Coroutine[Any, Any, T]) -> T:
    """If several end at once, the result is that of the first in the list."""
    tasks = [asyncio.create_task(job) for job in jobs]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        results = [task.result() for task in tasks if task in done]
        return results[0]
    finally:
        await cancel(*tasks)


async def start(seat: AsyncSeat) -> None:
    """Starts the game, unless it has just started, closed or passed to another host."""
    try:
        await seat.start()
    except FlipdeckError as error:
        if error.reason not in ("ALREADY_STARTED", "TABLE_CLOSED", "NOT_HOST"):
            raise
