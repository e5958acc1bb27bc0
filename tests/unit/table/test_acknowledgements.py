"""Whatever is acknowledged is in the log, and is there once."""

import random

import pytest

from flipdeck.errors import FlipdeckError
from flipdeck.games.registry import BUILT_IN
from flipdeck.tables.caller import Caller
from flipdeck.tables.commands.expiry import Expire
from flipdeck.tables.commands.hosting import Cancel, ChangeSettings, PassHost, Remove, SeatBot, Start
from flipdeck.tables.commands.playing import Act, Delegate, Join, Leave
from flipdeck.tables.history import table_from
from flipdeck.tables.table import evolve
from flipdeck.v1.log_pb2 import Commit
from flipdeck.v1.table_pb2 import PHASE_ABANDONED, TableSettings, Update
from tests.unit.tables.given import ADA, BO, CY

SEATS = 3
BACKEND = Caller(is_backend=True)


@pytest.fixture
async def latecomer(replica):
    """A table where Bo moved with the id "1" and was removed, and Cy now has his seat and the turn."""
    table_id = await replica.create(ADA, late_joining=True)
    for command in (Join(BO, "Bo"), Start(ADA)):
        await replica.executor.execute(table_id, command)
    await replica.move(table_id, ADA, "stay")
    await replica.executor.execute(table_id, Act(BO, 4, "hit", "1"))
    for command in (Leave(BO), Remove(ADA, 2), Join(CY, "Cy")):
        cached = await replica.executor.execute(table_id, command)
    assert cached.table.turn == CY.seat(cached.table) == 2
    return cached


async def test_a_latecomer_may_use_a_command_id_of_the_player_who_had_the_seat(replica, latecomer):
    stay = Act(CY, before := latecomer.version, "stay", "1")

    await replica.executor.execute(latecomer.id, stay)

    assert stay.version_made(latecomer.table) == latecomer.version == before + 1


async def test_a_notice_names_whoever_had_the_seat_at_the_time(latecomer):
    told = [notice.text for notice in Update.FromString(latecomer.update_since(5, ADA)).notices]

    assert (told[0], told[-1]) == ("A bot plays for Bo until they return.", "Cy takes seat 2.")


@pytest.mark.parametrize(("version", "move"), [(1, "stay"), (2, "hit"), (2, "stay"), (99, "hit")])
async def test_another_move_with_a_used_id_is_refused(replica, version, move):
    table_id = await replica.create(ADA, start=True, seats=1)
    await replica.executor.execute(table_id, Act(ADA, 1, "hit", "used"))

    with pytest.raises(FlipdeckError, match="another move, at version 2"):
        await replica.executor.execute(table_id, Act(ADA, version, move, "used"))
    assert (await replica.executor.execute(table_id, Act(ADA, 1, " Hit", "used"))).version == 2


async def test_a_new_host_gets_the_whole_wait_however_long_the_last_one_was_away(memory, replica):
    table_id = await replica.create(ADA, seats=3)
    await replica.executor.execute(table_id, Join(BO))
    cached = await replica.executor.execute(table_id, Join(CY))

    async def only_cy_is_connected_for(seconds):
        for _ in range(seconds):
            await replica.hosts.check(cached, [3])
            memory.now_ms += 1000

    await only_cy_is_connected_for(39)
    await replica.executor.execute(table_id, Leave(ADA))
    await only_cy_is_connected_for(39)
    assert cached.table.seating.host == 2
    await only_cy_is_connected_for(2)
    assert cached.table.seating.host == 3


@pytest.mark.parametrize(("turn_seconds", "host"), [(3600, 2), (86_400, 1)])
async def test_a_host_who_plays_by_correspondence_keeps_the_role(memory, replica, turn_seconds, host):
    table_id = await replica.create(ADA, seats=3, turn_seconds=turn_seconds)
    cached = await replica.executor.execute(table_id, Join(BO))

    for _ in range(10):
        await replica.hosts.check(cached, [2])
        memory.now_ms += 10_000

    assert cached.table.seating.host == host


def random_command(luck, table, people, sent):
    by, seat = luck.choice(people), luck.randint(1, SEATS)
    bot = luck.choice(["wildcard", table.settings.bots[0]])
    if table.turn and luck.random() < 0.6:
        on_turn = [who for who in people if who.seat(table) == table.turn]
        by = Caller.with_token(table.opened.bot_token) if table.waits_for_bot else on_turn[0]
        # Few ids, so that they are used again: by one person, and by the next to have the seat.
        command_id = str(table.version if table.waits_for_bot else luck.randrange(5))
        return Act(by, table.version, luck.choice(table.setup.legal_moves(table.game)), command_id)
    kinds = [
        *[Join(by)] * 6,
        *[luck.choice(sent)] * 4,
        Leave(by),
        Start(BACKEND),
        Remove(BACKEND, seat),
        SeatBot(BACKEND, seat, bot),
        Delegate(by, bot),
        ChangeSettings(BACKEND, TableSettings(labels={"round": str(seat)})),
        PassHost(table.seating.host, seat, table.version),
        Expire(),
    ]
    return Cancel(BACKEND) if luck.random() < 0.003 else luck.choice(kinds)


def is_done(command, table):
    """Whether the table is as a command other than a move asked."""
    occupants = table.seating.occupants
    own = occupants.get(command.by.seat(table)) if hasattr(command, "by") else None
    match command:
        case Join():
            return own is not None and (table.is_closed or not own.bot)
        case Leave():
            return table.is_closed or own is None or own.is_away
        case Start():
            return table.has_started
        case Remove(seat=seat):
            return seat not in occupants or not occupants[seat].human
        case SeatBot(seat=seat, bot=bot):
            return occupants[seat].bot == bot
        case Delegate(bot=bot):
            return own.bot == bot
        case ChangeSettings(asked=asked):
            return table.settings.labels == asked.labels
        case Cancel():
            return table.phase == PHASE_ABANDONED
    # The service's own commands are acknowledged to nobody.
    return True


@pytest.mark.parametrize("game", BUILT_IN)
@pytest.mark.parametrize("seed", range(1, 5))
async def test_every_acknowledgement_of_random_commands_is_in_the_log(memory, game, seed):
    luck, replicas = random.Random(seed), [memory.replica(), memory.replica()]
    people = [Caller.with_token(f"person {number}") for number in range(20)]
    table_id = await replicas[0].create(
        people[0], game=game, seats=SEATS, late_joining=True, lobby_seconds=30
    )
    sent, moves = [Expire()], {}

    async def logged():
        return [stored.data for stored in await memory.tables.read(table_id)]

    await replicas[1].executor.execute(table_id, Join(people[1]))
    table = table_from(table_id, commits := await logged())
    for _ in range(150):
        sent.append(command := random_command(luck, table, people, sent))
        memory.now_ms = max(memory.now_ms, table.deadline_ms) if command == Expire() else memory.now_ms + 1
        try:
            cached = await luck.choice(replicas).executor.execute(table_id, command)
        except FlipdeckError as error:
            if error.reason == "COMMAND_ID_REUSED":
                used = {(by, Commit.FromString(commits[made - 1]).command_id) for made, by in moves.items()}
                assert (command.by, command.command_id) in used
            assert Commit.FromString((await memory.tables.last(table_id)).data).version == table.version
            continue
        before, commits = table.version, await logged()
        for commit in commits[before:]:
            evolve(table, Commit.FromString(commit))
        if isinstance(command, Act):
            made = command.version_made(cached.table)
            is_retry = made <= before
            # A retry must be of a move that the same caller sent.
            assert moves.setdefault(made, command.by) == command.by
            assert Commit.FromString(commits[made - 1]).command_id == command.command_id
            assert table.move_made_at(made) == table.setup.spec.notation.move(command.move)
            assert table.version == (before if is_retry else made)
        else:
            assert is_done(command, table), command

    stored_moves = [commit.version for commit in map(Commit.FromString, commits) if commit.command_id]
    assert sorted(moves) == stored_moves
    assert len(moves) > 10
