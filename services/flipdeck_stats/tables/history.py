"""Questions about live tables, answered from Postgres. Each first gives the projection a moment to reach the
log's head, so that whoever has just made a table or a move finds it."""

from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager

from flipdeck.errors import BadInput, FlipdeckError, unknown
from flipdeck.eventlog.connection import Log
from flipdeck.games.registry import game_named
from flipdeck.runtime.paging import page_number, page_size
from flipdeck.tables.history import table_from
from flipdeck.tables.policy import LIVE, Policy, policy_of
from flipdeck.tables.table import SPECTATOR
from flipdeck.tables.views.messages import update_for
from flipdeck.tables.views.names import name_of
from flipdeck.v1 import stats_service_pb2 as pb
from flipdeck.v1.table_pb2 import PHASE_FINISHED, Phase, Update
from flipdeck_stats.arena.figures import win_rate_interval
from flipdeck_stats.feed.index import has_key
from flipdeck_stats.players.names import names_of, wait_for_links, wait_for_profiles
from flipdeck_stats.projecting.connection import Connection
from flipdeck_stats.projecting.database import Database
from flipdeck_stats.projecting.lag import caught_up
from flipdeck_stats.tables import lists, search
from flipdeck_stats.tables.rows import phase_name

PATIENCE_SECONDS = 2.0
PHASES = {phase: phase_name(phase) for phase in Phase.values() if phase}
AFTER_ALL = 2**63 - 1

# Each kind of line is read from an index in order, and only as far as the page's end.
_RESULTS = """
    SELECT * FROM (
        SELECT found.* FROM unnest($3::bool[]) AS wanted (human), LATERAL (
            SELECT name, human, game, games, seats, wins, '' AS player_id FROM live_results
            WHERE human = wanted.human AND $1 IN ('', game) AND $2 IN ('', folded_name)
            ORDER BY wins DESC, seats, name COLLATE "C", game LIMIT $4::bigint + $5::bigint
        ) AS found {}
    ) AS lines
    ORDER BY wins DESC, seats, name COLLATE "C", human, game, player_id LIMIT $4 OFFSET $5
"""
# A player has one seat in a game. Their name is filled in afterwards.
_AND_PLAYERS = """
    UNION ALL (
        SELECT '', true, game, games, games, wins, player_id FROM player_results
        WHERE true = ANY($3) AND $1 IN ('', game)
            AND ($2 = '' OR player_id = ANY(ARRAY(SELECT player_id FROM profiles WHERE folded_name = $2)))
        ORDER BY wins DESC, player_results.games, game, player_id LIMIT $4 + $5
    )
"""


class History:
    def __init__(self, log: Log, database: Database, patience: float = PATIENCE_SECONDS) -> None:
        self._log = log
        self._database = database
        self._patience = patience

    async def search(self, request: pb.SearchTablesRequest) -> pb.SearchTablesResponse:
        size, before = page_size(request.page_size), page_number(request.page_token)
        phases, game = phase_filter(request.phases), await game_filter(self._database, request.game)
        if name := checked_name(request.player):
            await wait_for_profiles(self._log, self._database, self._patience)
        async with self._snapshot() as db:
            table_ids = await search.find(db, phases, game, name, before or AFTER_ALL, size + 1)
            found = await lists.listed(db, table_ids[:size])
        await lists.add_names(self._log, self._database, found)
        return pb.SearchTablesResponse(
            tables=[listed.table for listed in found],
            next_page_token=str(found[-1].sequence) if len(table_ids) > len(found) else "",
        )

    async def results(self, request: pb.ListPlayerResultsRequest) -> pb.ListPlayerResultsResponse:
        size, skipped = page_size(request.page_size), page_number(request.page_token) or 0
        kinds = [request.human] if request.HasField("human") else [True, False]
        game = await game_filter(self._database, request.game)
        arguments = game, checked_name(request.name).casefold(), kinds, size + 1, skipped
        if request.with_players:
            wait = wait_for_profiles if request.name else wait_for_links
            await wait(self._log, self._database, self._patience)
        async with self._snapshot() as db:
            rows = await db.fetch(_RESULTS.format(_AND_PLAYERS if request.with_players else ""), *arguments)
        lines = [_with_rate(pb.PlayerResults(**row)) for row in rows[:size]]
        names = await names_of(self._log, self._database, (line.player_id for line in lines))
        for line in lines:
            line.name = name_of(line.name, line.player_id, names)
        return pb.ListPlayerResultsResponse(
            results=lines,
            next_page_token=str(skipped + size) if len(rows) > size else "",
        )

    async def closed_state_of(self, table_id: str) -> Update | None:
        """None unless Postgres has seen the table close. An open table's state is only in the log."""
        policy = policy_of(table_id)
        async with self._snapshot(policy) as db:
            state = await db.fetchval(
                f"SELECT state FROM {policy.name}_progress WHERE table_id = $1", table_id
            )
        if state is None:
            return None
        table = table_from(table_id, [state])
        players = (who.player_id for who in table.seating.occupants.values())
        return update_for(table, SPECTATOR, 0, await names_of(self._log, self._database, players))

    @asynccontextmanager
    async def _snapshot(self, policy: Policy = LIVE) -> AsyncIterator[Connection]:
        stream = self._log.tables.stream if policy is LIVE else self._log.tables.load_stream
        async with caught_up(self._database, policy.name, stream, self._patience) as (db, _):
            yield db


def _with_rate(results: pb.PlayerResults) -> pb.PlayerResults:
    results.win_rate = results.wins / results.seats
    # Tables differ in size, so here the trial is the seat.
    results.low, results.high = win_rate_interval(results.wins, results.wins, results.seats, 1)
    return results


def phase_filter(phases: Iterable[Phase.ValueType]) -> list[str]:
    wanted = set(phases) or {PHASE_FINISHED}
    if strange := wanted - PHASES.keys():
        raise unknown("phase", min(strange), map(Phase.Name, PHASES))
    return [PHASES[phase] for phase in wanted]


async def game_filter(database: Database, name: str) -> str:
    """A game's tables and results outlast its package."""
    try:
        return game_named(name).name if name else ""
    except FlipdeckError:
        if await has_key(database, "game", name.lower()):
            return name.lower()
        raise


def checked_name(name: str) -> str:
    if "\0" in name:
        raise BadInput("BAD_NAME", "A name cannot hold a NUL character.")
    return name
