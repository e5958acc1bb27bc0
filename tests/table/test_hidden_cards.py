"""Two games of Flinch that differ only in cards hidden from a viewer look the same to that viewer.

No seed gives two such deals, so each table begins as a fork whose past is a stacked deck. The mark of a
fork does not change what the services show.
"""

import json
import re
import secrets

import pytest

from flipdeck.log.connection import connect
from flipdeck.replay.scenario_files import scenario_from
from flipdeck.runtime.settings import Settings
from flipdeck.tables.settings import settings_from
from flipdeck.v1 import stats_service_pb2 as stats_api
from flipdeck.v1 import table_service_pb2 as api
from flipdeck.v1.log_pb2 import TableOpened
from flipdeck.v1.stats_service_pb2_grpc import StatsServiceStub
from flipdeck.v1.table_pb2 import SeatGrant, TableSettings
from flipdeck.wire.channels import open_channel
from flipdeck_table.opening import Opener
from flipdeck_table.tables import Tables
from tests.support.tables import Seat, refused

# Each seat's stock, from the top, and then each seat's hand. Seat 1 sees the same of both deals.
DEALS = (
    "2 9 15 15 15 14 14 14 13 13 | 12 3 3 4 4 5 5 6 6 7 | 1 3 8 8 10 | 11 7 7 6 5",
    "2 9 4 4 4 5 5 5 6 6 | 12 15 14 13 12 11 10 9 8 7 | 1 3 8 8 10 | 11 15 14 13 12",
)
MOVES = [(1, "play stock"), (1, "play hand 3"), (1, "discard 10 1"), (2, "discard 11 1")]


async def table_dealt(stack, stub, deal):
    _, past = scenario_from({"game": "flinch", "seats": 2, "cards": deal.replace("|", "").split()}).play()
    settings = settings_from(TableSettings(game="flinch", seats=2, lobby_seconds=0, turn_seconds=600))
    opened, token = (
        TableOpened(settings=settings, forked_from="x", past=b"".join(past.events)),
        secrets.token_hex(),
    )
    async with connect(config := Settings(nats_url=stack.nats)) as log:
        live = await Opener(log, Tables(log, config), config).open(opened, token, 1, "Ada", start=False)
    host = Seat(stub, SeatGrant(table_id=live.id, seat=1, seat_token=token), None)
    seats = {1: host, 2: await host.invite()}
    await host.start()
    for seat, move in MOVES:
        await seats[seat].get()
        await seats[seat].act(move)
    await host.get()
    return seats


async def all_that_is_shown(stack, seats, token):
    host, stub = seats[1], seats[1].stub
    watch = stub.Watch(api.WatchRequest(table_id=host.id, seat_token=token, after_version=0))
    shown = [await watch.read() for _ in range(host.update.version)]
    watch.cancel()
    shown.append(
        await stub.GetTable(api.GetTableRequest(table_id=host.id, seat_token=token, after_version=0))
    )
    shown += [
        await refused(stub.Act(host.move(move, seat_token=token))) for move in ("play hand 15", "play stock")
    ]
    shown.append(await refused(stub.ForkTable(api.ForkTableRequest(game_id=host.id, event=40))))
    listed = await stub.ListTables(api.ListTablesRequest(game="flinch", page_size=500))
    shown += [table for table in listed.tables if table.id == host.id]
    async with open_channel(stack.table) as channel:
        stats = StatsServiceStub(channel)
        shown.append(await stats.GetGameLog(stats_api.GetGameLogRequest(game_id=host.id)))
        shown.append(await stats.ReplayGame(stats_api.ReplayGameRequest(game_id=host.id)))
        for source in (stats_api.STATE_SOURCE_PROJECTION, stats_api.STATE_SOURCE_LOG):
            shown.append(
                await stats.GetGameState(stats_api.GetGameStateRequest(game_id=host.id, source=source))
            )
    text = "\n".join(map(str, shown))
    if not token:
        for command in (
            ["export"],
            ["export", "--scenario"],
            ["replay", "--json", "--at", 40],
            ["replay", "--verify"],
        ):
            done = stack.cli(*command, host.id)
            text += f"{done.returncode} {done.stdout} {done.stderr}"
    # Ids, times, and the hashes of the seed and of the header that holds it
    return re.sub(rf"{host.id}|(seconds|nanos): \d+|[0-9a-f]{{16,}}", "", re.sub(r" *nanos: \d+\n", "", text))


@pytest.fixture
async def twins(stack, stub):
    return [await table_dealt(stack, stub, deal) for deal in DEALS]


async def test_a_seat_and_a_spectator_cannot_tell_the_games_apart(stack, twins):
    for token_of in (lambda seats: seats[1].token, lambda seats: ""):
        first, second = [await all_that_is_shown(stack, seats, token_of(seats)) for seats in twins]

        assert first == second
        assert 'card: "?"' in first


async def test_a_seat_sees_its_own_hand(twins):
    hands = [list((await seats[2].get()).view.seats[1].hand) for seats in twins]

    assert hands == [["5", "6", "7", "7"], ["12", "13", "14", "15"]]


async def test_the_whole_log_is_open_once_the_game_is_over(stack, stub):
    seat = await Seat.create(stub, game="flinch", seats=2)
    await seat.leave()
    *during, _ = await seat.history()

    events = [json.loads(line) for line in stack.cli("export", seat.id).stdout.splitlines()[1:]]

    assert any(event.card == "?" for update in during for event in update.events)
    assert not any(event.get("card") == "?" for event in events)
