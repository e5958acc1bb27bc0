"""The replay page, in Chromium."""

import json
import re

import pytest
from playwright.async_api import expect

from tests.support.waiting import eventually_async


@pytest.fixture(scope="module")
def game(stack):
    """The id and the events of a game among gamblers, who hit however bad the odds."""
    played = stack.cli("arena", "--bots", "gambler,gambler,tactician", "--games", 1, "--seed", 7, "--json")
    game_id = f"{json.loads(played.stdout)['run']}:1"
    return game_id, [json.loads(line) for line in stack.cli("export", game_id).stdout.splitlines()[1:]]


def numbers_of(events, kind):
    return [event["number"] for event in events if event["type"] == kind]


async def test_a_replay_is_scrubbed_stepped_linked_and_forked(page, stack, game):
    game_id, events = game
    choice = [event for event in events if event.get("decision") == "hit_or_stay"][-1]["number"]
    await page.goto(f"/replay/{game_id}")
    position = page.get_by_role("slider", name="Position")

    await page.get_by_role("button", name="Round 3", exact=True).click()
    await expect(position).to_have_value(str(numbers_of(events, "round_started")[2]))
    await position.fill(str(choice - 1))
    await page.keyboard.press("ArrowRight")
    await expect(page).to_have_url(re.compile(rf"\?at={choice}$"))
    await page.reload()

    await expect(position).to_have_value(str(choice))
    await expect(page.get_by_role("region", name="Advisor")).to_contain_text("Chance to bust")

    await page.get_by_role("button", name="Play from here").click()

    await expect(page).to_have_url(re.compile(r"/t/\w+$"))
    fork = json.loads(stack.cli("export", page.url.rpartition("/")[2]).stdout.splitlines()[0])["live"]
    assert (fork["forked_from"], fork["forked_events"]) == (game_id, choice)


async def test_an_aimed_card_gets_a_verdict_too(page, game):
    game_id, events = game
    choice = next(event["number"] for event in events if event.get("decision") == "target")

    await page.goto(f"/replay/{game_id}?at={choice}")

    advisor = page.get_by_role("region", name="Advisor")
    await expect(advisor).to_contain_text("chooses to aim at")
    await expect(advisor).to_contain_text(re.compile(r"Advisor (agrees|would aim at).*Chance to win"))


async def test_play_runs_to_the_end_and_stops(page, game):
    game_id, events = game
    await page.goto(f"/replay/{game_id}?at={len(events) - 4}")

    await page.get_by_label("Speed").select_option("8")
    await page.get_by_role("button", name="Play", exact=True).click()

    await expect(page.get_by_role("slider", name="Position")).to_have_value(str(len(events)))
    await expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()


async def test_a_downloaded_log_opens_and_an_edited_one_is_called_out(page, game, tmp_path):
    game_id, events = game
    await page.goto(f"/replay/{game_id}")
    async with page.expect_download() as download:
        await page.get_by_role("link", name="Download log").click()
    saved, edited = await (await download.value).path(), tmp_path / "edited.jsonl"
    edited.write_text(saved.read_text().replace('"scores": [', '"scores": [1, ', 1))

    await page.goto("/replay")
    await page.get_by_label("A log file").set_input_files(saved)

    await expect(page.get_by_text(f"✓ Verified. All {len(events):,} events")).to_be_visible()

    await page.get_by_role("button", name="Open another game").click()
    await page.get_by_label("A log file").set_input_files(edited)

    fault = numbers_of(events, "round_scored")[0]
    await expect(page.get_by_text(f"✗ Not verified. Event {fault} is wrong")).to_be_visible()


@pytest.mark.parametrize(
    ("text", "refusal"), [("a,b\n", "not a game log"), ("x" * 1_000_001, "over 1 MB")], ids=["csv", "huge"]
)
async def test_a_file_that_cannot_be_shown_is_refused(new_page, stack, text, refusal):
    page = await new_page(stack.web, failed_requests=True)
    await page.goto("/replay")

    file = {"name": "game.jsonl", "mimeType": "text/plain", "buffer": text.encode()}
    await page.get_by_label("A log file").set_input_files(file)

    await expect(page.get_by_role("alert")).to_contain_text(refusal)


async def test_a_finished_table_is_listed_and_opens(page):
    settings = {"game": "vengeance", "seats": 2, "rules": {"target": "1"}, "bot_pace_seconds": 0}
    request = {"settings": settings, "bots_only": True}
    created = await (await page.request.post("/api/v1/TableService/CreateTable", data=request)).json()
    table_id = created["update"]["table"]["id"]

    async def is_listed():
        return (
            table_id in await (await page.request.post("/api/v1/StatsService/SearchTables", data={})).text()
        )

    await eventually_async(is_listed)

    await page.goto("/replay")
    await page.locator(f'a[href="/replay/{table_id}"]').click()

    await expect(page.get_by_role("heading", name="With a Vengeance replay")).to_be_visible()
    await page.keyboard.press("End")
    position = page.get_by_role("slider", name="Position")
    await expect(position).to_have_value(await position.get_attribute("max"))
