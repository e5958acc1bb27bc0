"""The arena page, in Chromium."""

import json
import re

from playwright.async_api import expect


async def start(page, games):
    await page.get_by_role("button", name="4 seats").click()
    await page.get_by_label("Games", exact=True).fill(games)
    await page.get_by_label("Seed").fill("7")
    await page.get_by_role("button", name="Start run").click()


async def test_a_run_is_watched_to_its_end_and_compared_under_the_other_freeze_rule(page, stack):
    await page.goto("/arena")

    await start(page, "2,000")

    await expect(page.get_by_role("status")).to_have_text(["Finished"])
    results = json.loads(stack.cli("stats", page.url.rpartition("/")[2], "--json").stdout)
    assert (results["games"], results["seed"], len(results["bots"])) == (2000, 7, 4)
    for bot in results["bots"]:
        row = page.get_by_role("table", name="Win rates").get_by_role("row").filter(has_text=bot["bot"])
        await expect(row).to_contain_text(f"{bot['low']:.2%} to {bot['high']:.2%}")

    await page.get_by_role("button", name="Compare with freeze=zero").click()

    await expect(page.get_by_role("status")).to_have_text(["Finished", "Finished"])
    await expect(page.get_by_role("table", name="What changed")).to_contain_text("B freeze=zero")

    await page.get_by_role("link", name="Closest game").first.click()

    await expect(page.get_by_role("heading", name="Flip 7 replay")).to_be_visible()


async def test_a_bad_count_is_explained_and_a_long_run_can_be_cancelled(page):
    await page.goto("/arena")

    await start(page, "lots")
    await expect(page.get_by_role("alert")).to_contain_text("whole number")
    await page.get_by_label("Seat 1", exact=True).select_option("solver")
    await start(page, "5e5")
    await page.get_by_role("button", name="Cancel run").click()

    await expect(page.get_by_role("status").first).to_have_text("Cancelled")


async def test_the_admin_token_is_asked_for_when_needed_and_never_stored(new_page, own_stack):
    token = "a-long-enough-admin-token"
    page = await new_page(own_stack(env={"FLIPDECK_ADMIN_TOKEN": token}).web, failed_requests=True)
    await page.goto("/arena")

    await page.get_by_label("Admin token").fill("not the token")
    await start(page, "10")
    await expect(page.get_by_role("alert")).to_contain_text("not this server's admin token")
    await page.get_by_label("Admin token").fill(token)
    await start(page, "10")

    await expect(page).to_have_url(re.compile(r"/arena/\w+$"))
    assert token not in await page.evaluate("JSON.stringify([localStorage, sessionStorage, document.cookie])")
