from playwright.async_api import expect

from tests.e2e.web.guests import UNHURRIED
from tests.e2e.web.playing import invite, open_table, visit
from tests.support.replica import table_replica
from tests.support.web import running_web

MARKUP = "<img src=x onerror=alert(1)>"


async def test_the_first_page_is_light_and_one_click_from_a_game(page, stack):
    await page.goto("/")
    await expect(page.get_by_role("heading", name="Open tables")).to_be_visible()
    fetched = await page.evaluate(
        """() => [...performance.getEntriesByType("navigation"), ...performance.getEntriesByType("resource")]
            .map((entry) => [entry.name, entry.decodedBodySize])"""
    )

    await page.get_by_role("button", name="Play Flip 7").click()

    await expect(page.locator(".seat")).to_have_count(4)
    assert 20_000 < sum(size for _, size in fetched) < 200_000
    assert all(url.startswith(stack.web) for url, _ in fetched)


async def test_a_name_made_of_html_stays_text(tab, new_guest, stack):
    link = await invite(tab, private=True)

    await (await new_guest(stack, MARKUP)).join_table(code=link.rpartition("/")[2])
    await expect(tab.locator(".chairs")).to_contain_text(MARKUP)
    await tab.get_by_role("button", name="Start the game").click()

    for part in (".seats", ".score-sheet", ".commentary"):
        await expect(tab.locator(part)).to_contain_text(MARKUP)
    await expect(tab.locator("main img")).to_have_count(0)


async def test_an_open_table_is_joined_or_watched_from_the_list(tab, new_guest, stack):
    host = await (await new_guest(stack, "Listed host")).create_table(**UNHURRIED)
    await visit(tab, "/")
    listed = tab.get_by_role("listitem").filter(has_text="Listed host")

    await listed.get_by_role("link", name="Watch").click()
    await expect(tab.get_by_text("Watching")).to_be_visible()
    await tab.go_back()
    await listed.get_by_role("button", name="Join").click()

    await expect(tab.locator(".chairs .taken")).to_have_count(2)
    assert tab.url.endswith(host.table_id)


async def test_open_tables_are_searched_and_paged(tab, new_guest, stack):
    host = await new_guest(stack, "Host of many")
    oldest = await host.create_table(game="flinch", **UNHURRIED)
    for _ in range(6):
        await host.create_table(**UNHURRIED)
    await (await new_guest(stack, "Somebody else")).create_table(game="flinch", **UNHURRIED)
    await visit(tab, "/")
    tables = tab.get_by_role("region", name="Open tables")
    lines = tables.get_by_role("listitem")
    await expect(lines).to_have_count(6)
    await expect(tables.get_by_role("button", name="Next")).to_be_enabled()

    await tables.get_by_role("button", name="Find").click()
    await tables.get_by_role("searchbox").fill("Host of many")
    await tables.get_by_role("button", name="Search").click()
    await expect(lines).to_contain_text(["Host of many"] * 6)
    await tables.get_by_role("button", name="Next").click()

    await expect(lines).to_have_count(1)
    await expect(lines.get_by_role("link")).to_have_attribute("href", f"/t/{oldest.table_id}")
    await tables.get_by_label("Game").select_option("flip7")
    await expect(lines).to_contain_text(["Flip 7"] * 6)
    await tables.get_by_label("Stage").select_option(label="Playing")
    await expect(tables).to_contain_text("No open table was found.")


async def test_a_wrong_address_is_explained(tab):
    await visit(tab, "/nowhere")
    await expect(tab.get_by_text("There is no such page.")).to_be_visible()
    await visit(tab, "/t/nothing")
    await expect(tab.get_by_role("alert")).to_contain_text("nothing")


async def test_eighteen_seats_fit_a_laptop_and_four_a_phone(tab):
    for seats, width, height in ((18, 1280, 800), (4, 390, 844)):
        await tab.set_viewport_size({"width": width, "height": height})

        await open_table(tab, settings={"seats": seats, **UNHURRIED})

        await expect(tab.locator(".seat")).to_have_count(seats)
        felt = await tab.locator(".felt").bounding_box()
        assert felt["y"] + felt["height"] <= height
        assert await tab.evaluate("document.documentElement.scrollWidth") <= width


async def test_the_first_page_says_when_a_login_is_required(new_page, stack):
    async with (
        table_replica(stack, require_login="on", admin_token="sesame") as table,
        running_web(table) as site,
    ):
        page = await new_page(site, failed_requests=True)
        await page.goto("/")
        await expect(page.get_by_role("alert")).to_contain_text("This server requires a login")
