"""How the work of projecting divides among `stats` replicas, by CPU time and by counts.

A stack with one replica, and then one with three, play the same arena run and the same live games. Then
each projects them again from the start. A replica costs a little even when idle, which weighs on the first
figures, since the players and not `stats` set the pace there.
"""

import asyncio
import time
from collections import Counter
from typing import NamedTuple

import asyncpg
import httpx
import psutil
from prometheus_client.parser import text_string_to_metric_families

from benchmarks.measuring import fresh_stack, report
from flipdeck.client import Client
from flipdeck.eventlog.connection import connect
from flipdeck.ids import new_id
from flipdeck.runtime.settings import Settings
from tests.support import eventually
from tests.support.scribe import Scribe

GAMES = 1_000_000
TABLES, MOVES_PER_SECOND = 500, 5_000
IDLE_SECONDS = 5
ENTRIES = "flipdeck_projected_entries_total"
# The feed counts the same entries once more, and is not filled again here.
PROJECTIONS = ("arena", "live")


class Work(NamedTuple):
    # By process name. Postgres's children count as Postgres.
    seconds: Counter
    entries: Counter

    def __sub__(self, before):
        return Work(self.seconds - before.seconds, self.entries - before.entries)

    def of(self, prefix):
        return [seconds for name, seconds in self.seconds.items() if name.startswith(prefix)]

    def micros(self, prefix):
        """Of CPU, for each entry."""
        return 1e6 * sum(self.of(prefix)) / self.entries.total()


def projected(stack):
    """By replica."""
    found = Counter()
    for name, address in stack.metrics.items():
        if name.startswith("stats"):
            page = httpx.get(f"http://{address}/metrics", trust_env=False, timeout=30).text
            samples = (sample for family in text_string_to_metric_families(page) for sample in family.samples)
            counts = (sample for sample in samples if sample.name == ENTRIES)
            found[name] = sum(count.value for count in counts if count.labels["projection"] in PROJECTIONS)
    return found


def work_so_far(stack):
    entries, seconds = projected(stack), Counter()
    for name, pid in stack.pids().items():
        process = psutil.Process(pid)
        seconds[name] = sum(sum(each.cpu_times()[:4]) for each in (process, *process.children()))
    return Work(seconds, entries)


def play_arena(stack):
    with Client(stack.table) as client:
        *_, results = client.watch_run(client.start_run(["threshold:25"] * 4, GAMES, seed=1).id)
    assert results.games == GAMES
    return results.events, list(results.bots), list(results.wins_by_seat)


def query(stack, statement, *arguments):
    async def fetch():
        db = await asyncpg.connect(stack.postgres)
        try:
            return [tuple(row) for row in await db.fetch(statement, *arguments)]
        finally:
            await db.close()

    return asyncio.run(fetch())


def wait_for_entries(stack, wanted):
    eventually(lambda: projected(stack).total() >= wanted, timeout=600, interval=1)


def play_tables(stack):
    """Appends whole games' commits itself, so that both stacks get the same ones. A load test's vary."""
    games = [Scribe("Ada", "Bo", seats=4, rules={}, seed=str(seed)).finish().waiting for seed in range(20)]
    tables = {new_id(): games[number % len(games)] for number in range(TABLES)}

    async def play(log, table_id, commits):
        sequence = 0
        for commit in commits:
            sequence = await log.tables.append(table_id, commit.SerializeToString(), sequence)
            await asyncio.sleep(TABLES / MOVES_PER_SECOND)

    async def play_all():
        async with connect(Settings(nats_url=stack.nats)) as log:
            await asyncio.gather(*(play(log, *table) for table in tables.items()))

    wanted = projected(stack).total() + sum(map(len, tables.values()))
    asyncio.run(play_all())
    wait_for_entries(stack, wanted)
    return query(stack, "SELECT * FROM flipdeck.live_results ORDER BY name")


def refill(stack, projection, entries):
    """Deleting a projection's positions makes the replicas fill it again, as fast as they can."""
    wanted = projected(stack).total() + entries
    query(stack, "DELETE FROM flipdeck.positions WHERE projection = $1", projection)
    wait_for_entries(stack, wanted)


def timed(stack, action, *arguments):
    before = work_so_far(stack)
    outcome = action(stack, *arguments)
    return work_so_far(stack) - before, outcome


def measure(replicas):
    """For each workload, the work that it took and its outcome."""
    found = {}
    with fresh_stack(flags=["--stats", replicas]) as stack:
        idle, _ = timed(stack, lambda _: time.sleep(IDLE_SECONDS))
        seconds = sum(idle.of("stats")) / replicas
        report(f"an idle replica, of {replicas}", f"{seconds / IDLE_SECONDS:.1%} of a core")
        for name, projection, play in (("arena", "arena", play_arena), ("tables", "live", play_tables)):
            work, _ = found[f"{name}, as played"] = timed(stack, play)
            found[f"{name}, from a backlog"] = timed(stack, refill, projection, work.entries.total())
    return found


def run():
    alone, shared = measure(1), measure(3)
    for name, (three, outcome) in shared.items():
        one, expected = alone[name]
        assert outcome == expected
        most, entries, cpu = max(three.entries.values()), three.entries.total(), three.of("stats")
        report(
            f"{name}: the busiest of three",
            f"{most / entries:.0%} of {entries:,.0f} entries, {max(cpu) / sum(cpu):.0%} of the CPU",
        )
        for process in ("stats", "postgres", "nats"):
            before, after = one.micros(process), three.micros(process)
            report(
                f"  CPU of {process} for an entry, with one and with three",
                f"{before:,.0f} and {after:,.0f} µs, {after / before:.2f} x",
            )
