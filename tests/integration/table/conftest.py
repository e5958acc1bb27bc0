from contextlib import AsyncExitStack

import pytest

from flipdeck.v1.table_service_pb2_grpc import TableServiceStub
from flipdeck.wire.channels import open_channel
from tests.support.calling import ADMIN_TOKEN, BACKEND_KEY
from tests.support.login_provider import LoginProvider
from tests.support.quick_log import pytest_asyncio_loop_factories  # noqa: F401
from tests.support.replica import table_replica
from tests.support.table_service import table_service


@pytest.fixture(scope="module")
def provider():
    with LoginProvider("ES256") as running:
        yield running


@pytest.fixture(scope="module")
def guards(provider):
    """The settings of a service that knows every kind of credential, and requires none."""
    return provider.settings | {"admin_token": ADMIN_TOKEN, "backend_key": BACKEND_KEY}


@pytest.fixture
async def guarded(stack, guards):
    """The address of a table service with those settings, beside the stack's own."""
    async with table_replica(stack, **guards) as address:
        yield address


@pytest.fixture
async def replica(stack):
    """The address of a second table service."""
    async with table_replica(stack) as address:
        yield address


@pytest.fixture
async def stub_at():
    async with AsyncExitStack() as channels:

        async def connect(address):
            return TableServiceStub(await channels.enter_async_context(open_channel(address)))

        yield connect


@pytest.fixture
async def stub(stack, stub_at):
    return await stub_at(stack.table)


@pytest.fixture
async def service(stack):
    async with table_service(stack) as running:
        yield running


@pytest.fixture
async def other(replica, stub_at):
    """A stub for a second replica."""
    return await stub_at(replica)
