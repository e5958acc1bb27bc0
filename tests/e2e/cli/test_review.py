"""`flipdeck review`, the RPC and the site's route, which must all give the same review."""

import asyncio
import base64
import json

import httpx
import pytest

from flipdeck.cli.common import message_json
from flipdeck.client import AsyncClient, Client
from flipdeck.errors import FlipdeckError
from flipdeck_bot.reviews import MOST_WAITING
from tests.support import eventually_async, invoke
from tests.support.bot_games import bot_game
from tests.support.calling import outcome
from tests.support.logs import arena_log, file_of, records

MANY = file_of(*(records(arena_log(number)) for number in (1, 2, 3)))


def review(text, *options):
    return invoke("review", "-", *options, input=text)


@pytest.fixture(scope="module")
def run(stack):
    bots = "solver,threshold:5,gambler"
    return json.loads(stack.invoke("arena", "--bots", bots, "--games", 4, "--seed", 1, "--json").stdout)[
        "run"
    ]


def test_a_bots_habits_come_from_as_many_games_as_were_asked_for(stack, run):
    options = ["--bot", "threshold:5", "--games", 2]
    shown = json.loads(stack.invoke("review", run, *options, "--json").stdout)
    told = review(stack.invoke("export", f"{run}:1..4").stdout, *options).stdout

    worst = shown["kinds"][0]
    assert (shown["games"], worst["kind"].startswith("stayed_early")) == (2, True)
    assert f"{shown['decisions']} decisions in 2 games\nThere are more games" in told
    with Client(stack.table) as client:
        assert worst["example"] in message_json(client.review(worst["example_game"]))["mistakes"]


def test_every_way_in_gives_the_same_review(stack, run):
    game, file = f"{run}:2", stack.invoke("export", f"{run}:1..3").stdout
    shown = json.loads(stack.invoke("review", game, "--json").stdout)

    assert json.loads(review(file, "--pick", 2, "--json").stdout) == shown
    with Client(stack.table) as client:
        assert (
            message_json(client.review(game))
            == message_json(client.review_file(file.encode(), game=2))
            == shown
        )
    for request in ({"game_id": game}, {"file": base64.b64encode(file.encode()).decode(), "file_game": 2}):
        url = f"{stack.web}/api/v1/ReviewService/ReviewGame"
        assert httpx.post(url, json=request, trust_env=False, timeout=60).json() == {"review": shown}


async def test_the_rpc_refuses_by_name(stack, run):
    file = MANY.encode()
    for fields, reason in (
        ({}, "NO_GAME"),
        ({"game_id": run}, "BAD_GAME_ID"),
        ({"game_id": f"{run}:1", "seat": 4}, "NO_SUCH_SEAT"),
        ({"file": b"\xff\x00 not a log"}, "NOT_A_LOG"),
        ({"file": file, "file_game": 4}, "NO_SUCH_GAME"),
        ({"file": file}, "ok"),
    ):
        assert await outcome(stack.table, "ReviewGame", **fields) == reason


async def test_a_live_table_shows_the_timers_moves_and_none_of_its_secrets(stack):
    async with AsyncClient(stack.table) as client:
        settings = {"seats": 2, "private": True, "turn_seconds": 0.2, "bot_pace_seconds": 0}
        seat = await client.create_table("Ada", start=True, seed="not-yet-for-you", **settings)

        async def own_mistakes():
            found = await client.review(seat.table_id, seat=1)
            assert not [
                secret for secret in ("not-yet-for-you", seat.code, seat.token) if secret in str(found)
            ]
            return found.mistakes

        assert min(await eventually_async(own_mistakes), key=lambda each: each.event).made_by == "timer"

        flinch = await client.create_table("Ada", game="flinch", start=True)
        with pytest.raises(FlipdeckError, match="Flinch has no chance"):
            await client.review(flinch.table_id)


@pytest.mark.slow
async def test_a_crowd_of_reviews_is_cut_off_and_advice_still_comes(stack):
    file = file_of(records(bot_game(["gambler"] * 12).log)).encode()
    crowd = [
        asyncio.ensure_future(outcome(stack.bot.split(",")[0], "ReviewGame", file=file))
        for _ in range(3 * MOST_WAITING)
    ]

    assert await outcome(stack.table, "Advise", row={}) == "ok"
    assert set(await asyncio.gather(*crowd)) == {"ok", "REVIEWS_BUSY"}
