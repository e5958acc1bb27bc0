"""In SQL, an event or a score belongs to whoever had the seat at the time."""

import re

from flipdeck.replay.movers import Movers
from flipdeck.tables.history import game_log
from flipdeck.v1.log_pb2 import SeatTaken, TableChange
from flipdeck_stats.projecting.rebuild import rebuild
from tests import ROOT
from tests.integration.stats.support import every_projection, link, new_player, replica, select, until_level
from tests.support.scribe import Scribe

EVENTS = "SELECT number, seat, name FROM named_events WHERE table_id = $1 AND seat > 0 ORDER BY number"
ROUNDS = "SELECT name, human, player_id FROM named_rounds WHERE table_id = $1 AND seat = 2 ORDER BY round"


def until_round(scribe, number):
    while len(scribe.table.rounds) < number - 1:
        scribe.move()
    return scribe


async def test_a_latecomer_gets_only_what_happened_while_they_had_the_seat(log, database, background):
    guest, account = await new_player(log, "Guest"), await new_player(log, "Cy")
    scribe = until_round(Scribe("Ada", rules={}).start(), 2).move()
    scribe.join(2, "Gone At Once").commit(
        TableChange(seat=2, removed=True), TableChange(seat=2, bot_seated="gambler")
    )
    until_round(scribe.commit(TableChange(seat=2, taken=SeatTaken(player_id=guest))), 4)
    scribe.commit(TableChange(seat=2, removed=True), TableChange(seat=2, bot_seated="counter"))
    commits = [commit.SerializeToString() for commit in until_round(scribe, 5).waiting]
    await scribe.store(log)
    await link(log, guest, account)
    background(replica(database, *every_projection(log)))
    await until_level(database, every_projection(log))

    events = await select(database, EVENTS, scribe.id)
    movers = Movers(game_log(scribe.id, commits, {guest: "Cy"}).header)
    assert events == [(number, seat, movers.occupant(seat, number).name) for number, seat, _ in events]
    assert {name for _, seat, name in events if seat == 2} == {"gambler", "Cy", "counter"}
    names = ["gambler", "Cy", "Cy", "counter"]
    assert await select(database, ROUNDS, scribe.id) == [
        (name, name == "Cy", account if name == "Cy" else None) for name in names
    ]

    (best_rounds,) = re.findall(r"```sql(.*?)```", (ROOT / "docs/guides/apps/history.md").read_text(), re.S)
    sheet = [
        (name, scribe.id, number, score)
        for number, (scores, second) in enumerate(zip(scribe.table.rounds, names, strict=True), 1)
        for name, score in zip(("Ada", second, "gambler"), scores, strict=True)
    ]
    best = await select(database, best_rounds)
    assert set(best) <= set(sheet)
    assert [row[-1] for row in best] == sorted((row[-1] for row in sheet), reverse=True)[:10]

    await rebuild(database, every_projection(log))
    assert await select(database, EVENTS, scribe.id) == events


async def test_what_a_fork_copied_is_nobodys(log, database):
    first = until_round(Scribe(rules={}).start(), 2)
    fork = Scribe("Ada", "Bo", rules={}, past=bytes(first.table.events), forked_from=first.id)
    await until_round(fork.start(), 3).store(log)
    await rebuild(database, every_projection(log))

    events = await select(database, EVENTS, fork.id)
    assert {(number > first.table.event_count, bool(name)) for number, _, name in events} == {
        (False, False),
        (True, True),
    }
    assert await select(database, ROUNDS, fork.id) == [(None, None, None), ("Bo", True, None)]
