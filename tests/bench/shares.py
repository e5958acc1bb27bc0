"""How the work of projecting divides among `stats` replicas, by CPU time and by counts.

A stack with one replica, and then one with three, play the same arena run and the same load test.
"""

from collections import Counter
from typing import NamedTuple

import httpx
import psutil
from prometheus_client.parser import text_string_to_metric_families

from flipdeck.client import Client
from tests.bench.loading import load
from tests.bench.measuring import fresh_stack, report

GAMES = 1_000_000
LOAD = ("--tables", 500, "--rate", 1500, "--seconds", 20)


class Work(NamedTuple):
    # By process name. Postgres's children count as Postgres.
    seconds: Counter
    entries: Counter

    def __sub__(self, before):
        return Work(self.seconds - before.seconds, self.entries - before.entries)

    def micros(self, prefix):
        """For each entry, since two load tests do not make exactly as many moves."""
        seconds = sum(value for name, value in self.seconds.items() if name.startswith(prefix))
        return 1e6 * seconds / self.entries.total()


def metric(stack, wanted):
    """By replica."""
    found = Counter()
    for name, address in stack.metrics.items():
        if name.startswith("stats"):
            page = httpx.get(f"http://{address}/metrics", trust_env=False, timeout=30).text
            samples = (sample for family in text_string_to_metric_families(page) for sample in family.samples)
            found[name] = sum(sample.value for sample in samples if sample.name == wanted)
    return found


def work_so_far(stack):
    entries, seconds = metric(stack, "flipdeck_projected_entries_total"), Counter()
    for name, pid in stack.pids().items():
        process = psutil.Process(pid)
        seconds[name] = sum(sum(each.cpu_times()[:4]) for each in (process, *process.children()))
    return Work(seconds, entries)


def play_arena(stack):
    with Client(stack.table) as client:
        *_, results = client.watch_run(client.start_run(["threshold:25"] * 4, GAMES, seed=1).id)
    assert results.games == GAMES
    return results.events, list(results.bots), list(results.wins_by_seat)


def play_tables(stack):
    audit = load(stack, *LOAD)
    return audit["lost"], audit["duplicated"]


def measure(replicas):
    """For each workload, the work that it took and its outcome."""
    with fresh_stack(flags=["--stats", replicas]) as stack:
        for play in (play_arena, play_tables):
            before = work_so_far(stack)
            outcome = play(stack)
            yield work_so_far(stack) - before, outcome


def run():
    alone, shared = list(measure(1)), list(measure(3))
    for name, (one, expected), (three, outcome) in zip(("arena", "tables"), alone, shared, strict=True):
        assert outcome == expected
        cpu = [seconds for process, seconds in three.seconds.items() if process.startswith("stats")]
        most, entries = max(three.entries.values()), three.entries.total()
        report(
            f"{name}: the busiest of three replicas",
            f"{most / entries:.0%} of {entries:,.0f} entries, {max(cpu) / sum(cpu):.0%} of the CPU",
        )
        for process in ("stats", "postgres", "nats"):
            before, after = one.micros(process), three.micros(process)
            report(
                f"{name}: CPU of {process} for an entry, one replica and three",
                f"{before:,.0f} and {after:,.0f} µs, {after / before:.2f} x",
            )
