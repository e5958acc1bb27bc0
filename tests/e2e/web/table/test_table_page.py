import asyncio
import re

import pytest
from playwright.async_api import expect

from flipdeck.client import AsyncClient
from flipdeck.v1.table_service_pb2 import PlayResponse
from tests.e2e.web.playing import accept, invite, open_known_game, open_table, play_bots, play_until, visit

# Against greedy it takes under 40 moves, where most games of Flinch take hundreds.
SHORT_FLINCH = "33629"
# Both seats play out their first hand, and draw again, before the fourth discard.
EARLY_DRAWS = "31708"


def updates_to(page):
    """A list that grows by each update that the page's sockets receive."""
    updates = []

    def keep(message):
        results = PlayResponse.FromString(message or b"").results
        updates.extend(result.update for result in results if result.HasField("update"))

    page.on("websocket", lambda socket: socket.on("framereceived", keep))
    return updates


async def check_the_end_and_a_rematch(tab):
    first_table = tab.url

    await play_until(tab, ".winner")

    await expect(tab.get_by_role("region", name="Result")).to_contain_text(re.compile("wins?!"))
    await expect(tab.get_by_role("log")).to_contain_text("The game is won by")
    await expect(tab.get_by_role("region", name="Result").get_by_role("link")).to_have_attribute(
        "href", "/replay/" + first_table.rsplit("/", 1)[1]
    )
    await tab.get_by_role("button", name="Play again").click()
    await expect(tab).not_to_have_url(first_table)
    await expect(tab.locator(".mine")).to_contain_text("Ada")


@pytest.mark.parametrize("game", ["Flip 7", "With a Vengeance"])
async def test_a_game_is_played_to_its_end_and_again(tab, game):
    await play_bots(tab, game, rules={"target": 15})

    await check_the_end_and_a_rematch(tab)


async def test_flinch_is_started_from_the_lobby(tab):
    await play_bots(tab, "Flinch")

    await expect(tab.locator(".stacks")).to_be_visible()


async def test_flinch_is_played_to_its_end_and_again(tab, stack):
    settings = {"game": "flinch", "seats": 2, "bots": ["greedy"], "bot_pace_seconds": 0}
    table_id = await open_table(tab, seed=SHORT_FLINCH, settings=settings)
    await expect(tab.locator(".board")).to_be_visible()

    await check_the_end_and_a_rematch(tab)

    async with AsyncClient(stack.table) as client:
        made = {event.type for event in (await client.game_log(table_id)).events if event.seat == 1}
    assert made >= {"stock_played", "hand_played", "reserve_played", "card_reserved"}


async def test_neither_browser_receives_the_others_flinch_hand(new_page, stack):
    pages = [await new_page(stack.web), await new_page(stack.web)]
    received = [updates_to(page) for page in pages]
    await accept(pages[1], await invite(pages[0], seed=EARLY_DRAWS, game="flinch"), "Bo")

    await pages[0].get_by_role("button", name="Start the game").click()
    four_discards = " ~ ".join([".told-card_reserved"] * 4)
    clicks = await asyncio.gather(*(play_until(page, four_discards) for page in pages))

    assert all(clicks)
    for seat, updates in enumerate(received, 1):
        frames = [frame for update in updates for frame in update.frames]
        hands = {each.seat for shown in (*updates, *frames) for each in shown.view.seats if each.hand}
        events = [event for update in updates for event in update.events] + [frame.event for frame in frames]
        draws = {(event.seat, event.card == "?") for event in events if event.type == "card_drawn"}
        dealt = next(event.number for event in events if event.type == "turn_started")
        assert hands == {seat}
        assert draws == {(seat, False), (3 - seat, True)}
        assert {e.seat for e in events if e.type == "card_drawn" and e.number > dealt} == {1, 2}


@pytest.mark.slow
async def test_a_reload_and_a_restart_keep_the_seat(new_page, own_stack):
    stack = own_stack()
    page = await new_page(stack.web, failed_requests=True)
    await open_known_game(page, target=20)
    await page.get_by_role("button", name="Hit").click()
    await expect(page.locator(".mine .numbers")).to_have_text("5")

    await page.reload()
    await expect(page.locator(".mine .numbers")).to_have_text("5")
    await expect(page.get_by_role("button", name="Stay")).to_be_visible()
    noticed = asyncio.create_task(page.get_by_text("Disconnected").wait_for())
    await asyncio.to_thread(stack.kill, "table")
    await noticed
    await expect(page.get_by_text("Disconnected")).to_be_hidden()
    await page.get_by_role("button", name="Stay").click()

    await expect(page.get_by_role("heading", name="gambler wins!")).to_be_visible()
    await expect(page.get_by_role("row", name="Ada")).to_contain_text("9")


async def test_a_player_takes_the_seat_back_from_a_bot(tab, new_page, stack):
    host, guest = tab, await new_page(stack.web)
    link = await invite(host)
    await accept(guest, link, "Bo")
    await host.get_by_role("button", name="Start the game").click()
    await expect(guest.locator(".board")).to_be_visible()
    await guest.get_by_role("button", name="Leave").click()
    await guest.get_by_role("button", name="Leave the table").click()
    await expect(host.locator(".told-left, .told-bot_took_over").first).to_be_attached()

    await visit(guest, link)

    await expect(host.locator(".told-returned")).to_contain_text("Bo")
    await expect(guest.locator(".mine")).to_contain_text("Bo")


async def test_odds_rules_and_moves_work_from_the_keyboard(tab):
    await open_known_game(tab)
    stay = tab.get_by_role("button", name="Stay", exact=True)

    await tab.get_by_label("Odds").press("Space")
    await expect(tab.locator(".table-odds")).to_contain_text("0% to bust")
    await expect(tab.locator(".table-odds")).to_contain_text("Chance to win")
    await tab.keyboard.press("h")
    await expect(tab.locator(".mine .numbers")).to_have_text("5")
    await expect(stay).to_be_visible()

    await tab.get_by_role("button", name="Rules").press("Enter")
    await expect(tab.get_by_role("dialog")).to_contain_text("Second Chance")
    # While the rules are open, a key makes no move.
    await tab.keyboard.press("s")
    await tab.keyboard.press("Escape")
    await expect(tab.get_by_role("dialog")).to_have_count(0)
    await tab.keyboard.press("ArrowLeft")

    await expect(stay).to_be_focused()
    await expect(tab.locator(".deck")).to_contain_text("Round 1")


async def test_a_rounds_scores_are_shown_before_the_table_clears(new_page, stack):
    page = await new_page(stack.web, real_timers=True)
    await open_known_game(page)

    await page.get_by_role("button", name="Stay").click()

    shown = await page.wait_for_function(
        """() => document.querySelector(".callout-score") && document.querySelector(".mine").textContent"""
    )
    assert (await shown.json_value()).count("+4") == 3  # The card, the row's points and the score.
    await expect(page.locator(".deck")).to_contain_text("Round 2")
