"""`flipdeck load`: asks the bot service to keep tables playing, follows its reports, and audits the log."""

import asyncio
from contextlib import suppress
from typing import Annotated, Any, Literal

import typer

from flipdeck.cli.common import Data, Json, Rule, Server, connect, print_json
from flipdeck.cli.interrupt import catch_interrupt, when_interrupted
from flipdeck.cli.output.load_report import failures_of, progress, results_of, show
from flipdeck.cli.units import parse_rules
from flipdeck.client.operator import OperatorClient
from flipdeck.errors import BadInput, FlipdeckError
from flipdeck.runtime.tasks import running
from flipdeck.v1 import load_service_pb2 as api
from flipdeck.v1.table_pb2 import TableSettings

_MOST = 2**31
_LAG_SECONDS = 1.0


def _option(help: str, metavar: str = "N") -> Any:
    return typer.Option(help=help, metavar=metavar, min=0, max=_MOST)


async def command(
    tables: Annotated[int, _option("Tables to keep playing.")] = 200,
    clients: Annotated[
        Literal["batched", "apps"],
        typer.Option(help="Bots on a few streams, or people with a credential, a Watch and single moves."),
    ] = "batched",
    people: Annotated[
        int | None, _option("With apps: people at each table; by default all but one seat.")
    ] = None,
    think: Annotated[float | None, _option("With apps: seconds to choose a move; by default 1.", "S")] = None,
    seconds: Annotated[float, _option("How long to measure for.", "S")] = 10,
    rate: Annotated[float, _option("Moves a second in all; 0 is flat out.")] = 0,
    ramp: Annotated[
        float | None, _option("Seconds over which the tables open, before measuring.", "S")
    ] = None,
    game: Annotated[str, typer.Option(metavar="G", help="The game.")] = "",
    seats: Annotated[int, _option("Seats at each table.")] = 4,
    bots: Annotated[
        str, typer.Option(metavar="A,B,…", help="Who plays; by default the game's usual bots.")
    ] = "",
    rule: Rule = None,
    spectators: Annotated[int, _option("Watchers of each table.")] = 0,
    turn_seconds: Annotated[float | None, _option("The tables' turn timer.", "S")] = None,
    finish: Annotated[bool, typer.Option("--finish", help="Play the last games to their end.")] = False,
    keep: Annotated[bool, typer.Option("--keep", help="Keep the games, instead of deleting them.")] = False,
    delete: Annotated[str, typer.Option(metavar="ID", help="Only delete a test that was kept.")] = "",
    min_rate: Annotated[float | None, _option("Exit 1 below this many moves a second.")] = None,
    max_p99_ms: Annotated[float | None, _option("Exit 1 if p99 is above this.", "MS")] = None,
    max_errors: Annotated[int | None, _option("Exit 1 above this many errors.")] = None,
    server: Server = None,
    data: Data = None,
    json: Json = False,
) -> None:
    """Keep live tables playing through the real gRPC path, then audit them. Ctrl-C ends it early.

    Exits 1 if a move was lost or doubled, or a threshold is not met.
    """
    settings = TableSettings(
        game=game,
        seats=seats,
        rules=parse_rules(rule or []),
        bots=[name for name in bots.split(",") if name.strip()],
        turn_seconds=turn_seconds,
    )
    plan = api.LoadPlan(
        tables=tables,
        seconds=seconds,
        ramp_seconds=ramp,
        rate=rate,
        spectators=spectators,
        settings=settings,
        finish=finish,
        clients=api.LOAD_CLIENTS_APPS if clients == "apps" else api.LOAD_CLIENTS_BATCHED,
        people=people,
        think_seconds=think,
    )
    if not seats:
        raise BadInput("BAD_NUMBER", "--seats must be at least 1.")
    async with connect(server, data) as client:
        if delete:
            # Unlike deleting, stopping says so if there is no such test.
            await client.stop_load(delete)
            await client.delete_load(delete)
            return
        results = await _load(client, plan, keep)
    results["failures"] = failures_of(results, min_rate, max_p99_ms, max_errors)
    (print_json if json else show)(results)
    for failure in results["failures"]:
        typer.echo(f"Failed: {failure}", err=True)
    raise typer.Exit(1 if results["failures"] else 0)


async def _load(client: OperatorClient, plan: api.LoadPlan, keep: bool) -> dict[str, Any]:
    interrupted = catch_interrupt()
    load_id = (await client.start_load(plan)).id
    lags = [0.0]
    async with (
        when_interrupted(interrupted, lambda: client.stop_load(load_id)),
        running(_sample_lag(client, lags)),
    ):
        with progress() as report:
            async for seen in client.watch_load(load_id):
                report(seen, lags[-1])
    typer.echo(f"Auditing {seen.acknowledged:,} moves…", err=True)
    audit = await client.audit_load(load_id)
    # Games that fail the audit are the evidence.
    kept = keep or bool(audit.lost or audit.duplicated)
    if not kept:
        await client.delete_load(load_id)
    return results_of(seen, audit, max(lags), kept)


async def _sample_lag(client: OperatorClient, lags: list[float]) -> None:
    while True:
        await asyncio.sleep(_LAG_SECONDS)
        with suppress(FlipdeckError):
            lags.append((await client.projection_lags()).get("load", 0.0))
