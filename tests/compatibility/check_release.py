"""The released commit's own code against this one: its SDK, its examples, and the tables that it left open.

`make check-release` runs this. It is not in `make test`, because a shallow clone lacks that commit.
The release runs from its own build, with its own pinned packages: see benchmarks/builds.py.
"""

import json
import re
import shutil
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import asyncpg
import pytest

from benchmarks.builds import released
from flipdeck.client import Client, new_guest_key
from flipdeck.eventlog.connection import connect
from flipdeck.runtime.settings import Settings
from flipdeck.v1.table_pb2 import PHASE_FINISHED, PHASE_LOBBY, PHASE_PLAYING
from tests.e2e.web.clients.connect_example import play_to_the_end
from tests.e2e.web.loop import SCOPE
from tests.support import clean_env, eventually_async
from tests.support.feed import feed_problems
from tests.support.web import running_web

# The first test may have to build the release.
pytestmark = pytest.mark.timeout(900)

PRELUDE = """
import json, sys
from concurrent.futures import ThreadPoolExecutor
from flipdeck.client import Client
client = Client(sys.argv[1])
def careful(view):
    return "stay" if "stay" in view.legal and view.me.points >= 15 else view.legal[0]
"""
WHOLE_GAME = """
ada = client.create_table("Ada", private=True, seats=3, rules={"target": 60}, bot_pace_seconds=0)
bo = client.join_table("Bo", code=ada.code)
ada.start()
bo.leave()
bo = client.resume(bo.save())
with ThreadPoolExecutor() as pool:
    ends = list(pool.map(lambda seat: seat.play(careful), [ada, bo]))
watched = list(client.watch(ada.table_id, 0))
assert [update.version for update in watched] == list(range(1, ends[0].version + 1))
print(json.dumps([ada.table_id, list(ends[1].table.winners)]))
"""
LEAVE_TABLES_OPEN = """
done = client.create_table("Di", seats=2, rules={"target": 20}, bot_pace_seconds=0, start=True)
done.play(careful)
slow = dict(rules={"target": 100}, turn_seconds=3600, lobby_seconds=0, bot_pace_seconds=0)
ada = client.create_table("Ada", private=True, seats=2, seed="1", **slow)
bo = client.join_table("Bo", code=ada.code)
ada.start()
while not ada.refresh().table.rounds:
    seat = ada if ada.view.legal else bo
    seat.refresh()
    seat.act(careful(seat.view))
cy = client.create_table("Cy", private=True, seats=3, **slow)
assert [table.id for table in client.history()] == [done.table_id]
seats = {"ada": ada.save(), "bo": bo.save(), "cy": cy.save()}
then = ada.update.SerializeToString().hex()
print(json.dumps(seats | {"code": cy.code, "done": done.table_id, "then": then}))
"""
SOLO = ("play", "--seats", "1", "--seed", "1", "--rule", "target=40", "--pace", "10", "--name", "Flo")


def careful(view):
    return "stay" if "stay" in view.legal and view.me.points >= 15 else view.legal[0]


def play_together(*seats):
    with ThreadPoolExecutor() as pool:
        ends = list(pool.map(lambda seat: seat.play(careful), seats))
    return ends[0]


@pytest.fixture(scope="module")
def release():
    try:
        return released()
    except SystemExit as error:
        pytest.fail(str(error), pytrace=False)


@pytest.fixture(scope="module")
def examples(release, tmp_path_factory):
    """A copy of the release's examples for Node and browsers, built from its proto/ and its lock files."""
    root = tmp_path_factory.mktemp("examples")
    for folder in ("proto", "examples/node", "examples/browser"):
        shutil.copytree(release.root / folder, root / folder, ignore=shutil.ignore_patterns("node_modules"))
    for example, command in (("node", "ci"), ("browser", "ci"), ("browser", "run build")):
        output_of(["npm", *command.split()], cwd=root / "examples" / example)
    return root / "examples"


@pytest.fixture(scope="module")
def origin(examples):
    files = partial(SimpleHTTPRequestHandler, directory=examples / "browser/public")
    with ThreadingHTTPServer(("127.0.0.1", 0), files) as server:
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def output_of(command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def assert_played_out(stack, said):
    """An example's last words must be true, and no timer may have played for it."""
    table_id, winners = re.search(r"Game (\w+) was won by (.+)\.", said).groups()
    with Client(stack.table) as client:
        updates = list(client.watch(table_id, 0))
    table = updates[-1].table
    assert table.phase == PHASE_FINISHED
    assert winners == ", ".join(table.players[seat - 1].name for seat in table.winners)
    assert "timed_out" not in [notice.type for update in updates for notice in update.notices]


def released_sdk(release, stack, program):
    command = [release.python, "-c", PRELUDE + program, stack.table]
    return json.loads(output_of(command, env=clean_env()))


def released_cli(release, *arguments, env):
    return subprocess.check_output([*release.flipdeck, *arguments], env=clean_env(env), input="", text=True)


async def ask(stack, query, *arguments):
    connection = await asyncpg.connect(stack.postgres)
    try:
        return await connection.fetchval(query, *arguments)
    finally:
        await connection.close()


def test_the_released_sdk_plays_a_whole_game_here(release, stack):
    table_id, winners = released_sdk(release, stack, WHOLE_GAME)

    with Client(stack.table) as client:
        updates = list(client.watch(table_id, 0))
    table = updates[-1].table
    assert (table.phase, list(table.winners)) == (PHASE_FINISHED, winners)
    assert [(p.name, p.player_id) for p in table.players if p.human] == [("Ada", ""), ("Bo", "")]
    assert "timed_out" not in [notice.type for update in updates for notice in update.notices]


def test_the_released_node_example_plays_a_whole_game_here(examples, stack):
    assert_played_out(stack, output_of(["node", examples / "node/client.js", stack.table]))


@pytest.mark.asyncio(loop_scope=SCOPE)
@pytest.mark.parametrize("codec", ["", "&binary"], ids=["json", "binary"])
async def test_the_released_connect_example_plays_a_whole_game_here(origin, stack, new_page, codec):
    async with running_web(stack.table, web_origins=origin) as site:
        page = await new_page(origin)
        await page.goto(f"/?site={site}&pace=0{codec}")

        ending = await play_to_the_end(page)

        assert_played_out(stack, ending)
        await page.close()


async def test_what_the_release_left_open_plays_on_after_an_upgrade(release, own_stack, tmp_path):
    old, home = own_stack(flipdeck=release.flipdeck), {"XDG_STATE_HOME": tmp_path}
    left = released_sdk(release, old, LEAVE_TABLES_OPEN)
    assert "--resume" in released_cli(release, *SOLO, env=home | {"FLIPDECK_DATA": old.data})
    old.stop()

    new = own_stack(data=old.data)

    resumed = new.cli("play", "--resume", env=home, input="stay\ntarget 1\n" * 100)
    assert "Flo (you)" in resumed.stdout
    assert "Challenge: 40 points" in resumed.stdout
    assert list(tmp_path.rglob("*.seat")) == []
    with Client(new.table) as client, Client(new.table, player=new_guest_key()) as guest:
        ada, bo, cy = (client.resume(left[name]) for name in ("ada", "bo", "cy"))
        then = type(ada.update).FromString(bytes.fromhex(left["then"]))
        assert (then.table.phase, cy.update.table.phase) == (PHASE_PLAYING, PHASE_LOBBY)
        assert (ada.update.version, ada.update.view) == (then.version, then.view)
        end = play_together(ada, bo)
        assert (end.table.phase, end.table.rounds[0]) == (PHASE_FINISHED, then.table.rounds[0])
        assert ada.rematch().table_id == bo.rematch().table_id

        eve = guest.join_table("Eve", code=left["code"])
        cy.start()
        assert play_together(cy, eve).table.phase == PHASE_FINISHED

        assert [mine.table.id for mine in guest.my_tables(PHASE_FINISHED)] == [cy.table_id]
        assert [table.id for table in client.history(player="Di")] == [left["done"]]
    every_event_has_a_row = """
        SELECT count(*) > 3 AND bool_and(
            events = (SELECT count(*) FROM flipdeck.live_events WHERE table_id = states.table_id)
        ) FROM flipdeck.live_states AS states
    """
    await eventually_async(lambda: ask(new, every_event_has_a_row))
    async with connect(Settings(nats_url=new.nats)) as log:
        assert await feed_problems(log, may_lack=("rules", "bots")) == []
    assert new.cli("replay", ada.table_id, "--verify").returncode == 0
