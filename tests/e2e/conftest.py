import pytest

from tests.support.leftovers import cancel_open_tables
from tests.support.typescript import install_sdk
from tests.support.waiting import run_async


@pytest.fixture(scope="module")
def stack(stack):
    """The session's. A module's tables end with it."""
    yield stack
    run_async(cancel_open_tables(stack))


@pytest.fixture(scope="session")
def node_project(tmp_path_factory):
    """An empty project, with the TypeScript SDK installed as its page says."""
    project = tmp_path_factory.mktemp("app")
    install_sdk(project, tmp_path_factory.mktemp("sdk"))
    return project
