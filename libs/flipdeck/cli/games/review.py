"""`flipdeck review`: where a game was won and lost, or which kinds of decision cost a bot most."""

from collections.abc import AsyncIterator
from contextlib import aclosing
from typing import Annotated

import typer
from rich.console import Console

from flipdeck.advice.reviews.game import review_game
from flipdeck.analysis.habits import habits_in
from flipdeck.cli.common import Data, Json, Server, message_json, print_json
from flipdeck.cli.games.review_view import habits_json, show_habits, show_review
from flipdeck.cli.games.sources import Pick, games_from, picked
from flipdeck.cli.units import parse_count
from flipdeck.errors import BadInput, NotNow
from flipdeck.files.game_logs import ExportedGame
from flipdeck.runtime.cores import default_workers

USUAL_GAMES = 500
MOST_GAMES = 100_000


async def command(
    source: Annotated[
        str,
        typer.Argument(
            metavar="GAME|FILE",
            help="TABLE, RUN:17, an exported file, or - for standard input. With --bot, RUN or RUN:1..9.",
        ),
    ],
    seat: Annotated[int | None, typer.Option(metavar="N", min=1, help="Show only this seat.")] = None,
    pick: Pick = None,
    bot: Annotated[
        str | None, typer.Option(metavar="NAME", help="Add up this bot's mistakes over many games, by kind.")
    ] = None,
    games: Annotated[
        str | None, typer.Option(metavar="N", help=f"With --bot, take the first N; by default {USUAL_GAMES}.")
    ] = None,
    server: Server = None,
    data: Data = None,
    as_json: Json = False,
) -> None:
    """Show each seat's chance to win through a game, its costliest decisions, and its luck.

    A file needs no server.
    """
    if bot is None and games is not None:
        raise BadInput("BAD_OPTIONS", "--games goes with --bot NAME.")
    if bot is not None and (seat is not None or pick is not None):
        raise BadInput("BAD_OPTIONS", "--seat and --pick are for one game, and --bot is for many. Keep one.")
    if (most := USUAL_GAMES if games is None else parse_count(games, "--games", 1)) > MOST_GAMES:
        raise BadInput("BAD_NUMBER", f"--games must be at most {MOST_GAMES:,}, not {most:,}.")
    try:
        async with aclosing(games_from(source, server, data)) as entries:
            if bot is not None:
                await _review_bot(entries, bot, most, as_json)
                return
            entry = await (_only_game(entries) if pick is None else picked(entries, pick))
    except BadInput as error:
        if error.reason != "NOT_A_LOG":
            raise
        message = f"{error.message} A review needs a game that was dealt, so a scenario will not do."
        raise BadInput(error.reason, message) from None
    review = review_game(entry, seat or 0)
    if as_json:
        print_json(message_json(review))
    else:
        show_review(Console(), review, seat or 0)


async def _only_game(entries: AsyncIterator[ExportedGame]) -> ExportedGame:
    if (first := await anext(entries, None)) is None:
        raise _no_games()
    if await anext(entries, None):
        message = "That is many games. Choose one, as RUN:17 or with --pick, or add them up with --bot NAME."
        raise BadInput("MANY_GAMES", message)
    return first


async def _review_bot(entries: AsyncIterator[ExportedGame], bot: str, most: int, as_json: bool) -> None:
    habits, read = await habits_in(entries, bot, most, default_workers())
    if not read:
        raise _no_games()
    if as_json:
        print_json(habits_json(habits))
    else:
        show_habits(Console(), habits, has_more_games=await anext(entries, None) is not None)


def _no_games() -> NotNow:
    return NotNow("GAME_NOT_PLAYED", "None of those games has been played.")
