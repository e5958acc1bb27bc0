"""The board of packaged games, on made-up views: what fits, and which taps make which move."""

from itertools import combinations

import pytest
from playwright.async_api import expect

from flipdeck.rules import STANDARD_52
from tests.e2e.web.fitting import LAPTOP, PHONE
from tests.e2e.web.loop import fixture
from tests.e2e.web.playing import EMPTY_PAGE, button
from tests.e2e.web.table.zones import SIDEWAYS, deck_of, draw_table, faults, tap, zone

pytestmark = pytest.mark.slow

DECK = [str(card) for card in STANDARD_52]
NUMBERS = deck_of("1", "2", "3", "4")
READ_MOVES = """async ([legal, inSight, deck]) => {
    const { readMoves } = await import("/static/zones/moves.js");
    return readMoves(legal, inSight, new Set(deck)).map(({ cards }) => cards.join(" "));
}"""
WAITS = """async (views) => {
    const wait = (await import("/static/lib/playback.js")).trickTimer();
    return views.map((zones) => wait({ zones }, 0));
}"""


@fixture
async def phone(new_page, stack):
    return await new_page(stack.web, viewport=PHONE, has_touch=True)


def trick_table(seats, held):
    everybody = range(1, seats + 1)
    zones = [zone("hand", DECK[:held], 1), *(zone("hand", [], seat, count=held) for seat in everybody[1:])]
    zones += [zone("taken", [], seat, "aside", 8) for seat in everybody]
    zones += [zone("trick", [DECK[-seat]], seat, "played") for seat in everybody]
    notes = [{"name": "bid", "owner": seat, "value": "3"} for seat in everybody]
    return {"zones": zones, "notes": notes, "seats": seats, "legal": ["play 2c", "play 3c"]}


def shedding_table(seats, held):
    zones = [zone("hand", DECK[:held], 1), zone("discards", ["kh"], 0, "pile", 9)]
    zones += [zone("hand", [], seat, count=5) for seat in range(2, seats + 1)]
    return {"zones": zones, "seats": seats, "draw_pile": 20, "legal": ["draw", "play 2c"]}


async def test_two_to_eight_seats_fit_every_screen(phone):
    tables = [trick_table(seats, min(13, 52 // seats)) for seats in range(2, 9)]
    tables += [shedding_table(2, 25), shedding_table(8, 25)]

    for table in tables:
        await draw_table(phone, **table)
        for size in (PHONE, SIDEWAYS, LAPTOP):
            await phone.set_viewport_size(size)
            assert await faults(phone) == [], f"{table['seats']} seats at {size}"


async def test_each_played_card_lies_on_its_owners_side(phone):
    await draw_table(phone, **trick_table(4, 13))

    near, left, far, right = [await each.bounding_box() for each in await phone.locator(".played").all()]

    assert left["x"] < near["x"] < right["x"]
    assert far["y"] < left["y"] < near["y"]
    seats = [await phone.locator(f"[data-seat='{seat}']").bounding_box() for seat in (2, 3, 4)]
    assert seats[0]["x"] < seats[1]["x"] < seats[2]["x"]


async def test_three_cards_are_chosen_in_any_order_put_back_and_confirmed(phone):
    legal = [f"pass {' '.join(cards)}" for cards in combinations(DECK[:13], 3)]
    await draw_table(phone, [zone("hand", DECK[:13], 1)], legal)

    for name in ("ace of clubs", "5 of clubs", "2 of clubs"):
        await expect(button(phone, "Pass")).to_have_count(0)
        await tap(phone, button(phone, name))
    await expect(phone.locator(".dimmed")).to_have_count(10)
    await tap(phone, button(phone, "5 of clubs"))
    await tap(phone, button(phone, "queen of clubs"))
    await button(phone, "Pass").tap()

    assert await phone.evaluate("made") == ["pass 2c qc ac"]


async def test_a_tap_on_a_narrow_card_only_lifts_it_and_a_slip_can_be_put_right(phone):
    await draw_table(phone, [zone("hand", DECK[:13], 1)], [f"play {card}" for card in DECK[:12]])

    for name in ("5 of clubs", "6 of clubs"):
        await tap(phone, button(phone, name))
        await expect(phone.locator(".raised button")).to_have_accessible_name(name)
    await expect(phone.locator(".dimmed")).to_have_count(1)
    assert await faults(phone) == []
    assert await phone.evaluate("made") == []
    await button(phone, "Play").tap()

    assert await phone.evaluate("made") == ["play 6c"]


async def test_a_wide_card_or_a_key_plays_at_once(phone):
    table = [zone("hand", DECK[:13], 1)], ["play 2c", "play 3c"]
    await draw_table(phone, *table)
    await button(phone, "3 of clubs").press("Enter")
    assert await phone.evaluate("made") == ["play 3c"]

    await phone.set_viewport_size(LAPTOP)
    await draw_table(phone, *table)
    await tap(phone, button(phone, "2 of clubs"))
    assert await phone.evaluate("made") == ["play 2c"]


async def test_the_keyboard_chooses_a_card_and_then_its_suit(phone):
    legal = ["play 2c", "play 8c clubs", "play 8c hearts", "draw"]
    await draw_table(phone, [zone("hand", ["2c", "5d", "8c"], 1)], legal)
    await expect(phone.locator(".dimmed").get_by_role("img")).to_have_accessible_name("5 of diamonds")

    for key in ("ArrowLeft", "Enter"):
        await phone.keyboard.press(key)
    await expect(phone.locator(".choices button")).to_have_text(["Clubs", "Hearts"])
    await phone.keyboard.press("Escape")
    await expect(phone.locator(".choices button")).to_have_text(["Draw"])
    await phone.keyboard.press("Enter")
    await expect(button(phone, "Play hearts")).to_be_visible()
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        await phone.keyboard.press(key)

    assert await phone.evaluate("made") == ["play 8c hearts"]


async def test_a_bid_is_no_card_and_many_moves_are_chosen_a_word_at_a_time(phone):
    legal = ["pass", *(f"bid {amount} {suit}" for amount in (1, 2, 3) for suit in ("red", "blue"))]
    await draw_table(phone, [zone("hand", ["1", "2", "3"], 1)], legal, game=NUMBERS)
    await expect(phone.locator(".in-hand").get_by_role("img")).to_have_count(3)
    await expect(phone.locator(".in-hand button, .dimmed")).to_have_count(0)
    await expect(phone.locator(".choices button")).to_have_text(["Pass", "Bid…"])

    await button(phone, "Bid…").tap()
    await button(phone, "Bid 1 red").dispatch_event("click", {"detail": 2})
    await button(phone, "Bid 3 blue").click()

    assert await phone.evaluate("made") == ["bid 3 blue"]


async def test_equal_cards_and_cards_on_the_table_can_be_tapped(phone):
    zones = [zone("hand", ["2", "2", "3"], 1), zone("market", ["2", "4"], 0, "row")]
    await draw_table(phone, zones, ["take 4 with 2 2", "drop 2"], game=NUMBERS)
    await expect(phone.locator(".shared button")).to_have_count(1)

    for card in await button(phone, "2").all():
        await tap(phone, card)
    await tap(phone, button(phone, "4"))
    await button(phone, "Take with").tap()

    assert await phone.evaluate("made") == ["take 4 with 2 2"]


async def test_which_words_are_cards(page):
    await page.goto(EMPTY_PAGE)
    cases = [
        ({"qs": "qs", "draw": ""}, ["qs"]),
        ({"take 3": "", "take 4": ""}, ["3"]),
        ({"take deck": "", "take qs": "qs"}, ["qs"]),
        ({"give 3 2": "3", "give 3 3": "3"}, ["2", "3"]),
        ({"name qs": "", "name ks": ""}, ["qs"]),
    ]

    for cards, in_sight in cases:
        read = await page.evaluate(READ_MOVES, [list(cards), in_sight, ["2", "3", "4", "qs", "ks"]])
        assert read == list(cards.values())


async def test_a_trick_is_not_cleared_until_it_has_been_seen(page):
    await page.goto(EMPTY_PAGE)
    one, two, next_lead = (zone("trick", [card], 1, "played") for card in DECK[:3])

    waits = await page.evaluate(WAITS, [[], [one], [one, two], [next_lead], [], []])

    assert [wait > 1000 for wait in waits] == [False, False, False, True, True, False]
