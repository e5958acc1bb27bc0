"""Services with settings of a test's choosing. One in the test's event loop costs a tenth of a process."""

import secrets
import subprocess
from contextlib import AsyncExitStack, asynccontextmanager
from types import SimpleNamespace
from unittest.mock import patch
from urllib.parse import urlsplit

from flipdeck.local.child import accepts
from flipdeck.runtime import service as runtime
from flipdeck.runtime.settings import Settings, variable
from flipdeck.runtime.tasks import running
from flipdeck.wire.addresses import split_address
from flipdeck.wire.health import causes_at
from flipdeck.wire.status import STARTUP
from flipdeck_bot import app as bot
from flipdeck_stats import app as stats
from flipdeck_table import app as table
from flipdeck_table.watching import followers, presence
from flipdeck_web import app as web
from tests.support.commands import FLIPDECK, clean_env
from tests.support.waiting import eventually, eventually_async, free_address, listens, run_async


class Replica:
    """One more process of a service, on a stack's log: for a test that kills it, or blocks the loop."""

    def __init__(self, stack, service="table", **settings):
        self.address, self._is_web = free_address(), service == "web"
        self.process = subprocess.Popen(
            [*FLIPDECK, "serve", service, "--listen", self.address],
            env=clean_env(_variables(_beside(stack) | settings)),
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


def table_replica(stack, **settings):
    """The address of one more table service, in the test's own event loop."""
    return _serving(table, **_beside(stack) | settings)


@asynccontextmanager
async def attentive_replica(stack, **settings):
    """The same, but it notices absences quickly."""
    with (
        patch.multiple(presence, AFTER_A_CALL_SECONDS=0.1, _AFTER_A_WATCH_SECONDS=0.1, _TICK_SECONDS=0.02),
        patch.multiple(followers, CHECK_SECONDS=0.05),
    ):
        async with table_replica(stack, **settings) as address:
            yield address


@asynccontextmanager
async def all_services(nats, postgres, with_metrics=False, **settings):
    """The addresses of one of each service, in the test's own event loop, with an empty log and database."""
    apps = {"stats": stats, "bot": bot, "table": table, "web": web}
    addresses = {name: free_address() for name in apps}
    metrics = {name: free_address() for name in apps if with_metrics}
    nats.empty()
    settings |= {f"{name}_address": address for name, address in addresses.items()} | {
        "nats_url": nats.url,
        "arena_log_bytes": nats.settings.arena_log_bytes,
        "postgres_url": urlsplit(postgres)._replace(path=f"/services_{secrets.token_hex(4)}").geturl(),
    }
    async with AsyncExitStack() as held:
        for name, app in apps.items():
            own = {"listen": addresses[name], "metrics_listen": metrics.get(name, "")}
            await held.enter_async_context(_serving(app, **settings | own))
        yield SimpleNamespace(**addresses, metrics=metrics)


@asynccontextmanager
async def _serving(app, **settings):
    """The address of a service that runs in the test's own event loop. `app` is its module."""
    loaded = Settings.load(environ=_variables({"listen": free_address()} | settings))

    async def is_serving():
        assert not task.done(), task.result()
        if not await accepts(*split_address(loaded.listen)):
            return False
        return app is web or not await causes_at(loaded.listen, STARTUP)

    # `configure_logs` would leave the process's logging aimed at this test's captured output.
    with patch.multiple(runtime, GRACE_SECONDS=0, configure_logs=lambda *_: None):
        async with running(app.serve(loaded)) as task:
            await eventually_async(is_serving)
            yield loaded.listen


def _beside(stack):
    return {"nats_url": stack.nats, "stats_address": stack.stats, "bot_address": stack.bot}


def _variables(settings):
    return {variable(name): str(value) for name, value in settings.items()}
