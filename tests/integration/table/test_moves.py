import asyncio

import pytest

from flipdeck import errors
from flipdeck.eventlog.connection import connect
from flipdeck.runtime.settings import Settings
from flipdeck.v1 import table_service_pb2 as api
from flipdeck.v1.log_pb2 import Commit
from tests.support.tables import Seat, refused

# With this seed, two seats are both dealt numbers.
PLAIN_DEAL = "plain"


@pytest.fixture
async def pair(stub):
    """Two people at a table that has started, with the first to choose."""
    host = await Seat.create(stub, start=False, seats=2, seed=PLAIN_DEAL)
    guest = await host.invite()
    assert list((await host.start()).view.legal) == ["hit", "stay"]
    await guest.get()
    return host, guest


async def test_a_refused_command_is_told_why_and_stores_nothing(stub, pair):
    host, guest = pair
    stranger = await Seat.create(stub, start=False, seats=1)
    version = host.update.version

    for call, kind, reason in [
        (lambda: host.act(seat_token="x" * 32), errors.Forbidden, "WRONG_TOKEN"),
        (lambda: host.act(seat_token=stranger.token), errors.Forbidden, "WRONG_TOKEN"),
        (lambda: host.get(seat_token=stranger.token), errors.Forbidden, "WRONG_TOKEN"),
        (lambda: host.act(seat_token=""), errors.Unauthenticated, "TOKEN_NEEDED"),
        (lambda: guest.act("hit"), errors.NotNow, "NOT_YOUR_TURN"),
        (lambda: host.act(version=version - 1), errors.Conflict, "STALE_VERSION"),
        (lambda: host.act(version=version + 1), errors.Conflict, "STALE_VERSION"),
        (lambda: host.act("target 2"), errors.BadInput, "ILLEGAL_MOVE"),
        (lambda: host.act("fold"), errors.BadInput, "UNKNOWN_MOVE"),
        (lambda: host.invite(), errors.NotNow, "ALREADY_STARTED"),
        (lambda: stranger.invite(), errors.NotNow, "TABLE_FULL"),
        (lambda: stranger.act("hit"), errors.NotNow, "NOT_STARTED"),
        (lambda: host.act(table_id="nosuchtable"), errors.NotFound, "TABLE_NOT_FOUND"),
        *(
            (lambda bad=bad: host.act(table_id=bad), errors.BadInput, "BAD_ID")
            for bad in ("", "*", "a.>", "a b")
        ),
    ]:
        error = await refused(call())
        assert (type(error), error.reason) == (kind, reason)

    assert ((await host.get()).version, (await stranger.get()).version) == (version, 1)


async def test_of_fifty_racing_moves_on_two_replicas_one_is_stored(stub, other, pair):
    host, _ = pair
    version = host.update.version

    calls = [(stub, other)[n % 2].Act(host.move("stay", command_id=f"racer {n}")) for n in range(50)]
    outcomes = await asyncio.gather(*calls, return_exceptions=True)

    assert sum(isinstance(outcome, api.ActResponse) for outcome in outcomes) == 1
    assert (await host.get()).version == version + 1


async def test_a_retry_gets_the_first_result_long_afterwards_and_on_another_replica(stub, other):
    seat = await Seat.create(stub, rules={"target": "60"})
    await seat.my_turn()
    request = seat.move(command_id="first")
    first = await stub.Act(request)
    await seat.get()
    last = await seat.play_to_the_end()

    assert await other.Act(request) == first
    assert (await seat.get()).version == last.version


async def test_a_command_id_belongs_to_its_seat(pair):
    host, guest = pair
    first = await host.act("stay", command_id="same")
    await guest.get()

    assert (await guest.act("stay", command_id="same")).version == first.version + 1


async def test_a_replica_that_is_behind_neither_refuses_a_good_move_nor_shows_an_old_table(other, pair):
    host, guest = pair
    guest.stub = other
    await guest.get()

    moved = await host.act("stay")

    assert (await guest.act("stay", version=moved.version)).version == moved.version + 1
    assert (await host.get()).version == moved.version + 1


async def test_a_move_is_not_made_stale_by_another_player_leaving(pair):
    host, guest = pair
    await guest.leave()

    assert (await host.act("stay")).events[0].type == "seat_stayed"


async def test_the_bots_token_cannot_play_a_persons_seat(stack, pair):
    host, _ = pair
    async with connect(Settings(nats_url=stack.nats)) as log:
        token = Commit.FromString((await log.tables.read(host.id))[0].data).changes[0].opened.bot_token

    assert (await refused(host.act("stay", seat_token=token))).reason == "NOT_YOUR_TURN"
    assert (await host.get(seat_token=token)).view.seat == 0
