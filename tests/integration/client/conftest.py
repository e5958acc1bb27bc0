import pytest

from tests.support.links import Link
from tests.support.quick_log import pytest_asyncio_loop_factories  # noqa: F401


@pytest.fixture
async def wires(stack):
    """Two ways to the same service, which a client takes for two replicas."""
    async with Link(stack.table) as first, Link(stack.table) as second:
        yield [first, second]
