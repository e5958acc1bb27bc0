import pytest

from flipdeck.advice.odds import endings

# Every other fixture that gives a server is built on one of these.
SERVER_FIXTURES = {"shared_stack", "own_stack", "new_nats", "shared_nats", "postgres"}


def pytest_runtest_setup(item):
    if servers := SERVER_FIXTURES.intersection(item.fixturenames):
        pytest.fail(f"A unit test gets no server, so move this one to tests/integration: {sorted(servers)}")


@pytest.fixture
def few_play_outs(monkeypatch):
    """For tests of many games. Endings are still played on, in a fraction of the time."""
    monkeypatch.setattr(endings, "EFFORT", endings.EFFORT // 20)
