import pytest

from tests.support.typescript import install_sdk


@pytest.fixture(scope="session")
def node_project(tmp_path_factory):
    """An empty project, with the TypeScript SDK installed as its page says."""
    project = tmp_path_factory.mktemp("app")
    install_sdk(project, tmp_path_factory.mktemp("sdk"))
    return project
