"""Whenever a player is asked to move, their cards, the question and the buttons are in view together."""

import pytest
from playwright.async_api import expect

from tests.e2e.web.fitting import LAPTOP, PHONE, misfits
from tests.e2e.web.playing import NEXT_SPOT, open_table

pytestmark = pytest.mark.slow

SCREENS = [(360, 640), (390, 664), (1280, 720)]
SIDEWAYS = (640, 360)
LONG_NAME = "Wilhelmina Wolfeschlegelsteinhau"
# A game of Flinch has hundreds of prompts, so only its opening is played.
FLINCH_PROMPTS = 12

FAULTS = """async (rivalsFit) => {
    // The page hears of a new size in the next frame, and redraws in the one after.
    for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
    const all = (selector) => [...document.querySelectorAll(selector)].filter((one) => one.checkVisibility());
    const faults = [];
    const fault = (what, element) => faults.push(`${what}: ${element.outerHTML.slice(0, 120)}`);
    const checkInSight = (element) => {
        const { left, top, right, bottom, width, height } = element.getBoundingClientRect();
        const isInside = left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight;
        if (!isInside) return fault("out of view", element);
        for (const part of [0.2, 0.5, 0.8]) {
            // The outline that makes a card or a seat a button lies over it, and is clear.
            const over = document.elementsFromPoint(left + width * part, top + height * part)
                .find((each) => each === element || !each.matches(".pick"));
            if (!element.contains(over)) return fault("covered", element);
        }
    };
    const page = document.documentElement;
    if (page.scrollHeight > innerHeight) fault("the page scrolls", page);
    const rivals = document.querySelector(".seats");
    if (rivalsFit && rivals.scrollHeight > rivals.clientHeight) fault("the rivals scroll", rivals);
    all(".mine .card, .middle .card, .prompt > p, .prompt button, .table-bar button").forEach(checkInSight);
    for (const spot of all(".seats [data-spot]")) {
        spot.scrollIntoView({ block: "nearest" });
        checkInSight(spot);
    }
    return faults;
}"""
# The player takes every action card, and so gets to use it. The board is redrawn before this returns,
# so the next wait cannot see the spots of this prompt.
CLICK = f"""async (clicks) => {{
    const spot = document.querySelector(".mine > .pick") ?? ({NEXT_SPOT})(clicks, 4);
    spot.click();
    await new Promise(requestAnimationFrame);
    return spot.dataset.spot.split(" ")[0];
}}"""


@pytest.mark.parametrize(
    ("game", "seats", "seed", "kinds"),
    [
        ("flip7", 4, "fit4", {"button", "seat"}),
        ("flip7", 18, "fit0", {"button", "seat"}),
        ("vengeance", 3, "fit13", {"button", "seat", "card"}),
        ("vengeance", 18, "fit22", {"button", "seat", "card"}),
        ("flinch", 2, "fit1", {"hand", "play", "discard"}),
        ("flinch", 8, "fit2", {"hand", "play", "discard"}),
    ],
)
async def test_every_prompt_fits_every_screen(page, game, seats, seed, kinds):
    rules, bots = ({}, ["greedy"]) if game == "flinch" else ({"target": "10"}, ["threshold:15"])
    settings = {"game": game, "seats": seats, "rules": rules, "bots": bots, "bot_pace_seconds": 0}
    settings["turn_seconds"] = 600
    await open_table(page, name=LONG_NAME, seed=seed, settings=settings)
    clicked = []

    while game != "flinch" or len(clicked) < FLINCH_PROMPTS:
        await page.locator("[data-spot], .winner").first.wait_for()
        if await page.locator(".winner").count():
            break
        for width, height in [*SCREENS, SIDEWAYS] if game == "flinch" or seats <= 4 else SCREENS:
            await page.set_viewport_size({"width": width, "height": height})
            faults = await page.evaluate(
                FAULTS, game == "flip7" and seats == 4 and height > 600
            ) + await misfits(page)
            assert faults == [], f"at {width} by {height}, after {clicked}"
        clicked.append(await page.evaluate(CLICK, len(clicked)))

    assert set(clicked) >= kinds


@pytest.mark.parametrize("seats", [8, 18])
async def test_a_laptop_shows_every_rival_with_a_whole_name(new_page, stack, seats):
    page = await new_page(stack.web, viewport=LAPTOP)
    await open_table(page, seed="fit0", settings={"seats": seats, "bot_pace_seconds": 0})
    await page.get_by_role("button", name="Hit").wait_for()

    cut = "names => names.filter((name) => name.scrollWidth > name.clientWidth).map((name) => name.title)"
    assert await page.locator(".seat-name").count() == seats
    assert await page.locator(".seat-name").evaluate_all(cut) == []
    assert await page.evaluate(FAULTS, True) == []


async def test_your_own_seat_looks_pickable(new_page, stack):
    """Ada's first flip is a Flip Three."""
    page = await new_page(stack.web, viewport=PHONE)
    await open_table(page, seed="fit0", settings={"seats": 18, "bot_pace_seconds": 0})
    await page.get_by_role("button", name="Hit").click()

    await expect(page.locator(".mine > .pick")).to_have_text("Pick yourself")
    await expect(page.locator(".mine")).to_have_css("box-shadow", "none")


async def test_a_flinch_hand_is_labelled_as_the_hand(new_page, stack):
    page = await new_page(stack.web, viewport=PHONE)
    await open_table(page, seed="fit1", settings={"game": "flinch", "seats": 2})

    await expect(page.locator(".mine .hand-line")).to_contain_text("Hand")
    await expect(page.locator(".mine .hand-line")).not_to_contain_text("Reserves")
