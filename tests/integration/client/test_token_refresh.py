"""A `player` that is a function: plain or async, slow or broken, and asked again after TOKEN_EXPIRED."""

import asyncio
import secrets
import threading
from contextlib import aclosing
from contextvars import ContextVar

import pytest

from flipdeck.client import AsyncClient, Client
from flipdeck.errors import BadInput, Unauthenticated
from flipdeck.v1.table_pb2 import PHASE_FINISHED
from tests.support import eventually_async
from tests.support.links import Link
from tests.support.login_provider import LoginProvider
from tests.support.replica import table_replica
from tests.support.tables import cautious

pytestmark = pytest.mark.timeout(60)
SOLO = {"start": True, "seats": 1, "seed": "1", "rules": {"target": 30}}


@pytest.fixture(scope="module")
def logins():
    with LoginProvider("ES256") as provider:
        yield provider


@pytest.fixture
async def server(stack, logins):
    async with table_replica(
        stack, require_login=True, admin_token="the-admin-token-of-this-test", **logins.settings
    ) as address:
        yield address


class Tokens:
    """Gives an expired token as often as `stale` says, and otherwise a good one."""

    def __init__(self, logins):
        user = secrets.token_hex(8)
        self.good, self.expired = logins.token(user), logins.token(user, exp=1)
        self.stale = self.asked = 0

    def plain(self):
        self.asked += 1
        self.stale -= 1
        return self.expired if self.stale >= 0 else self.good

    async def coroutine(self):
        await asyncio.sleep(0)
        return self.plain()

    def awaitable(self):
        return self.coroutine()


@pytest.fixture
def tokens(logins):
    return Tokens(logins)


async def first_of(items):
    async with aclosing(items):
        return await anext(items)


@pytest.mark.parametrize("kind", ["plain", "coroutine", "awaitable"])
async def test_every_kind_of_call_asks_again_once_after_an_expired_token(server, tokens, kind):
    async with AsyncClient(server, player=getattr(tokens, kind), patience=0) as client:
        # The first is refused as it opens the Play stream, and the later ones as commands on it.
        tokens.stale = 1
        seat = await client.create_table("Ada", **SOLO)
        for call in (
            client.me,
            seat.refresh,
            lambda: first_of(seat.watch(0)),
            lambda: first_of(client.event_batches(from_now=True)),
        ):
            tokens.stale, tokens.asked = 1, 0
            assert await call()
            assert tokens.asked == 2

            tokens.stale, tokens.asked = 100, 0
            with pytest.raises(Unauthenticated) as refused:
                await call()
            assert (refused.value.reason, tokens.asked) == ("TOKEN_EXPIRED", 2)


@pytest.mark.parametrize("kind", ["plain", "coroutine"])
async def test_the_blocking_client_does_the_same(server, tokens, kind):
    def play():
        def as_the_token_expires(view):
            tokens.stale = 1
            return cautious(view)

        with Client(server, player=getattr(tokens, kind), patience=0) as client:
            tokens.stale = 1
            assert client.me().player_id
            return client.create_table("Ada", **SOLO).play(as_the_token_expires)

    assert (await asyncio.to_thread(play)).table.phase == PHASE_FINISHED


async def test_a_watch_resumes_with_a_new_token(server, tokens):
    async with Link(server) as link, AsyncClient(link.address, player=tokens.plain) as client:
        seat = await client.create_table("Ada", **SOLO)
        async with (
            aclosing(client.watch(seat.table_id)) as updates,
            AsyncClient(server, player=tokens.good) as direct,
        ):
            seen = await anext(updates)
            tokens.stale = 1
            link.reset()
            await (await direct.seat_at(seat.table_id)).act(seen.view.legal[0])

            assert (await anext(updates)).version == seen.version + 1
            assert tokens.stale < 0


async def test_slow_functions_hold_up_only_their_own_clients(server, tokens):
    asked, may_answer = [], threading.Event()

    def slow():
        asked.append(True)
        may_answer.wait(30)
        return tokens.good

    def me(player):
        with Client(server, player=player) as client:
            return client.me().player_id

    # More than an event loop has threads.
    clients = [AsyncClient(server, player=slow) for _ in range(40)]
    waiting = asyncio.gather(asyncio.to_thread(me, slow), *(client.me() for client in clients))
    await eventually_async(lambda: asyncio.sleep(0, len(asked) == 41))

    player_id = await asyncio.to_thread(me, tokens.plain)

    assert not waiting.done()
    may_answer.set()
    assert (await waiting)[0] == player_id
    await asyncio.gather(*(client.close() for client in clients))


async def test_calls_ask_in_turn_and_each_uses_its_own_answer(server, tokens):
    token, asking = ContextVar("token"), []

    async def current():
        asking.append(True)
        await asyncio.sleep(0)
        assert asking.pop()
        assert not asking
        return token.get()

    async def open_table(given):
        token.set(given)
        return await client.create_table("Ada", **SOLO)

    async with AsyncClient(server, player=current, patience=0) as client:
        # The first opens the stream that both are sent on.
        refused, seat = await asyncio.gather(*map(open_table, ("a.b.c", tokens.good)), return_exceptions=True)

    assert (refused.reason, seat.number) == ("BAD_CREDENTIAL", 1)


@pytest.mark.parametrize(
    ("function", "error", "message"),
    [
        (lambda: None, BadInput, "not NoneType"),
        (lambda: {}["token"], KeyError, "token"),
        (lambda: next(iter(())), RuntimeError, "StopIteration"),
    ],
)
async def test_a_functions_failure_reaches_the_caller(stack, function, error, message):
    async with AsyncClient(stack.table, player=function) as client:
        with pytest.raises(error, match=message):
            await client.get_table("abc")
