"""Resigning, rated tables, boards, and what an operator or a host can do to a player, all on a phone."""

from uuid import uuid4

import pytest
from playwright.async_api import expect

from flipdeck.client import AsyncClient
from tests.e2e.web.fitting import PHONE, misfits
from tests.e2e.web.guests import LONG_NAME, UNHURRIED
from tests.e2e.web.loop import fixture
from tests.e2e.web.playing import button
from tests.support import running_stack
from tests.support.calling import BACKEND_KEY

pytestmark = pytest.mark.slow

ON_A_PHONE = {"viewport": PHONE, "failed_requests": True}


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    env = {"FLIPDECK_BACKEND_KEY": BACKEND_KEY, "FLIPDECK_TABLES_PER_PLAYER": "3"}
    with running_stack(tmp_path_factory.mktemp("ranked"), env) as running:
        yield running


@fixture
async def backend(stack):
    async with AsyncClient(stack.table, backend_key=BACKEND_KEY) as client:
        yield client


@fixture
async def ada(new_guest, stack):
    return await new_guest(stack, "Ada")


@fixture
async def bo(new_guest, stack):
    return await new_guest(stack, "Bo")


def result(page):
    return page.get_by_role("region", name="Result")


def operate(stack, *command):
    done = stack.cli(*command)
    assert done.returncode == 0, done.stderr


async def id_of(guest):
    return (await guest.me()).player_id


async def rated_game(backend, guests, **settings):
    """The guests' seats at a rated table that has started."""
    players = [await id_of(guest) for guest in guests]
    opened = await backend.open_table_for(players, rated=True, **UNHURRIED | settings)
    return [await guest.join_table(table_id=opened.table.id) for guest in guests]


async def friendly_game(host, *friends, **settings):
    seat = await host.create_table(seats=1 + len(friends), private=True, **UNHURRIED | settings)
    seats = [seat, *[await friend.join_table(code=seat.code) for friend in friends]]
    await seat.start()
    return seats


async def test_resigning_says_what_it_costs_and_ends_a_rated_game_by_forfeit(new_page, backend, ada, bo):
    seat, _ = await rated_game(backend, [ada, bo], board="spring")
    loser, winner = [await each.browse(new_page, f"/t/{seat.table_id}", **ON_A_PHONE) for each in (ada, bo)]
    await expect(button(loser, "Resign")).to_be_in_viewport(ratio=1)
    assert await misfits(loser) == []

    await button(loser, "Resign").dblclick()
    for cost in ("You place last", "The game ends now, and Bo wins.", "counts in your rating"):
        await expect(loser.get_by_role("dialog")).to_contain_text(cost)
    await button(loser, "Cancel").click()
    assert not (await ada.get_table(seat.table_id)).table.players[0].resigned
    await button(loser, "Resign").click()
    await button(loser, "Resign for good").click()

    await expect(result(loser)).to_contain_text("Bo wins by forfeit!You resigned.")
    await expect(result(winner)).to_contain_text("You win by forfeit!Ada resigned.")
    await expect(winner.locator(".mine").get_by_label("Winner")).to_be_visible()
    await expect(result(winner).get_by_role("link", name="Leaderboard")).to_have_attribute(
        "href", "/leaderboard?game=flip7&board=spring"
    )
    assert await misfits(winner) == []


async def test_a_game_goes_on_without_somebody_who_resigns(new_page, new_guest, stack, ada, bo):
    long = await new_guest(stack, LONG_NAME)
    _, seat, _ = await friendly_game(ada, long, bo)
    quitter, other = [await one.browse(new_page, f"/t/{seat.table_id}", **ON_A_PHONE) for one in (long, ada)]

    await button(quitter, "Resign").click()
    await expect(quitter.get_by_role("dialog")).to_contain_text("A bot plays your seat to the end")
    await expect(quitter.get_by_role("dialog")).not_to_contain_text("rated")
    await button(quitter, "Resign for good").click()

    await expect(other.locator(".notice")).to_contain_text(f"{LONG_NAME} has resigned")
    assert await misfits(other) == []
    await quitter.reload()
    await expect(quitter.locator(".notice")).to_contain_text(["You have resigned, and place last."])
    for gone in ("Resign", "Leave", "Take my seat back"):
        await expect(button(quitter, gone)).to_have_count(0)


async def test_resigning_against_bots_leaves_no_winner(new_page, ada):
    seat = await ada.create_table(start=True, **UNHURRIED)
    page = await ada.browse(new_page, f"/t/{seat.table_id}", **ON_A_PHONE)

    await button(page, "Resign").click()
    await expect(page.get_by_role("dialog")).to_contain_text("The game ends now, with no winner.")
    await button(page, "Resign for good").click()

    await expect(result(page)).to_contain_text("The game ended by forfeit, with no winner.")
    await result(page).get_by_role("link", name="Replay").click()
    await expect(page.get_by_text("Ada resigned. Nobody won by forfeit.")).to_be_visible()
    await page.goto("/you")
    await expect(page.locator(".history li")).to_contain_text("You resigned")
    await page.goto("/replay")
    await expect(page.locator(f"a[href='/replay/{seat.table_id}']")).to_contain_text("with no winner")


async def test_a_ban_is_told_in_mid_game_and_on_any_page_until_it_is_lifted(new_page, stack, ada, bo):
    seat, _ = await friendly_game(ada, bo)
    page, rival = [await each.browse(new_page, f"/t/{seat.table_id}", **ON_A_PHONE) for each in (ada, bo)]
    await expect(page.locator(".board")).to_be_visible()
    player_id = await id_of(ada)

    operate(stack, "players", "ban", player_id, "--reason", "Cheating")

    await expect(page.get_by_role("alert")).to_contain_text("You have been banned")
    await expect(page.locator(".board")).to_have_count(0)
    await expect(result(rival)).to_contain_text("You win by forfeit!")
    for path in ("/keeper", "/you", "/"):
        await page.goto(path)
        await expect(page.get_by_role("alert")).to_contain_text("You have been banned")
    assert await misfits(page) == []

    operate(stack, "players", "unban", player_id)
    await button(page, "Play Flip 7").click()

    await expect(page.locator(".board")).to_be_visible()
    await expect(page.get_by_role("alert")).to_have_count(0)


async def test_a_removal_is_told_on_each_of_the_players_devices(new_page, ada, bo):
    host = await ada.create_table(seats=3, late_joining=True, **UNHURRIED)
    with_token = await bo.browse(new_page, f"/t/{host.table_id}", **ON_A_PHONE)
    await button(with_token, "Take a seat").click()
    await expect(button(with_token, "Leave")).to_be_visible()
    await host.start()
    with_key = await bo.browse(new_page, f"/t/{host.table_id}", **ON_A_PHONE)
    await expect(button(with_key, "Resign")).to_be_visible()

    await host.refresh()
    await host.kick(2)

    for page in (with_token, with_key):
        await expect(page.get_by_role("alert")).to_contain_text("The host has removed you")
        await expect(page.get_by_text("Watching")).to_be_visible()
        await expect(button(page, "Join")).to_have_count(0)


async def test_a_cancelled_table_and_a_voided_result_are_told(new_page, stack, backend, ada, bo):
    cancelled, _ = await rated_game(backend, [ada, bo])
    page = await ada.browse(new_page, f"/t/{cancelled.table_id}", **ON_A_PHONE)
    await expect(page.locator(".board")).to_be_visible()

    operate(stack, "tables", "cancel", cancelled.table_id)

    await expect(result(page)).to_contain_text("It was cancelled.")

    voided, rival = await rated_game(backend, [ada, bo])
    await rival.resign()
    await page.goto(f"/t/{voided.table_id}")
    await expect(result(page)).to_contain_text("You win by forfeit!")

    operate(stack, "tables", "void", voided.table_id, "--reason", "Arranged")

    await expect(result(page)).to_contain_text("This result has been voided.")
    await page.goto(f"/replay/{voided.table_id}")
    await expect(page.get_by_text("This result has been voided")).to_be_visible()
    await page.goto("/you")
    await expect(page.locator(".history li")).to_contain_text(["Voided", "Not finished"])


@pytest.mark.parametrize(("path", "tap"), [("/you", "Save"), ("/", "Play Flip 7"), ("/t/{}", None)])
async def test_a_device_that_was_left_open_does_not_bring_an_erased_name_back(
    new_page, new_guest, stack, path, tap
):
    name = f"Ada {uuid4().hex[:8]}"
    ada = await new_guest(stack, name)
    seat = await ada.create_table(start=True, private=True, **UNHURRIED)
    page = await ada.browse(new_page, path.format(seat.table_id), real_timers=True, **ON_A_PHONE)
    await page.wait_for_function("() => localStorage['flipdeck.name']")
    await expect(button(page, tap or "Resign")).to_be_visible()
    # A hidden page refreshes no list, so it is the tap that finds out.
    await page.evaluate("Object.defineProperty(document, 'hidden', { value: true })")
    await expect(page.locator(".history, .my-games, .board")).to_be_visible()
    await expect(page.locator(".loading")).to_have_count(0)

    await ada.forget_me()
    if tap:
        await button(page, tap).click()

    await expect(page.get_by_role("alert")).to_contain_text("you are now a new guest")
    assert await misfits(page) == []
    stored = await page.evaluate("JSON.stringify(localStorage)")
    assert name not in stored and ada.key not in stored
    await button(page, "OK").click()
    await page.get_by_role("link", name="Play", exact=True).click()
    await expect(page.get_by_label("Your name")).to_have_value("")
    await button(page, "Play Flip 7").click()
    await expect(page.locator(".mine")).to_be_visible()
    await expect(page.locator("body")).not_to_contain_text(name)


async def test_a_table_that_the_backend_opened_has_no_host(new_page, new_guest, stack, backend, ada, bo):
    players = [await id_of(ada), await id_of(bo)]
    opened = await backend.open_table_for(players, rated=True, seats=3, **UNHURRIED)
    stranger = await new_page(stack.web, viewport=PHONE)
    await stranger.goto(f"/t/{opened.table.id}")
    await expect(stranger.get_by_text("This table is for the players whom it was opened for")).to_be_visible()
    page = await ada.browse(new_page, "/", **ON_A_PHONE)

    await page.get_by_role("listitem").filter(has_text="Seat held for you").get_by_role("link").click()
    await button(page, "Take my seat").click()

    await expect(page.locator(".chairs .taken")).to_contain_text(["Ada"])
    await expect(page.locator(".waiting-room button")).to_have_count(0)
    await button(page, "Leave").click()
    await expect(page.get_by_role("dialog")).to_contain_text("Your seat stays yours")
    await button(page, "Cancel").click()
    await bo.join_table(table_id=opened.table.id)
    await button(page, "Players").click()
    await expect(page.get_by_role("dialog").locator(".chairs li")).to_have_count(3)
    await expect(page.locator(".chairs button").or_(button(page, "Close the table"))).to_have_count(0)


async def test_the_host_of_a_rated_table_can_only_start_it(new_page, backend, ada, bo):
    opened = await backend.create_table(rated=True, seats=4, **UNHURRIED)
    for guest in (ada, bo):
        await guest.join_table(table_id=opened.table_id)
    await opened.leave()

    page = await ada.browse(new_page, f"/t/{opened.table_id}", **ON_A_PHONE)

    await expect(page.locator(".waiting-room button")).to_have_text(["Copy", "Start the game"])


async def test_a_private_rematch_needs_no_code_and_ends_with_its_sender(new_page, ada, bo):
    host, friend = await friendly_game(ada, bo, lobby_seconds=600)
    await friend.resign()
    page = await bo.browse(new_page, f"/t/{host.table_id}", **ON_A_PHONE)
    offer = await host.rematch()
    # A turn may take a day, and so may the answer.
    await expect(result(page).get_by_role("timer")).to_have_text("24h")
    assert await misfits(page) == []

    await button(page, "No, thanks").click()
    await expect(button(page, "Join the rematch")).to_be_visible()
    await page.goto(f"/t/{offer.table_id}")
    await button(page, "Take a seat").click()
    await expect(page.locator(".mine")).to_contain_text("Bo")

    await offer.resign()
    await button(page, "Play again").click()
    rival = await ada.browse(new_page, f"/t/{offer.table_id}", **ON_A_PHONE)
    await expect(result(rival)).to_contain_text("Bo wants a rematch.")
    await button(page, "Leave").click()
    await expect(page.get_by_role("dialog")).to_contain_text("This ends your offer of a rematch.")
    await button(page, "Leave the table").click()

    await expect(result(rival)).to_contain_text("The rematch is no longer on offer.")
    await expect(button(rival, "Accept the rematch")).to_have_count(0)


async def test_a_player_who_was_never_invited_is_asked_for_the_code(new_page, ada, bo):
    host = await ada.create_table(private=True, **UNHURRIED)
    page = await bo.browse(new_page, f"/t/{host.table_id}", **ON_A_PHONE)

    await button(page, "Take a seat").click()

    await expect(page.get_by_label("This table is private")).to_be_visible()


async def test_a_rematch_past_the_limit_on_tables_is_refused_in_words(new_page, ada):
    over = await ada.finish_game()
    for _ in range(3):
        await ada.create_table(private=True, **UNHURRIED)
    page = await ada.browse(new_page, "/", **ON_A_PHONE)
    await expect(page.locator(".my-games li")).to_have_count(3)
    await page.goto(f"/t/{over.id}")

    await button(page, "Play again").click()

    await expect(page.get_by_role("alert")).to_contain_text("as many open tables as one player may")


async def test_a_board_shares_ranks_and_leads_to_a_players_figures(
    new_page, new_guest, stack, backend, ada, bo
):
    long, cy = await new_guest(stack, LONG_NAME), await new_guest(stack, "Cy")
    for pair in ([ada, bo], [long, cy]):
        await (await rated_game(backend, pair, board="week-12"))[1].resign()
    page = await ada.browse(new_page, "/leaderboard?board=week-12", **ON_A_PHONE)

    await expect(page.locator(".standings td:first-child")).to_have_text(["1", "1", "3", "3"])
    assert await misfits(page) == []
    await page.get_by_role("link", name=LONG_NAME).click()

    await expect(page.get_by_role("heading", level=1)).to_have_text(LONG_NAME)
    [line] = (await ada.get_player(await id_of(long), board="week-12")).standings
    await expect(page.get_by_role("definition")).to_have_text(["1", f"{line.rating:.1f}", "1 of 1", "1 of 1"])
    assert await misfits(page) == []
    await page.get_by_role("region", name="Flip 7").get_by_role("link").click()
    await button(page, "Flinch").click()
    await page.reload()
    await expect(page.get_by_text("Nobody has a rating in Flinch on this board yet.")).to_be_visible()
    for path, complaint in (("/players/nobody", "player"), ("/leaderboard?board=No Such", "lower-case")):
        await page.goto(path)
        await expect(page.get_by_role("alert")).to_contain_text(complaint)
        await expect(button(page, "Try again")).to_have_count(0)
