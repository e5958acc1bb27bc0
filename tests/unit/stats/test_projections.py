"""The rows that the projections of tables give, with no server."""

import json
from collections import Counter, defaultdict
from dataclasses import asdict

import pytest

from flipdeck.games.registry import BUILT_IN
from flipdeck.tables.history import table_from
from flipdeck.tables.table import token_hash
from flipdeck.tables.views.messages import update_for
from flipdeck.v1.log_pb2 import TableChange
from flipdeck.wire.views import view_of
from flipdeck_stats.players.ratings import ADD_PENDING
from flipdeck_stats.projecting.table_projection import Copy
from flipdeck_stats.table_cache import TableCache
from flipdeck_stats.tables.events import COLUMNS
from flipdeck_stats.tables.load_projection import LoadProjection
from flipdeck_stats.tables.projection import LiveProjection
from flipdeck_stats.tables.results import ADD_TO_NAME, ADD_TO_PLAYER
from flipdeck_stats.tables.rows import FREE_SEAT, REMOVE_PLAYER, SAVE_PROGRESS, SAVE_SEAT, SAVE_TABLE, of_kind
from tests.support.scribe import Scribe
from tests.unit.stats.memory_log import STREAM, chunks, log_of

EVENTS, PROGRESS, TABLES = (
    Copy("live_events", COLUMNS),
    of_kind(SAVE_PROGRESS, "live"),
    of_kind(SAVE_TABLE, "live"),
)


async def rows_from(log, size=10_000, projection=LiveProjection, forgets=False):
    """By statement, if the log is read in chunks of this size."""
    rows, cache = defaultdict(list), TableCache(log, 10)
    for chunk in chunks(log.entries, size):
        writes, _ = await projection(log, TableCache(log, 10) if forgets else cache).writes_for(STREAM, chunk)
        for statement, written in writes.rows.items():
            rows[statement] += written
    return rows


@pytest.mark.parametrize("game", BUILT_IN)
async def test_the_rows_are_the_same_however_the_log_is_cut_and_whatever_is_cached(game):
    scribe = Scribe("Ada", "Bo", "Cy", game=game).commit(TableChange(seat=1, vacated=True)).start().move()
    scribe.commit(TableChange(seat=2, timed_out=True), TableChange(seat=2, stand_in="tactician")).finish()
    log = await log_of(scribe.commit(TableChange(seat=1, rematch_opened="next")))
    whole = await rows_from(log)

    for cut in (await rows_from(log, 7), await rows_from(log, (len(log.entries) - 1) // 2, forgets=True)):
        assert (cut[EVENTS], cut[ADD_TO_NAME]) == (whole[EVENTS], whole[ADD_TO_NAME])
        assert (cut[PROGRESS][-1], cut[TABLES][-1]) == (*whole[PROGRESS], *whole[TABLES])

    assert len(whole[EVENTS]) == scribe.table.event_count
    assert any("\t?\t" in row for row in whole[EVENTS]) == BUILT_IN[game].notation.hides_cards
    state = whole[PROGRESS][0][5]
    assert update_for(table_from(scribe.id, [state]), 0, 0) == update_for(scribe.table, 0, 0)


@pytest.mark.parametrize("game", BUILT_IN)
async def test_a_move_writes_its_events_and_one_small_row(game):
    log = await log_of(scribe := Scribe("Ada", game=game).start().move())

    writes, read = await LiveProjection(log, TableCache(log, 10)).writes_for(STREAM, log.entries[-1:])

    ((*_, state, turn, _, view),) = writes.rows[PROGRESS]
    assert writes.rows.keys() == {EVENTS, PROGRESS}
    assert (state, turn) == (None, scribe.table.turn)
    assert json.loads(view) | {"zones": [], "notes": []} == asdict(view_of(update_for(scribe.table, 0, 0)))
    assert read == {"events": len(writes.rows[EVENTS])}


@pytest.mark.parametrize("game", BUILT_IN)
async def test_the_rows_hold_no_secret_but_a_closed_tables_seed(game):
    log = await log_of(scribe := Scribe("Ada", game=game, private=True).start().move())
    secrets = [scribe.opened.seed.encode(), b"secret-bot-token", b"SECRETCODE"]
    secrets += [token_hash("Ada"), token_hash("creator")]

    async def held():
        rows = [
            [row] if isinstance(row, str) else row for rows in (await rows_from(log)).values() for row in rows
        ]
        stored = b"".join(
            cell if isinstance(cell, bytes) else str(cell).encode() for row in rows for cell in row
        )
        return [secret for secret in secrets if secret in stored]

    assert await held() == []
    await scribe.abandon().store(log)
    assert await held() == secrets[:1]


async def test_only_fair_finished_games_against_somebody_count():
    others = [Scribe("Ada", chosen_seed=True), Scribe("Ada", forked_from="other"), Scribe("Ada", seats=1)]
    unfinished = [Scribe("Ada").start(), Scribe("Ada").start().abandon()]
    counted = Scribe("gambler", seats=4, private=True).seat("bo").finish()

    rows = await rows_from(await log_of(counted, *map(Scribe.finish, others), *unfinished))

    winners = Counter(counted.table.winners)
    assert rows[ADD_TO_NAME] == [
        ("gambler", True, "flip7", 1, winners[1], "gambler"),
        ("gambler", False, "flip7", 2, winners[3] + winners[4], "gambler"),
    ]
    assert (rows[ADD_TO_PLAYER], rows[ADD_PENDING]) == ([("bo", "flip7", 1, winners[2])], [])


@pytest.mark.parametrize("size", [1, 10_000])
async def test_a_rematch_neither_counts_a_game_again_nor_moves_its_end(size):
    scribe = Scribe("Cy").seat("ada", "bo").start(rated=True).finish()
    ended_ms = scribe.table.time_ms
    log = await log_of(scribe.commit(TableChange(seat=1, rematch_opened="next")))

    rows = await rows_from(log, size)

    assert [len(rows[statement]) for statement in (ADD_TO_NAME, ADD_TO_PLAYER)] == [1, 2]
    assert [sequence for sequence, *_ in rows[ADD_PENDING]] == [log.head - 1] * 2
    assert rows[TABLES][-1][10] == ended_ms


async def test_whoever_has_left_loses_their_rows():
    scribe = Scribe().seat("ada", "bo").commit(TableChange(seat=1, removed=True))

    rows = await rows_from(await log_of(scribe.commit(TableChange(seat=3, moved_from=2))))

    assert [(seat, player) for _, seat, *_, player in rows[of_kind(SAVE_SEAT, "live")]] == [(3, "bo")]
    assert sorted(rows[of_kind(FREE_SEAT, "live")]) == [(scribe.id, 1), (scribe.id, 2)]
    assert rows[of_kind(REMOVE_PLAYER, "live")] == [(scribe.id, "ada")]


@pytest.mark.parametrize(
    ("table_id", "is_detailed"), [("load-test-0-1", False), ("load-test-1-1-apps", True)]
)
async def test_a_load_tests_policy_alone_decides_its_details(table_id, is_detailed):
    scribe = Scribe("Ada").finish()
    scribe.id = table_id

    rows = await rows_from(await log_of(scribe), projection=LoadProjection)

    ((*_, view),) = rows[of_kind(SAVE_PROGRESS, "load")]
    assert (bool(rows[Copy("load_events", COLUMNS)]), bool(view)) == (is_detailed, is_detailed)
    assert ADD_TO_NAME not in rows


async def test_a_gap_is_passed_over_in_a_load_test():
    gapped, whole = Scribe().start().moves(2), Scribe().start().moves(2)
    gapped.id, whole.id = "load-test-0-1", "load-test-1-1"
    del gapped.waiting[2]
    log = await log_of(gapped, whole)

    rows = await rows_from(log, projection=LoadProjection)

    assert sorted(row[:2] for row in rows[of_kind(SAVE_PROGRESS, "load")]) == [(gapped.id, 2), (whole.id, 4)]
