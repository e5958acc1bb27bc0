"""Long searches run in a process of their own, because compiled code keeps the GIL until it is done."""

import asyncio
import multiprocessing
import os
import signal
import threading
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Self

from flipdeck.errors import Exhausted, Unavailable
from flipdeck.odds.advice import Advice
from flipdeck.odds.position import Position

PROCESSES = 2
MOST_WAITING = 32
# About a millisecond's work, which is less than the journey to another process costs.
MOST_STATES_AT_ONCE = 10_000


class AdvicePool:
    def __init__(self, most_waiting: int = MOST_WAITING) -> None:
        self._most_waiting = most_waiting
        self._executor: ProcessPoolExecutor | None = None
        self._jobs: list[Future[Advice]] = []

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        if self._executor:
            await asyncio.to_thread(self._executor.shutdown, cancel_futures=True)

    async def advise(self, position: Position) -> Advice:
        if position.effort() <= MOST_STATES_AT_ONCE:
            return position.advice()
        # A search that has begun counts until it ends, even if its caller has gone.
        self._jobs = [job for job in self._jobs if not job.done()]
        if len(self._jobs) >= self._most_waiting:
            raise Exhausted("ADVISOR_BUSY", "Too many requests for advice are waiting. Ask again shortly.")
        executor = self._executor = self._executor or ProcessPoolExecutor(
            PROCESSES, multiprocessing.get_context("spawn"), _follow_the_service
        )
        try:
            self._jobs.append(executor.submit(position.advice))
            return await asyncio.wrap_future(self._jobs[-1])
        except BrokenProcessPool:
            if self._executor is executor:
                self._executor = None
            raise Unavailable("ADVISOR_LOST", "The advisor's process has died. Ask again.") from None


def _follow_the_service() -> None:
    """Leaves Ctrl-C to the service, and ends this process when the service ends, however that happens."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Where cores are short, moves come before advice.
    os.nice(10)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
