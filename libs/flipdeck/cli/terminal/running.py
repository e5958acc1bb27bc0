"""What the full-screen and line-by-line displays share: running their tasks, and starting the game."""

import asyncio
from collections.abc import Coroutine
from typing import Any

from flipdeck.client.seat import AsyncSeat
from flipdeck.errors import FlipdeckError
from flipdeck.runtime.tasks import cancel


async def until_one_ends(*jobs: Coroutine[Any, Any, None]) -> None:
    tasks = [asyncio.create_task(job) for job in jobs]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        for task in done:
            task.result()
    finally:
        await cancel(*tasks)


async def start(seat: AsyncSeat) -> None:
    """Starts the game, unless the lobby's timer just has."""
    try:
        await seat.start()
    except FlipdeckError as error:
        if error.reason != "ALREADY_STARTED":
            raise
