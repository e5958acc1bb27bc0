"""The score keeper's sheet is like paper: anything on it can be corrected, and a slip loses nothing."""

import json

import pytest
from playwright.async_api import expect

from flipdeck.v1.advice_pb2 import AdviseRequest
from tests import ROOT
from tests.e2e.web.advice.keeping import correct, expect_sheet, settled, start, tap, type_round
from tests.e2e.web.fitting import PHONE, misfits
from tests.e2e.web.playing import button

pytestmark = pytest.mark.slow

# Text that is wider than its box, or than the box of an ancestor that hides the rest.
CUT_NAMES = """() => [...document.querySelectorAll("bdi")]
  .filter((name) => name.checkVisibility())
  .filter((name) => [name, name.parentElement].some((box) => box.scrollWidth > box.clientWidth + 1))
  .map((name) => name.textContent)"""


async def phone(new_page, stack, *names, **choices):
    page = await new_page(stack.web, failed_requests=True, viewport=PHONE)
    await start(page, names, **choices)
    return page


async def test_a_tapped_round_is_corrected_and_the_count_stays_right(new_page, stack):
    page = await phone(new_page, stack, "Ann", "Bob", target="50")
    await tap(page, 12, 5, "Stay", "Stay", 12, 9, "Stay", "Stay", 12, 3)
    await button(page, "Scores").click()

    await correct(page, "Ann", 1, 60)
    await expect(page.get_by_role("status")).to_contain_text("Ann won")
    await correct(page, "Ann", 1, 40)
    await expect_sheet(page, "Ann 49 40 9", "Bob 17 5 12")
    assert await misfits(page) == []

    async with page.expect_request("**/Advise") as asked:
        await button(page, "Cards").click()
    question = AdviseRequest.FromString((await asked.value).post_data_buffer)
    assert [seat.total for seat in question.view.view.seats] == [49, 17]
    await expect(page.get_by_role("group", name="Odds")).to_contain_text("9/88")


async def test_players_come_and_go_and_keep_their_scores(new_page, stack):
    page = await phone(new_page, stack, "Ann", "Bob", "Cy")
    await tap(page, 12, 11, 10, "Stay", "Stay", "Stay")
    await button(page, "More").click()
    await button(page, "Change the players").click()
    await button(page, "Add a player").click()
    await page.get_by_label("Name", exact=True).fill("Di")
    await page.get_by_label("Plays after").select_option(label="Ann")
    await button(page, "Add").click()
    await button(page, "Skip Bob").click()
    await button(page, "Rename Cy").click()
    await page.get_by_label("Name", exact=True).fill("ann")
    await button(page, "Save").click()
    await expect(page.get_by_role("alert")).to_contain_text("Two players are called Ann")
    await page.get_by_label("Name", exact=True).fill("Cyd")
    await button(page, "Save").click()
    assert await misfits(page) == []
    await button(page, "Close").click()

    await tap(page, 12, 2, 3, "Stay", "Stay", "Stay")
    await expect(button(page, "12, 10 left")).to_be_visible()
    await button(page, "Scores").click()
    await expect_sheet(page, "Cyd 22 10 12", "Ann 14 12 2", "Bob sits out 11 11 –", "Di 3 – 3")
    await button(page, "Players").click()
    await button(page, "Remove Cyd").click()
    await button(page, "Bring back Bob").click()
    await button(page, "Close").click()
    await type_round(page, Ann=1, Bob=2, Di=3)
    await expect_sheet(page, "Ann 15 12 2 1", "Bob 13 11 – 2", "Di 6 – 3 3")
    await button(page, "Players").click()
    await button(page, "Bring back Cyd").click()
    await button(page, "Close").click()
    await expect(page.get_by_role("row", name="Cyd 22 10 12 –")).to_be_visible()


async def test_a_removed_players_last_cards_count_when_the_round_is_typed(new_page, stack):
    page = await phone(new_page, stack, "Ann", "Bob", "Cy")
    await tap(page, 12, 11, 10)
    await button(page, "Scores").click()
    await button(page, "Players").click()
    await button(page, "Remove Cy").click()
    await button(page, "Close").click()
    await type_round(page, Ann=20)
    await expect(page.get_by_label("Score of Cy")).to_have_count(0)

    await button(page, "Players").click()
    await button(page, "Bring back Cy").click()
    await button(page, "Close").click()
    await expect_sheet(page, "Ann 20 20", "Bob 11 11", "Cy 10 10")


async def test_scores_are_saved_again_once_a_full_storage_has_room(new_page, stack):
    page = await phone(new_page, stack, "Ann", "Bob")
    await button(page, "Scores").click()
    await page.evaluate(
        """() => {
            window.setItem = Storage.prototype.setItem;
            Storage.prototype.setItem = () => { throw new DOMException("", "QuotaExceededError"); };
        }"""
    )
    await type_round(page, Ann=1, Bob=2)
    await page.evaluate("() => { Storage.prototype.setItem = window.setItem; }")

    await type_round(page, Ann=10, Bob=20)

    await expect_sheet(page, "Bob 22 2 20", "Ann 11 1 10")
    await page.reload()
    await expect_sheet(page, "Bob 22 2 20", "Ann 11 1 10")


async def test_slips_of_the_hand_lose_nothing(new_page, stack):
    page = await phone(new_page, stack, "Ann", "Bob", "Cy")
    ann = page.get_by_label("Score of Ann")
    await button(page, "Scores").click()
    await ann.click()
    await page.keyboard.type("23\n5\n7\n")
    await type_round(page, Ann=1, Bob=2, Cy=3)
    await ann.fill("44")
    await button(page, "Cards").click()
    await page.reload()
    await button(page, "Scores").click()
    await expect(ann).to_have_value("44")

    await button(page, "Undo").dblclick()
    await expect(page.get_by_text("Took back round 2: 1 for Ann, 2 for Bob, 3 for Cy.")).to_be_visible()
    await expect(page.get_by_label("Score of Cy")).to_have_value("3")
    await expect_sheet(page, "Ann 23 23", "Cy 7 7", "Bob 5 5")
    await button(page, "Redo").click()
    await expect(ann).to_have_value("44")
    await button(page, "Undo").click()
    await button(page, "Add the round").dblclick()

    await button(page, "More").click()
    await button(page, "New game").click()
    await button(page, "Start").click()
    await button(page, "More").click()
    await button(page, "New game").click()
    await button(page, "Bring back the previous game").click()
    await expect_sheet(page, "Ann 24 23 1", "Cy 10 7 3", "Bob 7 5 2")


async def test_typed_scores_find_a_winner_with_no_connection(new_page, stack):
    page = await phone(new_page, stack, "Ann", "Bob")
    await tap(page, 12, 5, "Stay", "Stay")
    await button(page, "Scores").click()
    await expect_sheet(page, "Ann 12 12", "Bob 5 5")
    await page.route("**/flipdeck.v1.*/*", lambda call: call.abort())
    await page.reload()
    await expect_sheet(page, "Ann 12 12", "Bob 5 5")
    await page.context.set_offline(True)

    await page.get_by_label("Score of Bob").fill("1950")
    await button(page, "Add the round").click()
    await expect(page.get_by_role("alert")).to_contain_text("from 0 to 999")
    await page.get_by_label("Score of Bob").fill("195")
    await button(page, "Add the round").click()

    await expect(page.get_by_role("status")).to_contain_text("Bob won")
    await expect_sheet(page, "Winner Bob 200 5 195", "Ann 12 12 0")


async def test_a_tab_that_missed_the_news_does_not_overwrite_another_tabs_scores(new_page, stack):
    page = await phone(new_page, stack, "Ann", "Bob")
    await button(page, "Scores").click()
    await type_round(page, Ann=1, Bob=2)
    asleep = await page.context.new_page()
    await asleep.add_init_script(
        "for (const name of ['storage', 'focus']) addEventListener(name, (e) => e.stopImmediatePropagation())"
    )
    await asleep.goto("/keeper")
    await expect_sheet(asleep, "Bob 2 2", "Ann 1 1")

    # What one tab stores takes a moment to reach the other's storage.
    has_stored = "(entries) => JSON.parse(localStorage.getItem('flipdeck.keeper')).log.length === entries"
    await type_round(page, Ann=10, Bob=20)
    await asleep.wait_for_function(has_stored, arg=2, polling=20)
    await correct(asleep, "Ann", 1, 5)
    await page.wait_for_function(has_stored, arg=3, polling=20)
    await type_round(page, Ann=3, Bob=4)
    await asleep.wait_for_function(has_stored, arg=4, polling=20)
    await type_round(asleep, Ann=30, Bob=40)

    for tab in (page, asleep):
        await expect_sheet(tab, "Bob 66 2 20 4 40", "Ann 48 5 10 3 30")


async def test_a_game_that_release_1_1_saved_goes_on_and_gets_a_version(new_page, stack):
    stored = json.loads((ROOT / "tests/compatibility/v1.1/browser.json").read_text())["flipdeck.keeper"]
    page = await new_page(stack.web, viewport=PHONE)
    await page.goto("/keeper")
    await page.evaluate("(game) => localStorage.setItem('flipdeck.keeper', game)", stored)
    await page.reload()
    await expect(page.get_by_role("group", name="Odds")).to_contain_text("11/91")

    await button(page, "Scores").click()
    await correct(page, "Bob", 1, 18)
    await type_round(page, Ann=1)
    await page.reload()

    await expect_sheet(page, "Cy 59 5 44 10", "Ann 39 7 31 1", "Bob 29 18 0 11")
    assert await page.evaluate("JSON.parse(localStorage.getItem('flipdeck.keeper')).version") == 2


async def test_names_that_differ_only_at_the_end_are_shown_whole(new_page, stack):
    page = await phone(
        new_page, stack, "Grandmother Wolfeschlegelstein Senior", "W" * 39 + "1", "W" * 39 + "2"
    )

    await tap(page, 5, "Freeze")
    await settled(page)
    assert await page.evaluate(CUT_NAMES) == []
    await button(page, "Scores").click()
    assert await page.evaluate(CUT_NAMES) == []
    await button(page, "Players").click()
    assert await page.evaluate(CUT_NAMES) == []
    assert await misfits(page) == []
