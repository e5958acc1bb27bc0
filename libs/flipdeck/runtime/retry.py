"""Retries, polls and restarts are all one loop: try, pause, and try again, with exponential backoff.

async for _ in Attempts(pause=0.01, longest_pause=0.1, patience=2):
    if await is_ready():
        return
raise TooLate
"""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable
from typing import Self, TypeVar

from flipdeck.errors import Unavailable

T = TypeVar("T")


class Attempts:
    """Lets a loop's body run at once, and again after each pause, until `patience` seconds have passed.

    The pause doubles up to `longest_pause`. It starts over after an attempt that lasted `healthy_after`.
    """

    def __init__(
        self,
        pause: float,
        longest_pause: float = 0,
        *,
        patience: float = math.inf,
        healthy_after: float = math.inf,
    ) -> None:
        self._pause = self._first_pause = pause
        self._longest_pause = max(pause, longest_pause)
        self._deadline = time.monotonic() + patience
        self._healthy_after = healthy_after
        self._began: float | None = None

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> None:
        if self._began is not None:
            if time.monotonic() >= self._deadline:
                raise StopAsyncIteration
            if time.monotonic() - self._began > self._healthy_after:
                self._pause = self._first_pause
            await asyncio.sleep(self._pause)
            self._pause = min(self._pause * 2, self._longest_pause)
        self._began = time.monotonic()


async def retry(action: Callable[[], Awaitable[T]], pause: float, patience: float = math.inf) -> T:
    """Repeats `action` while it raises Unavailable. When patience runs out, raises the last such error."""
    async for _ in Attempts(pause, patience=patience):
        try:
            return await action()
        except Unavailable as error:
            last_error = error
    raise last_error
