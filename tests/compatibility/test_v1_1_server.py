"""A server that restores release 1.1's backup serves all that the release's users kept.

If this fails, mend the code: the files never change.
"""

import csv
import json
import shlex
import shutil
from base64 import b64decode
from pathlib import Path

import pytest
from google.protobuf.json_format import MessageToDict
from playwright.async_api import expect

from flipdeck.arena.tournament.journal import Journals
from flipdeck.client import Client
from flipdeck.client.saved.keys import Keys
from flipdeck.client.saved.seats import SavedSeats
from flipdeck.eventlog.connection import connect
from flipdeck.files.game_logs import log_lines
from flipdeck.games.registry import BUILT_IN
from flipdeck.ids import id_from
from flipdeck.runtime.settings import Settings
from flipdeck.v1.feed_pb2 import TableEvents
from tests.compatibility.comparing import assert_kept, csv_file, keys, output, parquet_file, records, shape
from tests.e2e.web.loop import SCOPE
from tests.support import eventually, invoke
from tests.support.feed import by_table, feed_problems
from tests.support.small_stack import small_stack

FIXTURES = Path(__file__).parent / "v1.1"
EXPECTED = json.loads((FIXTURES / "expected.json").read_text("utf-8"))
PLAYERS, TABLES = EXPECTED["players"], EXPECTED["tables"]
ADAS_KEY = next(FIXTURES.rglob("*.key")).read_text().strip()
BACKEND_KEY = "a-backend-key-that-is-good-only-in-tests"
# Release 1.1 numbered the lines, so of Ada and Cy, whose ratings are equal, Cy was third. Equal ratings now
# share a rank. The ratings themselves stand: for two players, the corrected model gives what 1.1's did.
EXPECTED["commands"]["leaderboard"]["standings"][2]["rank"] = 2


@pytest.fixture(scope="module")
def restored(tmp_path_factory, postgres, logins):
    env = logins.env | {"FLIPDECK_BACKEND_KEY": BACKEND_KEY, "FLIPDECK_FEED_SECONDS": "0"}
    with small_stack(
        tmp_path_factory.mktemp("v1_1"), postgres, env, ("web", "table", "bot", "stats")
    ) as stack:
        counts = json.loads(output(stack.invoke("restore", FIXTURES / "log.backup", "--json")))
        assert_kept(counts, EXPECTED["backup"])
        with Client(stack.table) as client:
            eventually(lambda: len(list(client.leaderboard())) == 3)
        yield stack


@pytest.fixture
def state(tmp_path, monkeypatch):
    """A copy of the terminal's state folder."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    return shutil.copytree(FIXTURES / "state", tmp_path / "flipdeck")


def ask(stack, command, cwd="."):
    env = {"FLIPDECK_SERVER": stack.table, "FLIPDECK_PLAYER": ADAS_KEY}
    return json.loads(output(invoke(*shlex.split(command), "--json", env=env, cwd=cwd)))


@pytest.mark.parametrize("command", EXPECTED["commands"])
def test_a_command_prints_the_same(restored, command):
    assert_kept(ask(restored, command), EXPECTED["commands"][command])


@pytest.mark.parametrize("command", EXPECTED["estimates"])
def test_a_command_whose_figures_may_improve_prints_the_same_keys(restored, command):
    assert shape(ask(restored, command)) >= shape(EXPECTED["estimates"][command])


def test_each_kind_of_credential_finds_its_player(restored, logins, state):
    credentials = {"Ada": Keys(EXPECTED["server"], None, None).find(), "Bo": logins.token("bo")}
    for name, credential in credentials.items():
        with Client(restored.table, player=credential) as client:
            assert (client.me().player_id, client.me().name) == (PLAYERS[name], name)
    with Client(restored.table, backend_key=BACKEND_KEY) as backend:
        assert backend.for_user("cy").me().player_id == PLAYERS["Cy"]
        players = backend.get_table(TABLES["rated"]).table.players
        assert [player.name for player in players] == ["Cy", "Former player"]


@pytest.mark.parametrize("name", ["timed", "hosted", "fork"])
def test_a_table_exports_the_same(restored, name):
    then = records((FIXTURES / f"live-{name}.jsonl").read_text("utf-8"))

    with Client(restored.table) as client:
        now = [json.loads(line) for line in log_lines(client.game_log(TABLES[name]))]

    del then[0]["checksum"]  # It covers the header's keys, new ones too.
    assert_kept(now, then)


def test_its_games_say_who_made_each_move(restored, tmp_path):
    def decisions(name):
        ask(restored, f"export {TABLES[name]} --decisions --output t.csv", tmp_path)
        return {(row["bot"], row["player_id"], row["made_by"]) for row in csv_file(tmp_path / "t.csv")}

    ada, bo = ("Ada", PLAYERS["Ada"]), ("Bo", PLAYERS["Bo"])
    erased = "Former player", "7axikxdar2rc"
    assert decisions("timed") == {
        *((*ada, made_by) for made_by in ("timer", "delegate", "person")),
        *((*erased, made_by) for made_by in ("stand_in", "person")),
    }
    assert decisions("hosted") == {(*bo, "person"), ("Cy", PLAYERS["Cy"], "person")}
    assert decisions("fork") == {("", "", "fork"), (*bo, "person")}


def test_saved_seats_are_resumed_and_can_move(restored, state):
    (in_terminal,) = SavedSeats(EXPECTED["server"], None).newest_first(TABLES["terminal"])
    with Client(restored.table) as anybody, Client(restored.table, player=ADAS_KEY) as ada:
        seats = anybody.resume(EXPECTED["open_seat"]), ada.resume(in_terminal.text)

        assert in_terminal.label == Keys(EXPECTED["server"], None, None).label
        assert seats[0].save() == EXPECTED["open_seat"]
        assert [seat.update.table.players[0].name for seat in seats] == ["Zoë: 100%, sure", "Ada"]
        for seat in seats:
            # Its turn ran out long ago, so the table may put the deadline off just now.
            assert eventually(lambda seat=seat: seat.try_act(seat.next_turn().legal[0])).events


async def test_the_feed_in_nats_has_the_same_messages(restored):
    async with connect(Settings(nats_url=restored.nats)) as log:
        assert await feed_problems(log) == []
        feed = await by_table(log.feed.stream)

    for stored in records((FIXTURES / "feed-messages.jsonl").read_text()):
        then = TableEvents.FromString(b64decode(stored["data"]))
        now = feed[then.table_id][then.version - 1]
        assert now.subject == stored["subject"]
        assert_kept(MessageToDict(TableEvents.FromString(now.data)), MessageToDict(then))


def test_a_cursor_leads_to_the_same_messages(restored):
    first, *then = records((FIXTURES / "events.jsonl").read_text())

    now = records(output(restored.invoke("events", "--json", "--after", first["cursor"])))

    # The open tables may have gone on since.
    assert_kept(now[: len(then)], then)


@pytest.mark.parametrize("table", EXPECTED["analysis"])
@pytest.mark.parametrize(("ending", "read"), [("parquet", parquet_file), ("csv", csv_file)])
def test_a_table_for_analysis_has_the_same_columns_and_rows(restored, tmp_path, table, ending, read):
    name = f"{table}.{ending}"

    printed = ask(restored, f"export {EXPECTED['analysis'][table]} --{table} --output {name}", tmp_path)

    assert_kept(printed, EXPECTED[f"{table}_json"] | {"output": name})
    assert_kept(read(tmp_path / name), read(FIXTURES / name))


@pytest.mark.parametrize("flag", ["--json", "--csv"])
def test_a_tournament_is_resumed_from_its_journal(restored, state, flag):
    (path,) = state.rglob("*.jsonl")
    place, tournament, _ = path.name.split("-")
    journal = Journals(EXPECTED["server"], None).latest(tournament)
    journal.close()
    assert (journal.seed, len(journal.outcomes), journal.loose_runs) == (1, 2, set())
    with Client(restored.table) as client:
        threshold = next(bot for bot in client.list_bots() if bot.name.startswith("threshold"))
    then = EXPECTED["revisions"]["flip7"], EXPECTED["threshold_revision"]
    is_as_then = (BUILT_IN["flip7"].revision, threshold.revision) == then
    # A journal's name begins with a hash of its server's address.
    path.rename(path.with_name(path.name.replace(place, id_from(ascii(restored.table)))))

    result = restored.invoke(*EXPECTED["tournament"], "--resume", flag, "--server", restored.table)

    if flag == "--json":
        now, then = json.loads(output(result)), EXPECTED["tournament_json"]
    else:
        now, then = (
            list(csv.DictReader(lines)) for lines in (output(result).splitlines(), EXPECTED["tournament_csv"])
        )
    # Once the rules or the bots have changed, the saved runs no longer count, and only the keys must stay.
    assert ("2 of 2 runs need not be played again" in result.stderr) == is_as_then
    assert keys(now) >= keys(then)
    if is_as_then:
        assert_kept(now, then)


@pytest.mark.asyncio(loop_scope=SCOPE)
async def test_a_browser_keeps_its_player_its_score_sheet_and_its_odds(restored, new_page):
    stored = json.loads((FIXTURES / "browser.json").read_text())
    items = [{"name": name, "value": value} for name, value in stored.items()]
    origin = {"origin": restored.web.rstrip("/"), "localStorage": items}
    page = await new_page(restored.web, storage_state={"cookies": [], "origins": [origin]})

    await page.goto("/keeper")
    await expect(page.get_by_role("heading", name="Flip 7, to 150")).to_be_visible()
    for row in ("Cy 49 5 44", "Ann 38 7 31", "Bob 8 8 0"):
        await expect(page.get_by_role("row", name=row)).to_be_visible()
    await expect(page.get_by_role("group", name="Odds")).to_contain_text("11/91")

    await page.goto("/odds")
    await expect(page.get_by_role("status")).to_contain_text("22/89")

    ask_who = "import('/static/lib/api.js').then(({call}) => call('PlayerService', 'GetMe'))"
    assert (await page.evaluate(ask_who))["profile"]["name"] == "Eve"
