"""Plays a packaged game by tapping, draws made-up tables, and finds what is out of place on either."""

from tests.e2e.web.fitting import misfits
from tests.e2e.web.playing import EMPTY_PAGE

SIDEWAYS = {"width": 640, "height": 360}

_DRAW = """async ([changes, view]) => {
    const { render } = await import("preact");
    const { html, loadStyles, stylesLoaded } = await import("/static/lib/ui.js");
    const { Board } = await import("/static/components/board.js");
    const game = { ...(await (await import("/static/lib/games.js")).gameInfo("hearts")), ...changes };
    loadStyles("/static/styles/table.css");
    await stylesLoaded();
    const names = view.seats.map(({ seat }) => (seat === 2 ? "W".repeat(32) : `Player ${seat}`));
    const main = document.querySelector("main");
    window.made = [];
    const onMove = (move) => made.push(move);
    main.replaceChildren(document.createElement("div"));
    main.firstChild.className = "table-page";
    render(html`<div class="room in-play">
        <header class="row table-bar"><button>Rules</button></header>
        <div class="game"><${Board} ...${{ game, view, names, onMove }} news="Player 3 plays." /></div>
    </div>`, main.firstChild);
}"""

_FAULTS = """async () => {
    // A fan hears of a new size in one frame, measures itself in the next, and is drawn in the one after.
    for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame);
    const all = (selector) => [...document.querySelectorAll(selector)].filter((one) => one.checkVisibility());
    const faults = [];
    const fault = (what, element) => faults.push(`${what}: ${element.outerHTML.slice(0, 120)}`);
    for (const box of [document.documentElement, ...all(".ring, .shared, .side .seat")]) {
        const excess = Math.max(box.scrollHeight - box.clientHeight, box.scrollWidth - box.clientWidth);
        if (excess > 1) fault("overflows", box);
    }
    // Of a card only the corner need show, since that says what it is.
    const corners = ":is(.in-hand, .centre) :is(.corner > *, .label-corner)";
    for (const element of all(`${corners}, .question > *, .seat-name, .seat-total, .note`)) {
        const { left, top, right, bottom } = element.getBoundingClientRect();
        const over = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
        if (left < 0 || top < 0 || right > innerWidth || bottom > innerHeight) fault("out of view", element);
        else if (!(element.closest(".card") ?? element).contains(over)) fault("covered", element);
    }
    return faults;
}"""


def zone(name, cards=(), owner=0, layout="hand", count=None):
    count = len(cards) if count is None else count
    return {"name": name, "owner": owner, "layout": layout, "cards": list(cards), "count": count}


def deck_of(*tokens):
    return {"cards": [{"token": token, "label": token.title(), "rank": 0, "suit": ""} for token in tokens]}


async def draw_table(page, zones, legal=(), seats=2, notes=(), draw_pile=0, game=None):
    """Seat 1 is asked. `game` has changes to the description of Hearts. The page's `made` lists the moves."""
    if page.url == "about:blank":
        await page.goto(EMPTY_PAGE)
        await page.get_by_text("There is no such page.").wait_for()
    view = {"seat": 1, "turn": 1, "round": 1, "decision": "play", "winners": [], "draw_pile": draw_pile}
    view |= {"zones": zones, "legal": list(legal), "notes": list(notes)}
    view["seats"] = [{"seat": seat, "total": 100 + seat} for seat in range(1, seats + 1)]
    await page.evaluate(_DRAW, [game or {}, view])


async def faults(page):
    return await page.evaluate(_FAULTS) + await misfits(page)


async def tap(page, card):
    """Touches its corner, which is all that shows of it in a fan."""
    box = await card.locator(".corner > path, .label-corner").bounding_box()
    await page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


async def tap_to_the_end(page):
    """Taps a lone gold button, or the first card on offer, or the first choice. Returns all their names."""
    cards = page.locator(".in-hand button[aria-pressed=false]")
    choices, result = page.locator(".choices button"), page.locator(".winner")
    tapped = []
    while True:
        await cards.or_(choices).or_(result).first.wait_for()
        if await result.count():
            return tapped
        assert await faults(page) == [], f"after {tapped}"
        is_card = await cards.count() and not await page.locator(".question:has(.undo) .gold").count()
        target = await (cards if is_card else choices).first.element_handle()
        tapped.append(await target.get_attribute("aria-label") or await target.inner_text())
        await (tap(page, cards.first) if is_card else target.tap())
        await page.wait_for_function("one => !one.isConnected || one.ariaPressed === 'true'", arg=target)
