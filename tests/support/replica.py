"""More replicas, with settings of their own. One in the test's event loop costs a tenth of a process."""

import subprocess
from contextlib import asynccontextmanager
from unittest.mock import patch

from flipdeck.local.child import accepts
from flipdeck.runtime import service as runtime
from flipdeck.runtime.settings import Settings, variable
from flipdeck.runtime.tasks import running
from flipdeck.wire.addresses import split_address
from flipdeck.wire.health import causes_at
from flipdeck.wire.status import STARTUP
from flipdeck_table import app
from flipdeck_table.watching import followers, presence
from tests.support.commands import FLIPDECK, clean_env
from tests.support.waiting import eventually, eventually_async, free_address, listens, run_async


class Replica:
    """One more process of a service, on a stack's log: for a test that kills it, or blocks the loop."""

    def __init__(self, stack, service="table", **settings):
        self.address, self._is_web = free_address(), service == "web"
        self.process = subprocess.Popen(
            [*FLIPDECK, "serve", service, "--listen", self.address],
            env=clean_env(_variables(stack, settings)),
            stderr=subprocess.DEVNULL,
        )

    def __enter__(self):
        eventually(self._has_started)
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def _has_started(self):
        assert self.process.poll() is None
        return listens(self.address) and (self._is_web or not run_async(causes_at(self.address, STARTUP)))


@asynccontextmanager
async def table_replica(stack, **settings):
    """The address of one more table service, in the test's own event loop."""
    address = free_address()
    loaded = Settings.load({"listen": address}, _variables(stack, settings))

    async def is_serving():
        assert not serving.done(), serving.result()
        return await accepts(*split_address(address)) and not await causes_at(address, STARTUP)

    # `configure_logs` would leave the process's logging aimed at this test's captured output.
    with patch.multiple(runtime, GRACE_SECONDS=0, configure_logs=lambda *_: None):
        async with running(app.serve(loaded)) as serving:
            await eventually_async(is_serving)
            yield address


@asynccontextmanager
async def attentive_replica(stack, **settings):
    """The same, but it notices absences quickly."""
    with (
        patch.multiple(presence, AFTER_A_CALL_SECONDS=0.1, _AFTER_A_WATCH_SECONDS=0.1, _TICK_SECONDS=0.02),
        patch.multiple(followers, CHECK_SECONDS=0.05),
    ):
        async with table_replica(stack, **settings) as address:
            yield address


def _variables(stack, settings):
    named = {"nats_url": stack.nats, "stats_address": stack.stats, "bot_address": stack.bot} | settings
    return {variable(name): str(value) for name, value in named.items()}
