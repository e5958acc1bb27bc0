"""Real Chromium, through Playwright's async API: the sync one cannot share a worker with pytest-asyncio.

Only tests/conftest.py imports these fixtures. Each further import would launch a browser of its own.
"""

import shutil
from pathlib import Path

from playwright.async_api import async_playwright, expect

from tests.e2e.web.loop import SCOPE, fixture
from tests.e2e.web.pages import PATIENCE_MS, Pages

CHROMIUMS = (
    # The same engine without a browser around it, which halves the work.
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
)
# Drawing without a GPU is cheaper than emulating one.
NO_GPU = ("--disable-gpu", "--disable-software-rasterizer")


@fixture(scope=SCOPE)
async def browser():
    program = next(filter(None, map(shutil.which, CHROMIUMS)), None)
    assert program, "Chromium is missing. `make test` installs it."
    expect.set_options(timeout=PATIENCE_MS)
    async with async_playwright() as playwright:
        launched = await playwright.chromium.launch(executable_path=Path(program), args=NO_GPU)
        yield launched
        await launched.close()


@fixture
async def new_page(browser, own_stack):
    """Opens pages, as `Pages.open` does. An error in the console of one fails the test.

    It asks for `own_stack` so that pages close first: one that outlived its server would log errors.
    """
    pages = Pages(browser)
    yield pages.open
    await pages.close()
    assert pages.take_errors() == []
