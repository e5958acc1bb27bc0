import json

from flipdeck.v1 import table_service_pb2 as api
from flipdeck.v1.table_pb2 import TableSettings
from tests.support.tables import Seat, is_closed, refused


async def fork(stub, game_id, event, **more):
    request = api.ForkTableRequest(
        game_id=game_id, event=event, start=True, settings=TableSettings(bot_pace_seconds=0), **more
    )
    response = await stub.ForkTable(request)
    return Seat(stub, response.grant, response.update)


async def test_a_fork_shares_the_past_says_so_and_verifies_on_its_own(stack, stub):
    source = await Seat.create(stub, bots_only=True, bots=["gambler", "threshold:20"], rules={"target": "90"})
    events = [event for update in await source.history() for event in update.events]
    choice = [event for event in events if event.type == "choice_asked"][9]

    branch = await fork(stub, source.id, choice.number + 1)

    assert list(branch.update.events) == events[: choice.number]
    assert (branch.number, bool(branch.update.view.legal)) == (choice.seat, True)
    assert "is public" in branch.update.table.warnings[0]
    assert [p.bot for p in branch.update.table.players if p.bot] == [
        bot for seat, bot in enumerate(["gambler", "threshold:20"] * 2, 1) if seat != choice.seat
    ]
    await branch.play_to_the_end()
    assert stack.invoke("replay", branch.id, "--verify").returncode == 0


async def test_an_arena_game_can_be_forked(stack, stub):
    played = stack.invoke("arena", "--games", 3, "--rule", "target=60", "--seed", 1, "--json")
    run = json.loads(played.stdout)["run"]

    branch = await fork(stub, f"{run}:2", 60, seat=3)

    assert (branch.number, branch.update.table.deal.forked_from) == (3, f"{run}:2")
    assert is_closed(await branch.play_to_the_end())
    assert (await refused(fork(stub, f"{run}:2", 1))).reason == "NO_DECISION"


async def test_a_game_that_is_still_on_cannot_be_forked(stub):
    seat = await Seat.create(stub)

    assert (await refused(fork(stub, seat.id, 6))).reason == "GAME_NOT_OVER"


async def test_a_fork_of_a_private_game_is_private_and_does_not_name_it(stack, stub):
    source = await Seat.create(stub, private=True, rules={"target": "30"})
    await source.play_to_the_end()

    branch = await fork(stub, source.id, len((await source.get(after_version=0)).events))

    assert branch.update.table.settings.private and branch.grant.code
    assert branch.id not in str(await stub.ListTables(api.ListTablesRequest(page_size=500)))
    await branch.play_to_the_end()
    assert source.id not in str(await branch.history()) + stack.invoke("export", branch.id).stdout
    assert stack.invoke("replay", branch.id, "--verify").returncode == 0
