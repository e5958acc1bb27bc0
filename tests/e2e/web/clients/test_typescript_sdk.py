"""The TypeScript SDK as a new user meets it: packed, installed in an empty project, and run by the docs."""

import asyncio
import json
import re
import shutil
import time
import tomllib
from pathlib import Path

import pytest

from flipdeck.client import Client
from flipdeck.v1.table_pb2 import PHASE_FINISHED
from tests import ROOT
from tests.e2e.web.clients.other_origin import serving
from tests.support import eventually_async
from tests.support.calling import BACKEND_KEY
from tests.support.login_provider import LoginProvider
from tests.support.typescript import SDK, compile_strictly, run
from tests.support.web import running_web

pytestmark = pytest.mark.slow

PAGE = (ROOT / "docs/reference/typescript.md").read_text()
[GAME] = re.findall(r"```js\n(.*?)```", PAGE, re.DOTALL)
ENDING = re.compile(r"Game (\w+) was won by (.+)\.")
CLOCK_SKEW_SECONDS = 60


@pytest.fixture(scope="module")
def project(node_project):
    (node_project / "play.mjs").write_text(GAME)
    (node_project / "index.html").write_text('<link rel="icon" href="data:,">')
    return node_project


def bundled(project, name):
    return run(SDK / "node_modules/.bin/esbuild", name, "--bundle", "--format=esm", cwd=project)


def check_ending(stack, line):
    table_id, winner = ENDING.fullmatch(line.strip()).groups()
    with Client(stack.table) as client:
        updates = list(client.watch(table_id, 0))
    table = updates[-1].table
    assert (table.phase, table.players[table.winners[0] - 1].name) == (PHASE_FINISHED, winner)
    assert "timed_out" not in [notice.type for update in updates for notice in update.notices]


def test_the_docs_have_the_example_and_the_package_has_flipdecks_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]

    assert (ROOT / "examples/play.mjs").read_text() == GAME
    assert len(GAME.splitlines()) < 25
    assert json.loads((SDK / "package.json").read_text())["version"] == version


def test_the_docs_code_has_the_right_types(project):
    blocks = re.findall(r"```ts\n(.*?)```", PAGE, re.DOTALL)
    wrong = (
        'import { Client } from "flipdeck";\n// @ts-expect-error\nnew Client("").joinTable({ tableId: "" });'
    )
    for number, code in enumerate([*blocks, wrong]):
        (project / f"block{number}.ts").write_text(code)

    compile_strictly("--noEmit", *project.glob("block*.ts"), cwd=project)

    assert blocks


def test_node_plays_a_game_and_exits(project, stack):
    check_ending(stack, run("node", "play.mjs", stack.web, cwd=project))


async def test_chromium_plays_a_game(project, stack, new_page):
    with serving(project) as origin:
        async with running_web(stack.table, web_origins=origin) as site:
            page = await new_page(origin)
            await page.goto("/")
            script = bundled(project, "play.mjs").replace('?? "http://127.0.0.1:7780"', f'?? "{site}"')
            assert site in script
            async with page.expect_console_message(lambda message: "was won by" in message.text) as ending:
                await page.add_script_tag(content=script, type="module")
            await page.close()

    check_ending(stack, (await ending.value).text)


def test_every_method_works_against_a_real_server(project, own_stack):
    stack = own_stack({"FLIPDECK_BACKEND_KEY": BACKEND_KEY})
    shutil.copy(Path(__file__).with_name("every_method.mjs"), project)
    with Client(stack.table) as client:
        saved = client.create_table("Py: é +1", private=True, lobby_seconds=0).save()

        saved_again = run("node", "every_method.mjs", stack.web, BACKEND_KEY, saved, cwd=project)

    assert saved_again.strip() == saved


async def test_a_game_in_a_page_goes_on_when_its_token_expires(own_stack, new_page):
    with LoginProvider() as provider:
        stack = own_stack(provider.env)
        page, asked, tokens = await new_page(stack.web), [], []

        def new_token(expired):
            # The server allows clocks to differ, so the first token is near the end of that allowance.
            seconds_left = 3600 if expired else 5 - CLOCK_SKEW_SECONDS
            asked.append(expired)
            tokens.append(provider.token("ada", exp=int(time.time()) + seconds_left))
            return tokens[-1]

        await page.expose_function("newToken", new_token)
        await page.goto("/nowhere")
        await page.evaluate(
            """async () => {
                const { Client } = await import("/static/vendor/flipdeck.js");
                let token;
                const player = async ({ expired }) =>
                    token && !expired ? token : (token = await newToken(expired));
                const settings = { seats: 2, rules: { target: 50 }, bot_pace_seconds: 0 };
                const client = new Client(location.origin, { player });
                const seat = await client.createTable({ start: true, settings });
                const thinking = new Promise((resolve) => (window.goOn = resolve));
                window.game = seat.play(({ legal }) => thinking.then(() => legal.at(-1)));
            }"""
        )

        async def has_expired():
            headers = {"authorization": f"Bearer {tokens[0]}"}
            answer = await page.request.post("/api/v1/PlayerService/GetMe", data={}, headers=headers)
            return not answer.ok and (await answer.json())["error"]["reason"] == "TOKEN_EXPIRED"

        await eventually_async(has_expired)
        table = (await asyncio.wait_for(page.evaluate("goOn(), game"), 60))["table"]

    assert asked == [False, True]
    assert (table["phase"], table["players"][0]["bot"]) == ("PHASE_FINISHED", "")
