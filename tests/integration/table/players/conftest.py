from contextlib import AsyncExitStack

import pytest

from flipdeck.client import AsyncClient, new_guest_key


@pytest.fixture
async def client_at():
    """Opens clients that are closed when the test ends. By default each is a new guest's."""
    async with AsyncExitStack() as clients:

        async def open_client(address, **credential):
            credential = credential or {"player": new_guest_key()}
            return await clients.enter_async_context(AsyncClient(address, **credential))

        yield open_client
