import pytest

from flipdeck_stats.players.records import PlayerRecords
from flipdeck_stats.tables.history import History
from tests.integration.stats.fixtures import (  # noqa: F401
    background,
    database,
    database_url,
    new_database_url,
    short_pauses,
)
from tests.support.quick_log import nats, new_log_configs, pytest_asyncio_loop_factories  # noqa: F401


@pytest.fixture
def history(log, database):  # noqa: F811
    return History(log, database, patience=30)


@pytest.fixture
def records(log, database):  # noqa: F811
    return PlayerRecords(log, database, patience=30)
