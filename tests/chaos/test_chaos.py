import asyncio
import signal

from flipdeck.client import AsyncClient
from flipdeck.local.child import accepts
from flipdeck.log.connection import connect
from flipdeck.runtime.settings import Settings
from flipdeck.wire.addresses import split_address
from tests.chaos import load, players
from tests.chaos.faults import KINDS, Fault, schedule
from tests.chaos.trial import CLUSTER, ENV, run_trial
from tests.support import eventually_async

SHORT = [
    Fault("kill", "table", 1, 0, 0.3),
    Fault("pause", "bot", 2, 1, 0.3),
    Fault("kill", "stats", 1, 0, 0.3),
    Fault("kill", "postgres", 1, 0, 0.3),
    Fault("kill", "nats", 1, 0, 0.3),
]


def test_a_seed_fixes_a_schedule_that_has_every_kind_of_fault():
    assert schedule(30, 1) == schedule(30, 1) != schedule(30, 2)
    assert {fault[:2] for fault in schedule(len(KINDS), 1)} == set(KINDS)


async def test_a_cluster_loses_nothing_to_a_few_faults(own_stack):
    stack = own_stack(ENV, workers=None, flags=CLUSTER)

    outcome = await run_trial(stack, SHORT, 10_000, print)

    assert outcome.problems == []


async def test_a_rolling_restart_under_load_gives_clients_no_error(own_stack):
    stack, done = own_stack(workers=2, flags=("--tables", 2, "--stats", 2)), asyncio.Event()

    async def keep_asking(client):
        while not done.is_set():
            assert await client.list_bots()
            assert [run async for run in client.list_runs()] == []
            await anext(client.history(), None)
            await asyncio.sleep(0.05)

    async with AsyncClient(stack.table) as client, connect(Settings(nats_url=stack.nats)) as log:
        async with asyncio.TaskGroup() as group, load.under_load(stack, log) as report:
            people = [group.create_task(players.keep_playing(client, done)) for _ in range(3)]
            group.create_task(keep_asking(client))
            for service in ("table", "bot", "stats", "web"):
                addresses = getattr(stack, service).removeprefix("http://").split(",")
                for name, address in zip((service, f"{service}-2"), addresses, strict=False):
                    await asyncio.to_thread(stack.kill, name, signal.SIGTERM)
                    await eventually_async(lambda address=address: accepts(*split_address(address)))
            done.set()

        assert load.problems_in(report) == []
        for game in (game for person in people for game in person.result()):
            assert await players.problems_of(client, game) == []
