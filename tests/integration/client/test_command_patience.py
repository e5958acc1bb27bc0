"""A command has checked that its server exists, so it waits for it with the SDK's longer patience."""

import pytest
from anyio.from_thread import start_blocking_portal

from flipdeck.client import transport
from tests.support import invoke
from tests.support.links import Link


@pytest.fixture
def wire(stack):
    """In a thread of its own, since a command blocks this one."""
    with start_blocking_portal() as thread, thread.wrap_async_context_manager(Link(stack.table)) as link:
        yield link


@pytest.mark.parametrize(
    ("arguments", "answer"),
    [
        (("history", "--player", "nosuchthing"), "No public table matches"),
        (("stats", "nosuchthing"), "nosuchthing"),
        (("export", "nosuchthing:1..2"), "nosuchthing"),
    ],
)
def test_a_command_outlasts_an_outage_at_its_first_call(wire, monkeypatch, arguments, answer):
    monkeypatch.setattr(transport, "FIRST_PATIENCE_SECONDS", 0)
    wire.tripwire = b"nosuchthing"

    result = invoke(*arguments, "--server", wire.address)

    assert wire.tripwire is None
    assert answer in result.stdout + result.stderr
