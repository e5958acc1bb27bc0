"""The cluster's page, in Chromium."""

import os
import re

import pytest
from playwright.async_api import expect

from tests.e2e.web.fitting import PHONE, misfits
from tests.support.calling import ADMIN_TOKEN, bearer
from tests.support.replica import Replica
from tests.support.waiting import eventually_async

pytestmark = pytest.mark.slow

# It waits where a slow bot would compute, so that a second replica adds speed even when no core is free.
SLEEPER = """
import time

def decide(view):
    time.sleep(0.002)
    return "stay" if "stay" in view.legal and view.me.points >= 20 else view.legal[0]
"""


@pytest.fixture
def sleeper_path(tmp_path):
    """A PYTHONPATH on which the bot is installed."""
    (tmp_path / "sleeper.py").write_text(SLEEPER)
    (info := tmp_path / "sleeper-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: sleeper\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[flipdeck.bots]\nsleeper = sleeper:decide\n")
    return os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])


async def test_a_bot_replica_joins_a_run_and_the_rate_rises(new_page, own_stack, sleeper_path):
    stack = own_stack({"PYTHONPATH": sleeper_path}, workers=1)
    page = await new_page(stack.web, real_timers=True)
    await page.goto("/cluster")
    games = page.get_by_role("region", name="Games a second")
    bots = page.get_by_role("list", name="Replicas of bot").get_by_role("listitem")
    await expect(bots).to_have_count(1)

    async def rate():
        return float((await games.locator("strong").inner_text()).replace(",", ""))

    async def is_above(least):
        return await rate() > least

    plan = {"bots": ["sleeper", "gambler"], "rules": {"target": "30"}, "games": 1_000_000, "seed": 1}
    run = (await (await page.request.post("/api/v1/BotService/StartRun", data=plan)).json())["run"]["id"]

    async def has_played_for(seconds):
        answer = await page.request.post("/api/v1/StatsService/GetRunTimeline", data={"run_id": run})
        return any(each["seconds"] > seconds for each in (await answer.json()).get("intervals", ()))

    await eventually_async(lambda: is_above(0), interval=0.2)
    await eventually_async(lambda: has_played_for(8), interval=0.5)
    # The most that one replica has ever shown, so that no swing of its own can pass for a rise.
    alone = float(re.search(r"peak ([\d.,]+)", await games.inner_text())[1].replace(",", ""))

    own_stack({"PYTHONPATH": sleeper_path}, workers=2, data=stack.data)

    await expect(bots).to_have_text([re.compile(r"[1-9][\d.,]* games/s")] * 2)
    await expect(games.locator(".mark.joined").last).to_be_attached()
    await expect(
        page.get_by_role("list", name="Replicas that came or went").locator("li").first
    ).to_have_text(re.compile(r"A bot replica joined 127\.0\.0\.1:"))
    await eventually_async(lambda: is_above(1.4 * alone), interval=0.2)

    await page.reload()
    await expect(games.get_by_role("img")).to_have_accessible_name(
        re.compile("Games a second: from 0 to [1-9]")
    )

    await page.request.post("/api/v1/BotService/CancelRun", data={"run_id": run})
    await page.goto(f"/arena/{run}")
    await expect(page.get_by_role("status")).to_have_text(["Cancelled"])
    speed = page.get_by_role("region", name="Speed").get_by_role("img")
    await expect(speed).to_have_accessible_name(re.compile(r"Workers: from [01] to [12], at most 2"))


async def test_a_phone_sees_totals_and_with_the_token_runs_a_load_test(new_page, own_stack):
    stack = own_stack({"FLIPDECK_ADMIN_TOKEN": ADMIN_TOKEN})
    page = await new_page(stack.web, failed_requests=True, real_timers=True, viewport=PHONE)
    await page.goto("/cluster")
    bots, test = (
        page.get_by_role("region", name="The bot service"),
        page.get_by_role("region", name="Load test"),
    )

    await expect(bots).to_contain_text("1 replica")
    with Replica(stack, "bot", table_address=stack.table, admin_token=ADMIN_TOKEN):
        await expect(bots).to_contain_text("2 replicas")
    await expect(page.get_by_text("A bot replica stopped answering")).to_be_visible()
    assert "127.0.0.1" not in await page.locator("main").inner_html()

    await page.get_by_label("Admin token").fill("a-wrong-token")
    await page.get_by_role("button", name="Show the replicas").click()
    await expect(page.get_by_role("alert")).to_have_text("That is not this server's admin token.")
    await page.get_by_label("Admin token").fill(ADMIN_TOKEN)
    await page.get_by_role("button", name="Show the replicas").click()
    await expect(bots).to_contain_text(stack.bot)

    await test.get_by_label("Tables").fill("5")
    await test.get_by_label("Seconds").fill("600")
    async with page.expect_request("**/WatchLoad"):
        await test.get_by_role("button", name="Start a load test").click()
    await expect(test.get_by_role("status")).to_have_text("Running")
    await expect(test.get_by_role("img")).to_have_accessible_name(
        re.compile(r"99th percentile: from [\d.]+K? ms")
    )
    await expect(page.get_by_role("region", name="Moves a second")).to_contain_text("peak")
    assert await misfits(page) == []
    (load_id,) = await page.evaluate("JSON.parse(localStorage['flipdeck.loads'])")

    await test.get_by_role("button", name="Stop the test").click()

    await expect(test.get_by_role("status")).to_have_text("Ended")

    async def is_deleted():
        path = "/api/v1/LoadService/StopLoad"
        return (
            await page.request.post(path, data={"load_id": load_id}, headers=bearer(ADMIN_TOKEN))
        ).status == 404

    await eventually_async(is_deleted, interval=0.2)
