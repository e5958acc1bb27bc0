"""The whole pipeline: games played, stored in NATS and projected into Postgres."""

import json
import time

from tests.bench.measuring import fresh_stack, peak_memory, report

BOTS = ",".join(["threshold:25"] * 4)


def timed_run(stack, games):
    """The run's results, and the seconds until the command had them."""
    began = time.perf_counter()
    done = stack.cli("arena", "--bots", BOTS, "--games", games, "--json", timeout=3600)
    return json.loads(done.stdout), time.perf_counter() - began


def run():
    with fresh_stack() as stack, peak_memory(stack) as peaks:
        results, seconds = timed_run(stack, 1_000_000)
        report("1,000,000 games", f"{seconds:.1f} s, {1e6 / seconds:,.0f} games/s")
        report("log size", f"{results['log_bytes'] / 1e6:.0f} bytes a game")
        report("peak memory, MB", peaks)
