"""Sets up tables and plays at them through the page."""

from playwright.async_api import expect

# The site with none of its pages, which is the quickest to load.
EMPTY_PAGE = "/nowhere"


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


async def visit(page, path):
    """Goes there as the site's own links do, which loads nothing again."""
    if page.url == "about:blank":
        await page.goto(path)
    else:
        await page.evaluate("""async (path) => (await import("/static/lib/ui.js")).navigate(path)""", path)


async def play_bots(page, game="Flip 7", seats=2, rules=None):
    """Starts a game from the lobby's form."""
    await visit(page, "/")
    await page.get_by_label("Your name").fill("Ada")
    await page.get_by_role("radio", name=game).check()
    if seats:
        await page.get_by_label("Number of seats").fill(str(seats))
    for rule, value in (rules or {}).items():
        await page.locator(f"[name='rule {rule}']").fill(str(value))
    await page.get_by_text("Bots and timing").click()
    await page.get_by_label("Pace").select_option(label="Instant")
    await page.get_by_role("button", name="Play against bots").click()
    await expect(page.locator(".board")).to_be_visible()


async def invite(page, name="Ada", private=False, seed="", **settings):
    """Opens a table that waits for friends, as the lobby's form would, and returns its invite link."""
    usual = {"seats": 2, "bot_pace_seconds": 0, "lobby_seconds": 0, "untimed_alone": True}
    settings = usual | {"private": private, "late_joining": private} | settings
    await open_table(page, name=name, start=False, seed=seed, settings=settings)
    return await page.get_by_label("Invite link", exact=True).input_value()


async def accept(page, link, name):
    await page.goto(link)
    await page.get_by_label("Your name").fill(name)
    await page.get_by_role("button", name="Take a seat").click()
    await expect(page.locator(".chairs li", has=page.get_by_text("You", exact=True))).to_contain_text(name)


async def open_table(page, **request):
    """Seats the page at a new table, with no form to fill. Returns its id."""
    if page.url == "about:blank":
        await page.goto(EMPTY_PAGE)
    return await page.evaluate(
        """async (request) => {
            const { call } = await import("/static/lib/api.js");
            const { grant } = await call("TableService", "CreateTable", request);
            (await import("/static/lib/seats.js")).saveSeat(grant);
            (await import("/static/lib/ui.js")).navigate(`/t/${grant.table_id}`);
            return grant.table_id;
        }""",
        {"name": "Ada", "start": True, **request},
    )


async def open_known_game(page, target=200):
    """Ada is dealt +4 and would flip a 5. The gambler never stays."""
    settings = {"seats": 2, "bots": ["gambler"], "rules": {"target": str(target)}, "bot_pace_seconds": 0}
    await open_table(page, seed="walk", settings=settings)
    await expect(page.get_by_role("button", name="Hit")).to_be_visible()


# What to click next, if anything. It stays at `enough` numbers, and in Flinch plays a card if it can.
NEXT_SPOT = """(clicks, enough) => {
    const offered = [...document.querySelectorAll("[data-spot]:not(.chosen)")];
    const spots = (start) => offered.filter((spot) => spot.dataset.spot.startsWith(start));
    const any = (some) => some[clicks % some.length];
    if (document.querySelector(".chosen")) return spots("play")[0] ?? any(spots("discard")) ?? any(offered);
    const tops = [...document.querySelectorAll(".stacks .card")].map((top) => Number(top.textContent));
    const fits = (spot) => [0, ...tops].includes(spot.closest(".slot").textContent - 1);
    return (document.querySelectorAll(".mine .numbers .card").length >= enough && spots("button stay")[0])
        || spots("button hit")[0] || spots("stock")[0] || spots("reserve")[0] || spots("hand").find(fits)
        || any(offered);
}"""
# A whole game is many clicks, so they are made from inside the page.
CLICK_UNTIL = f"""async (goal) => {{
    let clicks = 0;
    while (!document.querySelector(goal)) {{
        const next = ({NEXT_SPOT})(clicks, 2);
        if (next) clicks++, next.click();
        await new Promise((resolve) => setTimeout(resolve, 10));
    }}
    return clicks;
}}"""


async def play_until(page, selector):
    """Returns the number of clicks that it took."""
    return await page.evaluate(CLICK_UNTIL, selector)
