"""Protects a service from two slips in a packaged game, whose code runs inside it.

A call that never returns would stall every table. So once a second, a timer looks at the stack. If it keeps
finding the same call into a game, it raises an error there, which counts as that game's fault like any other.
A move pays nothing for this. Python handles a signal between bytecodes, so a loop in C is out of its reach.

A stray `print` could put a hand in the service's log. Services do not use standard output, so it is dropped.
"""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from types import FrameType

from flipdeck.packaged.failures import Stalled
from flipdeck.packaged.loading import modules_of_games

TICK_SECONDS = 1.0
# Ticks are counted instead of the clock, so that a machine which has slept does not blame a game.
MOST_TICKS = 5


@contextmanager
def guarded_against_games() -> Iterator[None]:
    """For the main thread of a service, or of its child process."""
    with Path(os.devnull).open("w") as nowhere, redirect_stdout(nowhere):
        handler = signal.signal(signal.SIGALRM, _Watchdog().tick)
        timer = signal.setitimer(signal.ITIMER_REAL, TICK_SECONDS, TICK_SECONDS)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, *timer)
            signal.signal(signal.SIGALRM, handler)


class _Watchdog:
    def __init__(self) -> None:
        self._call: FrameType | None = None
        self._ticks = 0

    def tick(self, _signal: int, frame: FrameType | None) -> None:
        call = _call_into_a_game(frame)
        self._ticks = self._ticks + 1 if call and call is self._call else 0
        self._call = call
        if self._ticks >= MOST_TICKS:
            raise Stalled(f"it did not return in {MOST_TICKS * TICK_SECONDS:g} seconds")


def _call_into_a_game(frame: FrameType | None) -> FrameType | None:
    """The outermost, since an endless loop may make calls that do return."""
    call = None
    while frame:
        if frame.f_globals.get("__name__") in modules_of_games:
            call = frame
        frame = frame.f_back
    return call
