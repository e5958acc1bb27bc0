"""How quickly ListMyTables and GetLeaderboard answer among many players, through the table service's port.

Playing so many games would take an hour, so only one is real: a rated game of Flip 7 between three guests,
written to the log and projected. SQL then copies its rows. Each made-up player gets a profile, a
linked guest, a random rating and seats at three finished tables, and one in a hundred is forgotten. The
caller gets 1,000 finished tables and the lowest rating, which is the slowest to rank. Nobody plays meanwhile,
so no call waits for the projection. The CPU time is that of all the servers, with whatever else they did
during the calls.
"""

import asyncio
import time
from functools import partial
from statistics import median

import asyncpg

from benchmarks.measuring import fresh_stack, report
from benchmarks.shares import work_so_far
from flipdeck.client import new_guest_key
from flipdeck.eventlog.connection import connect
from flipdeck.runtime.settings import Settings
from flipdeck.v1 import player_service_pb2 as api
from flipdeck.v1.player_service_pb2_grpc import PlayerServiceStub
from flipdeck.wire.channels import open_channel
from tests.support.scribe import Scribe

PLAYERS = 100_000
CALLS = 40
TARGET_MS = 50

# Only the caller's tables are ever read, but all have their rows, so that the indexes are of full size.
FILL = """
    SET search_path = flipdeck;
    SELECT setseed(0);
    CREATE TEMPORARY TABLE made AS
        SELECT n, left(md5('p' || n), 12) AS player, left(md5('t' || n), 12) AS copy,
            10 + 30 * random() AS skill
        FROM generate_series(1, {players}) AS n;
    INSERT INTO profiles (player_id, name, hidden)
        SELECT player, CASE WHEN n % 100 > 0 THEN 'Player ' || n END, n % 100 = 0 FROM made;
    INSERT INTO profiles (player_id, merged_into) SELECT 'guest' || n, player FROM made;
    INSERT INTO player_links SELECT 'guest' || n, player, 0 FROM made;
    INSERT INTO ratings SELECT player, 'flip7', skill - 9, skill, 3, 3, 1 FROM made;
    INSERT INTO player_results SELECT player, 'flip7', 3, 1 FROM made;
    INSERT INTO live_tables
        SELECT copy, 1000 + n, game, rules, seats, phase, listed, counted, seed_hash, create_time, end_time,
            summary, labels, rated, board, forfeited, voided
        FROM made, live_tables;
    INSERT INTO live_progress
        SELECT copy, version, events, update_time, score_sheet, state FROM made, live_progress;
    INSERT INTO player_tables
        SELECT copy, left(md5('p' || (n + seat) % {players} + 1), 12), 1000 + n, 'flip7', 'finished'
        FROM made, generate_series(1, 3) AS seat
        UNION ALL SELECT copy, '{caller}', 1000 + n, 'flip7', 'finished'
        FROM made WHERE n % ({players} / 1000) = 0;
    UPDATE ratings SET rating = -10 WHERE player_id = '{caller}';
    ANALYZE;
"""


async def fill(stack, stub, players):
    """Returns the caller's credential."""
    guests = [(("authorization", f"Bearer {new_guest_key()}"),) for _ in range(3)]
    ids = [(await stub.GetMe(api.GetMeRequest(), metadata=guest)).profile.player_id for guest in guests]
    async with connect(Settings(nats_url=stack.nats)) as log:
        await Scribe().seat(*ids).start(rated=True).finish().store(log)
    assert len((await stub.GetLeaderboard(api.GetLeaderboardRequest())).standings) == 3
    db = await asyncpg.connect(stack.postgres)
    await db.execute(FILL.format(players=players, caller=ids[0]))
    await db.close()
    return guests[0]


async def timed_on(stack, what, method, request, metadata=None):
    times, before = [], work_so_far(stack)
    for _ in range(CALLS):
        began = time.perf_counter()
        answer = await method(request, metadata=metadata)
        times.append(1000 * (time.perf_counter() - began))
    verdict = "within" if median(times) <= TARGET_MS else "OVER"
    cpu = 1000 * (work_so_far(stack) - before).seconds.total() / CALLS
    figures = f"median {median(times):.0f} ms, {verdict} {TARGET_MS}; worst {max(times):.0f}; CPU {cpu:.0f}"
    report(what, figures)
    return answer


async def measure(stack, players):
    async with open_channel(stack.table) as channel:
        stub, timed = PlayerServiceStub(channel), partial(timed_on, stack)
        caller = await fill(stack, stub, players)
        mine = await timed("ListMyTables, 50 finished", stub.ListMyTables, api.ListMyTablesRequest(), caller)
        first = await timed("GetLeaderboard, the first 50", stub.GetLeaderboard, api.GetLeaderboardRequest())
        deep, rank = api.GetLeaderboardRequest(page_size=500), 0
        while rank < 0.9 * players:
            page = await stub.GetLeaderboard(deep)
            deep.page_token, rank = page.next_page_token, page.standings[-1].rank
        deep.page_size = 0
        last = await timed(f"GetLeaderboard, 50 after rank {rank:,}", stub.GetLeaderboard, deep)
        own = await timed("the same, with the caller's own line", stub.GetLeaderboard, deep, caller)
    assert len(mine.tables) == len(first.standings) == len(last.standings) == 50
    assert own.mine.rank == players - players // 100 + 3


def run(players=PLAYERS):
    report("players", f"{players:,}")
    with fresh_stack(workers=1) as stack:
        asyncio.run(measure(stack, players))
