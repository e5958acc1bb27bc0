"""What goes wrong, and when. The seed fixes the schedule, though not what each process is doing just then."""

import asyncio
import os
import random
import signal
from contextlib import suppress
from itertools import product
from typing import NamedTuple

import psutil

from flipdeck.errors import Unavailable
from tests.support import eventually_async

KINDS = tuple(product(("kill", "pause"), ("table", "bot", "stats", "postgres", "nats")))


class Fault(NamedTuple):
    action: str
    target: str
    replica: int
    # Some pauses are longer than a job's silence or a request's timeout, and some shorter.
    pause_seconds: float
    calm_seconds: float


def schedule(count, seed):
    """Every kind of fault comes once before any comes again."""
    chance, faults = random.Random(seed), []
    while len(faults) < count:
        for action, target in chance.sample(KINDS, len(KINDS)):
            times = chance.uniform(0.5, 6), chance.uniform(1, 3)
            faults.append(Fault(action, target, chance.choice((1, 2)), *times))
    return faults[:count]


async def inflict(fault, stack, log):
    """Returns the victim's name once it runs again. It may not be ready yet, so faults overlap."""
    if fault.target == "nats":
        name = await eventually_async(lambda: _leader(log.tables.load_stream), timeout=60, interval=0.2)
    else:
        name = fault.target + ("-2" if fault.replica == 2 and fault.target != "postgres" else "")
    family = await eventually_async(lambda: _family(stack, name))
    if fault.action == "kill":
        _send(family, signal.SIGKILL)
        await eventually_async(lambda: _family(stack, name, unless=family[0]))
        return name
    _send(family, signal.SIGSTOP)
    try:
        await asyncio.sleep(fault.pause_seconds)
    finally:
        _send(family, signal.SIGCONT)
    return name


async def _leader(stream):
    with suppress(Unavailable):
        return (await stream.info()).cluster.leader


async def _family(stack, name, unless=None):
    """A process and its children: each of Postgres's connections is one."""
    with suppress(psutil.NoSuchProcess):
        if (pid := stack.pids()[name]) != unless:
            return [pid, *(child.pid for child in psutil.Process(pid).children(recursive=True))]
    return None


def _send(pids, number):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, number)
