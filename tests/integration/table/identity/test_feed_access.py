"""Who gets a private table's feed. tests/integration/table/players has each kind of player."""

import csv
import time
from contextlib import aclosing
from types import SimpleNamespace

import asyncpg
import pytest

from flipdeck.cli.support.secret import secret_of
from flipdeck.client import AsyncClient, new_guest_key
from flipdeck.errors import Unauthenticated
from flipdeck.files.game_logs import read_logs
from flipdeck.local.folder import Folder
from flipdeck.runtime.tokens import SECRET_HEADER
from flipdeck_table.players import identity, logins
from tests.support import invoke, refusal
from tests.support.calling import ADMIN_TOKEN, BACKEND_KEY, bearer, outcome
from tests.support.replica import Replica, table_replica


async def now(client):
    async with aclosing(client.event_batches(from_now=True)) as batches:
        return (await anext(batches)).cursor


async def test_private_tables_reach_their_players_and_the_backend_alone(guarded, provider):
    async with (
        AsyncClient(guarded) as nobody,
        AsyncClient(guarded, admin_token=ADMIN_TOKEN) as operator,
        AsyncClient(guarded, backend_key=BACKEND_KEY) as backend,
        AsyncClient(guarded, player=provider.token("feed-ada")) as ada,
    ):
        before, bo = await now(nobody), backend.for_user("feed-bo")
        public = (await ada.create_table("Ada")).table_id
        adas, bos = [(await who.create_table("Host", private=True)).table_id for who in (ada, bo)]

        async def heard_by(client, **filters):
            return {m.table_id async for m in client.events(before, follow=False, **filters)} & {
                public,
                adas,
                bos,
            }

        assert await heard_by(nobody) == await heard_by(operator) == {public}
        assert await heard_by(ada) == {public, adas}
        assert await heard_by(bo) == {public, bos}
        assert await heard_by(backend) == {public, adas, bos}
        assert await heard_by(bo, player_ids=(await ada.me()).player_id) == {public}


async def test_nobody_can_claim_to_be_a_player_or_the_backend(guarded, stack):
    for address in (guarded, stack.table):
        assert await outcome(address, "ReadFeed", bearer(ADMIN_TOKEN)) == "UNIMPLEMENTED"
    assert await outcome(guarded, "WatchEvents", {"flipdeck-player": "ada"}) == "BAD_CREDENTIAL"
    assert await outcome(stack.stats, "WatchEvents") == "UNIMPLEMENTED"

    # This stack has no admin token.
    async with AsyncClient(stack.table, player=new_guest_key()) as client:
        player_id = (await client.me()).player_id
    for claim in ({}, {"player_id": player_id}, {"is_backend": True}):
        assert await outcome(stack.stats, "ReadFeed", **claim) == "ADMIN_TOKEN_NEEDED"


async def test_an_older_table_service_is_not_given_a_feed_that_lacks_its_follower_s_tables(stack):
    secret = {SECRET_HEADER: await secret_of(Folder(stack.data).read_state())}
    for claim in ({"credential_hash": "a" * 64}, {"backend_key_hash": b"key"}):
        assert await outcome(stack.stats, "ReadFeed", secret, **claim) == "SERVICE_DOWN"


async def test_a_server_that_requires_a_login_requires_it_of_followers(stack, guards):
    async with table_replica(stack, require_login="on", **guards) as strict:
        assert await outcome(strict, "WatchEvents") == "LOGIN_REQUIRED"
        assert await outcome(strict, "WatchEvents", bearer(new_guest_key())) == "LOGIN_REQUIRED"
        assert await outcome(strict, "WatchEvents", bearer(BACKEND_KEY)) == "ok"


@pytest.mark.parametrize("how", ["forgotten", "expired"])
async def test_a_stream_does_not_outlive_its_credential(guarded, provider, monkeypatch, how):
    token = provider.token(f"feed-{how}")
    async with (
        AsyncClient(guarded) as busy,
        AsyncClient(guarded, player=token) as client,
        aclosing(client.event_batches(from_now=True)) as batches,
    ):
        await anext(batches)
        if how == "forgotten":
            await client.forget_me()
        else:
            tomorrow = SimpleNamespace(time=lambda: time.time() + 86_400, monotonic=time.monotonic)
            for module in (identity, logins):
                monkeypatch.setattr(module, "time", tomorrow)
        await busy.create_table("Ada")

        with pytest.raises(Unauthenticated, match=how):
            [batch async for batch in batches]


@pytest.fixture
def apart(stack, guards):
    """A guarded service in a process of its own, since a command blocks the test's event loop."""
    with Replica(stack, **guards) as running:
        yield running.address


@pytest.mark.slow
async def test_the_backend_alone_exports_private_games_and_a_forfeit_is_finished(apart, stack, tmp_path):
    async with AsyncClient(apart, backend_key=BACKEND_KEY) as backend:
        ada, bo, games = backend.for_user("export-ada"), backend.for_user("export-bo"), {}
        for private in (False, True):
            first = await ada.create_table(
                "Ada", seats=2, private=private, labels={"cup": "été"}, seed="plain"
            )
            second = await bo.join_table(
                "Bo", **{"code": first.code} if private else {"table_id": first.table_id}
            )
            await first.start()
            await first.act((await first.next_turn()).legal[-1])
            await second.resign()
            games[private] = first.table_id
        adas_id = (await ada.me()).player_id
        assert games[False] in [table.id async for table in backend.history()]

    def export(*flags, server=apart, key=BACKEND_KEY):
        return invoke("export", "live", *flags, env={"FLIPDECK_SERVER": server, "FLIPDECK_BACKEND_KEY": key})

    def winners(*flags):
        assert export("--decisions", "--output", tmp_path / "t.csv", *flags).returncode == 0
        rows = csv.DictReader((tmp_path / "t.csv").read_text().splitlines())
        return {(row["game"], row["player_id"]) for row in rows if row["won"] == "true" and row["time"]}

    public, private = ((games[is_private], adas_id) for is_private in (False, True))
    assert winners() & {public, private} == {public}
    assert winners("--private") >= {public, private}
    assert {log.header.id for log in read_logs(export("--private").stdout.encode())} >= {*games.values()}
    assert "FLIPDECK_BACKEND_KEY" in refusal(export("--private", key=""))
    assert "backend key" in refusal(export("--private", key=BACKEND_KEY + "x"))
    assert "backend key" in refusal(export("--private", key=new_guest_key()))
    # A server with no keys lets any token pass, as nobody's.
    assert "backend key" in refusal(export("--private", server=stack.table))
    query = "SELECT phase, forfeited, labels ->> 'cup' FROM flipdeck.live_tables WHERE table_id = $1"
    db = await asyncpg.connect(stack.postgres)
    try:
        assert tuple(await db.fetchrow(query, games[True])) == ("finished", True, "été")
    finally:
        await db.close()
