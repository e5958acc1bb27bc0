from playwright.async_api import expect


async def play_to_the_end(page):
    """Makes the last move on offer in examples/browser until the game ends. Gives the line that says so."""
    ending, moves = page.get_by_text("was won by"), page.get_by_role("button")
    while True:
        await expect(ending.or_(moves.last)).to_be_visible()
        if await ending.is_visible():
            return await ending.inner_text()
        await moves.last.dispatch_event("click")
