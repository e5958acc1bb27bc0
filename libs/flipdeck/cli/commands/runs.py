"""`flipdeck runs`: lists, cancels and deletes runs. Options may come before or after the action."""

import asyncio
from collections import Counter
from datetime import UTC
from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from flipdeck.cli.common import Data, Json, Link, Server, connect, print_json
from flipdeck.cli.output.results_json import run_json, state_of
from flipdeck.cli.output.results_view import STATE_STYLES, plain_table, terminal
from flipdeck.cli.retry import call
from flipdeck.errors import BadInput, unknown
from flipdeck.ids import check_id
from flipdeck.text import plain
from flipdeck.v1.bot_service_pb2 import CancelRunRequest, DeleteRunRequest, ListRunsRequest
from flipdeck.v1.bot_service_pb2_grpc import BotServiceStub
from flipdeck.v1.run_pb2 import Run

ACTIONS = ("list", "cancel", "delete")
_PAGE = 500


def command(
    action: Annotated[str, typer.Argument(metavar="[list|cancel|delete]", show_default=False)] = "list",
    run: Annotated[str | None, typer.Argument(metavar="[RUN]", help="The run to cancel or delete.")] = None,
    server: Server = None,
    data: Data = None,
    json: Json = False,
) -> None:
    """List runs, newest first; cancel one and keep its games; or delete one with its games, for good."""
    if action not in ACTIONS:
        raise unknown("action", action, ACTIONS)
    if action == "list" and run is not None:
        raise BadInput("BAD_ARGUMENTS", "`flipdeck runs list` takes no run. To see one: flipdeck stats RUN")
    if action != "list" and run is None:
        raise BadInput("BAD_ARGUMENTS", f"Name the run: flipdeck runs {action} RUN")
    asyncio.run(_runs(action, "" if run is None else check_id(run), server, data, json))


async def _runs(action: str, run_id: str, server: str | None, data: Path | None, json: bool) -> None:
    async with connect(server, data) as link:
        if action == "list":
            await _list(link, json)
        else:
            await (_cancel if action == "cancel" else _delete)(link, run_id, json)


async def _list(link: Link, json: bool) -> None:
    runs: list[Run] = []
    request = ListRunsRequest(page_size=_PAGE)
    while True:
        page = await call(link, BotServiceStub(link.channel).ListRuns, request)
        runs += page.runs
        request.page_token = page.next_page_token
        if not page.next_page_token:
            break
    if json:
        print_json({"runs": [run_json(run) for run in runs]})
    elif runs:
        _print_table(runs)
    else:
        print("There are no runs. Start one with `flipdeck arena`.")


async def _cancel(link: Link, run_id: str, json: bool) -> None:
    run = (await call(link, BotServiceStub(link.channel).CancelRun, CancelRunRequest(run_id=run_id))).run
    if json:
        print_json(run_json(run))
    elif state_of(run) == "cancelled":
        print(f"Run {run_id} is cancelled. The games played so far are kept.")
    else:
        print(f"Run {run_id} had already {state_of(run)}.")


async def _delete(link: Link, run_id: str, json: bool) -> None:
    await call(link, BotServiceStub(link.channel).DeleteRun, DeleteRunRequest(run_id=run_id), timeout=None)
    if json:
        print_json({"run": run_id, "state": "deleted"})
    else:
        print(f"Run {run_id} is deleted.")


def _print_table(runs: list[Run]) -> None:
    table = plain_table()
    for label in ("Run", "Started", "State", "Game"):
        table.add_column(label, no_wrap=True)
    table.add_column("Games", justify="right", no_wrap=True)
    table.add_column("Bots", overflow="fold")
    for run in runs:
        bots = (name if seats == 1 else f"{name} ({seats})" for name, seats in Counter(run.bots).items())
        table.add_row(
            Text(plain(run.id), "bold"),
            f"{run.start_time.ToDatetime(UTC).astimezone():%Y-%m-%d %H:%M}",
            Text(state_of(run), STATE_STYLES.get(state_of(run), "")),
            plain(run.game),
            f"{run.games:,}",
            plain(", ".join(bots)),
        )
    terminal().print(table)
