"""Ratings and the leaderboard."""

import random

import pytest
from openskill.models import BradleyTerryFull

from flipdeck.errors import BadInput
from flipdeck.eventlog.nats.shares import Share
from flipdeck.eventlog.nats.stream import shard_of
from flipdeck.ids import new_id
from flipdeck.v1.log_pb2 import TableChange
from flipdeck.v1.player_service_pb2 import GetLeaderboardRequest
from flipdeck_stats.projecting import positions
from flipdeck_stats.projecting.ownership import Ownership
from flipdeck_stats.projecting.projector import Projector
from flipdeck_stats.projecting.rebuild import rebuild
from tests.integration.stats.projecting.test_shares import shared_among
from tests.integration.stats.support import new_player, replica, select, settled_replicas
from tests.integration.stats.test_players import projections
from tests.support import eventually_async
from tests.support.scribe import Scribe


def rated_games(players, count):
    """Finished, each between two or three of the players."""
    chance = random.Random(1)
    return [
        Scribe(seed=str(number)).seat(*chance.sample(players, 2 + number % 2)).start(rated=True).finish()
        for number in range(count)
    ]


def expected(scribes):
    """Each player's mu and sigma, from OpenSkill alone, if the games end in this order."""
    model, skills = BradleyTerryFull(), {}
    for table in (scribe.table for scribe in scribes):
        seats = {who.player_id: seat for seat, who in table.seating.occupants.items() if who.player_id}
        teams = [[skills.get(player) or model.rating()] for player in seats]
        rated = model.rate(teams, ranks=[-table.game.totals[seat - 1] for seat in seats.values()])
        skills |= {player: skill for player, (skill,) in zip(seats, rated, strict=True)}
    return {player: (skill.mu, skill.sigma) for player, skill in skills.items()}


async def skills_on(records):
    page = await records.standings("", GetLeaderboardRequest())
    return {line.player_id: (line.mu, line.sigma) for line in page.standings}


async def test_three_replicas_and_a_rebuild_give_openskills_numbers_bit_for_bit(
    log, database, records, background
):
    scribes = rated_games([await new_player(log, name) for name in "ABCD"], 12)
    for scribe in scribes:
        await scribe.store(log, most=-1)
    await settled_replicas(database, background, *(projections(log) for _ in range(3)))
    await shared_among(database, 3, each_has=2)
    ending = scribes[::-1]

    for scribe in ending[:-2]:
        await scribe.store(log)
    for count in (-1, None):
        await ending[:count][-1].store(log)
        assert await skills_on(records) == expected(ending[:count])

    rows = await select(database, "SELECT * FROM ratings ORDER BY 1")
    await rebuild(database, projections(log))
    assert await select(database, "SELECT * FROM ratings ORDER BY 1") == rows
    assert await skills_on(records) == expected(ending) != expected(scribes)
    assert await select(database, "SELECT * FROM pending_ratings") == []


async def test_a_game_waits_for_an_earlier_one_in_a_share_that_is_behind(log, database, records, background):
    players = [await new_player(log, name) for name in "ABC"]
    scribes, shares = rated_games(players, 2), [Share(8), Share(8, 16)]
    tables, profiles = projections(log)
    for scribe, share in zip(scribes, shares, strict=True):
        while int(shard_of(scribe.id), 16) not in share:
            scribe.id = new_id()
        await scribe.store(log)

    def project(projection, share):
        owner = Ownership(database)
        owner.share = share
        background(Projector(database, owner, projection).run())

    async def later_share_is_done():
        async with database.snapshot() as db:
            reached = (await positions.by_shard(db, tables.name, log.tables.stream.name)).get(15)
        return reached and reached.sequence == await log.tables.stream.head()

    project(profiles, Share(16))
    project(tables, shares[1])
    await eventually_async(later_share_is_done)
    assert await select(database, "SELECT * FROM ratings") == []

    project(tables, shares[0])
    assert await skills_on(records) == expected(scribes) != expected(scribes[::-1])


async def test_only_rated_games_are_rated_and_whoever_leaves_places_last(log, database, records, background):
    background(replica(database, *projections(log)))
    ada, bo, cy = [await new_player(log, name) for name in ("Ada", "Bo", "Cy")]
    # The same game again, but the seat that won it is left to a stand-in.
    (winner,) = Scribe(seats=2).seat(ada, bo).finish().table.winners
    left = Scribe(seats=2).seat(ada, bo).start(rated=True)
    left.commit(TableChange(seat=winner, stand_in="gambler")).finish()
    for scribe in (left, Scribe().seat(ada, cy).finish(), Scribe().seat(ada, cy).start(rated=True)):
        await scribe.store(log)

    page = await records.standings(cy, GetLeaderboardRequest())

    assert left.table.total_of(winner) > left.table.total_of(3 - winner)
    assert page.standings[-1].player_id == (ada, bo)[winner - 1]
    assert [(line.rank, line.rated_games, line.rated_wins) for line in page.standings] == [
        (1, 1, 1),
        (2, 1, 0),
    ]
    assert {line.name: line.games for line in page.standings} == {"Ada": 2, "Bo": 1}
    assert (page.mine.name, page.mine.rank, page.mine.games, page.mine.rated_games) == ("Cy", 0, 1, 0)
    assert await records.standings(cy, GetLeaderboardRequest(game="flinch")) == type(page)()


async def test_pages_and_my_line_agree_and_leave_out_the_forgotten(log, database, records, background):
    background(replica(database, *projections(log)))
    players = [await new_player(log, name) for name in "ABCDEF"]
    # Three games alike, so that ratings tie across the ends of pages.
    for pair in (players[:2], players[2:4], players[4:]):
        await Scribe(seats=2).seat(*pair).start(rated=True).finish().store(log)
    best, *others = (await records.standings("", GetLeaderboardRequest())).standings
    await log.profiles.forget(best.player_id)

    request, lines = GetLeaderboardRequest(page_size=2), []
    for _ in range(3):
        page = await records.standings("", request)
        lines += page.standings
        request.page_token = page.next_page_token

    assert [line.rank for line in (best, *others)] == [1, 1, 1, 4, 4, 4]
    for line in others[2:]:
        line.rank -= 1
    assert (lines, request.page_token) == (others, "")
    assert [line.rating for line in lines] == sorted((s.mu - 3 * s.sigma for s in lines), reverse=True)
    assert [(await records.standings(line.player_id, request)).mine for line in lines] == lines
    # Release 1.1's token, which began with the last line's rank when no rank was shared.
    old_token = f"3_{lines[2].rating!r}_{lines[2].player_id}"
    assert (
        list((await records.standings("", GetLeaderboardRequest(page_token=old_token))).standings)
        == lines[3:]
    )
    await rebuild(database, projections(log))
    assert list((await records.standings("", GetLeaderboardRequest())).standings) == lines
    for token in ("7", "1_nan_abc", "1_2.0_\0"):
        with pytest.raises(BadInput, match="page token"):
            await records.standings("", GetLeaderboardRequest(page_token=token))
