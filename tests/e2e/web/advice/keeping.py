"""Works the score keeper's page."""

import re

from playwright.async_api import expect

from tests.e2e.web.playing import button


def key(page, card):
    return page.get_by_role("button", name=re.compile(rf"^{re.escape(str(card))}, \d+ left"))


async def tap(page, *cards):
    for card in cards:
        await (button(page, card) if card == "Stay" else key(page, card)).click()


async def settled(page):
    await expect(page.locator(".keeper")).to_have_attribute("aria-busy", "false")


async def start(page, names, game="Flip 7", target=""):
    await page.goto("/keeper")
    await page.get_by_role("group", name="Game").get_by_role("button", name=game).first.click()
    await page.get_by_label("Target").fill(target)
    for _ in names[2:]:
        await button(page, "Add a player").click()
    for number, name in enumerate(names, 1):
        await page.get_by_label(f"Player {number}", exact=True).fill(name)
    await button(page, "Start").click()
    await settled(page)


async def type_round(page, **scores):
    await settled(page)
    for name, score in scores.items():
        await page.get_by_label(f"Score of {name}").fill(str(score))
    await button(page, "Add the round").click()


async def expect_sheet(page, *lines):
    """Each line is a name, a total and the score of each round."""
    sheet = page.get_by_role("region", name="Score sheet")
    await expect(sheet.locator("tbody tr")).to_have_count(len(lines))
    for line in lines:
        await expect(sheet.get_by_role("row", name=line, exact=True)).to_be_visible()


async def correct(page, name, round_number, score):
    await page.get_by_title(f"Change round {round_number} of {name}").click()
    await page.get_by_label("Points").fill(str(score))
    await button(page, "Save").click()
