"""The odds calculator, in Chromium."""

import re

from playwright.async_api import expect


async def tap(page, *cards):
    for card in cards:
        await page.get_by_role("button", name=re.compile(rf"^{card}, \d+ left")).click()


async def test_the_odds_follow_the_cards_that_are_tapped(page):
    await page.goto("/odds")
    answer = page.get_by_role("status")

    await tap(page, 12, 9, 5)
    await expect(answer).to_contain_text("23/91")

    await page.get_by_role("button", name="Gone", exact=True).click()
    await tap(page, 12, 1)
    await expect(answer).to_contain_text("22/89")
    await expect(page.get_by_role("button", name="1, 0 left", exact=True)).to_be_disabled()

    await page.get_by_role("button", name="Put back 9").click()
    await expect(answer).to_contain_text("14/90")

    await page.get_by_label("Totals").fill("120, 150")
    await page.keyboard.press("Enter")
    await expect(page.get_by_role("region", name="Reasons")).to_contain_text("Chance to win if you hit")


async def test_another_game_has_its_own_deck(page):
    await page.goto("/odds")

    await page.get_by_role("button", name="With a Vengeance").click()
    await tap(page, 13)

    await expect(page.get_by_role("status")).to_contain_text("11/107")
