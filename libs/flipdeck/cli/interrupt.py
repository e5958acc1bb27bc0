"""Ctrl-C for commands that have runs to cancel."""

import asyncio
import signal


def catch_interrupt() -> asyncio.Event:
    """The first Ctrl-C sets the event, so that runs can be cancelled. A second leaves at once."""
    interrupted = asyncio.Event()

    def interrupt() -> None:
        if interrupted.is_set():
            raise KeyboardInterrupt
        interrupted.set()

    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, interrupt)
    return interrupted
