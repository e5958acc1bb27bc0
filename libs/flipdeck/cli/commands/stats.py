"""`flipdeck stats`: a stored run's results."""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

from flipdeck.cli.common import Data, Json, Server, connect
from flipdeck.cli.output.run_progress import follow, show
from flipdeck.ids import check_id
from flipdeck.v1.run_pb2 import RUN_STATE_RUNNING


def command(
    run: Annotated[str, typer.Argument(metavar="RUN", help="The run's id; `flipdeck runs` lists them.")],
    wait: Annotated[bool, typer.Option("--wait", help="Follow a run that is going on to its end.")] = False,
    server: Server = None,
    data: Data = None,
    json: Json = False,
) -> None:
    """Show a run's results: all of them if it has ended, and otherwise those so far."""
    asyncio.run(_stats(check_id(run), wait, server, data, json))


async def _stats(run_id: str, wait: bool, server: str | None, data: Path | None, json: bool) -> None:
    async with connect(server, data) as link:
        results = await follow(link, run_id, lambda now: not wait and now.run.state == RUN_STATE_RUNNING)
        show(results, json, detailed=True)
