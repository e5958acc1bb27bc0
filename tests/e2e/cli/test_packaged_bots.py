"""Bots that are installed as packages where the server runs, which its clients lack."""

import json
import os
from pathlib import Path

import pytest

from flipdeck.client import Client
from tests.e2e.cli.test_bots_as_written import WATCHER, events_at
from tests.e2e.cli.test_own_bots import RANDOM, arena
from tests.support import eventually, invoke
from tests.support.commands import json_of
from tests.support.small_stack import small_stack


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    (folder / "dice.py").write_text(RANDOM)
    note_loader = f"import sys; print(sys.argv[0], file=open({str(folder / 'loaders')!r}, 'a'), flush=True)"
    (folder / "watcher.py").write_text(f"{note_loader}\n{WATCHER}")
    (folder / "broken.py").write_text("import a_library_that_is_missing\n")
    (info := folder / "bots-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: bots\nVersion: 1.0\n")
    bots = "dice = dice:decide\nwatcher = watcher:Bot\nbroken = broken:decide\n"
    (info / "entry_points.txt").write_text(f"[flipdeck.bots]\n{bots}")
    return folder


@pytest.fixture(scope="module")
def server(packages, postgres, tmp_path_factory):
    env = {"PYTHONPATH": os.pathsep.join([str(packages), os.environ.get("PYTHONPATH", "")])}
    with small_stack(tmp_path_factory.mktemp("stack"), postgres, env) as stack:
        yield stack


def test_a_package_plays_on_a_server_as_its_file_does_at_home(server, stack, tmp_path):
    options = ("--rule", "target=40", "--games", 12, "--seed", 5, "--workers", 1, "--json")

    served = json_of(invoke("arena", "--bots", "dice,gambler", "--server", server.table, *options))
    at_home = json_of(arena(stack, tmp_path, RANDOM, *options))

    assert served["bots"] == [at_home["bots"][0] | {"bot": "dice"}, at_home["bots"][1]]


def test_a_class_is_loaded_only_in_a_sandbox_and_remembers_its_game_at_a_live_table(server, packages):
    settings = {"seats": 2, "bots": ["watcher"], "rules": {"target": 40}, "bot_pace_seconds": 0}
    with Client(server.table) as client:
        assert "watcher" in [bot.name for bot in client.list_bots()]
        assert all("watcher" in [bot.name for bot in game.bots] for game in client.list_games())

        seat = client.create_table("Me", start=True, seed="1", **settings)
        seat.play(lambda view: view.legal[-1])
        events = events_at(client, seat.table_id)

    turns = [n for n, event in enumerate(events, 1) if event["type"] == "choice_asked" and event["seat"] == 2]
    assert len(turns) > 1
    assert json.loads((packages / "seen").read_text()) == events[: turns[-1]]
    assert {Path(loader).name for loader in (packages / "loaders").read_text().splitlines()} == {"process.py"}
    assert seat.table_id not in server.output.read_text()


def test_a_bot_that_cannot_start_fails_health_but_not_readiness_and_its_table_plays_on(server):
    told = eventually(lambda: invoke("health", server.bot).stderr)

    assert "Cannot start broken." in told
    assert invoke("health", server.bot, "--probe", "readiness").returncode == 0
    settings = {"seats": 2, "bots": ["broken"], "rules": {"target": 40}, "bot_pace_seconds": 0}
    with Client(server.table) as client:
        seat = client.create_table("Me", start=True, seed="1", turn_seconds=600, **settings)
        assert seat.play(lambda view: view.legal[-1]).table.winners


def test_an_installed_bot_is_told_only_its_own_cards_at_a_packaged_games_table(server, packages):
    settings = {"bots": ["watcher", "ducker", "wildcard"], "rules": {"target": 1}, "bot_pace_seconds": 0}
    with Client(server.table) as client:
        seat = client.create_table("Me", game="hearts", seats=4, start=True, **settings)
        seat.play(lambda view: view.legal[0])
    seen = json.loads((packages / "seen").read_text())

    assert sorted(event["cards"] == "?" for event in seen if event["type"] == "dealt") == [False, *[True] * 3]
    assert {event["card"] for event in seen if event["type"] == "card_drawn"} == {"?"}
    assert sum(event["type"] == "played" for event in seen) >= 48
