"""The CPU that a live move costs on each path, against release 1.1. `moves:PART` runs one part alone.

On each path, 50 tables of four seats play one game of Flip 7 as fast as they can. Every person has a guest
key and a connection of their own. The count runs from the games' start until `stats` has caught up, so it
leaves out connecting and sitting down. Each build's players use its own SDK, or play as its own site does.
The batched moves are a load test's, in whole games at 200 tables, with their openings.

Release 1.1 cannot sync each write, so neither stack does. That is NATS's cost, which `sync` measures.
"""

import subprocess
import time
from collections import Counter
from contextlib import ExitStack

import psutil

from benchmarks.builds import NOW, ROOT, released
from benchmarks.loading import load
from benchmarks.measuring import fresh_stack
from benchmarks.release import compare
from tests.support import clean_env

ENV = {"FLIPDECK_NATS_SYNC": "periodic", "FLIPDECK_GUESTS_PER_MINUTE": "100000"}
_IDLE_SHARE_OF_A_CORE = 0.1


def cpu_seconds(stack):
    return Counter({name: sum(psutil.Process(pid).cpu_times()[:2]) for name, pid in stack.pids().items()})


def cpu_seconds_once_idle(stack):
    """`stats` gives way to the others, and does much of its work after them."""
    spent = cpu_seconds(stack)
    while True:
        time.sleep(0.25)
        before, spent = spent, cpu_seconds(stack)
        if spent["stats"] - before["stats"] < 0.25 * _IDLE_SHARE_OF_A_CORE:
            return spent


def played(build, stack, players, *arguments):
    """By process, the microseconds for a move."""
    command = [build.python, "-m", f"benchmarks.clients.{players}", *map(str, arguments)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=ROOT, env=clean_env(), **pipes) as driver:
        assert driver.stdout.readline() == "seated\n"
        before = cpu_seconds_once_idle(stack)
        print(file=driver.stdin, flush=True)
        moves = int(driver.stdout.readline())
        return per_move(cpu_seconds_once_idle(stack) - before, moves)


def per_move(seconds, moves):
    return Counter({name: 1e6 * spent / moves for name, spent in seconds.items()})


def figures(costs, *names):
    return {f"{' and '.join(names)}, µs": sum(costs[name] for name in names), "stats, µs": costs["stats"]}


def sdk(build, stack):
    return figures(played(build, stack, "sdk", stack.table, 4), "table")


def site(build, stack):
    return figures(played(NOW, stack, "site" if build is NOW else "old_site", stack.web), "table", "web")


def batched(_build, stack):
    before = cpu_seconds_once_idle(stack)
    results = load(stack, "--server", stack.table, "--tables", 200, "--seconds", 1, "--finish", "--keep")
    return figures(per_move(cpu_seconds_once_idle(stack) - before, results["acknowledged"]), "table")


def bots(build, stack):
    return figures(played(build, stack, "sdk", stack.table, 1), "table", "bot")


def plain(_build, stack):
    return figures(played(NOW, stack, "plain", stack.table), "table")


PARTS = {part.__name__: part for part in (sdk, site, batched, bots, plain)}


def run(*names):
    with ExitStack() as stacks:
        sides = [
            (build, stacks.enter_context(fresh_stack(flipdeck=build.flipdeck, env=ENV, workers=1)))
            for build in (NOW, released())
        ]
        for name in names or PARTS:
            compare(name, lambda side, part=PARTS[name]: part(*side), *sides, turns=3)
