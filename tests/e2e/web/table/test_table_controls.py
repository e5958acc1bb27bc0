"""One gesture makes one move, and a seat follows its player."""

import pytest
from playwright.async_api import expect

from flipdeck.v1.table_service_pb2 import PlayRequest
from tests.e2e.web.fitting import PHONE
from tests.e2e.web.playing import accept, button, invite, open_known_game, open_table, play_until

pytestmark = pytest.mark.slow

RECORD_SENT = """
    const { send } = WebSocket.prototype;
    window.sent = [];
    WebSocket.prototype.send = function (message) {
        sent.push([...message]);
        send.call(this, message);
    };
"""


async def moves_sent(page):
    requests = [PlayRequest.FromString(bytes(message)) for message in await page.evaluate("sent")]
    return [each.act.move for request in requests for each in request.commands if each.HasField("act")]


def spot(page, name):
    return page.locator(f'[data-spot="{name}"]').first


async def second_click(target):
    """The second half of a double click, which lands on what the first half brought up."""
    await target.dispatch_event("click", {"detail": 2})


async def test_a_double_click_makes_one_move_and_leaving_asks_first(new_page, stack):
    page = await new_page(stack.web, real_timers=True)
    await page.add_init_script(RECORD_SENT)
    await open_known_game(page)

    await button(page, "Hit").dblclick()
    await expect(page.locator(".mine .numbers")).to_have_text("5")
    await second_click(button(page, "Hit"))
    await button(page, "Leave").dblclick()
    await button(page, "Cancel").click()

    await expect(button(page, "Hit")).to_be_visible()
    assert await moves_sent(page) == ["hit"]
    await expect(page).to_have_title("Your turn · Flipdeck")


async def test_a_double_click_does_not_pick_a_target(page):
    await page.add_init_script(RECORD_SENT)
    settings = {"rules": {"target": "10"}, "bots": ["threshold:15"], "bot_pace_seconds": 0}
    await open_table(page, seed="fit3", settings=settings)

    await second_click(spot(page, "seat 1"))
    await spot(page, "seat 2").click()

    assert await moves_sent(page) == ["target 2"]


async def test_a_tap_on_a_flinch_card_only_chooses_it(new_page, stack):
    page = await new_page(stack.web, viewport=PHONE, has_touch=True)
    await page.add_init_script(RECORD_SENT)
    settings = {"game": "flinch", "seats": 2, "bots": ["greedy"], "bot_pace_seconds": 0}
    await open_table(page, seed="fit1", settings=settings)
    await play_until(page, '.mine:has(.buried:not(:empty)):has([data-spot^="reserve"]):not(:has(.chosen))')
    made = await moves_sent(page)
    reserve = page.locator('[data-spot^="reserve"]').first
    pile = await reserve.get_attribute("data-spot")

    await button(page, "See piles in your reserves").tap()
    listed = await page.get_by_role("dialog").get_by_role("img").count()
    await button(page, "Close").tap()
    await page.locator('[data-spot^="hand"]').first.tap()
    await expect(page.locator('.prompt [data-spot^="discard"]')).to_have_count(5)
    await reserve.click()
    await expect(page.locator('[data-spot^="discard"]')).to_have_count(0)
    assert await moves_sent(page) == made
    on_top = await page.locator(".mine [aria-label=Reserves] .card").count()
    await button(page, "Play").click()

    assert await moves_sent(page) == [*made, f"play {pile}"]
    assert listed > on_top


async def test_odds_that_failed_can_be_asked_for_again(new_page, stack):
    page = await new_page(stack.web, failed_requests=True)
    await open_known_game(page)
    await page.route("**/Advise", lambda route: route.fulfill(status=500), times=1)

    await page.get_by_label("Odds").check()
    await page.locator(".table-odds").get_by_role("button", name="Try again").click()

    await expect(page.locator(".table-odds")).to_contain_text("0% to bust")


async def test_the_guest_key_or_the_token_alone_holds_a_seat(new_page, stack):
    page = await new_page(stack.web, failed_requests=True)
    await open_known_game(page)
    saved = await page.evaluate("({ ...localStorage })")
    keep_only = "(kept) => { localStorage.clear(); Object.assign(localStorage, kept); }"
    spent = saved["flipdeck.seats"].replace('"seat_token":"', '"seat_token":"spent')

    for kept in (
        {"flipdeck.seats": saved["flipdeck.seats"]},
        {"flipdeck.key": saved["flipdeck.key"], "flipdeck.seats": spent},
        {"flipdeck.key": saved["flipdeck.key"]},
    ):
        await page.evaluate(keep_only, kept)
        await page.reload()
        await expect(button(page, "Hit")).to_be_visible()
    await button(page, "Hit").click()

    await expect(page.locator(".mine .numbers")).to_have_text("5")


async def test_a_seat_shows_whether_its_player_is_there(new_page, stack):
    host, guest = await new_page(stack.web), await new_page(stack.web)
    await accept(guest, await invite(host), "Bo")
    await button(host, "Start the game").click()
    attendance = host.locator(".seats .attendance")
    await expect(guest.locator(".board")).to_be_visible()
    await expect(attendance).to_have_accessible_name("Connected")
    table = guest.url

    await guest.get_by_role("link", name="Odds").click()
    await expect(attendance).to_have_text("Away")
    await guest.goto(table)
    await button(guest, "Leave").click()
    await button(guest, "Leave the table").click()

    await expect(attendance).to_have_accessible_name("A bot is standing in")


async def test_every_round_is_in_sight_on_a_phone(new_page, stack):
    page = await new_page(stack.web, viewport=PHONE)
    await open_known_game(page)
    await button(page, "Scores").click()
    await expect(page.get_by_role("dialog").get_by_role("log")).to_contain_text("Ada is dealt +4")
    settings = {"seats": 3, "bots": ["threshold:15"], "rules": {"target": "300"}, "bot_pace_seconds": 0}
    table_id = await open_table(page, seed="long", settings=settings, bots_only=True, name="", start=False)
    rounds = await page.evaluate(
        """async (table_id) => {
            const { watch } = await import("/static/lib/api.js");
            let table;
            for await ({ table } of watch({ table_id }));
            return table.rounds.length;
        }""",
        table_id,
    )

    await page.reload()

    assert rounds > 12
    await expect(page.locator(".score-sheet tbody td")).to_have_count(3 * (rounds + 1))
    right_edges = await page.locator(".score-sheet td").evaluate_all(
        "(cells) => cells.map((cell) => cell.getBoundingClientRect().right)"
    )
    assert max(right_edges) < PHONE["width"]
