"""Learning to play: what the rules show first, and what the table does while somebody reads them."""

import re

import pytest
from playwright.async_api import expect

from tests.e2e.web.fitting import PHONE
from tests.e2e.web.playing import open_table, play_bots

pytestmark = pytest.mark.slow

# For each game: how its rules begin, the cards of the first picture, and something to tap.
OPENINGS = {
    "Flip 7": ("Race to 200 points.", ["5", "9", "12"], "Tap Hit"),
    "With a Vengeance": ("Race to 200 points.", ["5", "9", "13"], "a card in another row"),
    "Flinch": ("Be the first to play all ten cards", ["1", "2", "3"], "a reserve pile"),
}
WRITTEN_MOVE = re.compile(r"(swap|target|steal|discard|penalize|play hand|play reserve) \d")
# Ada is dealt +4, and has the first turn.
KNOWN_GAME = {"seats": 2, "bots": ["gambler"], "bot_pace_seconds": 0}


async def open_rules(page):
    await page.get_by_role("button", name="Rules", exact=True).click()
    dialog = page.get_by_role("dialog")
    await expect(dialog.get_by_role("heading", name="What to tap")).to_be_attached()
    return dialog


async def test_the_rules_open_with_the_goal_and_pictures_and_say_what_to_tap(new_page, stack):
    page = await new_page(stack.web, viewport=PHONE)
    await page.goto("/")

    for title, (goal, cards, tap) in OPENINGS.items():
        await page.get_by_role("radio", name=title).check()
        dialog = await open_rules(page)

        await expect(dialog.get_by_text(goal)).to_be_in_viewport(ratio=1)
        first = dialog.get_by_role("figure").first
        await expect(first).to_be_in_viewport(ratio=1)
        await expect(first.get_by_role("img")).to_have_text(cards)
        await expect(dialog.locator("dl")).to_contain_text(tap)
        await expect(dialog.get_by_text("Our ruling").first).to_be_hidden()

        await dialog.locator("details").evaluate_all("all => all.forEach((each) => (each.open = true))")

        await expect(dialog.get_by_text("Our ruling").first).to_be_visible()
        assert not WRITTEN_MOVE.search(await dialog.inner_text())
        assert await dialog.locator(".sheet-body").evaluate("body => body.scrollWidth <= body.clientWidth")
        await expect(dialog.locator("details", has_text="Default").get_by_role("img")).to_have_count(0)
        await page.keyboard.press("Escape")
        await expect(dialog).to_be_hidden()


async def test_a_game_against_bots_has_no_clock(page):
    await play_bots(page, rules={"target": 500})

    dialog = await open_rules(page)

    await expect(dialog.get_by_role("status")).to_contain_text("the clock waits")
    await expect(dialog).to_contain_text("At this table, target is 500.")
    await expect(page.locator("[role=timer]")).to_have_count(0)


async def test_the_rules_say_when_a_clock_is_running(page):
    await open_table(page, seed="walk", settings=KNOWN_GAME | {"turn_seconds": 600})

    dialog = await open_rules(page)

    await expect(dialog.get_by_role("status")).to_have_text("It is your turn, and the clock is running.")
    await expect(dialog.get_by_role("timer")).to_be_visible()
    await expect(dialog).not_to_contain_text("At this table")


async def test_the_rules_say_when_a_bot_has_taken_over(page):
    slow_bots = {"turn_seconds": 0.2, "bot_pace_seconds": 10, "seats": 1, "rules": {"target": "1000"}}
    await open_table(page, seed="plain", settings=slow_bots)

    dialog = await open_rules(page)

    await expect(dialog.get_by_role("status")).to_contain_text("A bot is playing for you.")
