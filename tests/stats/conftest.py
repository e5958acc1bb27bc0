import asyncio
import secrets
import subprocess
from contextlib import AsyncExitStack

import asyncpg
import pytest

from flipdeck.local.programs import find_nats
from flipdeck.log.connection import connect
from flipdeck.runtime.settings import Settings
from flipdeck_stats.database import Database
from tests.support import free_address


class Nats:
    """A bare nats-server, with no service to act on what a test stores."""

    def __init__(self, folder):
        host, port = free_address().split(":")
        self.settings = Settings(nats_url=f"nats://{host}:{port}", arena_log_bytes=200_000_000)
        self._command = [find_nats(), "-js", "-sd", folder, "-a", host, "-p", port]
        self.start()

    def start(self):
        self._process = subprocess.Popen(self._command, stderr=subprocess.DEVNULL)

    def kill(self):
        self._process.kill()
        self._process.wait()


@pytest.fixture
def new_nats(tmp_path_factory):
    servers = []

    def start():
        servers.append(Nats(tmp_path_factory.mktemp("nats")))
        return servers[-1]

    yield start
    for server in servers:
        server.kill()


@pytest.fixture
def nats(new_nats):
    return new_nats()


@pytest.fixture
async def log(nats):
    async with connect(nats.settings) as opened:
        yield opened


@pytest.fixture
async def database_url(stack):
    """Of a database that does not exist yet, on the shared Postgres."""
    name = f"test_{secrets.token_hex(4)}"
    yield f"{stack.postgres.rpartition('/')[0]}/{name}"
    admin = await asyncpg.connect(stack.postgres)
    await admin.execute(f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")
    await admin.close()


@pytest.fixture
async def database(database_url):
    async with Database(database_url) as opened:
        yield opened


@pytest.fixture
async def background():
    """Runs coroutines until the test ends."""

    async def stop(task):
        while not task.done():
            task.cancel()
            await asyncio.wait([task], timeout=1)
        await asyncio.gather(task, return_exceptions=True)

    async with AsyncExitStack() as exits:

        def start(coroutine):
            task = asyncio.create_task(coroutine)
            exits.push_async_callback(stop, task)
            return task

        start.stop = stop
        yield start
