"""What `bot` and `web` count agrees with what was asked of them."""

import asyncio
import json
from collections import Counter

import pytest

from flipdeck.client import AsyncClient, Client
from tests.support import eventually, metrics
from tests.support.leftovers import cancel_open_tables
from tests.support.sockets import browser_at, move
from tests.support.waiting import run_async
from tests.support.web import http_client


@pytest.fixture(scope="module")
def quiet(stack):
    """The stack, once no other test's games go on."""
    run_async(cancel_open_tables(stack))
    with Client(stack.table) as client:
        # The history waits for `stats` to have seen every game that has ended.
        next(client.history(), None)
    busy = ("flipdeck_bot_seat_tables", "flipdeck_web_sockets", "flipdeck_web_streams")
    eventually(lambda: not any(each.value for each in metrics.samples(stack) if each.name in busy))
    return stack


@pytest.fixture
def total(quiet):
    """By how much a metric has grown since the test began."""
    before = metrics.samples(quiet)

    def growth(name, **labels):
        return metrics.total(quiet, name, **labels) - metrics.sum_of(before, name, **labels)

    return growth


def test_the_bots_share_out_a_runs_games(quiet, total):
    assert quiet.invoke("arena", "--games", 500).returncode == 0

    eventually(lambda: total("flipdeck_bot_arena_games_total") == 500)
    assert 0 < total("flipdeck_bot_batches_total") < 500


async def test_the_bots_count_the_moves_that_table_stored_for_their_seats(quiet, total):
    async with AsyncClient(quiet.table) as client:
        await client.create_bot_table(game="flip7", seats=3, rules={"target": 50}, bot_pace_seconds=0)

    eventually(lambda: total("flipdeck_games_total", source="live") == 1, interval=0.2)
    eventually(lambda: total("flipdeck_bot_seat_tables") == 0)
    assert total("flipdeck_bot_seat_moves_total") == total("flipdeck_moves_total", outcome="stored") > 0


@pytest.mark.slow
def test_the_bots_count_what_a_load_test_reports(quiet, total):
    short = ("--tables", 4, "--seconds", 1, "--ramp", 0.2, "--rule", "target=10", "--finish")
    report = json.loads(quiet.invoke("load", *short, "--json").stdout)

    assert total("flipdeck_bot_load_moves_total") == report["acknowledged"] > 0
    assert total("flipdeck_bot_load_games_total") == total("flipdeck_games_total", source="load") > 0
    eventually(lambda: total("flipdeck_bot_load_tables") == 0)


def requests_to(stack):
    """By kind and the status's first digit."""
    counted = Counter()
    for sample in metrics.samples(stack, "web"):
        if sample.name == "flipdeck_web_requests_total" and sample.labels["kind"] != "health":
            counted[sample.labels["kind"], sample.labels["status"][0]] += sample.value
    return counted


async def test_the_site_counts_requests_by_kind_and_what_is_open(quiet, total):
    async with AsyncClient(quiet.table) as client:
        seat = await client.create_table("Ada", game="flip7")
    before = requests_to(quiet)

    async with http_client(quiet.web) as site, browser_at(quiet.web.rstrip("/")) as browser:
        await site.get("/api/v1/rules/poker")
        await site.get("/static/app.js")
        await browser.ask(move())
        async with site.stream("GET", f"/api/v1/tables/{seat.table_id}/events"):
            eventually(lambda: total("flipdeck_web_streams") == 1)
            assert (total("flipdeck_web_sockets"), total("flipdeck_web_commands_total")) == (1, 1)

    assert requests_to(quiet) - before == {("api", "4"): 1, ("api", "2"): 1, ("static", "2"): 1}
    await asyncio.to_thread(
        eventually, lambda: total("flipdeck_web_sockets") == total("flipdeck_web_streams") == 0
    )
