"""Games from packages on the site, from the lobby to the replay."""

import os
import re

import pytest
from playwright.async_api import expect

from flipdeck.client import Client
from tests import ROOT
from tests.e2e.web.fitting import PHONE, misfits
from tests.e2e.web.loop import fixture
from tests.e2e.web.playing import open_table, play_bots
from tests.e2e.web.table.zones import tap, tap_to_the_end
from tests.support.little_games import install

pytestmark = pytest.mark.slow

ONE_ROUND = {"rules": {"target": "1"}, "bot_pace_seconds": 0, "untimed_alone": True}
BRITTLE_GAME = """
from flipdeck.rules import Option
from tests.support.little_games import Dealt, HighCard, Shown, State

class Brittle(HighCard):
    name = "brittle"
    options = (Option("faults", "With any, no move works.", 1, least=0, most=3),)

    def initial(self, seats, options):
        state = State(seats)
        state.faults = options["faults"]
        return state

    def decide(self, state, move, chance):
        assert not state.faults
        yield from super().decide(state, move, chance)
"""
# The number of cards in the trick and in the hand, each time that the page changes.
WATCH_TRICKS = """() => {
    window.seen = [];
    const count = (selector) => document.querySelectorAll(selector).length;
    new MutationObserver(() => seen.push([count(".played"), count(".in-hand .card")]))
        .observe(document.body, { childList: true, subtree: true });
}"""


@fixture
async def phone(new_page, stack):
    return await new_page(stack.web, viewport=PHONE, has_touch=True)


async def totals(page, selector):
    return [int(text) for text in await page.locator(selector).all_inner_texts()]


async def test_a_game_of_hearts_is_tapped_through_and_replayed(phone):
    await open_table(phone, seed="phone", settings={"game": "hearts", **ONE_ROUND})
    await expect(phone.get_by_text("Choose three cards to pass.")).to_be_visible()
    await expect(phone.get_by_text("Odds")).to_be_hidden()
    await phone.evaluate(WATCH_TRICKS)

    tapped = await tap_to_the_end(phone)

    assert (tapped[3], tapped[5], len(tapped) - tapped.count("Play")) == ("Pass", "Play", 3 + 1 + 13)
    assert {held for played, held in await phone.evaluate("seen") if played == 4} == set(range(13))
    sheet = await totals(phone, ".score-sheet td b")
    assert sheet == sorted(sheet) != sheet[::-1]
    assert (await totals(phone, ".winner li b"))[:3] == sheet[:3]
    await expect(phone.locator(".score-sheet tbody tr").first.get_by_label("Winner")).to_be_visible()
    await expect(phone.get_by_role("log")).to_contain_text(re.compile(r"Ada passes \w+[♣♦♠♥], "))
    await expect(phone.get_by_role("log")).to_contain_text("passes some cards.")
    assert await misfits(phone) == []

    await phone.get_by_role("link", name="Replay").last.click()
    await expect(phone.locator(".in-hand .face")).to_have_count(13)
    await phone.keyboard.press("End")

    await expect(phone.locator(".played")).to_have_count(4)
    await expect(phone.locator(".replay-story")).to_contain_text("takes the trick. Points in it: ")
    await expect(phone.locator(".replay-advisor, .replay-review")).to_have_count(0)
    assert await totals(phone, ".score-sheet td b") == sheet
    assert await misfits(phone) == []


async def test_a_game_of_crazy_eights_is_tapped_through(phone):
    await open_table(phone, seed="eights", settings={"game": "crazy-eights", "seats": 3, **ONE_ROUND})

    tapped = await tap_to_the_end(phone)

    assert {"Draw", "Play clubs"} <= set(tapped)
    sheet = await totals(phone, ".score-sheet td b")
    assert sheet == sorted(sheet, reverse=True) != sheet[::-1]


async def test_the_lobby_shows_the_rules_and_opens_a_table_with_an_option(phone):
    await phone.goto("/")
    await phone.get_by_role("radio", name="Hearts").check()
    await phone.get_by_role("button", name="Rules", exact=True).click()

    dialog = phone.get_by_role("dialog")
    await expect(dialog.get_by_text("Take as few points as you can.")).to_be_visible()
    await expect(dialog.get_by_role("figure").get_by_role("img", name="queen of spades")).to_be_visible()
    await expect(dialog).to_contain_text("Whoever has 2♣ leads")
    await phone.keyboard.press("Escape")

    await play_bots(phone, "Hearts", seats=None, rules={"target": 30})

    await expect(phone.locator(".in-hand button")).to_have_count(13)
    await expect(phone.locator(".rule-badges")).to_contain_text("Target: 30")


async def test_the_arena_runs_hearts(phone):
    await phone.goto("/arena")
    await phone.get_by_role("button", name="Hearts").click()
    await phone.get_by_label("Games", exact=True).fill("8")

    await phone.get_by_role("button", name="Start run").click()

    await expect(phone.locator(".run-state[role=status]")).to_have_text("Finished")
    await expect(phone.get_by_role("heading", name="Hearts, 4 seats")).to_be_visible()
    await expect(phone.get_by_role("link", name="Best round 0 points")).to_be_visible()
    assert await misfits(phone) == []


async def test_a_table_whose_game_has_been_uninstalled_waits_for_nobody(new_page, own_stack):
    before = own_stack()
    with Client(before.table) as client:
        table_id = client.create_table("Ada", game="hearts", start=True, turn_seconds=600).table_id
    before.stop()
    page = await new_page(own_stack({"PYTHONPATH": ""}, data=before.data).web, True, viewport=PHONE)

    await page.goto(f"/t/{table_id}")

    await expect(page.get_by_role("alert")).to_contain_text("installed")
    await expect(page.get_by_text("The game cannot go on for now.")).to_be_visible()
    await expect(page.locator("main")).not_to_contain_text("is choosing")
    await expect(page.locator(".on-turn, [role=timer]")).to_have_count(0)


async def test_a_failed_table_says_why_and_a_log_opens_where_its_game_is_not_installed(
    new_page, own_stack, phone, tmp_path
):
    (tmp_path / "brittle.py").write_text(BRITTLE_GAME)
    install(tmp_path, brittle="brittle:Brittle")
    path = os.pathsep.join([str(tmp_path), str(ROOT)])
    page = await new_page(own_stack({"PYTHONPATH": path}).web, True, viewport=PHONE, has_touch=True)
    await play_bots(page, "Brittle")

    await tap(page, page.locator(".in-hand button").first)
    await page.get_by_role("button", name="Show", exact=True).tap()

    await expect(page.get_by_label("Result")).to_contain_text(re.compile("Brittle.*AssertionError"))

    await play_bots(page, "Brittle", rules={"faults": 0})
    await tap_to_the_end(page)
    log = await page.request.get(f"/api/v1/games/{page.url.rpartition('/')[2]}/log")
    await phone.goto("/replay")
    file = {"name": "game.jsonl", "mimeType": "text/plain", "buffer": await log.body()}
    await phone.get_by_label("A log file").set_input_files(file)
    await expect(phone.get_by_role("heading", name="Brittle replay")).to_be_visible()
    await phone.get_by_role("button", name="Next round").click()

    await expect(phone.locator(".replay-story")).to_contain_text(re.compile(r"Ada shows \w+[♣♦♠♥]\."))
    await expect(phone.get_by_text("Its cards cannot be laid out")).to_be_visible()
