"""The replay page, in Chromium."""

import asyncio
import json
import re

import pytest
from playwright.async_api import expect

from flipdeck.client import AsyncClient, new_guest_key
from tests.e2e.web.fitting import PHONE, misfits
from tests.support.waiting import eventually_async

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def game(stack):
    """The id and the events of a game among gamblers, who hit however bad the odds."""
    played = stack.invoke("arena", "--bots", "gambler,gambler,tactician", "--games", 1, "--seed", 7, "--json")
    game_id = f"{json.loads(played.stdout)['run']}:1"
    return game_id, [json.loads(line) for line in stack.invoke("export", game_id).stdout.splitlines()[1:]]


def numbers_of(events, kind):
    return [event["number"] for event in events if event["type"] == kind]


async def until_listed(stack, *table_ids):
    async with AsyncClient(stack.table) as client:

        async def are_listed():
            return set(table_ids) <= {table.id async for table in client.history()}

        await eventually_async(are_listed)


async def test_a_replay_is_scrubbed_stepped_linked_and_forked(page, stack, game):
    game_id, events = game
    choice = [event for event in events if event.get("decision") == "hit_or_stay"][-1]["number"]
    await page.goto(f"/replay/{game_id}")
    position = page.get_by_role("slider", name="Position")

    await page.get_by_label("Round", exact=True).select_option("3")
    await expect(position).to_have_value(str(numbers_of(events, "round_started")[2]))
    await position.fill(str(choice - 1))
    await page.keyboard.press("ArrowRight")
    await expect(page).to_have_url(re.compile(rf"\?at={choice}$"))
    await page.reload()

    await expect(position).to_have_value(str(choice))
    await expect(page.get_by_role("region", name="Advisor")).to_contain_text("Chance to bust")

    await page.get_by_role("button", name="Play from here").click()

    await expect(page).to_have_url(re.compile(r"/t/\w+$"))
    fork = json.loads(stack.invoke("export", page.url.rpartition("/")[2]).stdout.splitlines()[0])["live"]
    assert (fork["forked_from"], fork["forked_events"]) == (game_id, choice)
    asked = {"table_id": page.url.rpartition("/")[2]}
    answer = await (await page.request.post("/api/v1/TableService/GetTable", data=asked)).json()
    assert answer["update"]["table"]["settings"]["untimed_alone"]


async def test_an_aimed_card_gets_a_verdict_too(page, game):
    game_id, events = game
    choice = next(event["number"] for event in events if event.get("decision") == "target")

    await page.goto(f"/replay/{game_id}?at={choice}")

    advisor = page.get_by_role("region", name="Advisor")
    await expect(advisor).to_contain_text(
        re.compile(r"chooses to give (Freeze|Flip Three|Second Chance) to ")
    )
    await expect(advisor).to_contain_text(
        re.compile(r"(Advisor agrees|Advisor would give|as good as).*Chance to win")
    )


async def test_play_runs_to_the_end_and_stops(page, game):
    game_id, events = game
    await page.goto(f"/replay/{game_id}?at={len(events) - 4}")

    await page.get_by_label("Speed").select_option("8")
    await page.get_by_role("button", name="Play", exact=True).click()

    await expect(page.get_by_role("slider", name="Position")).to_have_value(str(len(events)))
    await expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()


async def test_space_plays_after_a_click_but_presses_a_button_that_was_tabbed_to(page, game):
    game_id, events = game
    starts = numbers_of(events, "round_started")
    await page.clock.install()
    await page.goto(f"/replay/{game_id}")
    position = page.get_by_role("slider", name="Position")

    await page.get_by_role("button", name="Next round").click()
    # With the clock stopped, playing cannot move the position.
    await page.clock.pause_at(await page.evaluate("Date.now() / 1000") + 3600)
    await page.keyboard.press("Space")

    await expect(page.get_by_role("button", name="Pause")).to_be_visible()
    await expect(position).to_have_value(str(starts[1]))

    await page.get_by_label("Speed").focus()
    await page.keyboard.press("ArrowRight")
    await expect(position).to_have_value(str(starts[1] + 1))
    await page.keyboard.press("Shift+Tab")
    await page.keyboard.press("Space")
    await expect(position).to_have_value(str(starts[2]))


async def test_the_review_marks_the_costliest_decisions_and_leads_to_them(page, game):
    game_id, _ = game
    asked = await page.request.post("/api/v1/ReviewService/ReviewGame", data={"game_id": game_id})
    review = (await asked.json())["review"]
    worst = sorted(review["mistakes"], key=lambda mistake: -mistake["cost"])[:5]
    await page.goto(f"/replay/{game_id}")
    panel, position = page.get_by_role("region", name="Review"), page.get_by_role("slider", name="Position")
    listed = panel.get_by_role("list", name="Costliest decisions").get_by_role("button")

    await expect(listed).to_contain_text([f"{100 * mistake['cost']:.1f}" for mistake in worst])
    lines = await panel.locator("polyline").evaluate_all("lines => lines.map(line => line.points.length)")
    assert lines == [len(review["chances"])] * 3

    await panel.get_by_role("button", name="Costly decision 1").click()
    await expect(position).to_have_value(str(worst[0]["event"]))
    await expect(page.get_by_role("region", name="Advisor")).to_contain_text("Advisor would")
    await listed.nth(1).click()
    await expect(position).to_have_value(str(worst[1]["event"]))

    await panel.get_by_label("Whose decisions").select_option("2")
    own = [mistake for mistake in review["mistakes"] if mistake["seat"] == 2][:5]
    await expect(listed).to_contain_text(["gambler #2"] * len(own))
    await expect(panel).to_contain_text(f"{abs(100 * review['seats'][1]['luck']):.1f}Result")


async def test_flinch_says_why_it_has_no_review(page, stack):
    played = stack.invoke("arena", "--game", "flinch", "--games", 1, "--seed", 7, "--json")

    await page.goto(f"/replay/{json.loads(played.stdout)['run']}:1")

    await expect(page.get_by_role("region", name="Review")).to_contain_text("Flinch has no review")


async def test_a_player_finds_their_game_on_a_phone_and_gets_their_own_seat(new_page, stack):
    key, name = new_guest_key(), "Wilhelmina" * 3
    async with AsyncClient(stack.table) as host, AsyncClient(stack.table, player=key) as guest:
        first = await host.create_table(
            "W" * 32, seats=3, bots=["tactician"], rules={"target": "60"}, seed="7", bot_pace_seconds=0
        )
        table_id = first.update.table.id
        second = await guest.join_table(name, table_id=table_id)
        await first.start()
        await asyncio.gather(*(seat.play(lambda view: view.legal[0]) for seat in (first, second)))
    await until_listed(stack, table_id)
    page = await new_page(stack.web, viewport=PHONE)
    await page.add_init_script(f"localStorage.setItem('flipdeck.key', JSON.stringify('{key}'))")
    await page.goto("/replay")
    found = page.get_by_role("region", name="Recent games").get_by_role("listitem")

    await page.get_by_label("Player's name").last.fill(name)
    await page.keyboard.press("Enter")
    await page.get_by_role("combobox", name="Game").select_option("flinch")
    await expect(page.get_by_text("No finished public game matches")).to_be_visible()
    await page.get_by_role("combobox", name="Game").select_option("flip7")
    await expect(found).to_have_count(1)
    assert await misfits(page) == []
    await found.get_by_role("link").click()

    await expect(page.get_by_label("Seat to take")).to_have_value("2")
    await expect(page.get_by_label("Whose decisions")).to_have_value("2")
    await page.get_by_label("Whose decisions").select_option("0")
    await page.get_by_role("button", name="Costly decision 1").click()
    await expect(page.get_by_role("region", name="Advisor")).to_contain_text("Chance to win")
    assert await misfits(page) == []


async def test_a_downloaded_log_opens_and_an_edited_one_is_called_out(page, game, tmp_path):
    game_id, events = game
    await page.goto(f"/replay/{game_id}")
    async with page.expect_download() as download:
        await page.get_by_role("link", name="Download log").click()
    saved, edited = await (await download.value).path(), tmp_path / "edited.jsonl"
    edited.write_text(saved.read_text().replace('"scores": [', '"scores": [1, ', 1))

    await page.goto("/replay")
    await page.get_by_label("A log file").set_input_files(saved)

    verified = page.get_by_text(f"✓ Verified. All {len(events):,} events")
    await expect(verified).to_be_visible()
    await expect(page.get_by_role("button", name="Costly decision 1")).to_be_visible()

    await page.get_by_role("link", name="Replay", exact=True).click()
    await expect(page.get_by_label("A log file")).to_be_visible()
    await page.go_back()
    await expect(verified).to_be_visible()
    await page.reload()
    await expect(page.get_by_text("choose yours again")).to_be_visible()
    await page.get_by_label("A log file").set_input_files(edited)

    fault = numbers_of(events, "round_scored")[0]
    await expect(page.get_by_text(f"✗ Not verified. Event {fault} is wrong")).to_be_visible()
    await page.go_back()
    await expect(page.get_by_label("A log file")).to_be_visible()


async def test_what_cannot_be_shown_is_refused_with_no_try_again(new_page, stack):
    page = await new_page(stack.web, failed_requests=True)
    await page.goto("/replay")
    try_again = page.get_by_role("button", name="Try again")

    for text, refusal in [("a,b\n", "not a game log"), ("x" * 1_000_001, "over 1 MB"), ("", "is empty")]:
        file = {"name": "game.jsonl", "mimeType": "text/plain", "buffer": text.encode()}
        await page.get_by_label("A log file").set_input_files(file)

        await expect(page.get_by_role("alert")).to_contain_text(refusal)
        await expect(try_again).to_have_count(0)

    await page.get_by_label("A game's link or id").fill(f"{stack.web}/replay/nowhere:1?at=5")
    await page.keyboard.press("Enter")
    await expect(page.get_by_role("alert")).to_contain_text("no run nowhere")
    await expect(try_again).to_have_count(0)


async def test_finished_tables_are_paged_and_open(page, stack):
    settings = {"game": "vengeance", "seats": 2, "rules": {"target": "1"}, "bot_pace_seconds": 0}
    async with AsyncClient(stack.table) as client:
        tables = [(await client.create_bot_table(seed="7", **settings)).table.id for _ in range(11)]
    await until_listed(stack, *tables)
    table_id = tables[0]

    await page.goto("/replay")
    await expect(page.get_by_role("region", name="Recent games").get_by_role("listitem")).to_have_count(10)
    await page.get_by_role("button", name="Next", exact=True).click()
    await page.locator(f'a[href="/replay/{table_id}"]').click()

    await expect(page.get_by_role("heading", name="With a Vengeance replay")).to_be_visible()
    await page.keyboard.press("End")
    position = page.get_by_role("slider", name="Position")
    await expect(position).to_have_value(await position.get_attribute("max"))


async def test_a_latecomer_is_not_blamed_for_the_moves_of_the_bot_before_them(page, stack):
    async with AsyncClient(stack.table) as client:
        host = await client.create_table(
            "Ada", seats=2, bots=["gambler"], seed="7", bot_pace_seconds=0, late_joining=True
        )
        await host.start()
        while (view := await host.next_turn()).round < 6:
            await host.act(view.legal[-1])
        await (await client.join_table("Bo", table_id=host.table_id)).resign()
        review = await client.review(host.table_id, seat=2)
    await page.goto(f"/replay/{host.table_id}?at={review.mistakes[0].event + 1}")
    whose, mistakes = (
        page.get_by_label("Whose decisions"),
        page.get_by_role("list", name="Costliest decisions"),
    )

    await expect(page.get_by_text("Bo resigned. Ada won by forfeit.")).to_be_visible()
    await expect(page.get_by_role("region", name="Advisor")).to_contain_text("gambler chooses to")
    await expect(page.locator(".replay-story li").first).to_contain_text("gambler")
    await expect(mistakes).not_to_contain_text("Bo chose")
    await whose.select_option("2")
    await expect(page.get_by_text("No decision of Bo's cost")).to_be_visible()
    await expect(page.get_by_text("came late, and counts from event")).to_be_visible()
