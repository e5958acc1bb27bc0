"""The score keeper's tapped cards, in Chromium."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from tests.e2e.web.advice.keeping import expect_sheet, key, settled, start, tap, type_round
from tests.e2e.web.fitting import PHONE, misfits
from tests.e2e.web.playing import button
from tests.support.bot_games import bot_game
from tests.support.real_cards import entries_of, sheet_of

pytestmark = pytest.mark.slow

LONG_NAMES = ["<b>Wolfeschlegelsteinhausenberger</b>", "W" * 40, "Cy", "Di"]
# The buttons of the controls that are too small, off the screen or under something else.
OUT_OF_REACH = """() => [
  ...document.querySelectorAll(":is(.keeper-bar, .keeper-keys, .keeper-prompt) > button")]
  .filter((button) => {
    const { left, right, top, bottom, width, height } = button.getBoundingClientRect();
    const onTop = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
    const fits = Math.min(width, height) >= 44 && right <= innerWidth && bottom <= innerHeight;
    return !fits || !button.contains(onTop);
  })
  .map((button) => button.textContent)"""


async def test_tapped_cards_give_odds_and_scores_that_survive_a_reload(page):
    await start(page, ["Ann", "Bob", "Cy"])
    prompt, odds = page.get_by_role("status"), page.get_by_role("group", name="Odds")
    players = page.get_by_role("list", name="Players").get_by_role("listitem")

    await tap(page, 7, 8, 5, "Stay", "Stay", "Stay")
    await expect(page.get_by_role("log")).to_contain_text("7 for Ann, 8 for Bob, 5 for Cy")
    await button(page, "Who starts?").click()
    await button(page, "Ann").click()
    await tap(page, 12, 12, 12, 9, "Stay", 9, 5, "Stay")
    await expect(odds).to_contain_text("19/85")
    await button(page, "More").click()
    await button(page, "Reshuffle").click()
    await expect(odds).to_contain_text(re.compile(r"20/88.*Best to (hit|stay): \d+% to win"))

    await key(page, 12).click()
    await expect(page.get_by_role("log")).to_contain_text("Ann busts on 12")
    await page.reload()
    await expect(players.nth(2)).to_contain_text("+21 last round")
    await button(page, "Undo").click()
    await expect(odds).to_contain_text("20/88")
    await expect(prompt).to_contain_text("Ann stays, or flips")


async def test_a_double_click_enters_one_card_and_a_card_too_many_is_refused(new_page, stack):
    page = await new_page(stack.web, failed_requests=True)
    await start(page, ["Ann", "Bob"])

    await key(page, 12).dblclick()
    await tap(page, 1, 1)

    await expect(page.get_by_role("alert")).to_contain_text("No 1 is left in the pile")
    await settled(page)
    await expect(button(page, "12, 11 left")).to_be_visible()
    await button(page, "Undo").click()
    await expect(page.get_by_text("Took back the card 1.")).to_be_visible()
    await expect(page.get_by_role("alert")).to_have_count(0)
    await button(page, "Undo").click()
    await expect(page.get_by_role("status")).to_contain_text("Bob is dealt")

    await tap(page, 1, 1)
    await expect(page.get_by_role("alert")).to_contain_text("No 1 is left in the pile")
    await button(page, "Scores").click()
    await type_round(page, Ann=20)
    await button(page, "Cards").click()
    await expect(page.get_by_role("status")).to_contain_text("Bob is dealt")
    await expect(page.get_by_role("alert")).to_have_count(0)


async def test_typed_rounds_are_played_to_a_winner(new_page, stack):
    page = await new_page(stack.web, failed_requests=True)
    await start(page, ["Ann", "Bob"])
    await button(page, "Scores").click()
    alert = page.get_by_role("alert")

    await type_round(page, Ann="1.000")
    await expect(alert).to_contain_text("The score of Ann must be a whole number")
    await type_round(page, Ann=200, Bob=-5)
    await expect(alert).to_contain_text("The score of Bob must be from 0 to 999")
    await type_round(page, Bob=200)
    await expect(page.get_by_text("The lead is shared")).to_be_visible()
    await type_round(page)
    await expect(alert).to_contain_text("Type at least one score")
    await type_round(page, Bob=12)

    await expect(page.get_by_role("status")).to_contain_text("Bob won")
    await expect(page.get_by_role("region", name="Score sheet")).to_contain_text("212")
    await button(page, "New game").click()
    await page.get_by_label("Player 2", exact=True).fill("Ann")
    await button(page, "Start").click()
    await expect(alert).to_contain_text("Two players are called Ann")
    await button(page, "Back to the game").click()
    await expect(page.get_by_role("status")).to_contain_text("Bob won")


async def test_a_stored_game_is_tapped_in_on_a_phone(new_page, stack):
    log = bot_game(["counter"] * 4, 68, "vengeance", target=20).log
    entries = [entry for _, entry in entries_of(log)]
    assert {"stay", "target", "swap", "steal"} <= {entry.get("move", "-").split()[0] for entry in entries}
    page = await new_page(stack.web, viewport=PHONE)
    await start(page, LONG_NAMES, "With a Vengeance", target="20")

    async def name_of(card):
        script = "(card) => import('/static/lib/games.js').then(({ cardName }) => cardName(card))"
        return await page.evaluate(script, card)

    for entry in entries:
        assert await page.evaluate(OUT_OF_REACH) == []
        match entry.get("move", "").split():
            case []:
                await tap(page, await name_of(entry["card"]))
            case ["stay"]:
                await tap(page, "Stay")
            case ["target", seat]:
                await button(page, LONG_NAMES[int(seat) - 1]).click()
            case [_, *picks]:
                for seat, card in zip(picks[::2], picks[1::2], strict=True):
                    await button(page, f"{await name_of(card)} of {LONG_NAMES[int(seat) - 1]}").click()
        await settled(page)

    [winner] = log.events[-1].winners
    await expect(page.get_by_role("status")).to_contain_text(f"{LONG_NAMES[winner - 1]} won")
    for name, scores in zip(LONG_NAMES, zip(*sheet_of(log), strict=True), strict=True):
        line = page.get_by_role("row").filter(has_text=name)
        await expect(line.get_by_role("cell").first).to_have_text(str(sum(scores)))
        await expect(line.get_by_role("cell").first).to_be_in_viewport()
    assert await misfits(page) == []


async def test_cards_that_are_tapped_in_an_outage_show_at_once_and_are_not_lost(new_page, stack):
    page = await new_page(stack.web, failed_requests=True, viewport=PHONE)
    await start(page, ["Ann", "Bob"])

    await page.context.set_offline(True)
    await tap(page, 9, 5)
    await expect(page.get_by_role("status")).to_contain_text("Counting 9, 5")
    await expect(button(page, "9, 8 left")).to_be_visible()
    await expect(button(page, "Try again")).to_be_visible()
    await tap(page, "Stay", "Stay", 12)
    await page.context.set_offline(False)

    await expect(page.get_by_role("status")).to_contain_text("Ann is dealt")
    await button(page, "Scores").click()
    await expect_sheet(page, "Ann 9 9", "Bob 5 5")


async def hold_answers(page):
    """Each KeepScore call waits, until the test lets it go on."""
    held = asyncio.Queue()
    await page.route("**/KeepScore", held.put)
    return held


async def test_answers_that_fail_or_come_out_of_order_neither_drop_nor_double_a_tap(new_page, stack):
    page = await new_page(stack.web, failed_requests=True, viewport=PHONE)
    await start(page, ["Ann", "Bob"])
    held, calls = await hold_answers(page), []
    for card in (12, 11, 10):
        await tap(page, card)
        calls.append(await held.get())
    await expect(page.get_by_role("status")).to_contain_text("Counting 12, 11, 10")

    await calls[2].abort()
    await (await held.get()).continue_()
    await expect(page.get_by_role("status")).to_contain_text("Bob stays, or flips")
    await calls[1].continue_()
    await calls[0].continue_()
    await tap(page, "Stay")
    await (await held.get()).continue_()

    await expect(page.get_by_role("group", name="Odds")).to_contain_text("20/91")


async def test_taps_that_run_ahead_of_a_choice_or_a_slip_wait_for_it(new_page, stack):
    page = await new_page(stack.web, failed_requests=True, viewport=PHONE)
    await start(page, ["Ann", "Bob", "Cy"])

    await page.context.set_offline(True)
    await tap(page, "Freeze", "×2", "×2", "Stay", "Stay")
    await page.context.set_offline(False)

    await expect(page.get_by_role("log")).to_have_text("Waiting: ×2, ×2, Stay, Stay.")
    await button(page, "Ann").click()
    await expect(page.get_by_role("alert")).to_contain_text("No ×2 is left in the pile")
    assert await page.evaluate(OUT_OF_REACH) == []
    await button(page, "Change it").click()
    await tap(page, 7)
    await expect(page.get_by_role("log")).to_contain_text("0 for Ann, 0 for Bob, 7 for Cy")


async def test_a_round_that_is_tapped_and_then_typed_in_an_outage_counts_once(new_page, stack):
    page = await new_page(stack.web, failed_requests=True, viewport=PHONE)
    await start(page, ["Ann", "Bob"])

    await page.context.set_offline(True)
    await tap(page, 9, 5, "Stay", "Stay")
    await button(page, "Scores").click()
    await page.get_by_label("Score of Ann").fill("9")
    await page.get_by_label("Score of Bob").fill("6")
    await button(page, "Add the round").click()
    await page.context.set_offline(False)
    await button(page, "Cards").click()

    await expect(page.get_by_role("status")).to_contain_text("Bob is dealt")
    await expect(page.get_by_role("log")).to_contain_text("9 for Ann, 6 for Bob")
    await expect(page.get_by_text("Round 2 · 92 cards in the pile")).to_be_visible()
    await button(page, "Scores").click()
    await expect_sheet(page, "Ann 9 9", "Bob 6 6")
