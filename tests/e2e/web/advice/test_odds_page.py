"""The odds calculator, in Chromium."""

import asyncio
import json
import re

import pytest
from playwright.async_api import expect

from flipdeck.games.flip7.rules import COUNTS
from flipdeck.games.flip7.spec import FLIP7
from tests.e2e.web.loop import fixture

pytestmark = pytest.mark.slow


PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


@fixture
async def page(new_page, stack):
    return await new_page(stack.web, **PHONE)


async def press(page, name):
    await page.get_by_role("button", name=name, exact=True).click()


async def give_totals(page, own, *rivals):
    await page.get_by_label("Your total").fill(str(own))
    for number, total in enumerate(rivals, 1):
        await press(page, "Add a rival")
        await page.get_by_label(f"Rival {number}'s total").fill(str(total))


async def open_as_1_1_left_it(page, piles, **changes):
    form = {"piles": piles, "into": 0, "rivals": [], "rules": {}, "totals": "", "question": "", **changes}
    await page.goto("/odds")
    await expect(page.get_by_role("status")).to_contain_text("Tap the cards")
    await page.evaluate("form => localStorage.setItem('flipdeck.odds.flip7', form)", json.dumps(form))
    await page.reload()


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

    await give_totals(page, 120, 150)
    await expect(page.get_by_role("region", name="Reasons")).to_contain_text("Chance to win if you hit")


async def test_another_game_has_its_own_deck_whose_unlucky_7_sweeps_the_row(page):
    await page.goto("/odds")

    await page.get_by_role("button", name="With a Vengeance").click()
    await tap(page, 13)

    await expect(page.get_by_role("status")).to_contain_text("11/107")

    await tap(page, "Unlucky 7")
    await expect(page.get_by_role("status")).to_contain_text("swept that row")
    await page.reload()

    await expect(page.get_by_role("status")).to_contain_text("6/106")
    await expect(page.get_by_role("group", name="Cards: Gone").get_by_role("button")).to_have_text(["13"])


async def test_rivals_decide_the_headline_and_whom_to_aim_at(page):
    await page.goto("/odds")
    answer = page.get_by_role("status")
    await tap(page, 12, 11, 10)
    await expect(answer).to_contain_text("Stay")

    await page.get_by_role("button", name="Add a rival").click()
    await page.get_by_label("Your total").fill("170")
    await tap(page, 9, 8)
    await page.get_by_label("Rival 1's total").fill("190")
    await page.get_by_label("Rival 1's status").select_option("stayed")
    await expect(answer).to_contain_text(re.compile(r"Hit.*30/89"))

    await page.get_by_role("button", name="Add a rival").click()
    await page.get_by_label("Rival 2's total").fill("0")
    await page.get_by_label("Question").select_option("aim freeze")
    await expect(answer).to_contain_text("Best to give Freeze to Rival 2")
    await expect(page.get_by_role("region", name="Reasons")).to_contain_text("give Freeze to yourself")


async def test_rounding_never_shows_certainty(page):
    await page.goto("/odds")

    shown = await page.evaluate(
        "shares => import('/static/lib/figures.js').then(({ chance }) => shares.map((p) => chance(p)))",
        [0, 1e-9, 0.999, 0.9996, 1],
    )

    assert shown == ["0.0%", "<0.1%", "99.9%", ">99.9%", "100.0%"]


async def test_a_reshuffle_leaves_the_other_rows_out_and_a_reload_forgets_nothing(page):
    await page.goto("/odds")
    answer = page.get_by_role("status")
    for pile, cards in {"My row": (12, 9, 5), "Other rows": (12, 12, 9), "Gone": (7, 8, 5)}.items():
        await page.get_by_role("button", name=pile, exact=True).click()
        await tap(page, *cards)
    await expect(answer).to_contain_text("19/85")

    await page.get_by_role("button", name="Reshuffle").click()
    await expect(answer).to_contain_text("20/88")
    await give_totals(page, 120, 150)
    await page.reload()

    await expect(answer).to_contain_text("20/88")
    await expect(page.get_by_label("Rival 1's total")).to_have_value("150")
    await page.get_by_role("button", name="Clear").click()
    await expect(answer).to_contain_text("Tap the cards")


async def test_the_headline_is_stay_when_that_wins_the_game(page):
    await page.goto("/odds")
    await tap(page, 7)
    await expect(page.locator(".odds-word")).to_have_text("Hit")

    await give_totals(page, 195, 100)

    await expect(page.locator(".odds-word")).to_have_text("Stay")


async def test_old_advice_goes_in_an_outage_and_new_advice_comes_after_it(new_page, stack):
    page = await new_page(stack.web, failed_requests=True)
    await page.goto("/odds")
    answer = page.get_by_role("status")
    await tap(page, 12)
    await expect(answer).to_contain_text("11/93")

    await page.context.set_offline(True)
    await tap(page, 9)
    await expect(answer.get_by_role("button", name="Try again")).to_be_visible()
    await expect(answer).not_to_contain_text("to bust")
    await page.context.set_offline(False)

    await expect(answer).to_contain_text("19/92")


async def test_next_round_adds_the_points_so_that_a_losing_stay_is_not_advised(page):
    await page.goto("/odds")
    answer = page.get_by_role("status")
    await tap(page, 5, 4)
    await give_totals(page, 150, 160)
    await tap(page, 12, 11, 7)

    await page.get_by_role("button", name="Next round").dblclick()
    await expect(answer).to_contain_text("You scored 9. Rival 1 scored 30.")
    await press(page, "Undo")
    await expect(page.get_by_label("Your total")).to_have_value("150")
    await press(page, "Next round")
    await expect(page.get_by_label("Your total")).to_have_value("159")
    await expect(page.get_by_label("Rival 1's total")).to_have_value("190")

    await tap(page, 12, 11, 10)
    await press(page, "Rival 1")
    await tap(page, 9, 8)
    await page.get_by_label("Rival 1's status").select_option("stayed")
    await expect(answer).to_contain_text(re.compile(r"Hit.*28/84"))
    stay = page.get_by_role("row", name="Chance to win if you stay")
    await expect(stay.get_by_role("cell")).to_have_text("0.0%")


async def test_a_missing_total_is_asked_for_and_the_last_rival_leaves_an_answer(page):
    await page.goto("/odds")
    answer, reasons = page.get_by_role("status"), page.get_by_role("region", name="Reasons")
    await tap(page, 12, 11, 10)
    await press(page, "Add a rival")
    await page.get_by_label("Rival 1's total").fill("190")

    await expect(answer).to_contain_text(re.compile(r"30/91.*needs your total"))
    await expect(page.get_by_label("Your total")).to_be_in_viewport()
    await expect(reasons).not_to_contain_text("Chance to win")

    await page.get_by_label("Your total").fill("170")
    await tap(page, 12)
    await expect(reasons).to_contain_text("Chance to win if you hit")
    await press(page, "Remove Rival 1")

    await expect(answer).to_contain_text(re.compile(r"Stay.*29/90.*now in Other rows"))
    await expect(reasons).not_to_contain_text("Chance to win")


async def test_an_empty_pile_is_made_again_without_the_other_rows(page):
    mine, others = ["12", "9", "5"], ["12", "12", "12", "9", "9", "5", "5", "3"]
    gone = [token for token, count in zip(FLIP7.notation.cards, COUNTS, strict=True) for _ in range(count)]
    for card in mine + others:
        gone.remove(card)

    await open_as_1_1_left_it(page, [mine, others, gone])
    await expect(page.get_by_role("status")).to_contain_text("16/83")
    await tap(page, 0)

    await expect(page.get_by_role("status")).to_contain_text(re.compile("16/82.*shuffled"))
    await expect(page.get_by_role("group", name="Cards: Gone").get_by_role("button")).to_have_count(0)


async def test_a_frozen_rivals_freeze_is_gone_after_the_round(page):
    rivals = [{"total": "20", "status": "frozen"}]
    await open_as_1_1_left_it(page, [["12"], [], [], ["9"]], rivals=rivals, totals="10", into=3)
    await expect(page.get_by_role("status")).to_contain_text("11/91")
    await expect(page.get_by_role("button", name="Rival 1", exact=True)).to_have_attribute(
        "aria-pressed", "true"
    )

    await press(page, "Next round")
    await tap(page, 12)

    await expect(page.get_by_role("status")).to_contain_text("10/90")
    await expect(page.get_by_role("button", name="Freeze, 2 left")).to_be_visible()


async def test_the_totals_and_the_question_that_1_1_saved_open_whole(page):
    await open_as_1_1_left_it(page, [["2"], [], []], totals="120, 150 90", question="aim freeze")

    await expect(page.get_by_role("status")).to_contain_text("Best to give Freeze to")
    for label, total in {"Your total": "120", "Rival 1's total": "150", "Rival 2's total": "90"}.items():
        await expect(page.get_by_label(label)).to_have_value(total)
    assert await page.evaluate("JSON.parse(localStorage['flipdeck.odds.flip7']).version") == 2


async def test_taps_show_at_once_and_count_once_while_the_server_is_slow(page):
    await page.goto("/odds")
    await expect(page.get_by_role("status")).to_contain_text("Tap the cards")
    released = asyncio.Event()

    async def hold_up(route):
        await released.wait()
        await route.continue_()

    await page.route("**/CountCards", hold_up)
    await tap(page, 12, 9, 5)
    row = page.get_by_role("group", name="Cards: My row").get_by_role("button")
    await expect(row).to_have_count(3)
    await expect(page.get_by_role("status")).to_contain_text("Working it out")
    released.set()

    await expect(page.get_by_role("status")).to_contain_text("23/91")
    await expect(row).to_have_count(3)


async def test_a_reshuffle_that_is_pressed_twice_can_be_undone(new_page, stack):
    page = await new_page(stack.web, failed_requests=True, **PHONE)
    await open_as_1_1_left_it(page, [["12"], [], ["12", "12"]])
    await expect(page.get_by_role("status")).to_contain_text("9/91")

    await page.context.set_offline(True)
    await page.get_by_role("button", name="Reshuffle").dblclick()
    await page.context.set_offline(False)
    await expect(page.get_by_role("status")).to_contain_text("11/93")
    await press(page, "Undo")

    await expect(page.get_by_role("status")).to_contain_text("9/91")
