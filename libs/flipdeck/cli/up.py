"""`flipdeck up`: holds the embedded stack until interrupted."""

import asyncio
import signal
from pathlib import Path
from typing import Annotated

import typer

from flipdeck.cli.common import Data, Json, print_json
from flipdeck.errors import Unavailable
from flipdeck.local.lease import Lease, lease
from flipdeck.runtime.addresses import redact

Workers = Annotated[
    int | None, typer.Option(metavar="K", help="Bot processes; by default one for each core, up to 8.")
]


def command(data: Data = None, workers: Workers = None, json: Json = False) -> None:
    """Run NATS, Postgres and the services on loopback until interrupted. Other commands join them."""
    asyncio.run(_up(data, workers, json))


async def _up(data: Path | None, workers: int | None, json: bool) -> None:
    task = asyncio.current_task()
    assert task is not None
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, task.cancel)
    try:
        async with lease(data, workers, web=1) as held:
            _announce(held, json)
            await held.lost()
            raise Unavailable("STACK_STOPPED", f"The stack was stopped. Its logs are in {held.folder.logs}.")
    except asyncio.CancelledError:
        pass  # A signal is how this command is meant to end.


def _announce(held: Lease, json: bool) -> None:
    state = held.state
    places = {name: getattr(state, name) for name in ("web", "table", "bot", "stats", "nats", "postgres")}
    places["data"] = str(held.folder.path)
    if json:
        print_json(places | {"pids": state.pids, "supervisor": state.supervisor})
        return
    print(f"Flipdeck is up. Open {state.web} to play. gRPC clients connect to {state.table}.\n")
    for name, place in places.items():
        print(f"  {name:<9} {redact(place)}")
    print("\nCtrl-C stops it.", flush=True)
