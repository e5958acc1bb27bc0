"""A table tells people what has happened to them, on a phone."""

import pytest
from playwright.async_api import expect

from tests.e2e.web.fitting import PHONE, misfits
from tests.e2e.web.guests import UNHURRIED
from tests.e2e.web.loop import fixture
from tests.e2e.web.playing import accept, button, invite, open_table

pytestmark = pytest.mark.slow

ON_A_PHONE = {"viewport": PHONE, "failed_requests": True}


@fixture
async def phone(new_page, stack):
    return await new_page(stack.web, **ON_A_PHONE)


async def test_a_removed_player_is_told_whenever_they_look(new_page, stack, phone):
    host = await new_page(stack.web)
    link = await invite(host, seats=18, private=True)
    await accept(phone, link, "Bo")
    await phone.locator(".chairs li").last.scroll_into_view_if_needed()
    told = phone.get_by_text("The host has removed you")

    await button(host, "Remove Bo from seat 2").click()
    await button(host.get_by_role("dialog"), "Remove").click()

    await expect(told).to_be_in_viewport(ratio=1)
    for address in (host.url, host.url, link):
        await phone.goto(address)
        await expect(phone.locator(".chairs")).to_be_visible()
        await expect(told).to_be_visible()
        await expect(button(phone, "Take a seat")).to_have_count(0)


async def test_both_are_told_when_the_hosts_role_passes_on(new_page, own_stack):
    site = own_stack({"FLIPDECK_HOST_SECONDS": "1"}).web
    host, friend = [await new_page(site, **ON_A_PHONE) for _ in range(2)]
    link = await invite(host, seats=3)
    await host.goto("about:blank")
    await accept(friend, link, "Bo")

    await expect(friend.get_by_text("you are now the host, and can start the game")).to_be_visible()
    await host.goto(link)

    await expect(host.get_by_text("You were away, so Bo is now the host")).to_be_in_viewport()
    assert await misfits(host) == []
    await button(host, "OK").click()
    await expect(host.get_by_text("You were away")).to_have_count(0)


async def test_a_latecomer_who_watches_first_needs_no_code(new_page, stack, phone):
    host = await new_page(stack.web)
    link = await invite(host, private=True)
    await button(host, "Start the game").click()
    await expect(host.locator(".board")).to_be_visible()
    await phone.goto(link)
    await phone.get_by_role("link", name="Watch").click()
    await phone.reload()

    await button(phone, "Join").click()
    await phone.get_by_label("Your name").fill("Bo")
    await button(phone, "Take a seat").click()

    await expect(phone.locator(".mine")).to_contain_text("Bo")


async def test_closing_the_rules_takes_the_seat_back(phone):
    settings = {"seats": 2, "bot_pace_seconds": 10, "rules": {"target": "1000"}}
    await open_table(phone, seed="walk", settings=settings)
    await button(phone, "Rules").click()
    await phone.evaluate(
        """async () => {
            const { callAt } = await import("/static/lib/tables.js");
            await callAt("LeaveTable", { id: location.pathname.split("/").at(-1) });
        }"""
    )
    await expect(phone.get_by_text("Close the rules to take your seat back.")).to_be_visible()

    await button(phone, "Close").click()

    await expect(phone.get_by_text("A bot is playing for you.")).to_have_count(0)
    await button(phone, "Scores").click()
    await expect(phone.get_by_role("log")).to_contain_text("Ada is back.")


async def test_a_friends_page_follows_a_rename_and_an_erasure(new_page, new_guest, stack):
    ada, bo = await new_guest(stack, "Ada"), await new_guest(stack, "Zuleika")
    host = await ada.create_table(seats=3, seed="walk", **UNHURRIED)
    page = await ada.browse(new_page, f"/t/{host.table_id}", **ON_A_PHONE)
    await expect(page.locator(".chairs")).to_be_visible()
    await bo.join_table(table_id=host.table_id)
    await host.start()
    await button(page, "Scores").click()
    commentary = page.get_by_role("log")
    await expect(commentary).to_contain_text("Zuleika takes seat 2.")
    await expect(commentary).to_contain_text("Zuleika is dealt")

    await bo.rename("Quillon")

    await expect(commentary).to_contain_text("Quillon is dealt")
    assert "Zuleika" not in await page.content()

    await host.cancel()
    await expect(page.get_by_role("region", name="Result")).to_be_visible()
    await bo.forget_me()

    await expect(commentary).to_contain_text("Former player is dealt")
    assert "Quillon" not in await page.content()


async def test_the_name_of_somebody_who_has_left_is_erased_too(new_page, new_guest, stack):
    ada, bo = await new_guest(stack, "Ada"), await new_guest(stack, "Zuleika")
    host = await ada.create_table(seats=3, seed="walk", **UNHURRIED)
    page = await ada.browse(new_page, f"/t/{host.table_id}", **ON_A_PHONE)
    await expect(page.locator(".chairs")).to_be_visible()
    await (await bo.join_table(table_id=host.table_id)).leave()
    await host.start()
    await button(page, "Scores").click()
    commentary = page.get_by_role("log")
    await expect(commentary).to_contain_text("Zuleika takes seat 2.")

    await bo.forget_me()

    await expect(commentary).not_to_contain_text("Zuleika")
    await expect(commentary).to_contain_text("Ada is dealt")


async def test_a_move_says_that_it_waits_for_the_connection(phone):
    held, is_stalled = [], False

    def stall(socket):
        server = socket.connect_to_server()
        socket.on_message(lambda sent: held.append((server, sent)) if is_stalled else server.send(sent))

    await phone.route_web_socket("**/api/v1/play", stall)
    await open_table(phone, seed="walk", settings={"seats": 2, "bots": ["gambler"], **UNHURRIED})
    await phone.get_by_role("button", name="Hit").wait_for()
    is_stalled = True

    await phone.get_by_role("button", name="Hit").click()

    await expect(phone.get_by_text("Sending your move.")).to_be_in_viewport()
    is_stalled = False
    for server, sent in held:
        server.send(sent)
    await expect(phone.locator(".mine .numbers")).to_have_text("5")
    await expect(phone.get_by_text("Sending your move.")).to_have_count(0)
