"""Runs long computations in child processes, so that a service's other calls go on meanwhile.

A thread would not do. Compiled code keeps the GIL until it is done, and even Python code makes the event
loop wait 5 ms for it after every system call.
"""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, Self, TypeVar

from flipdeck.errors import Exhausted, Unavailable
from flipdeck.runtime.game_guards import guarded_against_games

T = TypeVar("T")


class Processes:
    """They start when first needed. `busy` and `lost` are the reason and message of those two errors."""

    def __init__(self, count: int, most_waiting: int, busy: tuple[str, str], lost: tuple[str, str]) -> None:
        self._count = count
        self._most_waiting = most_waiting
        self._busy, self._lost = busy, lost
        self._executor: ProcessPoolExecutor | None = None
        self._jobs: list[Future[Any]] = []

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        if self._executor:
            await asyncio.to_thread(self._executor.shutdown, cancel_futures=True)

    async def run(self, work: Callable[[], T]) -> T:
        """`work` and what it returns must be picklable."""
        # Work that has begun counts until it ends, even if its caller has gone.
        self._jobs = [job for job in self._jobs if not job.done()]
        if len(self._jobs) >= self._most_waiting:
            raise Exhausted(*self._busy)
        executor = self._executor = self._executor or ProcessPoolExecutor(
            self._count, multiprocessing.get_context("spawn"), _follow_the_service
        )
        try:
            self._jobs.append(job := executor.submit(_guarded, work))
            return await asyncio.wrap_future(job)
        except BrokenProcessPool:
            if self._executor is executor:
                self._executor = None
            raise Unavailable(*self._lost) from None


def _guarded(work: Callable[[], T]) -> T:
    with guarded_against_games():
        return work()


def _follow_the_service() -> None:
    """Leaves Ctrl-C to the service, and ends this process when the service ends, however that happens."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Where cores are short, moves and queries come first.
    os.nice(10)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
