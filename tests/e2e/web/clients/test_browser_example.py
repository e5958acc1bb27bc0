"""examples/browser, built from proto/ and served from another origin than the site's."""

import re
import shutil
import subprocess

import pytest
from playwright.async_api import expect

from flipdeck.client import Client
from flipdeck.v1.table_pb2 import PHASE_FINISHED
from tests import ROOT
from tests.e2e.web.clients.connect_example import play_to_the_end
from tests.e2e.web.clients.other_origin import serving
from tests.e2e.web.loop import fixture
from tests.support import eventually_async
from tests.support.web import running_web

EXAMPLE = ROOT / "examples/browser"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A copy, since two workers may build at once. It has nothing of Flipdeck's but proto/."""
    root = tmp_path_factory.mktemp("browser")
    shutil.copytree(ROOT / "proto", root / "proto")
    copy = shutil.copytree(EXAMPLE, root / "examples/browser", ignore=shutil.ignore_patterns("node_modules"))
    (copy / "node_modules").symlink_to(EXAMPLE / "node_modules")
    [from_the_docs] = re.findall(
        r"```ts\n(.*?)```", (ROOT / "docs/guides/apps/feed.md").read_text(), re.DOTALL
    )
    (copy / "feed.ts").write_text(from_the_docs)
    # What follows "--" goes to the bundler, as one more entry point.
    command = ["npm", "run", "build", "--", "feed.ts"]
    done = subprocess.run(command, cwd=copy, capture_output=True, text=True, timeout=150)
    assert done.returncode == 0, done.stdout + done.stderr
    return copy


@pytest.fixture(scope="module")
def origin(built):
    with serving(built / "public") as origin:
        yield origin


@fixture(scope="module")
async def site(stack, origin):
    async with running_web(stack.table, web_origins=origin) as url:
        yield url


@pytest.mark.parametrize(("option", "codec"), [("", "json"), ("&binary", "proto")])
async def test_the_example_plays_a_game_to_its_end(stack, new_page, origin, site, option, codec):
    page, sent = await new_page(origin), set()
    page.on("request", lambda request: sent.add(request.headers.get("content-type")))
    await page.goto(f"/?site={site}&pace=0{option}")

    ending = await play_to_the_end(page)

    table_id, winners = re.fullmatch(r"Game (\w+) was won by (.+)\.", ending).groups()
    with Client(stack.table) as client:
        updates = list(client.watch(table_id, 0))
    table = updates[-1].table
    assert table.phase == PHASE_FINISHED
    assert winners == ", ".join(table.players[seat - 1].name for seat in table.winners)
    assert "timed_out" not in [notice.type for update in updates for notice in update.notices]
    assert sent - {None} == {f"application/{codec}", f"application/connect+{codec}"}


async def test_the_example_rides_out_a_lost_call_and_shows_a_refusal(new_page, origin, site):
    page = await new_page(origin, failed_requests=True)
    await page.route("**/CreateTable", lambda route: route.abort(), times=1)
    await page.goto(f"/?site={site}&pace=-1")

    await expect(page.get_by_role("status")).to_contain_text(re.compile("Error: .*pace"))


async def test_the_example_names_the_setting_while_it_still_tries(stack, new_page, origin):
    page = await new_page(origin, failed_requests=True)
    # With its timers stopped, the page cannot have got here by running out of tries.
    await page.add_init_script("window.setTimeout = () => {}")
    await page.route("**/CreateTable", lambda route: route.abort())
    await page.goto(f"/?site={stack.web}")

    await expect(page.get_by_role("status")).to_contain_text(f"{origin} in FLIPDECK_WEB_ORIGINS")


async def test_the_feed_guides_code_hears_of_a_game_that_ended_while_its_page_was_away(
    stack, built, new_page, origin, site
):
    script = (built / "public/feed.js").read_text().replace("http://127.0.0.1:7780", site)
    (built / "public/feed.html").write_text('<link rel="icon" href="data:,">')
    page, heard = await new_page(origin), []
    page.on("console", lambda message: heard.append(message.text))
    await page.goto("/feed.html")
    await page.add_script_tag(content=script, type="module")
    await page.wait_for_function("() => sessionStorage.cursor")
    await page.goto("/feed.html")

    settings = {"rules": {"target": "20"}, "botPaceSeconds": 0}
    request = {"botsOnly": True, "start": True, "settings": settings}
    made = await page.request.post(f"{site}/flipdeck.v1.TableService/CreateTable", data=request)
    with Client(stack.table) as client:
        table = list(client.watch((await made.json())["update"]["table"]["id"], 0))[-1].table
    await page.add_script_tag(content=script, type="module")

    async def has_heard():
        return f"Seat {' and '.join(map(str, table.winners))} won at {table.id}." in heard

    await eventually_async(has_heard)
