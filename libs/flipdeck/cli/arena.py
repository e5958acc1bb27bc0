"""`flipdeck arena`: starts a run, follows it, and prints who won."""

import asyncio
import secrets
import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from flipdeck.cli.common import Data, Json, Link, Server, connect
from flipdeck.cli.main import INTERRUPTED
from flipdeck.cli.retry import call
from flipdeck.cli.run_progress import follow, show
from flipdeck.cli.units import parse_count, parse_rules
from flipdeck.errors import BadInput
from flipdeck.files.text import plain
from flipdeck.games.registry import DEFAULT_GAME, game_named, setup_for
from flipdeck.games.spec import GameSpec
from flipdeck.local.lease import MAX_WORKERS
from flipdeck.strategies.registry import bot_named, bots_for
from flipdeck.v1.bot_service_pb2 import CancelRunRequest, StartRunRequest
from flipdeck.v1.bot_service_pb2_grpc import BotServiceStub
from flipdeck.v1.run_pb2 import RUN_STATE_FINISHED
from flipdeck.v1.stats_service_pb2 import RunResults

_USUAL_PARAMETER = 25


def command(
    game: Annotated[str, typer.Option(metavar="G", help="Which game; see `flipdeck games`.")] = DEFAULT_GAME,
    bots: Annotated[
        str | None, typer.Option(metavar="A,B,...", help="One bot for each seat; by default one of each.")
    ] = None,
    games: Annotated[str, typer.Option(metavar="N", help="How many games, such as 5000 or 1e6.")] = "100,000",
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
    if bots is None:
        bots = _one_of_each(game_named(game))
    request = StartRunRequest(
        game=plain(game),
        rules=parse_rules(rule or []),
        bots=[plain(name.strip()) for name in bots.split(",") if name.strip()],
        games=parse_count(games, "--games", least=1),
        seed=None if seed is None else parse_count(seed, "--seed", least=0),
        workers=workers or 0,
        request_id=secrets.token_hex(16),
    )
    if not server:
        # The embedded stack has the same games and bots as this process, so it need not start to refuse.
        spec = setup_for(request.game, len(request.bots), request.rules).spec
        for name in request.bots:
            bot_named(name, spec)
    raise typer.Exit(asyncio.run(_arena(request, server, data, json)))


def _one_of_each(spec: GameSpec) -> str:
    return ",".join(kind.name.replace(":N", f":{_USUAL_PARAMETER}") for kind in bots_for(spec))


async def _arena(request: StartRunRequest, server: str | None, data: Path | None, json: bool) -> int:
    async with connect(server, data, workers=request.workers or None) as link:
        interrupted = _catch_interrupt()
        results = await _play(link, request, interrupted)
        show(results, json)
    if results.run.state == RUN_STATE_FINISHED:
        return 0
    if results.run.failure:
        print(f"Error: The run failed: {plain(results.run.failure)}", file=sys.stderr)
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


def _catch_interrupt() -> asyncio.Event:
    """The first Ctrl-C sets the event, so that the run can be cancelled. A second leaves at once."""
    interrupted = asyncio.Event()

    def interrupt() -> None:
        if interrupted.is_set():
            raise KeyboardInterrupt
        interrupted.set()

    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, interrupt)
    return interrupted
