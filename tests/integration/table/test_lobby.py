import secrets
from hashlib import sha256

import pytest

from flipdeck.errors import BadInput
from flipdeck.eventlog.connection import connect
from flipdeck.ids import id_from, new_id
from flipdeck.runtime.settings import Settings
from flipdeck.tables.commands.settings import settings_from
from flipdeck.v1 import table_service_pb2 as api
from flipdeck.v1.log_pb2 import Commit, TableChange, TableOpened
from flipdeck.v1.table_pb2 import PHASE_ABANDONED, PHASE_FINISHED, PHASE_LOBBY, TableSettings
from tests.support.tables import Seat, is_closed, refused


async def test_a_whole_game_is_played_with_unary_calls(stub):
    seat = await Seat.create(stub, rules={"target": "50"})

    last = await seat.play_to_the_end()

    assert last.table.phase == PHASE_FINISHED
    assert [player.name for player in last.table.players] == ["Ada", "tactician", "gambler", "wildcard"]
    assert [player.total for player in last.table.players] == [shown.total for shown in last.view.seats]
    assert last.table.players[last.table.winners[0] - 1].total >= 50


async def test_the_bots_that_the_host_named_take_the_empty_seats_when_the_wait_ends(stub):
    seat = await Seat.create(stub, start=False, seats=4, bots=["threshold:20", "gambler"], lobby_seconds=0.3)

    started = await seat.until(lambda update: update.table.phase != PHASE_LOBBY)

    assert [player.bot for player in started.table.players] == ["", "threshold:20", "gambler", "threshold:20"]


async def test_creating_joining_starting_and_leaving_are_safe_to_retry(stub, other):
    token, guest_token = secrets.token_hex(), secrets.token_hex()
    host = await Seat.create(stub, start=False, token=token)
    again = await Seat.create(other, start=False, token=token)
    guest, guest_again = await host.invite(token=guest_token), await again.invite(token=guest_token)

    assert (again.id, again.number, guest.number, guest_again.number) == (host.id, 1, 2, 2)
    assert [(await seat.leave()).version for seat in (guest, guest_again)] == [3, 3]
    assert (await host.start()).table.phase == (await again.start()).table.phase != PHASE_LOBBY
    assert (await refused(Seat.create(stub, token=token, seats=3))).reason == "TOKEN_REUSED"


async def test_a_private_table_is_joined_only_by_its_code_as_people_type_it(stub):
    host = await Seat.create(stub, start=False, private=True)
    typed = " " + host.grant.code.lower().replace("-", " ").replace("o", "0")

    assert (await refused(stub.JoinTable(api.JoinTableRequest(table_id=host.id)))).reason == "CODE_NEEDED"
    assert (await refused(stub.JoinTable(api.JoinTableRequest(code="AAAA-AAAA")))).reason == "TABLE_NOT_FOUND"
    assert (await stub.JoinTable(api.JoinTableRequest(code=typed))).grant.table_id == host.id


async def test_a_private_tables_id_is_no_quick_hash_of_its_code_but_older_tables_still_open(service, stub):
    host = await Seat.create(stub, start=False, private=True)
    assert host.id != id_from("private table", host.grant.code.replace("-", "").lower())

    code = new_id()[:8]
    settings = settings_from(TableSettings(private=True))
    older = Commit(version=1, changes=[TableChange(opened=TableOpened(settings=settings, code=code))])
    await service.log.tables.append(id_from("private table", code), older.SerializeToString(), 0)
    grant = (await stub.JoinTable(api.JoinTableRequest(code=code))).grant
    assert grant.table_id == id_from("private table", code)


async def test_repeating_the_creation_of_an_older_private_table_finds_it(service, stub):
    token = secrets.token_hex()
    code = id_from("code", token, "0", length=8)
    settings = settings_from(TableSettings(private=True))
    opened = TableOpened(settings=settings, code=code, creator=sha256(token.encode()).digest())
    older = Commit(version=1, changes=[TableChange(opened=opened)])
    await service.log.tables.append(table_id := id_from("private table", code), older.SerializeToString(), 0)

    again = await stub.CreateTable(api.CreateTableRequest(settings=settings, seat_token=token))
    joined = await stub.JoinTable(api.JoinTableRequest(code=code))

    assert again.grant.table_id == joined.grant.table_id == table_id


async def test_the_next_player_becomes_host_and_an_empty_lobby_closes(stub):
    host = await Seat.create(stub, start=False)
    guest = await host.invite()
    assert (await refused(guest.start())).reason == "NOT_HOST"

    assert (await host.leave()).table.host == 2
    assert (await guest.leave()).table.phase == PHASE_ABANDONED


async def test_the_seed_is_secret_until_the_end_and_tokens_are_never_stored(stack, stub):
    seat = await Seat.create(stub, rules={"target": "30"})
    await seat.play_to_the_end()

    *during, last = await seat.history()

    seed = last.table.deal.seed
    assert sha256(seed.encode()).hexdigest() == during[0].table.deal.seed_hash
    assert not any(seed.encode() in update.SerializeToString() for update in during)
    async with connect(Settings(nats_url=stack.nats)) as log:
        assert not any(seat.token.encode() in stored.data for stored in await log.tables.read(seat.id))


async def test_a_chosen_seed_repeats_the_game_and_says_so(stub):
    tables = [await Seat.create(stub, bots_only=True, seed="42", rules={"target": "40"}) for _ in range(2)]

    first, second = [(await table.until(is_closed)).table for table in tables]

    assert first.rounds == second.rounds
    assert len(first.rounds) > 1
    assert "chose this table's seed" in tables[0].update.table.warnings[0]


@pytest.mark.parametrize(
    ("request_", "named"),
    [
        ({"seats": 37}, "1 to 36"),
        ({"game": "chess"}, "flip7"),
        ({"bots": ["./bot.py:decide"]}, "tactician"),
        ({"rules": {"colour": "red"}}, "freeze, target"),
        ({"turn_seconds": float("nan")}, "turn_seconds"),
        ({"name": "x" * 33}, "32 characters"),
        ({"name": "\x1b[2J"}, "control character"),
        ({"name": "a\u202eb"}, "control character"),
        ({"token": "short"}, "16 to 128"),
    ],
)
async def test_a_bad_table_is_refused(stub, request_, named):
    error = await refused(Seat.create(stub, **request_))

    assert isinstance(error, BadInput)
    assert named in error.message
