"""Lists of games: a search in any case, who played, and the way back to the same page."""

import asyncio
from uuid import uuid4

import pytest
from playwright.async_api import expect

from tests.e2e.web.fitting import PHONE, misfits
from tests.e2e.web.guests import UNHURRIED
from tests.support.waiting import eventually_async

pytestmark = pytest.mark.slow


async def test_back_returns_to_the_search_and_the_page_of_finished_games(new_page, new_guest, stack):
    name = f"mcAda {uuid4().hex[:8]}"
    ada = await new_guest(stack, name)
    await asyncio.gather(*(ada.finish_game(rules={"target": 1}) for _ in range(11)))
    page = await ada.browse(new_page, "/replay", viewport=PHONE)

    async def all_are_listed():
        asked = {"player": name, "phases": ["PHASE_FINISHED"], "page_size": 20}
        found = await page.request.post("/api/v1/StatsService/SearchTables", data=asked)
        return len((await found.json())["tables"]) == 11

    # A search does not wait for the latest games, and the page does not ask again.
    await eventually_async(all_are_listed)
    games = page.get_by_role("region", name="Recent games")
    await games.get_by_role("combobox").select_option("flip7")
    await games.get_by_role("searchbox").fill(name.capitalize())
    await page.keyboard.press("Enter")
    await expect(games.locator(".who-played")).to_have_text([f"{name} and 1 bot"] * 10)
    await games.get_by_role("button", name="Next").click()
    await expect(games.get_by_role("listitem")).to_have_count(1)
    assert await misfits(page) == []

    await games.get_by_role("link").click()
    await expect(page.locator(".board")).to_be_visible()
    await page.go_back()

    await expect(games.get_by_text("Page 2")).to_be_visible()
    await expect(games.get_by_role("listitem")).to_contain_text([name])
    await expect(games.get_by_role("searchbox")).to_have_value(name.capitalize())
    await expect(games.get_by_role("combobox")).to_have_value("flip7")

    await page.get_by_role("link", name="You", exact=True).click()
    await page.get_by_role("button", name="Next").click()
    await expect(page.locator(".history li")).to_have_count(1)
    await page.locator(".history li a").click()
    await expect(page.locator(".board")).to_be_visible()
    await page.go_back()

    await expect(page.get_by_text("Page 2")).to_be_visible()


async def test_back_returns_to_the_search_of_open_tables(new_page, new_guest, stack):
    name = f"bo {uuid4().hex[:8]}"
    await (await new_guest(stack, name)).create_table(seats=2, **UNHURRIED)
    page = await new_page(stack.web, viewport=PHONE)
    await page.goto("/")
    tables = page.get_by_role("region", name="Open tables")
    await tables.get_by_role("button", name="Find").click()
    await tables.get_by_role("searchbox").fill(name.upper())
    await page.keyboard.press("Enter")
    await expect(tables.locator("li small")).to_have_text([name])

    await tables.get_by_role("link", name="Watch").click()
    await expect(page.locator(".chairs")).to_be_visible()
    await page.go_back()

    await expect(tables.get_by_role("searchbox")).to_have_value(name.upper())
    await expect(tables.locator("li small")).to_have_text([name])
