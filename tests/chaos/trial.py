"""One trial: an undisturbed arena run, then faults under three kinds of work, then the audit."""

import asyncio
import time
from dataclasses import dataclass, field

from flipdeck.cli.output.results_json import results_json
from flipdeck.client import AsyncClient
from flipdeck.log.connection import connect
from flipdeck.runtime.settings import Settings
from tests.chaos import load, players
from tests.chaos.faults import inflict

CLUSTER = ("--tables", 2, "--bots", 2, "--stats", 2, "--nats", 3)
# Few batches at a time, so that the arena leaves the tables some of a small machine.
ENV = {"FLIPDECK_RUN_WINDOW": 2}
PLAYERS = 3
SETTLE_SECONDS = 150

_BOTS = ("wildcard", "counter", "counter")
# These tell of the playing, not of the games.
_CIRCUMSTANCES = ("run", "start_time", "seconds", "games_per_second", "log_bytes", "workers")


@dataclass
class Outcome:
    load: dict
    runs: int
    games: int
    problems: list = field(default_factory=list)


async def run_trial(stack, faults, arena_games, say):
    async with AsyncClient(stack.table) as client, connect(Settings(nats_url=stack.nats)) as log:
        expected, calm = await _arena(client, arena_games), asyncio.Event()
        async with (
            asyncio.timeout(None) as limit,
            asyncio.TaskGroup() as group,
            load.under_load(stack, log) as report,
        ):
            runs = group.create_task(_keep_running(client, arena_games, calm))
            people = [group.create_task(players.keep_playing(client, calm)) for _ in range(PLAYERS)]
            began = time.monotonic()
            for number, fault in enumerate(faults, start=1):
                at, victim = time.monotonic() - began, await inflict(fault, stack, log)
                length = f" for {fault.pause_seconds:.1f} s" * (fault.action == "pause")
                say(f"{number:3} at {at:5.1f} s: {fault.action} {victim}{length}")
                await asyncio.sleep(fault.calm_seconds)
            calm.set()
            limit.reschedule(asyncio.get_running_loop().time() + SETTLE_SECONDS)

        loaded = await load.games_of(client, report)
        games = loaded + [game for person in people for game in person.result()]
        outcome = Outcome(report, len(runs.result()), len(games), load.problems_in(report))
        if len(loaded) != report["finished_tables"]:
            outcome.problems.append(f"{report['finished_tables']} load games ended, but {len(loaded)} exist")
        for game in games:
            outcome.problems += await players.problems_of(client, game)
        for results in runs.result():
            if keys := [
                key for key in expected if key not in _CIRCUMSTANCES and results[key] != expected[key]
            ]:
                outcome.problems.append(f"run {results['run']} differs in {', '.join(keys)}")
        return outcome


async def _keep_running(client, games, calm):
    """The same run again and again, so that one is under way at each fault on a machine of any speed."""
    runs = []
    while not runs or not calm.is_set():
        runs.append(await _arena(client, games))
    return runs


async def _arena(client, games):
    run = await client.start_run(_BOTS, games, seed=7)
    results = results_json([update async for update in client.watch_run(run.id)][-1])
    for notable in results["notable_games"].values():
        notable["game"] = notable["game"].removeprefix(run.id)
    return results
