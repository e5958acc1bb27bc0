"""The rows of live tables: writing many in a few statements, and making tables from them again."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from asyncpg import Record

from flipdeck.games.packing import split_events
from flipdeck.tables.names import players_in
from flipdeck.tables.policy import LIVE
from flipdeck.tables.redaction import public_snapshot
from flipdeck.tables.table import Table, evolve
from flipdeck.v1.log_pb2 import Commit
from flipdeck.v1.table_pb2 import PHASE_FINISHED, Phase
from flipdeck_stats.schema import Connection

TABLES = ("live_tables", "live_states", "live_seats", "live_results")

_SAVE_STATES = """
    INSERT INTO {kind}_states
    SELECT id, version, events, to_timestamp(ms / 1000.0::float8), sheet::jsonb, state
    FROM unnest($1::text[], $2::int[], $3::int[], $4::bigint[], $5::text[], $6::bytea[])
        AS new (id, version, events, ms, sheet, state)
    ON CONFLICT (table_id) DO UPDATE SET
        version = excluded.version, events = excluded.events, update_time = excluded.update_time,
        score_sheet = excluded.score_sheet, state = excluded.state
"""
_SAVE_TABLES = """
    INSERT INTO {kind}_tables AS old
    SELECT id, sequence, game, rules::jsonb, seats, phase, listed, counted, seed_hash,
        to_timestamp(create_ms / 1000.0::float8), to_timestamp(end_ms / 1000.0::float8)
    FROM unnest(
        $1::text[], $2::bigint[], $3::text[], $4::text[], $5::int[], $6::text[], $7::bool[], $8::bool[],
        $9::text[], $10::bigint[], $11::bigint[]
    ) AS new (id, sequence, game, rules, seats, phase, listed, counted, seed_hash, create_ms, end_ms)
    ON CONFLICT (table_id) DO UPDATE SET
        game = excluded.game, rules = excluded.rules, seats = excluded.seats, phase = excluded.phase,
        counted = excluded.counted, end_time = excluded.end_time
    WHERE old IS DISTINCT FROM excluded
"""
_SAVE_SEATS = """
    INSERT INTO {kind}_seats AS old
    SELECT * FROM unnest(
        $1::text[], $2::int[], $3::text[], $4::bool[], $5::text[], $6::int[], $7::bool[], $8::text[]
    )
    ON CONFLICT (table_id, seat) DO UPDATE SET
        name = excluded.name, human = excluded.human, bot = excluded.bot,
        total = excluded.total, won = excluded.won, player_id = excluded.player_id
    WHERE old IS DISTINCT FROM excluded
"""
_FREE_SEATS = """
    DELETE FROM {kind}_seats WHERE (table_id, seat) IN (SELECT * FROM unnest($1::text[], $2::int[]))
"""
_ADD_RESULTS = """
    INSERT INTO live_results AS old
    SELECT * FROM unnest($1::text[], $2::bool[], $3::text[], $4::bigint[], $5::bigint[], $6::bigint[])
    ON CONFLICT (name, human, game) DO UPDATE SET
        games = old.games + excluded.games, seats = old.seats + excluded.seats,
        wins = old.wins + excluded.wins
"""
# A join by LATERAL uses the keys even with a plan that was made while the tables were empty.
_LOAD = """
    SELECT id, found.*, latest.* FROM unnest($1::text[]) WITH ORDINALITY AS wanted (id, place), LATERAL (
        SELECT sequence, seed_hash FROM {kind}_tables WHERE table_id = id LIMIT 1
    ) AS found, LATERAL (
        SELECT state, score_sheet FROM {kind}_states WHERE table_id = id LIMIT 1
    ) AS latest ORDER BY place
"""

Row = tuple[object, ...]


@dataclass(slots=True)
class Projected:
    """A table, and what else its rows need. Its state is written only through `public_snapshot`."""

    table: Table
    # Of its first commit.
    sequence: int
    # All its changes so far, from `public_changes`.
    changes: bytes = b""
    # Its settings, its seats or its phase may differ from its rows.
    reshaped: bool = False
    # The sequence of the commit that closed it, if its rows do not show that yet. Its result counts now.
    closed_at: int = 0

    @property
    def seats_of_players(self) -> dict[str, int]:
        return {who.player_id: seat for seat, who in self.table.seating.occupants.items() if who.player_id}

    @property
    def has_had_players(self) -> bool:
        return bool(players_in(Commit.FromString(self.changes).changes))


def phase_name(phase: Phase.ValueType) -> str:
    return Phase.Name(phase).removeprefix("PHASE_").lower()


async def load(db: Connection, table_ids: Sequence[str], kind: str) -> list[Projected]:
    """In the order asked for, without those that are not there."""
    rows = await db.fetch(_LOAD.format(kind=kind), table_ids)
    return [_from_row(row, Commit.FromString(row["state"])) for row in rows]


async def load_for_list(db: Connection, table_ids: Sequence[str]) -> list[Projected]:
    """The same, but only good for `table_message`, the turn and the deadline.

    A game can have thousands of events. Only the last is applied, which says whose turn it is or who won.
    """
    found = []
    for row in await db.fetch(_LOAD.format(kind=LIVE.name), table_ids):
        snapshot = Commit.FromString(row["state"])
        snapshot.events = b"".join(split_events(snapshot.events)[-1:])
        found.append(_from_row(row, snapshot))
        found[-1].table.rounds = json.loads(row["score_sheet"])
    return found


def _from_row(row: Record, snapshot: Commit) -> Projected:
    table_id, sequence, seed_hash, *_ = row
    table = Table(table_id, snapshot.changes[0].opened)
    evolve(table, snapshot)
    table.seed_hash = seed_hash
    return Projected(table, sequence, Commit(changes=snapshot.changes).SerializeToString())


async def save(db: Connection, touched: list[Projected], kind: str) -> None:
    reshaped = [known for known in touched if known.reshaped]
    closed = [known.table for known in reshaped if known.closed_at]
    for statement, rows in (
        (_SAVE_STATES, [_state_row(known) for known in touched]),
        (_SAVE_TABLES, [_table_row(known) for known in reshaped]),
        (_SAVE_SEATS, [row for known in reshaped for row in _seat_rows(known.table)]),
        (_FREE_SEATS, [row for known in reshaped for row in _free_seats(known)]),
        (_ADD_RESULTS, _result_rows([t for t in closed if t.phase == PHASE_FINISHED and counts(t)])),
    ):
        if rows:
            await db.execute(statement.format(kind=kind), *zip(*rows, strict=True))


def counts(table: Table) -> bool:
    """Only a real game with a fair deal counts, and only against somebody."""
    is_fair = not (table.opened.chosen_seed or table.opened.forked_from)
    return table.policy.counts_in_results and is_fair and table.setup.seats > 1


def _state_row(known: Projected) -> Row:
    table, state = known.table, public_snapshot(known.table, known.changes)
    # Lists of whole numbers print as JSON.
    sheet = str(table.rounds)
    return table.id, table.version, table.event_count, table.time_ms, sheet, state.SerializeToString()


def _table_row(known: Projected) -> Row:
    table, settings = known.table, known.table.settings
    return (
        *(table.id, known.sequence, table.setup.spec.name, json.dumps(dict(settings.rules))),
        *(table.setup.seats, phase_name(table.phase), not settings.private, counts(table), table.seed_hash),
        *(table.opened.time_ms, table.closed_ms if table.is_closed else None),
    )


def _seat_rows(table: Table) -> Iterator[Row]:
    finished = table.phase == PHASE_FINISHED
    for seat, occupant in table.seating.occupants.items():
        total = sum(scores[seat - 1] for scores in table.rounds) if finished else None
        won = seat in table.winners if finished else None
        yield (
            table.id,
            seat,
            occupant.name,
            occupant.human,
            occupant.bot or None,
            total,
            won,
            occupant.player_id or None,
        )


def _free_seats(known: Projected) -> list[Row]:
    """Those that somebody has had. The table may have fewer seats by now."""
    used = {change.seat for change in Commit.FromString(known.changes).changes if change.seat}
    return [(known.table.id, seat) for seat in used - known.table.seating.occupants.keys()]


def _result_rows(finished: list[Table]) -> list[Row]:
    """For typed names and bots. Players' results are kept by id, in player_rows.py."""
    games, seats, wins = (Counter[tuple[str, bool, str]]() for _ in range(3))
    for table in finished:
        game = table.setup.spec.name
        occupants = table.seating.occupants.items()
        players = {seat: (who.name, who.human, game) for seat, who in occupants if not who.player_id}
        games.update(set(players.values()))
        seats.update(players.values())
        wins.update(players[seat] for seat in table.winners if seat in players)
    # Other shares add to the same rows. All lock them in one order, so none can deadlock.
    return [(*player, count, seats[player], wins[player]) for player, count in sorted(games.items())]
