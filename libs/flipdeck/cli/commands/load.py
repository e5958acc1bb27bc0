"""flipdeck load"""

import asyncio
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import grpc
import typer

from flipdeck.cli.common import Data, Json, Link, Server, connect, print_json
from flipdeck.cli.interrupt import catch_interrupt
from flipdeck.cli.output.load_report import Thresholds, progress, results_of, show
from flipdeck.cli.retry import call
from flipdeck.cli.units import parse_rules
from flipdeck.client.retry import PATIENCE_SECONDS, Backoff
from flipdeck.errors import BadInput
from flipdeck.v1 import load_service_pb2 as api
from flipdeck.v1.audit_service_pb2 import AuditLoadRequest, GetProjectionLagRequest
from flipdeck.v1.audit_service_pb2_grpc import AuditServiceStub
from flipdeck.v1.load_service_pb2_grpc import LoadServiceStub
from flipdeck.v1.table_pb2 import TableSettings

_MOST = 2**31
_AUDIT_SECONDS = 3600
_LAG_SECONDS = 1.0


def _option(help: str, metavar: str = "N") -> Any:
    return typer.Option(help=help, metavar=metavar, min=0, max=_MOST)


def command(
    tables: Annotated[int, _option("Tables to keep playing.")] = 200,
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
    rule: Annotated[list[str] | None, typer.Option(metavar="K=V", help="A rule. Repeat for more.")] = None,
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
    )
    if not seats:
        raise BadInput("BAD_NUMBER", "--seats must be at least 1.")
    if delete:
        asyncio.run(_delete(delete, server, data))
        return
    results = asyncio.run(_load(plan, keep, server, data))
    results["failures"] = Thresholds(min_rate, max_p99_ms, max_errors).failures(results)
    (print_json if json else show)(results)
    for failure in results["failures"]:
        typer.echo(f"Failed: {failure}", err=True)
    raise typer.Exit(1 if results["failures"] else 0)


async def _delete(load_id: str, server: str | None, data: Path | None) -> None:
    async with connect(server, data) as link:
        loads = LoadServiceStub(link.channel)
        # Unlike deleting, stopping says so if there is no such test.
        await call(link, loads.StopLoad, api.StopLoadRequest(load_id=load_id))
        await call(link, loads.DeleteLoad, api.DeleteLoadRequest(load_id=load_id), _AUDIT_SECONDS)


async def _load(plan: api.LoadPlan, keep: bool, server: str | None, data: Path | None) -> dict[str, Any]:
    async with connect(server, data) as link:
        loads, interrupted = LoadServiceStub(link.channel), catch_interrupt()
        load_id = (
            await call(link, loads.StartLoad, api.StartLoadRequest(plan=plan, request_id=secrets.token_hex()))
        ).load.id
        lags = [0.0]

        async def stop_when_asked() -> None:
            await interrupted.wait()
            await call(link, loads.StopLoad, api.StopLoadRequest(load_id=load_id))

        async with asyncio.TaskGroup() as tasks:
            helpers = tasks.create_task(stop_when_asked()), tasks.create_task(_sample_lag(link, lags))
            last = await _follow(link, load_id, lags)
            for helper in helpers:
                helper.cancel()
        typer.echo(f"Auditing {last.acknowledged:,} moves…", err=True)
        audit = await call(
            link, AuditServiceStub(link.channel).AuditLoad, AuditLoadRequest(load_id=load_id), _AUDIT_SECONDS
        )
        # Games that fail the audit are the evidence.
        kept = keep or bool(audit.lost or audit.duplicated)
        if not kept:
            await call(link, loads.DeleteLoad, api.DeleteLoadRequest(load_id=load_id), _AUDIT_SECONDS)
    return results_of(last, audit, max(lags), kept)


async def _follow(link: Link, load_id: str, lags: list[float]) -> api.WatchLoadResponse:
    backoff = Backoff(PATIENCE_SECONDS)
    with progress() as report:
        while True:
            try:
                async for response in LoadServiceStub(link.channel).WatchLoad(
                    api.WatchLoadRequest(load_id=load_id)
                ):
                    backoff = Backoff(PATIENCE_SECONDS)
                    report(response, lags[-1])
                    if response.complete:
                        return response
            except grpc.RpcError as error:
                await backoff.bear(error)


async def _sample_lag(link: Link, lags: list[float]) -> None:
    while True:
        await asyncio.sleep(_LAG_SECONDS)
        with suppress(grpc.RpcError):
            answer = await AuditServiceStub(link.channel).GetProjectionLag(
                GetProjectionLagRequest(), timeout=10
            )
            lags += [lag.seconds for lag in answer.projections if lag.name == "load"]
