"""The arena page, in Chromium."""

import json
import os
import re
import signal
from contextlib import suppress

import pytest
from playwright.async_api import expect

from tests.e2e.web.fitting import PHONE, misfits
from tests.support.web import running_web

pytestmark = pytest.mark.slow


async def call(page, method, **request):
    return await (await page.request.post(f"/api/v1/BotService/{method}", data=request)).json()


async def run_of(page, *bots, **plan):
    return (await call(page, "StartRun", **{"bots": bots, "games": 20, "seed": 7, **plan}))["run"]["id"]


async def start(page, games):
    await page.get_by_role("button", name="4 seats").click()
    await page.get_by_label("Games", exact=True).fill(games)
    await page.get_by_label("Seed").fill("7")
    await page.get_by_role("button", name="Start run").click()


async def test_a_run_is_watched_to_its_end_and_compared_under_the_other_freeze_rule(page, stack):
    await page.goto("/arena")

    await start(page, "1,000")

    await expect(page.get_by_role("status")).to_have_text(["Finished"])
    results = json.loads(stack.invoke("stats", page.url.rpartition("/")[2], "--json").stdout)
    assert (results["games"], results["seed"], len(results["bots"])) == (1000, 7, 4)
    for bot in results["bots"]:
        row = page.get_by_role("table", name="Win rates").get_by_role("row").filter(has_text=bot["bot"])
        await expect(row).to_contain_text(f"{bot['low']:.2%} to {bot['high']:.2%}")

    await page.get_by_role("button", name="Compare with freeze=zero").click()

    await expect(page.get_by_role("status")).to_have_text(["Finished", "Finished"])
    changes = page.get_by_role("region", name="What changed").get_by_role("listitem")
    await expect(changes).to_have_text(["The rule freeze: bank in A; zero in B."])

    await page.get_by_role("link", name="Closest game").first.click()

    await expect(page.get_by_role("heading", name="Flip 7 replay")).to_be_visible()


async def test_what_changed_names_every_difference_and_compares_only_like_with_like(new_page, stack):
    page = await new_page(stack.web, viewport=PHONE)
    pair = ("tactician", "gambler")
    base, other_bot = await run_of(page, *pair), await run_of(page, "tactician", "threshold:1000")
    larger, other_game = await run_of(page, *pair, "gambler"), await run_of(page, *pair, game="vengeance")
    changed = page.get_by_role("region", name="What changed")

    for other, said, tables in [
        (larger, "different table sizes cannot be compared", 0),
        (other_game, "B played With a Vengeance", 0),
        (other_bot, "The line-up: tactician, gambler in A; tactician, threshold:1000 in B.", 1),
    ]:
        await page.goto(f"/arena/{base},{other}")

        await expect(changed).to_contain_text(said)
        await expect(changed.get_by_role("table")).to_have_count(tables)
    await expect(page.get_by_role("status")).to_have_text(["Finished", "Finished"])
    assert await misfits(page) == []


async def test_flinch_shows_only_the_games_that_stand_out(page, stack):
    played = json.loads(
        stack.invoke("arena", "--game", "flinch", "--games", 40, "--seed", 7, "--json").stdout
    )

    await page.goto(f"/arena/{played['run']}")

    await expect(page.locator(".notable a")).to_contain_text(["Quickest game", "Most eventful game"])
    await expect(page.locator(".notable a")).to_have_count(2)


async def test_past_runs_are_searched_paged_and_picked_across_pages(new_page, stack):
    page = await new_page(stack.web, viewport=PHONE)
    runs = [await run_of(page, "threshold:378", "gambler", games=1) for _ in range(9)]
    await run_of(page, "tactician", "gambler")
    await page.goto("/arena")

    await page.get_by_role("searchbox", name="Bot's name").fill("threshold:378")
    await page.keyboard.press("Enter")
    await expect(page.locator(".past-runs li")).to_contain_text(["threshold:378"] * 8)
    assert await misfits(page) == []
    await page.get_by_label(f"Compare run {runs[-1]}").check()
    await page.get_by_role("button", name="Next", exact=True).click()
    await expect(page.locator(".past-runs li")).to_have_count(1)
    await page.get_by_label(f"Compare run {runs[0]}").check()
    await page.get_by_role("button", name="Compare", exact=True).click()

    await expect(page).to_have_url(re.compile(f"/arena/{runs[-1]},{runs[0]}$"))


async def test_an_unclear_count_is_refused_and_a_lost_reply_starts_one_run(new_page, stack):
    page = await new_page(stack.web, failed_requests=True)
    await page.goto("/arena")
    for typed in ("lots", "200.000", "1.000e3", "20,00", "0x10", "0"):
        await start(page, typed)
        await expect(page.get_by_role("alert")).to_contain_text(f'not "{typed}"')

    async def lose_the_reply(route):
        await route.fetch()
        await route.abort()

    await page.route("**/StartRun", lose_the_reply)
    await page.get_by_label("Seat 1", exact=True).select_option("threshold:N")
    await page.get_by_label("Seat 1's threshold").fill("377")
    await start(page, "1.5e1")
    await expect(page.get_by_role("alert")).to_contain_text("Please try it again")
    await page.unroute("**/StartRun")
    await page.get_by_role("button", name="Start run").click()

    await expect(page).to_have_url(re.compile(r"/arena/\w+$"))
    runs = (await call(page, "ListRuns", bot="threshold:377"))["runs"]
    assert [(run["id"], run["games"]) for run in runs] == [(page.url.rpartition("/")[2], "15")]


async def test_a_long_run_shows_its_time_left_and_is_cancelled_while_stats_is_away(new_page, own_stack):
    stack = own_stack()
    page = await new_page(stack.web, failed_requests=True)
    await page.goto("/arena")
    await page.get_by_label("Seat 1", exact=True).select_option("solver")
    await start(page, "5e6")
    time_left = page.get_by_text(re.compile(r"About \d+ \w+ left"))
    await expect(time_left).to_be_visible()

    stats = stack.pids()["stats"]
    os.kill(stats, signal.SIGSTOP)
    try:
        await page.get_by_role("button", name="Cancel run").click()
        await expect(page.locator(".run-state[role=status]")).to_have_text("Cancelled")
        await expect(time_left).to_be_hidden()
        await page.get_by_role("link", name="All runs").click()
        await expect(page.locator(".past-runs li")).to_contain_text(re.compile(r"[\d,]+ of 5,000,000 games"))
    finally:
        with suppress(ProcessLookupError):
            os.kill(stats, signal.SIGCONT)


async def test_the_admin_token_is_asked_for_when_needed_and_never_stored(new_page, stack):
    token = "a-long-enough-admin-token"
    async with running_web(stack.table, admin_token=token) as site:
        page = await new_page(site, failed_requests=True)
        await page.goto("/arena")

        await page.get_by_label("Admin token").fill("not the token")
        await start(page, "10")
        await expect(page.get_by_role("alert")).to_contain_text("not this server's admin token")
        await page.get_by_label("Admin token").fill(token)
        await start(page, "10")

        await expect(page).to_have_url(re.compile(r"/arena/\w+$"))
    assert token not in await page.evaluate("JSON.stringify([localStorage, sessionStorage, document.cookie])")
