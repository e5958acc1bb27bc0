"""`flipdeck tournament`: ranks bots by a round robin of arena runs, over table sizes and rules."""

import asyncio
import math
import secrets
import sys
import time
from itertools import product
from pathlib import Path
from typing import Annotated

import typer

from flipdeck.arena.ranking import Outcome, rank
from flipdeck.arena.schedule import Match, schedule
from flipdeck.cli.common import Data, Game, Json, Seed, Server, Workers, connect, print_error, print_json
from flipdeck.cli.entrants import Entrants
from flipdeck.cli.interrupt import catch_interrupt
from flipdeck.cli.main import INTERRUPTED
from flipdeck.cli.matches import Matches
from flipdeck.cli.output.tournament_view import Report, Section, print_tables, report_json, write_csv
from flipdeck.cli.ranges import expand
from flipdeck.cli.units import parse_count, parse_rules
from flipdeck.errors import BadInput
from flipdeck.games.registry import DEFAULT_GAME, game_named
from flipdeck.games.spec import GameSpec, Setup
from flipdeck.v1.bot_service_pb2 import StartRunRequest
from flipdeck.v1.stats_service_pb2 import RunResults

MOST_TABLES = 200
USUAL_GAMES = 2_000
_SEED_BITS = 48


def command(
    game: Game = DEFAULT_GAME,
    bots: Annotated[
        str | None,
        typer.Option(
            metavar="A,B,...", help="Names, FILE.py:FUNCTION, or ranges such as threshold:15..35/5."
        ),
    ] = None,
    seats: Annotated[str, typer.Option(metavar="N,N,...", help="The table sizes.")] = "4",
    rule: Annotated[
        list[str] | None, typer.Option(metavar="K=V,V,...", help="The values to try for a rule; repeatable.")
    ] = None,
    games: Annotated[
        str | None,
        typer.Option(
            metavar="N", help="For each pair at each table; by default 2,000, or fewer with a Python bot."
        ),
    ] = None,
    seed: Seed = None,
    workers: Workers = None,
    keep: Annotated[bool, typer.Option("--keep", help="Keep the runs, instead of deleting each.")] = False,
    server: Server = None,
    data: Data = None,
    json: Json = False,
    csv: Annotated[bool, typer.Option("--csv", help="Print CSV alone on standard output.")] = False,
) -> None:
    """Let every two bots share a table, at each size and under each rule, and rank them. Ctrl-C cancels."""
    if json and csv:
        raise BadInput("BAD_FORMAT", "Choose --json or --csv, not both.")
    spec = game_named(game)
    tables = _tables(spec, seats, rule or [])
    chosen_seed = secrets.randbits(_SEED_BITS) if seed is None else parse_count(seed, "--seed", least=0)
    entrants = Entrants(bots, spec, server)
    names = list(dict.fromkeys(entrants.names))
    count = _usual_games(entrants, names, tables) if games is None else parse_count(games, "--games", least=1)
    matches = schedule(names, tables, count, chosen_seed)
    requests = [_request(match, tables[match.table]) for match in matches]

    began = time.monotonic()
    results = asyncio.run(_play(requests, entrants, server, data, workers, keep))
    played = list(zip(matches, results, strict=True))
    sections = [
        _section(table, [result for match, result in played if match.table == index], keep)
        for index, table in enumerate(tables)
    ]
    report = Report(spec.name, chosen_seed, time.monotonic() - began, sections, _section(None, results, keep))
    if json:
        print_json(report_json(report))
    elif csv:
        write_csv(report)
    else:
        print_tables(report)


def _tables(spec: GameSpec, seats: str, rules: list[str]) -> list[Setup]:
    """Each size under each combination of rules, once."""
    values = {name: expand(text) or [""] for name, text in parse_rules(rules).items()}
    sizes = expand(seats) or [""]
    if (count := len(sizes) * math.prod(map(len, values.values()))) > MOST_TABLES:
        message = f"These sizes and rules make {count:,} tables, and the limit is {MOST_TABLES}."
        raise BadInput("TOURNAMENT_TOO_LARGE", message)
    tables: list[Setup] = []
    for size, *chosen in product(sizes, *values.values()):
        table = spec.setup(size, dict(zip(values, chosen, strict=True)))
        if table.seats < 2:
            raise BadInput("BAD_NUMBER", "A tournament's tables have at least 2 seats.")
        if table not in tables:
            tables.append(table)
    return tables


def _usual_games(entrants: Entrants, names: list[str], tables: list[Setup]) -> int:
    largest = max(tables, key=lambda table: table.seats)
    counts = (entrants.usual_games(USUAL_GAMES, largest, [name] * largest.seats) for name in names)
    return min(counts, default=USUAL_GAMES)


def _request(match: Match, table: Setup) -> StartRunRequest:
    return StartRunRequest(
        game=table.spec.name, rules=table.rules_as_text(), bots=match.bots, games=match.games, seed=match.seed
    )


async def _play(
    requests: list[StartRunRequest],
    entrants: Entrants,
    server: str | None,
    data: Path | None,
    workers: int | None,
    keep: bool,
) -> list[RunResults]:
    async with connect(server, data, workers) as client, entrants.serving(requests, data, workers):
        interrupted = catch_interrupt()
        matches = Matches(client, requests, keep)
        if results := await matches.play(interrupted):
            return results
    if matches.unfinished and matches.unfinished.run.failure:
        print_error(f"The run failed: {matches.unfinished.run.failure}")
    else:
        print("The tournament was cancelled.", file=sys.stderr)
    raise typer.Exit(INTERRUPTED if interrupted.is_set() else 1)


def _section(table: Setup | None, runs: list[RunResults], keep: bool) -> Section:
    standings = rank(Outcome(run.games, {bot.bot: bot.wins for bot in run.bots}) for run in runs)
    return Section(table, sum(run.games for run in runs), standings, [run.run.id for run in runs if keep])
