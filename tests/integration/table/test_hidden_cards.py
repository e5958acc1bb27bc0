"""Two games that differ only in what is hidden from a viewer look the same to that viewer.

Every game hides its seed, and so the order of its draw pile. Some also hide hands and stocks. No two seeds
give such deals, so each table begins as a fork whose past is a stacked deck. The mark of a fork does not
change what the services show.
"""

import json
import re
import secrets

import asyncpg
import pytest

from flipdeck.files.scenario_files import scenario_from
from flipdeck.games.registry import BUILT_IN, game_named
from flipdeck.tables.caller import Caller
from flipdeck.tables.commands.playing import Open
from flipdeck.tables.commands.settings import settings_from
from flipdeck.v1 import stats_service_pb2 as stats_api
from flipdeck.v1 import table_service_pb2 as api
from flipdeck.v1.log_pb2 import TableOpened
from flipdeck.v1.stats_service_pb2_grpc import StatsServiceStub
from flipdeck.v1.table_pb2 import SeatGrant, Table, TableSettings
from flipdeck.wire.channels import open_channel
from tests.support.scribe import EXAMPLES
from tests.support.tables import Seat, refused

RANKS = [*map(str, range(2, 11)), *"jqka"]
CLUBS, DIAMONDS, HEARTS, SPADES = (" ".join(rank + suit for rank in RANKS) for suit in "cdhs")

# For each game: two deals of which seat 1 sees the same, and moves that show it no new card.
# None is the first legal move, which may differ between the two.
TWINS = {
    "flip7": (["5 9", "5 9"], [(1, "stay")]),
    "vengeance": (["5 9", "5 9"], [(1, "stay")]),
    # Each seat's stock, from the top, and then each seat's hand.
    "flinch": (
        [
            "2 9 15 15 15 14 14 14 13 13 | 12 3 3 4 4 5 5 6 6 7 | 1 3 8 8 10 | 11 7 7 6 5",
            "2 9 4 4 4 5 5 5 6 6 | 12 15 14 13 12 11 10 9 8 7 | 1 3 8 8 10 | 11 15 14 13 12",
        ],
        [(1, "play stock"), (1, "play hand 3"), (1, "discard 10 1"), (2, "discard 11 1")],
    ),
    # Each seat's hand. The passes of seats 2 and 3 differ, and then seat 2 leads the 2 of clubs.
    "hearts": (
        [f"{CLUBS} | {DIAMONDS} | {SPADES} | {HEARTS}", f"{CLUBS} | {SPADES} | {DIAMONDS} | {HEARTS}"],
        [(1, "pass 2c 3c 4c"), (2, None), (3, None), (4, None), (2, "play 2c")],
    ),
    # Each seat's hand, and the card that is turned up. What seat 2 draws differs too.
    "crazy-eights": (
        [
            "2c 3c 4c 5c 6c 7c 9c | 2d 3d 4d 5d 6d 7d 9d | kc",
            "2c 3c 4c 5c 6c 7c 9c | 2s 3s 4s 5s 6s 7s 8h | kc",
        ],
        [(1, "play 2c"), (2, "draw")],
    ),
}


async def table_dealt(service, stub, game, deal):
    size = 4 if game == "hearts" else 2
    _, past = scenario_from({"game": game, "seats": size, "cards": deal.replace("|", "").split()}).play()
    settings = settings_from(TableSettings(game=game, seats=size, lobby_seconds=0, turn_seconds=600))
    opened = TableOpened(settings=settings, forked_from="run:1", past=b"".join(past.events))
    copy = await service.opener.open(
        opened, token := secrets.token_hex(), Open(Caller.with_token(token), 1, "Ada", start=False)
    )
    host = Seat(stub, SeatGrant(table_id=copy.id, seat=1, seat_token=token), None)
    seats = {1: host} | {seat: await host.invite() for seat in range(2, size + 1)}
    await host.start()
    for seat, move in TWINS[game][1]:
        await seats[seat].get()
        await seats[seat].act(move)
    await host.get()
    return seats


@pytest.fixture
async def db(stack):
    connection = await asyncpg.connect(stack.postgres)
    yield connection
    await connection.close()


async def rows_in_postgres(db, table_id):
    # Ids, times and sequences differ. What `summary` holds is compared parsed.
    summary = await db.fetchval("SELECT summary FROM flipdeck.live_tables WHERE table_id = $1", table_id)
    rows = [Table.FromString(summary)]
    for name, left_out in {
        "live_tables": ["sequence", "create_time", "summary"],
        "live_states": ["update_time", "deadline"],
        "live_seats": [],
        "live_events": ["time"],
    }.items():
        query = f"SELECT to_jsonb(r) - $2::text[] FROM flipdeck.{name} r WHERE table_id = $1 ORDER BY 1"
        found = await db.fetch(query, table_id, left_out)
        assert found, name
        rows += map(tuple, found)
    return rows


async def all_that_is_shown(stack, db, seats, token):
    host, stub = seats[1], seats[1].stub
    watch = stub.Watch(api.WatchRequest(table_id=host.id, seat_token=token, after_version=0, frames=True))
    shown = [await watch.read() for _ in range(host.update.version)]
    watch.cancel()
    shown.append(
        await stub.GetTable(api.GetTableRequest(table_id=host.id, seat_token=token, after_version=0))
    )
    shown += [
        await refused(stub.Act(host.move(move, seat_token=token)))
        for move in ("play hand 15", "play stock", "play 5d")
    ]
    shown.append(await refused(stub.ForkTable(api.ForkTableRequest(game_id=host.id, event=40))))
    listed = await stub.ListTables(api.ListTablesRequest(page_size=500))
    shown += [table for table in listed.tables if table.id == host.id]
    async with open_channel(stack.table) as channel:
        stats = StatsServiceStub(channel)
        shown.append(await stats.GetGameLog(stats_api.GetGameLogRequest(game_id=host.id)))
        shown.append(await stats.ReplayGame(stats_api.ReplayGameRequest(game_id=host.id)))
        for source in (stats_api.STATE_SOURCE_PROJECTION, stats_api.STATE_SOURCE_LOG):
            shown.append(
                await stats.GetGameState(stats_api.GetGameStateRequest(game_id=host.id, source=source))
            )
    shown += await rows_in_postgres(db, host.id)
    text = "\n".join(map(str, shown))
    if not token:
        for command in (
            ["export"],
            ["export", "--scenario"],
            ["replay", "--json", "--at", 4],
            ["replay", "--verify"],
        ):
            done = stack.invoke(*command, host.id)
            text += f"{done.returncode} {done.stdout} {done.stderr}"
    # Ids, times, and the hashes of the seed and of the header that holds it
    return re.sub(
        rf"{host.id}|(seconds|nanos|_ms): \d+|[0-9a-f]{{16,}}", "", re.sub(r" *nanos: \d+\n", "", text)
    )


@pytest.mark.parametrize("game", [*BUILT_IN, *EXAMPLES])
async def test_a_seat_a_spectator_and_postgres_cannot_tell_the_games_apart(stack, db, service, stub, game):
    twins = [await table_dealt(service, stub, game, deal) for deal in TWINS[game][0]]

    for token_of in (lambda seats: seats[1].token, lambda seats: ""):
        first, second = [await all_that_is_shown(stack, db, seats, token_of(seats)) for seats in twins]

        assert first == second
        assert ('card: "?"' in first) == game_named(game).notation.hides_cards


async def test_a_seat_sees_its_own_hand(service, stub):
    twins = [await table_dealt(service, stub, "flinch", deal) for deal in TWINS["flinch"][0]]

    hands = [list((await seats[2].get()).view.seats[1].hand) for seats in twins]

    assert hands == [["5", "6", "7", "7"], ["12", "13", "14", "15"]]


async def test_the_whole_log_is_open_once_the_game_is_over(stack, stub):
    seat = await Seat.create(stub, game="flinch", seats=2)
    await seat.leave()
    *during, _ = await seat.history()

    events = [json.loads(line) for line in stack.invoke("export", seat.id).stdout.splitlines()[1:]]

    assert any(event.card == "?" for update in during for event in update.events)
    assert not any(event.get("card") == "?" for event in events)
