from tests.support.quick_log import pytest_asyncio_loop_factories  # noqa: F401
