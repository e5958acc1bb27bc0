"""The real services in one process, for a module that needs settings or a log of its own.

It costs a fraction of `flipdeck up`, since Python starts once and Postgres is the session's.
"""

import secrets
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

from flipdeck.wire.health import causes_at
from flipdeck.wire.status import STARTUP
from tests.support.bare_nats import Nats
from tests.support.commands import clean_env, invoke
from tests.support.waiting import eventually, free_address, listens, run_async


@contextmanager
def small_stack(folder, postgres, env=None, services=("table", "bot", "stats")):
    """`postgres` is the URL of a server, where it makes a database."""
    with ExitStack() as exits:
        nats = Nats(folder)
        exits.callback(nats.kill)
        database = f"{postgres.rpartition('/')[0]}/stack_{secrets.token_hex(4)}"
        stack = SmallStack(folder, nats.url, database, env or {}, services)
        exits.callback(stack.stop)
        eventually(stack.has_started, interval=0.05)
        yield stack


class SmallStack:
    """It has a `Stack`'s addresses, and its `invoke`. `output` is the file of what the services log."""

    def __init__(self, folder, nats, postgres, env, services):
        self.nats, self.postgres, self.output = nats, postgres, folder / "services.log"
        self._addresses = {name: free_address() for name in ("table", "bot", "stats", "web")}
        self.table, self.bot, self.stats, web = self._addresses.values()
        self.web = f"http://{web}/"
        self._services, self.metrics = services, {name: free_address() for name in services}
        self._env = {
            "FLIPDECK_NATS_URL": nats,
            "FLIPDECK_POSTGRES_URL": postgres,
            "FLIPDECK_ARCHIVE_URL": folder / "archive",
            **{f"FLIPDECK_{name.upper()}_ADDRESS": address for name, address in self._addresses.items()},
            **env,
        }
        command = [sys.executable, "-P", Path(__file__).with_name("serve_together.py")]
        command += [f"{name}={address}" for name, address in self.metrics.items()]
        with self.output.open("w") as output:
            self._process = subprocess.Popen(command, env=clean_env(self._env), stderr=output)

    def has_started(self):
        assert self._process.poll() is None, self.output.read_text()
        return all(listens(self._addresses[name]) for name in self._services) and not any(
            run_async(causes_at(self._addresses[name], STARTUP)) for name in self._services if name != "web"
        )

    def invoke(self, *arguments, env=None, **options):
        return invoke(*arguments, env={"FLIPDECK_SERVER": self.table, **self._env, **(env or {})}, **options)

    def stop(self):
        self._process.terminate()
        self._process.wait(60)
