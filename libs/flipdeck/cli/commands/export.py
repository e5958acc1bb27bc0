"""`flipdeck export`: writes games to standard output as they arrive, so a run of any size fits in memory."""

import csv
import json
import sys
from collections.abc import AsyncIterator
from typing import Annotated

import typer

from flipdeck.cli.common import Data, Server, connect
from flipdeck.client.async_client import AsyncClient
from flipdeck.errors import BadInput, FlipdeckError
from flipdeck.ids import check_id, game_number
from flipdeck.replay.game_logs import log_lines
from flipdeck.replay.messages import recording_of
from flipdeck.replay.scenario import scenario_of
from flipdeck.text import csv_cell
from flipdeck.v1 import stats_service_pb2 as api
from flipdeck.v1.events_pb2 import GameLog

_IS_A_RUN = "BAD_GAME_ID"


async def command(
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
    wanted = game_range(games)
    async with connect(server, data) as client:
        if summary:
            await _write_summaries(client, wanted, as_json)
            return
        async for log in game_logs(client, wanted):
            if scenario:
                print(json.dumps(scenario_of(recording_of(log), log.header.id)))
            else:
                print("\n".join(log_lines(log)))


def game_range(text: str) -> api.GameRange:
    run_id, colon, numbers = text.strip().partition(":")
    first, dots, last = numbers.partition("..")
    games = api.GameRange(run_id=check_id(run_id))
    if dots:
        games.first, games.last = (game_number(end) if end else 0 for end in (first, last))
    elif colon:
        games.first = games.last = game_number(first)
    return games


async def game_logs(client: AsyncClient, games: api.GameRange) -> AsyncIterator[GameLog]:
    """A bare id may be a table's or a run's, which only the server knows."""
    if games.first == games.last:
        try:
            yield await client.game_log(f"{games.run_id}:{games.first}" if games.first else games.run_id)
            return
        except FlipdeckError as error:
            if games.first or error.reason != _IS_A_RUN:
                raise
    async for log in client.run_logs(games.run_id, first=games.first, last=games.last):
        yield log


async def _write_summaries(client: AsyncClient, games: api.GameRange, as_json: bool) -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    has_heading = False
    async for game in client.run_summaries(games.run_id, first=games.first, last=games.last):
        row = _summary_row(game)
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
