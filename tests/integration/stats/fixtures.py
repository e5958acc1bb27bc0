"""Databases and tasks for tests that run the stats service's parts in this process."""

import asyncio
import secrets
from contextlib import AsyncExitStack

import asyncpg
import pytest

from flipdeck.eventlog.nats import shares
from flipdeck_stats.feed import projector as feed_projector
from flipdeck_stats.projecting import ownership, projector
from flipdeck_stats.projecting.database import Database
from tests.integration.stats import reused_database
from tests.integration.stats.support import PROJECTIONS


def url_of(postgres, name):
    return f"{postgres.rpartition('/')[0]}/{name}"


async def execute(url, statements):
    db = await asyncpg.connect(url)
    try:
        await db.execute(statements)
    finally:
        await db.close()


@pytest.fixture
async def new_database_url(postgres):
    """Of a database that does not exist yet."""
    name = f"test_{secrets.token_hex(4)}"
    yield url_of(postgres, name)
    await execute(postgres, f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")


@pytest.fixture
async def database_url(postgres):
    """Of an empty database with today's schema."""
    url = url_of(postgres, reused_database.NAME)
    if not await reused_database.empty(url):
        await execute(postgres, f"DROP DATABASE IF EXISTS {reused_database.NAME} WITH (FORCE)")
        await reused_database.make(url)
    return url


@pytest.fixture
async def database(database_url):
    async with Database(database_url, PROJECTIONS) as opened:
        yield opened


@pytest.fixture
def short_pauses(monkeypatch):
    """These pauses save work on a busy server. Here they would only be waited for."""
    monkeypatch.setattr(projector, "GATHER_SECONDS", 0.002)
    monkeypatch.setattr(projector, "_GATHER_SECONDS_PER_ENTRY", 0)
    monkeypatch.setattr(ownership, "HEARTBEAT_SECONDS", 0.05)
    monkeypatch.setattr(shares, "_PAUSE_SECONDS", 0.02)
    monkeypatch.setattr(feed_projector, "_SAVE_SECONDS", 0.05)
    monkeypatch.setattr(feed_projector, "_SECOND_LOOK_SECONDS", 0.05)


@pytest.fixture
async def background(short_pauses):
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
