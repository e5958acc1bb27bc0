"""Coming to a table and meeting again: the form, invitations, the host, quick match and the rematch."""

import re

import pytest
from playwright.async_api import expect

from flipdeck.v1.table_service_pb2 import PlayRequest
from tests.e2e.web.fitting import PHONE, misfits
from tests.e2e.web.playing import accept, button, invite

pytestmark = pytest.mark.slow

LONG_NAME = "W" * 32


async def call(page, method, **request):
    """A call to the table service, as the page's own player."""
    return await page.evaluate(
        """async ([method, request]) =>
            (await import("/static/lib/api.js")).call("TableService", method, request)""",
        [method, request],
    )


def table_id(page):
    return page.url.rsplit("/", 1)[1]


async def table_at(page):
    await page.wait_for_url("**/t/*")
    return (await call(page, "GetTable", table_id=table_id(page)))["update"]["table"]


async def test_the_form_opens_the_table_that_it_shows(page):
    await page.goto("/")
    await page.get_by_text("Bots and timing").click()
    await page.get_by_label("Bot for seat 3").select_option("threshold:N")
    await page.get_by_label("N for seat 3").fill("")
    await page.get_by_text("Bots and timing").click()

    await button(page, "Invite friends").click()
    await expect(page.get_by_text("Type a whole number from 0 to 999")).to_be_visible()
    await page.get_by_label("N for seat 3").fill("31")
    await page.locator("[name='rule target']").fill("1.000")
    await expect(page.locator("[name='rule target']")).to_have_attribute("aria-invalid", "true")
    await page.locator("[name='rule target']").fill("150")
    await page.get_by_label("Number of seats").fill("3")
    await page.get_by_label("Private").check()
    await page.get_by_label("Number of seats").press("Enter")

    table = await table_at(page)
    assert (table["phase"], table["settings"]["private"]) == ("PHASE_LOBBY", True)
    assert table["settings"]["rules"]["target"] == "150"
    await button(page, "Start the game").click()
    await expect(page.locator(".board")).to_be_visible()
    assert [player["bot"] for player in (await table_at(page))["players"]] == [
        "",
        "tactician",
        "threshold:31",
    ]

    await page.go_back()
    await page.get_by_role("radio", name="Flinch").check()
    await page.get_by_label("Number of seats").fill("2")
    shown = await page.get_by_label("Bot for seat 2").input_value()
    await button(page, "Play against bots").click()
    assert (await table_at(page))["players"][1]["bot"] == shown != "wildcard"


async def test_every_way_of_giving_a_code_leads_to_one_seat(new_page, stack):
    host, guest = await new_page(stack.web), await new_page(stack.web, failed_requests=True, viewport=PHONE)
    link = await invite(host, seats=4, name=LONG_NAME, rules={"target": "77"}, private=True)
    code = link.rsplit("/", 1)[1]

    await guest.goto(host.url)
    await guest.get_by_label("This table is private").fill("nonsense!?")
    await button(guest, "Use code").click()
    await expect(guest.get_by_role("alert")).to_contain_text("is not a table's code")
    await guest.get_by_label("Try the code again").fill(f"Come and play: {link}.")
    await button(guest, "Use code").click()
    await expect(guest.get_by_role("heading", name="You are invited to Flip 7")).to_be_visible()
    await expect(guest.get_by_text("Target: 77")).to_be_visible()
    await expect(guest.locator(".chairs .taken")).to_contain_text([LONG_NAME])
    assert await misfits(guest) == []
    await button(guest, "Take a seat").dblclick()
    await expect(guest).to_have_url(host.url)

    await guest.get_by_role("link", name="Flipdeck").click()
    await guest.get_by_label("Have a code?").fill(code.replace("-", "").lower())
    await button(guest, "Use code").click()
    await expect(guest).to_have_url(host.url)
    await guest.goto(link)
    await expect(guest.locator(".chairs li").nth(1)).to_contain_text("You")
    assert len((await table_at(host))["players"]) == 2


async def test_the_host_arranges_the_table_and_closes_it(new_page, stack):
    host = await new_page(stack.web, failed_requests=True, viewport=PHONE)
    guest = await new_page(stack.web, failed_requests=True)
    link = await invite(host, seats=4, private=True)
    await accept(guest, link, LONG_NAME)
    await expect(button(guest, "Settings")).to_have_count(0)

    await button(host, "Add a bot in seat 4").dblclick()
    await expect(guest.locator(".chairs li").nth(3)).to_contain_text("Bot")
    await button(host, "Settings").click()
    await host.get_by_label("Number of seats").fill("2")
    await button(host, "Save").click()
    await expect(host.get_by_role("dialog")).to_contain_text("3 seats are taken")
    await host.get_by_label("Number of seats").fill("5")
    await host.locator("[name='rule target']").fill("250")
    await button(host, "Save").click()
    await expect(guest.locator(".chairs li")).to_have_count(5)
    settings = (await table_at(host))["settings"]
    assert (settings["rules"]["target"], settings["bot_pace_seconds"]) == ("250", 0)
    assert await misfits(host) == []

    await button(host, f"Remove {LONG_NAME} from seat 2").click()
    await button(host.get_by_role("dialog"), "Remove").click()
    await expect(guest.locator(".chairs li").nth(1)).to_contain_text("Free")
    await button(host, "Start with just these 2").click()
    await expect(host.locator(".board")).to_be_visible()
    assert (await table_at(host))["settings"]["seats"] == 2

    await button(host, "Players").click()
    await button(host, "Close the table").click()
    await button(host, "Close it").click()
    await expect(host.get_by_role("region", name="Result")).to_contain_text("It was cancelled.")
    await guest.goto(link)
    await expect(guest.get_by_text("This table closed with no winner. It was cancelled.")).to_be_visible()


async def test_a_latecomer_gets_a_bots_seat_or_a_link_to_watch(new_page, stack):
    host, late = await new_page(stack.web), await new_page(stack.web)
    link = await invite(host, private=True)
    await button(host, "Start the game").click()
    await button(host, "Players").click()
    await host.get_by_label("Latecomers").click()
    await expect(host.get_by_label("Latecomers")).not_to_be_checked()

    await late.goto(link)
    await expect(late.get_by_text("This game has started, and has no seat for you.")).to_be_visible()
    await expect(late.get_by_role("link", name="Watch")).to_have_attribute("href", f"/t/{table_id(host)}")
    await host.get_by_label("Latecomers").click()
    await late.get_by_label("Your name").fill("Bo")
    await button(late, "Take a seat").click()

    await expect(late.locator(".mine")).to_contain_text("Bo")
    await expect(host.locator(".chairs li").nth(1)).to_contain_text("Bo")


async def test_a_rematch_is_offered_to_everybody_and_lands_them_at_one_table(new_page, stack):
    host, guest = await new_page(stack.web), await new_page(stack.web, viewport=PHONE)
    await accept(guest, await invite(host, name=LONG_NAME, private=True), "Bo")
    await button(host, "Start the game").click()
    await expect(guest.locator(".board")).to_be_visible()
    first = host.url
    await call(host, "CancelTable", table_id=table_id(host))

    await button(host, "Play again").click()
    await expect(host.locator(".chairs .held")).to_contain_text("Bo")
    await expect(host.get_by_text("Bo has not accepted yet. If you start now, a bot takes")).to_be_visible()
    await expect(host.locator("main")).not_to_contain_text("empty")
    await expect(guest.get_by_text(f"{LONG_NAME} wants a rematch.")).to_be_visible()
    assert await misfits(guest) == []
    await button(guest, "Accept the rematch").click()

    await expect(guest).to_have_url(host.url)
    assert host.url != first
    await expect(guest.locator(".mine")).to_contain_text("Bo")
    await expect(host.locator(".board")).to_be_visible()

    await call(host, "CancelTable", table_id=table_id(host))
    await button(guest, "Play again").click()
    await button(host, "No, thanks").click()
    await expect(guest.locator(".chairs li").first).to_contain_text("Free")
    await expect(button(host, "New table")).to_be_visible()


async def test_a_table_that_was_left_empty_does_not_say_that_a_game_is_over(page):
    link = await invite(page, private=True)
    await call(page, "LeaveTable", table_id=table_id(page))
    await page.evaluate("localStorage.clear()")

    await page.goto(link)

    await expect(page.get_by_text("It was left idle or empty.")).to_be_visible()
    await expect(page.locator("main")).not_to_contain_text("game is over")


async def test_two_who_ask_for_a_quick_match_meet(new_page, stack):
    pages = [await new_page(stack.web), await new_page(stack.web)]

    def wait_for_people(socket):
        """With no limit to the wait, a slow machine cannot start the game between the two clicks."""
        server = socket.connect_to_server()

        def pass_on(message):
            request = PlayRequest.FromString(message)
            for command in request.commands:
                if command.HasField("quick_match"):
                    command.quick_match.settings.lobby_seconds = 0
            server.send(request.SerializeToString())

        socket.on_message(pass_on)

    for page in pages:
        await page.route_web_socket("**/api/v1/play", wait_for_people)
        await page.goto("/")
        await button(page, "Quick match of Flinch").click()
        await expect(page.get_by_role("heading", name="Looking for players")).to_be_visible()

    assert pages[0].url == pages[1].url
    await expect(pages[0].locator(".chairs .taken")).to_have_count(2)
    await expect(pages[0].get_by_role("button", name=re.compile("Start"))).to_have_count(0)
