"""`flipdeck rebuild`: computes all results again from the log."""

import asyncio
from pathlib import Path

from flipdeck.cli.common import Data, Json, Server, connect, print_json
from flipdeck.cli.output.results_view import terminal
from flipdeck.cli.retry import call
from flipdeck.cli.units import counted, duration
from flipdeck.v1.stats_service_pb2 import RebuildRequest
from flipdeck.v1.stats_service_pb2_grpc import StatsServiceStub


def command(server: Server = None, data: Data = None, json: Json = False) -> None:
    """Compute all results again from the log. The old ones are served until the new ones are ready."""
    asyncio.run(_rebuild(server, data, json))


async def _rebuild(server: str | None, data: Path | None, json: bool) -> None:
    async with connect(server, data) as link:
        with terminal(stderr=True).status("Reading the log"):
            read = await call(link, StatsServiceStub(link.channel).Rebuild, RebuildRequest(), timeout=None)
        if json:
            print_json({"events": read.events, "games": read.games, "seconds": read.seconds})
        else:
            source = f"{counted(read.events, 'event')} of {counted(read.games, 'game')}"
            print(f"Rebuilt all results from {source} in {duration(read.seconds)}.")
