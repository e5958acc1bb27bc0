"""Finding and reading a review on a phone, in Chromium."""

import json
import re

import pytest
from google.protobuf.json_format import Parse
from playwright.async_api import expect

from flipdeck.v1.review_pb2 import Review
from tests.e2e.web.fitting import PHONE, misfits

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def game_id(stack):
    bots = "wildcard,gambler,tactician"
    played = stack.invoke("arena", "--bots", bots, "--games", 1, "--seed", 5, "--json")
    return f"{json.loads(played.stdout)['run']}:1"


@pytest.fixture(scope="module")
def review(stack, game_id):
    return Parse(stack.invoke("review", game_id, "--json").stdout, Review())


async def test_the_review_is_a_tap_away_and_a_mistake_shows_the_advisors_same_figures(
    new_page, stack, game_id, review
):
    phone = await new_page(stack.web, viewport=PHONE)
    worst = review.mistakes[0]
    await phone.goto(f"/replay/{game_id}")
    to_review = phone.get_by_role("button", name="Review", exact=True)
    line = phone.get_by_role("list", name="Costliest decisions").get_by_role("button").first
    advisor = phone.get_by_role("region", name="Advisor")

    await expect(to_review).to_be_in_viewport(ratio=1)
    await expect(line).to_be_attached()
    await expect(line).not_to_be_in_viewport()
    await to_review.click()
    await expect(line).to_be_in_viewport(ratio=1)
    figures = re.findall(r"[\d.]+%", await line.inner_text())
    await line.click()

    await expect(phone.get_by_role("slider", name="Position")).to_have_value(str(worst.event))
    await expect(advisor).to_contain_text(f"✗ Advisor would {worst.better_move}")
    assert len(figures) == 2
    for figure in figures:
        await expect(advisor).to_contain_text(figure)
    await expect(to_review).to_be_in_viewport(ratio=1)
    assert await misfits(phone) == []


async def test_its_lines_name_the_card_and_the_points(new_page, stack, game_id, review):
    phone = await new_page(stack.web, viewport=PHONE)
    await phone.goto(f"/replay/{game_id}")
    lines = phone.get_by_role("list", name="Costliest decisions").get_by_role("button")
    kinds = set()

    for seat in (1, 2, 3):
        await phone.get_by_label("Whose decisions").select_option(str(seat))
        for place, mistake in enumerate([each for each in review.mistakes if each.seat == seat][:5]):
            card = mistake.card.replace("-", " ").title()
            made = f"give {card} to" if card else f"{mistake.move} on {mistake.points} point"
            await expect(lines.nth(place)).to_contain_text(f"{mistake.name} chose to {made}")
            await expect(lines.nth(place)).to_contain_text(f"{mistake.total} banked")
            kinds.add(mistake.move.split()[0])
    assert kinds == {"hit", "stay", "target"}


async def test_the_advisor_puts_no_cross_on_a_move_that_the_review_lets_pass(
    new_page, stack, game_id, review
):
    phone = await new_page(stack.web, viewport=PHONE)
    listed = {mistake.event for mistake in review.mistakes}
    asked = {"game_id": game_id, "page_size": 500}
    replay = await (await phone.request.post("/api/v1/StatsService/ReplayGame", data=asked)).json()
    for frame in reversed(replay["frames"]):
        if frame["move"] and frame["event"]["number"] not in listed:
            asked = {"view": {"view": frame["view"]}}
            answer = await (await phone.request.post("/api/v1/AdviceService/Advise", data=asked)).json()
            chances = {each["move"]: each["win_chance"] for each in answer["advice"]["moves"]}
            if chances[frame["move"]] < max(chances.values()):
                break
    else:
        pytest.fail("This game has no close call. Choose another seed.")

    await phone.goto(f"/replay/{game_id}?at={frame['event']['number']}")

    await expect(phone.get_by_role("region", name="Advisor")).to_contain_text("About as good as the best")


async def test_a_forks_replay_opens_at_the_fork_unless_its_link_says_otherwise(
    new_page, stack, game_id, review
):
    phone = await new_page(stack.web, viewport=PHONE)
    fork = review.chances[-5].event
    await phone.goto(f"/replay/{game_id}?at={fork}")
    await phone.get_by_role("button", name="Play from here").click()
    await expect(phone).to_have_url(re.compile(r"/t/\w+$"))
    link, position = phone.url.replace("/t/", "/replay/"), phone.get_by_role("slider", name="Position")

    await phone.goto(link)
    await expect(position).to_have_value(str(fork))
    await expect(phone.locator(".replay-table")).to_have_attribute("aria-busy", "false")
    await phone.goto(f"{link}?at=3")
    await expect(position).to_have_value("3")
