"""`flipdeck arena`: starts a run, follows it, and prints who won."""

import asyncio
import secrets
from pathlib import Path
from typing import Annotated

import typer

from flipdeck.cli.common import Data, Json, Link, Server, connect
from flipdeck.cli.entrants import Entrants, print_failure
from flipdeck.cli.interrupt import catch_interrupt
from flipdeck.cli.main import INTERRUPTED
from flipdeck.cli.output.run_progress import follow, show
from flipdeck.cli.retry import call
from flipdeck.cli.units import parse_count, parse_rules
from flipdeck.errors import BadInput
from flipdeck.games.registry import DEFAULT_GAME, game_named
from flipdeck.local.lease import MAX_WORKERS
from flipdeck.v1.bot_service_pb2 import CancelRunRequest, StartRunRequest
from flipdeck.v1.bot_service_pb2_grpc import BotServiceStub
from flipdeck.v1.run_pb2 import RUN_STATE_FINISHED
from flipdeck.v1.stats_service_pb2 import RunResults

USUAL_SEATS = 4
USUAL_GAMES = 100_000


def command(
    game: Annotated[str, typer.Option(metavar="G", help="Which game; see `flipdeck games`.")] = DEFAULT_GAME,
    bots: Annotated[
        str | None, typer.Option(metavar="A,B,...", help="A name or FILE.py:FUNCTION for each seat.")
    ] = None,
    games: Annotated[
        str | None,
        typer.Option(
            metavar="N", help="How many, such as 1e6; by default 100,000, or fewer with a Python bot."
        ),
    ] = None,
    seed: Annotated[
        str | None, typer.Option(metavar="S", help="Fixes every game; by default random.")
    ] = None,
    rule: Annotated[
        list[str] | None, typer.Option(metavar="K=V", help="Changes a rule; may be repeated.")
    ] = None,
    workers: Annotated[int | None, typer.Option(metavar="K", help="Bot processes; by default all.")] = None,
    server: Server = None,
    data: Data = None,
    json: Json = False,
) -> None:
    """Let bots play many games, changing seats after each, and see who wins. Ctrl-C cancels the run."""
    if workers is not None and not 1 <= workers <= MAX_WORKERS:
        raise BadInput("BAD_WORKERS", f"--workers must be from 1 to {MAX_WORKERS}, not {workers}.")
    spec, rules = game_named(game), parse_rules(rule or [])
    entrants = Entrants(bots, spec, server, USUAL_SEATS)
    setup = spec.setup(len(entrants.names), rules)
    usual = entrants.usual_games(USUAL_GAMES, setup, entrants.names)
    request = StartRunRequest(
        game=spec.name,
        rules=rules,
        bots=entrants.names,
        games=usual if games is None else parse_count(games, "--games", least=1),
        seed=None if seed is None else parse_count(seed, "--seed", least=0),
        workers=workers or 0,
        request_id=secrets.token_hex(16),
    )
    raise typer.Exit(asyncio.run(_arena(request, entrants, server, data, json)))


async def _arena(
    request: StartRunRequest, entrants: Entrants, server: str | None, data: Path | None, json: bool
) -> int:
    workers = request.workers or None
    async with connect(server, data, workers) as link, entrants.serving([request], data, workers):
        interrupted = catch_interrupt()
        results = await _play(link, request, interrupted)
        if json or results.games or not results.run.failure:
            show(results, json)
    if results.run.state == RUN_STATE_FINISHED:
        return 0
    if results.run.failure:
        print_failure(results.run)
    return INTERRUPTED if interrupted.is_set() else 1


async def _play(link: Link, request: StartRunRequest, interrupted: asyncio.Event) -> RunResults:
    bots = BotServiceStub(link.channel)
    run = (await call(link, bots.StartRun, request)).run

    async def cancel_when_asked() -> None:
        await interrupted.wait()
        await call(link, bots.CancelRun, CancelRunRequest(run_id=run.id))

    async with asyncio.TaskGroup() as tasks:
        canceller = tasks.create_task(cancel_when_asked())
        results = await follow(link, run.id)
        canceller.cancel()
    return results
