"""What needs a secret even on loopback, on a stack that has no admin token."""

import json

import pytest

from flipdeck.cli.support.secret import secret_of
from flipdeck.client import AsyncClient, new_guest_key
from flipdeck.eventlog.connection import connect
from flipdeck.local.folder import Folder
from flipdeck.runtime.tokens import SECRET_HEADER
from flipdeck.v1 import player_records_service_pb2
from tests.support.calling import bearer, outcome
from tests.support.commands import invoke, refusal
from tests.support.replica import table_replica
from tests.support.web import site_at


@pytest.fixture
async def secret(stack):
    return await secret_of(Folder(stack.data).read_state())


async def new_player(stack):
    async with AsyncClient(stack.table, player=new_guest_key()) as client:
        return (await client.me()).player_id


async def test_stats_answers_about_players_only_with_the_secret(stack, secret):
    for method in player_records_service_pb2.DESCRIPTOR.services_by_name["PlayerRecordsService"].methods:
        for headers in ({}, bearer("anything"), {SECRET_HEADER: ""}, {SECRET_HEADER: secret[:-1]}):
            assert await outcome(stack.stats, method, headers) == "ADMIN_TOKEN_NEEDED"
        assert await outcome(stack.stats, method, {SECRET_HEADER: secret}) != "ADMIN_TOKEN_NEEDED"


async def test_a_service_that_is_started_by_hand_finds_the_secret(stack):
    async with table_replica(stack) as table, AsyncClient(table, player=new_guest_key()) as client:
        seat = await client.create_table("Ada", private=True)
        assert [mine.table.id async for mine in client.my_tables()] == [seat.table_id]


async def test_a_command_finds_it_on_the_embedded_stack_and_is_otherwise_told_what_to_do(stack):
    ada = await new_player(stack)

    assert "FLIPDECK_ADMIN_TOKEN" in refusal(stack.invoke("forget", ada, "--server", stack.table))
    assert json.loads(stack.invoke("forget", ada, "--json").stdout)["forgotten"]


async def test_the_site_neither_adds_it_nor_passes_it_on(stack, secret):
    request = {"player_id": await new_player(stack)}
    async with site_at(stack.web) as site:
        for headers in ({}, {SECRET_HEADER: secret}):
            answer = await site.post("PlayerService/ForgetPlayer", json=request, headers=headers)
            assert answer.status_code == 401


async def test_it_is_in_no_backup(nats, log, tmp_path):
    ada, secret = (await log.profiles.find_or_add("a" * 64, 0)).record.player_id, log.secret.value

    assert invoke("backup", tmp_path / "backup", env={"FLIPDECK_NATS_URL": nats.url}).returncode == 0
    saved = (tmp_path / "backup").read_bytes()
    assert ada.encode() in saved
    assert secret.encode() not in saved


async def test_services_agree_on_it_again_after_nats_has_lost_it(nats):
    settings = nats.settings
    async with connect(settings) as old:
        first = old.secret.value
        await old.roster.stream.delete()
        await old.check()
        async with connect(settings) as second:
            assert second.secret.value == first
        await old.roster.stream.delete()
        async with connect(settings) as third:
            await old.check()
            assert old.secret.value == third.secret.value != first
