"""Sets up tables and plays at them as a person would: through the page alone."""

from playwright.async_api import expect


async def set_up_table(page, game="Flip 7", seats=2, rules=None, name="Ada", private=False, pace="Instant"):
    await page.goto("/")
    await page.get_by_label("Your name").fill(name)
    await page.get_by_role("radio", name=game).check()
    await page.get_by_label("Number of seats").fill(str(seats))
    for rule, value in (rules or {}).items():
        await page.locator(f"[name='rule {rule}']").fill(str(value))
    await page.get_by_text("Bots and timing").click()
    await page.get_by_label("Pace").select_option(label=pace)
    await page.get_by_label("Private").set_checked(private)


async def play_bots(page, *arguments, **options):
    await set_up_table(page, *arguments, **options)
    await page.get_by_role("button", name="Play against bots").click()
    await expect(page.locator(".board")).to_be_visible()


async def invite(page, *arguments, **options):
    """Opens a table that waits for friends, and returns its invite link."""
    await set_up_table(page, *arguments, **options)
    await page.get_by_role("button", name="Invite friends").click()
    return await page.get_by_label("Invite link", exact=True).input_value()


async def accept(page, link, name):
    await page.goto(link)
    await page.get_by_label("Your name").fill(name)
    await page.get_by_role("button", name="Take a seat").click()
    await expect(page.locator(".chairs li", has=page.get_by_text("You", exact=True))).to_contain_text(name)


# A whole game of Flinch is hundreds of clicks, so they are made from inside the page.
# It stops at two numbers, and otherwise takes the first thing on offer that leads somewhere.
CLICK_UNTIL = """async (goal) => {
    const spot = (start) => document.querySelector(`[data-spot^="${start}"]:not(.chosen)`);
    const texts = (selector) => [...document.querySelectorAll(selector)].map((each) => each.textContent);
    let clicks = 0;
    while (!document.querySelector(goal)) {
        const wanted = [1, ...texts(".stacks .card").map((top) => Number(top) + 1)];
        const fits = wanted.map((card) => document.querySelector(`[data-spot="hand ${card}"]`)).find(Boolean);
        const choices = [...document.querySelectorAll("[data-spot]:not(.chosen)")];
        const any = (some) => some[clicks % some.length];
        const next = document.querySelector(".chosen")
            ? spot("stacks") ?? any(choices.filter((each) => !each.dataset.spot.startsWith("hand")))
            : (texts(".mine .numbers .card").length > 1 && spot("button stay"))
              || spot("button hit") || spot("stock") || spot("reserve") || fits || any(choices);
        if (next) clicks++, next.click();
        await new Promise((resolve) => setTimeout(resolve, 15));
    }
    return clicks;
}"""


async def play_until(page, selector):
    """Returns the number of clicks that it took."""
    return await page.evaluate(CLICK_UNTIL, selector)
