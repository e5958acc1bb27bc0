"""For the conftest.py of a folder whose tests mostly wait for NATS."""

import pytest
import uvloop

from flipdeck.eventlog.connection import connect, connected
from flipdeck.eventlog.nats.client import ReconnectingClient
from tests.support.waiting import listens, run_async


def pytest_asyncio_loop_factories():
    """The services' own event loop, on which a round trip costs much less."""
    return {"uvloop": uvloop.new_event_loop}


@pytest.fixture(scope="session")
def new_log_configs(shared_nats):
    async def configs():
        async with connect(shared_nats.settings) as log:
            return [stream.config for stream in await log.js.streams_info()]

    shared_nats.empty()
    return run_async(configs())


@pytest.fixture
def nats(request, shared_nats, new_log_configs):
    """As the usual one, but it keeps the unused streams that `log` would only make again."""

    async def delete_used_streams():
        async with connected(ReconnectingClient(), shared_nats.settings) as client:
            js = client.jetstream()
            for stream in await js.streams_info():
                is_used = stream.state.last_seq or stream.state.consumer_count
                if is_used or stream.config not in new_log_configs:
                    await js.delete_stream(stream.config.name)

    if "log" in request.fixturenames and listens(shared_nats.url.removeprefix("nats://")):
        run_async(delete_used_streams())
    else:
        shared_nats.empty()
    return shared_nats
