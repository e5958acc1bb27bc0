"""What a bot prints may show its hand. Its author may see that, and a service's log may not."""

from contextlib import aclosing

import pytest

from flipdeck.bots import catalog
from flipdeck.bots.catalog import OutsideBot
from flipdeck.bots.choosing import Chooser
from flipdeck.bots.custom.protocol import ChooseMove
from flipdeck.bots.custom.sandbox import Sandbox
from flipdeck.tables.commands.playing import Open
from flipdeck.tables.views.messages import update_for
from flipdeck.wire.views import view_of
from tests.unit.tables.given import ADA, Given

BOT = OutsideBot("chatty", 1, "chatty:decide")
SOURCE = """
import os
def decide(view):
    print("printed", view.legal)
    os.write(2, b"written")
    return "hit"
"""


@pytest.fixture
def update(tmp_path, monkeypatch):
    (tmp_path / "chatty.py").write_text(SOURCE)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
    monkeypatch.setattr(catalog, "installed", lambda: {BOT.name: BOT})
    return update_for(Given(opening=Open(ADA, 1, "Ada", start=True)).table, 1, 0)


async def test_a_service_drops_it_at_a_live_table(update, capfd):
    async with aclosing(Chooser()) as chooser:
        assert await chooser.move_for(update, as_bot=BOT.name) == "hit"

    assert capfd.readouterr() == ("", "")


async def test_the_arena_and_the_authors_own_command_show_it(update, capfd):
    sandbox = Sandbox()
    await sandbox.ask(ChooseMove(BOT, view_of(update), 1, "place"))
    await sandbox.close()

    assert capfd.readouterr().err == "printed ['hit', 'stay']\nwritten"
