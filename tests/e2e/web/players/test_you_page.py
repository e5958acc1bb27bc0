"""A guest's own things: games in progress, history, name, other devices, erasure and rating."""

import pytest
from playwright.async_api import expect

from flipdeck.client import new_guest_key
from tests.e2e.web.guests import UNHURRIED, play_rated_game

pytestmark = pytest.mark.slow


async def test_the_front_page_leads_with_my_games_and_whose_turn_it_is(new_page, new_guest, stack):
    ada, bo = await new_guest(stack, "Ada"), await new_guest(stack, "Bo")
    host = await ada.create_table(game="flinch", seats=2, seed="turns", private=True, **UNHURRIED)
    friend = await bo.join_table(code=host.code)
    await host.start()
    await friend.refresh()
    mover, (waiter, mover_name) = (host, (bo, "Ada")) if host.view.legal else (friend, (ada, "Bo"))
    page = await waiter.browse(new_page, "/")
    lines = page.locator(".lobby > :first-child").get_by_role("listitem")
    await expect(lines).to_contain_text([f"{mover_name}'s turn"])

    for _ in range(3):
        await waiter.create_table(private=True, **UNHURRIED)
    while mover.view.legal:
        await mover.act(mover.view.legal[0])

    # The oldest table comes first, because it waits for this player.
    await expect(lines).to_contain_text(["Your turn", "Yours to start", "Yours to start"])
    await expect(page).to_have_title("Your turn · Flipdeck")
    await page.get_by_role("button", name="Show all 4").click()
    await expect(lines).to_have_count(4)
    await expect(lines.first.get_by_role("link")).to_have_attribute("href", f"/t/{host.table_id}")


async def test_a_rematch_is_offered_on_the_front_page(new_page, new_guest, stack):
    ada, bo = await new_guest(stack, "Ada"), await new_guest(stack, "Bo")
    host = await ada.create_table(seats=2, private=True, **UNHURRIED)
    friend = await bo.join_table(code=host.code)
    await host.start()
    await friend.leave()
    await host.cancel()
    again = await host.rematch()
    page = await bo.browse(new_page, "/")

    await page.get_by_role("listitem").filter(has_text="Rematch offered").get_by_role("link").click()
    await page.get_by_role("button", name="Accept").click()

    await expect(page.locator(".board")).to_be_visible()
    assert page.url.endswith(again.table_id)


async def test_history_has_private_games_with_their_results_a_page_at_a_time(new_page, new_guest, stack):
    ada = await new_guest(stack, "Ada")
    table = await ada.finish_game(private=True)
    for _ in range(10):
        await (await ada.create_table(game="flinch", private=True, **UNHURRIED)).cancel()
    page = await ada.browse(new_page, "/you")
    lines = page.get_by_role("region", name="Past games").get_by_role("listitem")
    await expect(lines).to_contain_text(["Not finished"] * 10)

    await page.get_by_role("button", name="Next").click()

    await expect(lines).to_have_count(1)
    me, bot = table.players
    result = "You won" if list(table.winners) == [1] else "You lost"
    for text in ("Private", result, f"You: {me.total}", f"{bot.name}: {bot.total}"):
        await expect(lines).to_contain_text(text)
    await expect(page.get_by_role("button", name="Next")).to_be_focused()
    await page.get_by_role("combobox").select_option("flinch")
    await expect(lines).to_have_count(10)
    await expect(page.locator(".pager")).to_have_count(0)
    await page.get_by_role("combobox").select_option("flip7")
    await lines.get_by_role("link", name="Replay").click()
    await expect(page.locator(".board")).to_be_visible()


async def test_a_player_is_renamed_carried_to_another_device_and_forgotten(new_page, new_guest, stack):
    ada = await new_guest(stack, "Ada")
    table = await ada.finish_game()
    laptop = await ada.browse(new_page, "/you", failed_requests=True)
    phone = await new_page(stack.web)
    addresses = []
    phone.on("request", lambda request: addresses.append(request.url.partition("#")[0]))
    await expect(laptop.get_by_label("Your name")).to_have_value("Ada")
    await laptop.get_by_label("Your name").fill("<i>Lady Ada</i>")
    await laptop.get_by_role("button", name="Save").click()
    await expect(laptop.get_by_role("heading", level=1)).to_have_text("<i>Lady Ada</i>")
    await laptop.get_by_role("button", name="Show my link").click()

    await phone.goto(await laptop.get_by_label("Your secret link").input_value())
    await expect(phone.get_by_role("dialog")).to_contain_text("<i>Lady Ada</i>")
    assert await phone.evaluate("localStorage.length") == 0
    await phone.get_by_role("button", name="Carry on").click()

    await expect(phone.get_by_role("link", name="Replay").last).to_have_attribute(
        "href", f"/replay/{table.id}"
    )
    assert not any(ada.key in address for address in [phone.url, *addresses])

    await phone.get_by_role("button", name="Forget me").click()
    await phone.get_by_role("button", name="Erase for good").click()

    await expect(phone.get_by_text("You have been forgotten.")).to_be_visible()
    await expect(phone.get_by_text("Nothing here yet.")).to_be_visible()
    await expect(phone.get_by_label("Your name")).to_have_value("")
    assert ada.key not in await phone.evaluate("JSON.stringify(localStorage)")
    bo = await new_guest(stack, "Bo")
    assert (await bo.get_table(table.id)).table.players[0].name == "Former player"

    await laptop.reload()

    await expect(laptop.get_by_role("alert")).to_contain_text("has been forgotten")
    await expect(laptop.get_by_role("heading", level=1)).to_have_text("You")
    assert "Lady Ada" not in await laptop.evaluate("JSON.stringify(localStorage)")


async def test_a_wrong_link_is_explained_and_changes_nothing(new_page, new_guest, stack):
    ada, bo = await new_guest(stack, "Ada"), await new_guest(stack, "Bo")
    page = await ada.browse(new_page, "/you")

    for link, complaint in (
        ("guest_é", "not a whole link"),
        (f"{stack.web}/you#{new_guest_key()}", "no name and no games"),
        (ada.key, "already is"),
    ):
        await page.get_by_label("Have a link").fill(link)
        await page.get_by_role("button", name="Use link").click()
        await expect(page.get_by_role("alert")).to_contain_text(complaint)
    await page.goto(f"/you#{bo.key}")
    await expect(page.get_by_role("dialog")).to_contain_text("It now plays as Ada")
    await page.get_by_role("button", name="Cancel").click()

    assert ada.key in await page.evaluate("localStorage['flipdeck.key']")


async def test_the_leaderboard_pages_and_finds_my_line(new_page, new_guest, own_stack):
    # A stack of its own, where no other test's game can end and change the ranks.
    stack = own_stack()
    guests = {f"Player {number}": await new_guest(stack, f"Player {number}") for number in range(22)}
    await play_rated_game(list(guests.values())[:11])
    await play_rated_game(list(guests.values())[11:])
    standings = [line async for line in guests["Player 0"].leaderboard()]
    names, last = [line.name for line in standings], standings[-1]
    assert len(names) == 22

    page = await guests[last.name].browse(new_page, "/leaderboard")

    await expect(page.get_by_role("rowheader")).to_have_text(names[:20])
    await expect(page.get_by_text(f"You are number {last.rank},")).to_contain_text(f"{abs(last.rating):.1f}")
    await page.get_by_role("button", name="Next").click()
    await expect(page.get_by_role("rowheader")).to_have_text([names[20], f"{last.name} You"])
    await page.get_by_role("button", name="Previous").click()
    await expect(page.get_by_role("rowheader")).to_have_text(names[:20])
    await page.get_by_role("button", name="Flinch").click()
    await page.reload()
    await expect(page.get_by_text("Nobody has a rating in Flinch yet.")).to_be_visible()
