"""A tournament is a round robin: at each table, every two bots share the seats, sitting alternately.

So no third bot sways a match, and each side has the same neighbours and the same seats as the other.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from flipdeck.errors import BadInput
from flipdeck.games.spec import Setup

MOST_BOTS = 64
MOST_RUNS = 5_000
MOST_GAMES = 1_000_000_000
_SEED_BYTES = 6


@dataclass(frozen=True)
class Match:
    """One arena run."""

    # An index into the tournament's tables.
    table: int
    bots: tuple[str, ...]
    games: int
    seed: int


def schedule(bots: Sequence[str], tables: Sequence[Setup], games: int, seed: int) -> list[Match]:
    """About `games` games for each pair at each table: enough for every rotation to come equally often."""
    if not 2 <= len(bots) <= MOST_BOTS:
        message = f"A tournament has from 2 to {MOST_BOTS} different bots, not {len(bots)}."
        raise BadInput("BAD_BOT_COUNT", message)
    pairs = list(combinations(sorted(bots), 2))
    if (runs := len(pairs) * sum(map(_legs, tables))) > MOST_RUNS:
        raise _too_large(runs, MOST_RUNS, "runs", "bots, table sizes or rules")
    matches = []
    for index, table in enumerate(tables):
        cycles = -(-games // (table.seats * _legs(table)))
        for pair in pairs:
            for leg in range(_legs(table)):
                lineup = tuple(pair[(seat + leg) % 2] for seat in range(table.seats))
                matches.append(Match(index, lineup, cycles * table.seats, _seed(seed, table, lineup)))
    if (total := sum(match.games for match in matches)) > MOST_GAMES:
        raise _too_large(total, MOST_GAMES, "games", "games or bots")
    return matches


def _legs(table: Setup) -> int:
    """At an odd table, each bot has the spare seat in one of two runs."""
    return 1 + table.seats % 2


def _seed(seed: int, table: Setup, lineup: tuple[str, ...]) -> int:
    """Its own for each match, so that matches are independent, and stay the same when a bot is added."""
    key = repr((seed, sorted(table.rules_as_text().items()), lineup))
    return int.from_bytes(hashlib.sha256(key.encode()).digest()[:_SEED_BYTES])


def _too_large(count: int, most: int, unit: str, fewer: str) -> BadInput:
    message = f"This tournament needs {count:,} {unit}, and the limit is {most:,}. Choose fewer {fewer}."
    return BadInput("TOURNAMENT_TOO_LARGE", message)
