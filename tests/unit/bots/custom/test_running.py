"""Bots in the arena's child process, and the same ones in the lab."""

import asyncio
import json
import random
import shutil
import sys
from dataclasses import fields
from pathlib import Path

import pytest

from flipdeck import lab
from flipdeck.bots.custom.files import FileBots, is_own
from flipdeck.bots.custom.protocol import PlayGames
from flipdeck.bots.custom.sandbox import BotFailed, Sandbox
from flipdeck.engine.view import View
from flipdeck.errors import BadInput
from flipdeck.replay.batches import split_games
from tests import ROOT

CASES = ROOT / "tests/cases"
# The programs need only the standard library, and start sooner with -S.
PROGRAM = f"exec:{sys.executable} -S -u bot.py"
STAYS = """
def decide(view):
    {}
    return "stay" if "stay" in view.legal and view.me.points >= settings.STAY_AT else view.legal[0]
"""


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def arena(*texts, game="flip7", first=1, count=4, meanwhile=None):
    files = FileBots()
    bots = [files.add(text) if is_own(text) else text for text in texts]
    write(meanwhile or {})

    async def play():
        sandbox = Sandbox()
        try:
            return split_games(await sandbox.ask(PlayGames(game, {}, bots, 1, first, count)))
        finally:
            await sandbox.close()

    return asyncio.run(play())


def in_the_lab(*bots, game="flip7"):
    return [lab.play(bots, 1, game=game, number=number)._journal() for number in range(1, 5)]


def stays_at(points):
    return lambda view: "stay" if "stay" in view.legal and view.me.points >= points else view.legal[0]


def test_two_bots_have_their_own_modules_as_they_were_at_the_start():
    shutil.copytree(CASES / "two-bots", ".", dirs_exist_ok=True)
    expected = in_the_lab(stays_at(25), stays_at(1))

    assert in_the_lab("v1/bot.py", "v2/bot.py") == expected
    assert "settings" not in sys.modules
    assert arena("v1/bot.py", "v2/bot.py", meanwhile={"v1/settings.py": "STAY_AT = 99"}) == expected


@pytest.mark.parametrize(
    ("line", "module", "entry", "more"),
    [
        ("import settings", "settings.py", "bot.py", []),
        ("import wave as settings", "wave.py", "bot.py", []),
        ("settings = __import__('sett' + 'ings')", "settings.py", "bot.py", []),
        ("from parts import settings", "parts/settings.py", "bot.py", []),
        ("import sys; sys.path[:0] = [__file__[:-6] + 'x']; import settings", "x/settings.py", "bot.py", []),
        ("from . import settings", "settings.py", "bot.py", []),
        ("from . import settings", "bot/settings.py", "bot/__init__.py", []),
        ("from .. import settings", "my-bot.1/settings.py", "my-bot.1/in/bot.py", ["my-bot.1/__init__.py"]),
        ("from bot import settings", "bot/settings.py", "bot/play.py", ["bot/__init__.py"]),
    ],
)
def test_however_they_import_them(line, module, entry, more):
    for folder, points in (("v1", 25), ("v2", 1)):
        write({f"{folder}/{entry}": STAYS.format(line), f"{folder}/{module}": f"STAY_AT = {points}"})
        write({f"{folder}/{name}": "" for name in more})
    entry = entry.removesuffix("__init__.py")

    assert in_the_lab(f"v1/{entry}", f"v2/{entry}") == in_the_lab(stays_at(25), stays_at(1))


def test_classes_and_functions_take_arguments():
    source = """
class Bot:
    def __init__(self, at=[10]):
        self.at = at.pop() if len(at) > 1 else at[0]
    def decide(self, view):
        return plain(view, self.at)
def plain(view, at):
    return "stay" if "stay" in view.legal and view.me.points >= at else view.legal[0]
"""
    write({"bot.py": source})
    bots = ("bot.py:Bot(at=[1,30])", "bot.py", "bot.py:plain(at=20)")

    assert arena(*bots) == in_the_lab(*bots) == in_the_lab(*map(stays_at, (30, 10, 20)))


WATCHER = """
import json, sys
class Bot:
    def __init__(self):
        self.events = []
    def decide(self, view):
        self.events += view.events
        return view.legal[0]
    def finish(self, view):
        print(json.dumps([view.seat, self.events + view.events]), file=open(f"seen-{view.seat}", "a"))
if __name__ == "__main__":
    bot = Bot()
    for line in sys.stdin:
        view = type("View", (), json.loads(line))
        if view.legal:
            print(bot.decide(view))
        else:
            bot.finish(view)
            bot = Bot()
"""


def take_seen():
    """A file for each seat, since two programs' writes to one file would interleave."""
    lines = []
    for path in sorted(Path().glob("seen-*")):
        lines += path.read_text().splitlines()
        path.unlink()
    return lines


@pytest.mark.parametrize("game", ["vengeance", "flinch"])
def test_each_seat_sees_each_event_once_as_in_the_lab(game):
    write({"bot.py": WATCHER})
    for number in (1, 2):
        lab.play(["bot.py:Bot"] * 4 + ["wildcard"], 1, game=game, number=number)
    expected = take_seen()

    arena("bot.py:Bot", "bot.py:Bot", PROGRAM, PROGRAM, "wildcard", game=game, count=2)

    assert take_seen() == expected
    assert [json.loads(line)[1][-1]["type"] for line in expected] == ["game_ended"] * 8
    assert ('"?"' in expected[0]) == (game == "flinch")


@pytest.mark.parametrize(
    ("top", "choice"),
    [
        ("import random; random.seed(); random.random()", "random.choice(view.legal)"),
        ("import numpy.random", "str(numpy.random.choice(view.legal))"),
        ("", "str(__import__('numpy').random.choice(view.legal))"),
    ],
)
def test_global_generators_are_seeded_for_each_game(top, choice):
    write({"bot.py": f"{top}\ndef decide(view):\n    return {choice}"})
    bots, before = ("bot.py", "gambler"), random.getstate()

    games = in_the_lab(*bots)

    # The arena's process has not played the first two, so they cannot have left anything in a generator.
    assert arena(*bots, first=3, count=2) == games[2:]
    assert random.getstate() == before


def test_a_program_gets_the_views_keys_and_may_end_with_each_game():
    source = """
import json, sys
while (view := json.loads(input()))["legal"]:
    print(view["legal"][0], end="\\r\\n")
json.dump(list(view), open("keys", "w"))
"""
    write({"bot.py": source})

    assert arena(PROGRAM, "gambler") == in_the_lab(PROGRAM, "gambler") == in_the_lab(stays_at(999), "gambler")
    keys = json.loads(Path("keys").read_text())
    assert keys == [*(field.name for field in fields(View)), "me", "others", "events"]


@pytest.mark.parametrize(
    ("bot", "source", "expected"),
    [
        (PROGRAM, "raise SystemExit(3)", "ended its process, with status 3."),
        (PROGRAM, "input(); print('Ready!'); input()", "illegal move, 'Ready!'"),
        (PROGRAM, "import os; input(); os.write(1, b'hit\\nhit\\n'); input()", "that nothing asked for"),
        (PROGRAM, "while True: print('x', end='')", "more than 4,096 bytes"),
        ("bot.py:Bot", "class Bot: pass", "needs a method decide(self, view)"),
        ("bot.py:Bot(rsk=1)", WATCHER, "unexpected keyword argument 'rsk'"),
        ("bot.py", WATCHER.replace("print(json", "1 / 0, (json").replace("file=", ""), "ZeroDivisionError"),
        ("bot.py", "def decide(view): raise SystemExit(0)", "SystemExit: 0"),
        ("bot.py", "def decide(view): return 'fold'", "illegal move, 'fold'. It may return: 'hit'"),
        ("bot.py", "def decide(view): return None", "illegal move, None"),
        ("bot.py", "import os\ndef decide(view): os._exit(0)", "ended its process, with status 0"),
        ("bot.py:decide", "pass", "has no function 'decide'"),
        ("bot.py", "async def decide(view): pass", "Use a plain `def`"),
        ("bot.py", "def decide(view): breakpoint()", "lab.play(['bot.py', 'solver'], 1, game='flip7'"),
        ("bot.py", "def decide(view):\n    import pdb; pdb.set_trace()\n    pass", "lab.play("),
        ("bot.py", "def decide(view): return input()", "lab.play("),
    ],
)
def test_a_failure_names_the_game_the_seat_and_the_cause(bot, source, expected):
    write({"bot.py": source})

    with pytest.raises(BotFailed, match=r"In game 1, the bot 'bot\S*' at seat 1") as failure:
        arena(bot, "solver")

    assert expected in str(failure.value)
    assert json.loads(str(failure.value).partition("Its view: ")[2])["seat"] == 1


def test_a_program_that_stops_answering_is_given_up_on(monkeypatch):
    monkeypatch.setattr("flipdeck.bots.custom.sandbox.MOVE_SECONDS", 0.2)
    write({"bot.py": "input(); print('hit'); input(); input()"})

    with pytest.raises(
        BotFailed, match=r"at seat 1 took more than 0\.2 seconds over one move\. A program must"
    ):
        arena(PROGRAM, "solver")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_plays_however_it_was_saved(encoding):
    Path("bot.py").write_text(
        "def decide(view):  # Zoë's\n    return view.legal[0]", encoding, newline="\r\n"
    )

    assert in_the_lab("bot.py", "gambler") == in_the_lab(stays_at(999), "gambler")


def test_a_file_in_an_encoding_that_it_does_not_declare_is_refused():
    Path("bot.py").write_text("# Zoë's bot\ndef decide(view): pass", "cp1252")

    with pytest.raises(BadInput, match="Save it as UTF-8"):
        in_the_lab("bot.py", "gambler")
