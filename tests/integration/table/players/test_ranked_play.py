"""Tables that the backend opens, and resigning, from the SDK to the lists in Postgres."""

import secrets

import pytest

from flipdeck.errors import FlipdeckError
from flipdeck.eventlog.connection import connect
from flipdeck.replay.verify import verify
from flipdeck.runtime.settings import Settings
from flipdeck.v1.table_pb2 import PHASE_FINISHED, PHASE_LOBBY, PHASE_PLAYING
from tests.support.calling import BACKEND_KEY
from tests.support.replica import table_replica


@pytest.fixture
async def server(stack):
    settings = {"backend_key": BACKEND_KEY, "tables_per_player": 1, "quick_match_board": "season"}
    async with table_replica(stack, **settings) as address:
        yield address


@pytest.fixture
async def backend(server, client_at):
    return await client_at(server, backend_key=BACKEND_KEY)


@pytest.fixture
async def players(server, client_at):
    return [await client_at(server) for _ in range(3)]


async def ids_of(players):
    return [(await player.me()).player_id for player in players]


async def open_tables(player):
    return [mine.table.id async for mine in player.my_tables(PHASE_LOBBY, PHASE_PLAYING)]


async def reason_for(call):
    with pytest.raises(FlipdeckError) as raised:
        await call
    return raised.value.reason


async def test_named_players_find_their_table_and_resignations_end_its_game(backend, players):
    first = await backend.open_table_for(await ids_of(players), private=True, rated=True, board="cup")
    table_id = first.table.id
    assert (first.version, first.table.host, [p.held for p in first.table.players]) == (1, 0, [True] * 3)
    assert await open_tables(players[0]) == [table_id]
    ada, bo, cy = [await player.join_table(table_id=table_id) for player in players]

    await ada.resign()

    assert await ada.next_turn() is None
    assert (await players[0].resume(ada.save())).has_resigned
    assert [await open_tables(player) for player in players] == [[], [table_id], [table_id]]
    assert not any([mine.my_turn async for mine in players[0].my_tables()])

    await bo.resign()

    *_, last = [update async for update in cy.watch()]
    assert (last.table.phase, last.table.winners, last.table.rated) == (PHASE_FINISHED, [3], True)
    assert [notice.type for notice in last.notices] == ["resigned", "forfeited"]
    assert await cy.last_view() is None
    assert [await open_tables(player) for player in players] == [[], [], []]
    assert verify(await backend.game_log(table_id)).passed


async def test_a_job_that_runs_twice_opens_one_table(backend, players):
    ids = await ids_of(players[:2])
    first = await backend.open_table_for(ids, request_id="week-12")
    assert await open_tables(players[0]) == [first.table.id]

    # It took the players' last room, which does not matter to a repeat.
    assert (await backend.open_table_for(ids, request_id="week-12")).table == first.table
    assert await reason_for(backend.open_table_for(ids, request_id="week-13")) == "TOO_MANY_SEATS"
    assert await reason_for(backend.open_table_for(ids, request_id="week-12", rated=True)) == "TOKEN_REUSED"
    for bad in ("week 12", "x" * 129, 12):
        assert await reason_for(backend.open_table_for(ids, request_id=bad)) == "BAD_ID"


async def test_a_table_cannot_be_found_from_its_request_id_without_the_key(
    stack, client_at, backend, players
):
    ids, other_key = await ids_of(players[:2]), secrets.token_hex()
    first = await backend.open_table_for(ids, private=True, request_id="week-12")

    async with table_replica(stack, backend_key=other_key) as replica:
        other = await client_at(replica, backend_key=other_key)
        assert (
            await other.open_table_for(ids, private=True, request_id="week-12")
        ).table.id != first.table.id


async def test_a_table_is_opened_only_for_players_who_can_come(stack, backend, players):
    ada, banned, forgotten = await ids_of(players)
    await players[2].forget_me()
    async with connect(Settings(nats_url=stack.nats)) as log:
        await log.profiles.ban(banned, "cheating")
    others = {ada: "BAD_PLAYERS", banned: "BANNED", forgotten: "PLAYER_NOT_FOUND"}

    for other, reason in (others | {"nobody": "PLAYER_NOT_FOUND", "a.b>": "BAD_ID"}).items():
        assert await reason_for(backend.open_table_for([ada, other])) == reason
    assert await reason_for(backend.open_table_for([ada], board="cup")) == "BAD_SETTING"
    assert await open_tables(players[0]) == []


async def test_arguments_of_the_wrong_type_are_refused_in_words(backend, players):
    profile = await players[0].me()

    for player_ids in (profile.player_id, [profile], [42]):
        assert await reason_for(backend.open_table_for(player_ids)) == "BAD_PLAYERS"
    assert await reason_for(backend.for_user("ada").link(None)) == "BAD_GUEST_KEY"
    with pytest.raises(FlipdeckError, match="a str of printable ASCII"):
        backend.for_user(42)


async def test_a_rematch_holds_no_seat_for_a_player_who_has_been_forgotten(backend, players):
    table_id = (await backend.open_table_for(await ids_of(players[:2]))).table.id
    ada, bo = [await player.join_table(table_id=table_id) for player in players[:2]]
    await bo.resign()
    await players[1].forget_me()

    table = (await ada.rematch()).update.table

    assert (table.phase, [player.human for player in table.players]) == (PHASE_PLAYING, [False, True])


async def test_the_server_gives_its_board_to_a_usual_quick_match(players):
    *_, seat = [await player.quick_match(seats=2) for player in players[:2]]

    assert (seat.update.table.settings.board, seat.update.table.rated) == ("season", True)
    await seat.resign()
