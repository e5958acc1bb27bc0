import gc
import os
import signal
import sys

import pytest

from flipdeck.eventlog.connection import connect
from flipdeck.games import registry
from flipdeck.wire import descriptions
from tests import EXAMPLE_GAMES, ROOT, support
from tests.e2e.web.chromium import browser, new_page  # noqa: F401
from tests.support.bare_nats import Nats
from tests.support.bare_postgres import Postgres, add_blank_cluster
from tests.support.leftovers import cancel_open_tables
from tests.support.little_games import install
from tests.support.waiting import run_async

# A background job ignores Ctrl-C, and so would every command that a test interrupts.
signal.signal(signal.SIGINT, signal.default_int_handler)

# Each worker holds every test and all that they import, which the garbage collector need not keep searching.
gc.set_threshold(50_000)

# Syncing each write is slow, and only a test that cuts the power can tell.
os.environ["FLIPDECK_NATS_SYNC"] = "periodic"

# `make games` installs the example games here, for these tests and for every process that they start.
sys.path.append(str(EXAMPLE_GAMES))
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, (os.environ.get("PYTHONPATH"), str(EXAMPLE_GAMES))))

_LONGEST_FIRST = ("e2e", "integration", "compatibility", "unit")


@pytest.hookimpl(trylast=True)  # After `-m`, so that only the tests that will run count.
def pytest_collection_modifyitems(items):
    """Workers take a module at a time. With the short ones last, they finish together.

    The shared stack uses some CPU for as long as it is up, so the modules that need it come after the rest.
    """
    kinds = {path: path.relative_to(ROOT / "tests").parts[0] for path in {item.path for item in items}}
    with_stack = {item.path for item in items if "shared_stack" in item.fixturenames}
    items.sort(key=lambda item: (item.path in with_stack, _LONGEST_FIRST.index(kinds[item.path])))


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture(scope="session")
def shared_stack(tmp_path_factory):
    with support.running_stack(tmp_path_factory.mktemp("stack"), workers=2) as running:
        yield running


@pytest.fixture(scope="module")
def stack(shared_stack):
    """One running stack for all the tests that do it no harm. A module's tables end with the module."""
    yield shared_stack
    run_async(cancel_open_tables(shared_stack))


@pytest.fixture
def own_stack(tmp_path_factory):
    """Starts stacks that a test may damage. Pass an earlier one's `data` to start it again, or to join it."""
    started = []

    def start(env=None, workers=1, data=None, wait=True, **options):
        if not data:
            add_blank_cluster(data := tmp_path_factory.mktemp("own"))
        started.append(support.Stack(data, env, workers, **options))
        return started[-1].wait_until_ready() if wait else started[-1]

    yield start
    for running in reversed(started):
        running.stop()


@pytest.fixture
def new_nats(tmp_path_factory):
    servers = []

    def start(**options):
        servers.append(Nats(tmp_path_factory.mktemp("nats"), **options))
        return servers[-1]

    yield start
    for server in servers:
        server.kill()


@pytest.fixture(scope="session")
def shared_nats(tmp_path_factory):
    server = Nats(tmp_path_factory.mktemp("nats"))
    yield server
    server.kill()


@pytest.fixture
def nats(shared_nats):
    """A NATS with no streams and no services. A test may kill it, but needs `new_nats` to configure one."""
    shared_nats.empty()
    return shared_nats


@pytest.fixture
async def log(nats):
    async with connect(nats.settings) as opened:
        yield opened


@pytest.fixture(scope="session")
def postgres(tmp_path_factory):
    """The superuser's URL of a Postgres with no services. A test makes its own database there."""
    server = Postgres(tmp_path_factory.mktemp("postgres"))
    yield server.url
    server.stop()


@pytest.fixture
def cli():
    return support.cli


@pytest.fixture
def eventually():
    return support.eventually


@pytest.fixture
def installing(tmp_path, monkeypatch):
    """Installs little games for this process, in place of those that it installed before."""

    def forget():
        registry.installed.cache_clear()
        descriptions._spec_described.cache_clear()

    def install_here(**targets):
        install(tmp_path, **targets)
        monkeypatch.syspath_prepend(tmp_path)
        forget()

    yield install_here
    forget()
