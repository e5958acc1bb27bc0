from tests.support.quick_log import nats, new_log_configs, pytest_asyncio_loop_factories  # noqa: F401
