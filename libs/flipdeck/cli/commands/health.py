"""`flipdeck health`: a probe for containers, so that the image needs no other tool."""

import asyncio
from contextlib import closing
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException
from typing import Annotated, Any

import grpc
import typer
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

from flipdeck.runtime.settings import Settings
from flipdeck.wire.addresses import split_address
from flipdeck.wire.channels import open_channel

PATIENCE_SECONDS = 3
_WEB = "http://"


def command(
    address: Annotated[
        str, typer.Argument(help="HOST:PORT of table, bot or stats; http://HOST:PORT of web.")
    ],
) -> None:
    """Ask a service whether it is serving. The exit status is 0 if it is, and 1 if not."""
    if address.startswith(_WEB):
        serving = _web_is_serving(address.removeprefix(_WEB).removesuffix("/healthz").rstrip("/"))
    else:
        serving = asyncio.run(_is_serving(address))
    print("serving" if serving else "not serving")
    raise typer.Exit(0 if serving else 1)


async def _is_serving(address: str) -> bool:
    async with open_channel(address, Settings.load().client_tls) as channel:
        health: Any = HealthStub(channel)
        try:
            answer = await health.Check(HealthCheckRequest(), timeout=PATIENCE_SECONDS)
        except grpc.RpcError:
            return False
    return bool(answer.status == HealthCheckResponse.SERVING)


def _web_is_serving(address: str) -> bool:
    with closing(HTTPConnection(*split_address(address), timeout=PATIENCE_SECONDS)) as connection:
        try:
            connection.request("GET", "/healthz")
            return connection.getresponse().status == HTTPStatus.OK
        except (OSError, HTTPException, UnicodeError):
            return False
