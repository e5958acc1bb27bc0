"""A server that restores release 1.2's backup serves all that the release's users kept.

The backup's own game, Parley, is installed for the last test alone. If one fails, mend the code: the files
never change.
"""

import json
import shlex
import shutil
from pathlib import Path

import pytest
from google.protobuf.json_format import MessageToDict
from playwright.async_api import expect

from flipdeck.client import Client
from flipdeck.errors import FlipdeckError
from flipdeck.v1.table_pb2 import PHASE_FINISHED
from tests.compatibility.comparing import assert_kept, csv_file, keys, output, parquet_file, records, unsummed
from tests.e2e.web.advice.keeping import button, expect_sheet
from tests.e2e.web.loop import SCOPE
from tests.support import eventually
from tests.support.little_games import install
from tests.support.small_stack import small_stack

FIXTURES = Path(__file__).parent / "v1.2"
EXPECTED = json.loads((FIXTURES / "expected.json").read_text("utf-8"))
PLAYERS, TABLES = EXPECTED["players"], EXPECTED["tables"]
BACKEND_KEY = "a-backend-key-that-is-good-only-in-tests"
ADMIN_TOKEN = "an-admin-token-that-is-good-only-in-tests"


@pytest.fixture(scope="module")
def restored(tmp_path_factory, postgres, logins):
    env = logins.env | {"FLIPDECK_BACKEND_KEY": BACKEND_KEY, "FLIPDECK_ADMIN_TOKEN": ADMIN_TOKEN}
    with small_stack(tmp_path_factory.mktemp("v1_2"), postgres, env) as stack:
        assert_kept(ask(stack, "restore log.backup", FIXTURES), EXPECTED["backup"])
        eventually(lambda: is_level(stack))
        yield stack


def is_level(stack):
    """Postgres has the log's last table, its profiles and its run."""
    with Client(stack.table, backend_key=BACKEND_KEY) as backend:
        return (
            TABLES["failed"] in [mine.table.id for mine in backend.for_login("bo").my_tables()]
            and [each.name for each in backend.leaderboard(board="spring")] == ["Bo", "Cy", "Ada"]
            and [each.name for each in backend.leaderboard()] == ["Bo"]
            and backend.run_results(EXPECTED["run"]).complete
        )


def ask(stack, command, cwd="."):
    return json.loads(output(stack.invoke(*shlex.split(command), "--json", cwd=cwd)))


def unworded(value):
    """Without the sentences for people, which may change."""
    if isinstance(value, dict):
        return {key: unworded(item) for key, item in value.items() if key != "text"}
    return list(map(unworded, value)) if isinstance(value, list) else value


@pytest.mark.parametrize("command", EXPECTED["commands"])
def test_a_command_prints_the_same(restored, command):
    assert_kept(ask(restored, command), unworded(EXPECTED["commands"][command]))


def test_the_log_and_its_archive_are_not_taken_for_damaged(restored):
    assert restored.invoke("check").returncode == 0


def test_an_account_has_its_guests_games(restored, logins):
    with Client(restored.table, player=logins.token("ada")) as ada:
        assert (ada.me().player_id, ada.me().former_player_ids) == (PLAYERS["Ada"], [PLAYERS["guest"]])
        assert ada.seat_at(TABLES["league"]).number == 1


@pytest.mark.parametrize(
    ("key", "reason"),
    [("linked", "KEY_WITHDRAWN"), ("forgotten", "KEY_WITHDRAWN"), ("banned", "BANNED")],
)
def test_a_key_that_had_stopped_working_is_still_refused(restored, key, reason):
    with Client(restored.table, player=EXPECTED["keys"][key]) as guest, pytest.raises(FlipdeckError) as error:
        guest.create_table("Back again")

    assert error.value.reason == reason


def test_the_backends_retry_finds_its_archived_table(restored):
    settings = {"rated": True, "rules": {"target": 10}, "bot_pace_seconds": 0}

    with Client(restored.table, backend_key=BACKEND_KEY) as backend:
        table = backend.open_table_for([PLAYERS["Bo"], PLAYERS["Cy"]], request_id="voided", **settings).table

    assert (table.id, table.phase, table.voided) == (TABLES["voided"], PHASE_FINISHED, True)


@pytest.mark.parametrize("name", EXPECTED["exports"])
def test_a_game_exports_the_same(restored, name):
    now = records(output(restored.invoke("export", EXPECTED["exports"][name])))

    assert_kept(now, unsummed(records((FIXTURES / f"{name}.jsonl").read_text("utf-8"))))


def test_a_player_exports_the_same(restored):
    then = json.loads((FIXTURES / "player.json").read_text("utf-8"))
    for table in then["tables"]:
        table["log"] = unsummed(table["log"])

    assert_kept(json.loads(output(restored.invoke("players", "export", PLAYERS["Dee"]))), then)


@pytest.mark.parametrize("table", EXPECTED["analysis"])
@pytest.mark.parametrize(("ending", "read"), [("parquet", parquet_file), ("csv", csv_file)])
def test_a_table_for_analysis_has_the_same_columns_and_rows(restored, tmp_path, table, ending, read):
    name = f"{table}.{ending}"

    ask(restored, f"export {EXPECTED['analysis'][table]} --{table} --output {name}", tmp_path)

    assert_kept(read(tmp_path / name), read(FIXTURES / name))


@pytest.mark.parametrize("seen", [1, 30, 39], ids=["first segment", "last segment", "after the archive"])
def test_a_cursor_leads_to_the_same_messages(restored, seen):
    then = records((FIXTURES / "events.jsonl").read_text("utf-8"))

    now = records(output(restored.invoke("events", "--json", "--after", then[seen - 1]["cursor"])))

    # The open table's deadline may have been put off since.
    assert_kept(now[: len(then) - seen], then[seen:])


@pytest.mark.slow
@pytest.mark.asyncio(loop_scope=SCOPE)
async def test_a_browser_keeps_its_score_sheets_and_its_odds(stack, new_page):
    stored = json.loads((FIXTURES / "browser.json").read_text())
    items = [{"name": name, "value": value} for name, value in stored.items()]
    origin = {"origin": stack.web.rstrip("/"), "localStorage": items}
    page = await new_page(stack.web, storage_state={"cookies": [], "origins": [origin]})

    await page.goto("/keeper")
    await expect_sheet(page, "Ann 41 40 1", "Cyd 13 10 3", "Bob sits out 11 11 –", "Di 2 – 2")
    await expect(page.get_by_label("Score of Di")).to_have_value("8")
    await button(page, "Redo").click()
    await expect(page.get_by_role("row", name="Ann 48 40 1 7")).to_be_visible()
    for name in ("More", "New game", "Bring back the previous game"):
        await button(page, name).click()
    await expect_sheet(page, "Gus 20 20", "Flo 10 10")

    await page.goto("/odds")
    await expect(page.get_by_role("status")).to_contain_text("21/88")
    await expect(page.get_by_label("Rival 1's total")).to_have_value("150")


@pytest.mark.slow
def test_a_load_test_with_stages_prints_the_same_keys(stack):
    then = json.loads((FIXTURES / "load.json").read_text())
    # What is sampled may be missing from so short a test.
    del then["lags"], then["processes"]

    assert keys(ask(stack, "load --stage 1s:2,1s:2 --rate 20")) >= keys(then)


@pytest.mark.slow
def test_with_its_game_installed_a_table_that_was_archived_while_open_plays_on(own_stack, tmp_path):
    site = shutil.copytree(FIXTURES / "package", tmp_path / "site")
    install(site, parley="parley:Parley")
    archive = shutil.copytree(FIXTURES / "archive", tmp_path / "archive")
    stack = own_stack({"PYTHONPATH": site, "FLIPDECK_ARCHIVE_URL": archive})
    ask(stack, "restore without-segments.backup", FIXTURES)

    with Client(stack.table) as client:
        seat = client.resume(EXPECTED["open_seat"])

        assert_kept(MessageToDict(seat.update.view, preserving_proto_field_name=True), EXPECTED["open_view"])
        assert seat.play(lambda view: view.legal[0]).table.phase == PHASE_FINISHED
