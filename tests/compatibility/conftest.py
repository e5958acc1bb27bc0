import pytest

from tests.integration.stats.fixtures import (  # noqa: F401
    background,
    database,
    database_url,
    new_database_url,
    short_pauses,
)
from tests.support.login_provider import LoginProvider


@pytest.fixture(scope="module")
def logins():
    with LoginProvider("ES256") as provider:
        yield provider
