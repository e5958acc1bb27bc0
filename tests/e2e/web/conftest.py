"""Pages and players for the tests of the site."""

from contextlib import AsyncExitStack

import pytest
import pytest_asyncio
from playwright.async_api import expect

from tests.e2e.web.guests import Guest
from tests.e2e.web.loop import SCOPE, fixture
from tests.e2e.web.pages import Pages
from tests.e2e.web.playing import EMPTY_PAGE, visit


def pytest_itemcollected(item):
    if pytest_asyncio.is_async_test(item):
        item.add_marker(pytest.mark.asyncio(loop_scope=SCOPE), append=False)


@fixture
async def page(new_page, stack):
    """A page whose `goto` takes paths on the shared stack's site."""
    return await new_page(stack.web)


@fixture(scope="module")
async def _module_pages(browser, stack):
    pages = Pages(browser)
    yield pages, await pages.open(stack.web)
    await pages.close()


@fixture
async def tab(_module_pages):
    """A new visitor in a page that the module's tests share, since loading the site is most of a short test.

    It keeps the site's code for as long as they move about with `visit`, and not `goto`.
    """
    pages, page = _module_pages
    size = page.viewport_size
    await visit(page, EMPTY_PAGE)
    yield page
    await visit(page, EMPTY_PAGE)
    await expect(page.get_by_text("There is no such page.")).to_be_visible()
    await page.evaluate("localStorage.clear()")
    await page.set_viewport_size(size)
    assert pages.take_errors() == []


@fixture
async def new_guest():
    """Makes named players, whose clients are closed when the test ends."""
    async with AsyncExitStack() as clients:

        async def make(stack, name):
            guest = await clients.enter_async_context(Guest(stack))
            await guest.rename(name)
            return guest

        yield make
