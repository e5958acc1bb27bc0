"""flipdeck export"""

import asyncio
import csv
import json
import sys
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Annotated

import grpc
import typer

from flipdeck.cli.common import Data, Link, Server, connect
from flipdeck.errors import BadInput
from flipdeck.ids import check_id, game_number
from flipdeck.replay.game_logs import log_lines
from flipdeck.replay.messages import recording_of
from flipdeck.replay.scenario import scenario_of
from flipdeck.text import csv_cell
from flipdeck.v1 import stats_service_pb2 as api
from flipdeck.v1.events_pb2 import GameLog
from flipdeck.v1.stats_service_pb2_grpc import StatsServiceStub
from flipdeck.wire.status import error_from_rpc

_IS_A_RUN = "BAD_GAME_ID"


def command(
    games: Annotated[str, typer.Argument(metavar="GAMES", help="TABLE, RUN, RUN:17 or RUN:100..200.")],
    scenario: Annotated[bool, typer.Option("--scenario", help="Write each game as a scenario.")] = False,
    summary: Annotated[bool, typer.Option("--summary", help="Write one CSV row for each game.")] = False,
    server: Server = None,
    data: Data = None,
    as_json: Annotated[bool, typer.Option("--json", help="With --summary, write JSON Lines.")] = False,
) -> None:
    """Write games to standard output: by default as JSON Lines, a header and then each event."""
    if scenario and summary:
        raise BadInput("BAD_OPTIONS", "Choose --scenario or --summary, not both.")
    asyncio.run(_export(game_range(games), scenario, summary, as_json, server, data))


def game_range(text: str) -> api.GameRange:
    run_id, colon, numbers = text.strip().partition(":")
    first, dots, last = numbers.partition("..")
    games = api.GameRange(run_id=check_id(run_id))
    if dots:
        games.first, games.last = (game_number(end) if end else 0 for end in (first, last))
    elif colon:
        games.first = games.last = game_number(first)
    return games


async def game_logs(link: Link, games: api.GameRange) -> AsyncIterator[GameLog]:
    """A bare id may be a table's or a run's, which only the server knows."""
    stats = StatsServiceStub(link.channel)
    if not games.first and not games.last:
        try:
            yield (await stats.GetGameLog(api.GetGameLogRequest(game_id=games.run_id))).log
            return
        except grpc.RpcError as error:
            if error_from_rpc(error).reason != _IS_A_RUN:
                raise
    if games.first and games.first == games.last:
        yield (await stats.GetGameLog(api.GetGameLogRequest(game_id=f"{games.run_id}:{games.first}"))).log
        return
    async for response in stats.StreamGameLogs(api.StreamGameLogsRequest(games=games)):
        yield response.log


async def _export(
    games: api.GameRange, scenario: bool, summary: bool, as_json: bool, server: str | None, data: Path | None
) -> None:
    async with connect(server, data) as link:
        if summary:
            await _write_summaries(link, games, as_json)
            return
        async for log in game_logs(link, games):
            print(
                json.dumps(scenario_of(recording_of(log), log.header.id))
                if scenario
                else "\n".join(log_lines(log))
            )


async def _write_summaries(link: Link, games: api.GameRange, as_json: bool) -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    has_heading = False
    request = api.StreamGameSummariesRequest(games=games)
    async for response in StatsServiceStub(link.channel).StreamGameSummaries(request):
        for row in map(_summary_row, response.games):
            if as_json:
                print(json.dumps(row))
                continue
            if not has_heading:
                writer.writerow(row)
                has_heading = True
            writer.writerow(map(csv_cell, row.values()))


def _summary_row(game: api.GameSummary) -> dict[str, object]:
    row: dict[str, object] = {
        "game": game.game_id,
        "rounds": game.rounds,
        "events": game.events,
        "winners": " ".join(map(str, game.winners)),
        "winning_bots": " ".join(game.seats[seat - 1] for seat in game.winners),
    }
    for seat, (bot, total) in enumerate(zip(game.seats, game.totals, strict=True), 1):
        row[f"bot_{seat}"], row[f"total_{seat}"] = bot, total
    return row
