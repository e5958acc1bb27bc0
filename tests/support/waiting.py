import asyncio
import time

import psutil

from flipdeck.local.ports import claim_port


def eventually(condition, timeout=30, interval=0.02):
    """Calls `condition` until it returns something true, and returns that."""
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still {result!r} after {timeout} s"
        time.sleep(interval)
    return result


async def eventually_async(condition, timeout=30, interval=0.02):
    """The same, for a `condition` that is awaited."""
    deadline = time.monotonic() + timeout
    while not (result := await condition()):
        assert time.monotonic() < deadline, f"still {result!r} after {timeout} s"
        await asyncio.sleep(interval)
    return result


def free_address():
    return f"127.0.0.1:{claim_port()}"


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
