"""What commands share: the options that pick a server, the link to it, and JSON output."""

import json
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from flipdeck.errors import Unavailable

if TYPE_CHECKING:
    import grpc

CONNECT_SECONDS = 3
# The embedded stack is known to be there, but its table service may be restarting.
RESTART_SECONDS = 15

Server = Annotated[
    str | None,
    typer.Option(
        "--server",
        envvar="FLIPDECK_SERVER",
        metavar="HOST:PORT",
        help="Use this server instead of the embedded stack.",
    ),
]
Data = Annotated[
    Path | None,
    typer.Option(
        "--data",
        envvar="FLIPDECK_DATA",
        metavar="DIR",
        help="The embedded stack's folder; by default in your data folder.",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON alone on standard output.")]


def print_json(value: object) -> None:
    print(json.dumps(value), flush=True)


@dataclass(frozen=True)
class Link:
    channel: "grpc.aio.Channel"
    metadata: tuple[tuple[str, str], ...] = field(repr=False)


@asynccontextmanager
async def connect(server: str | None, data: Path | None, workers: int | None = None) -> AsyncIterator[Link]:
    """A link to `server`, or else to the embedded stack in `data`, with at least `workers` bot processes."""
    import asyncio

    from flipdeck.local.lease import lease
    from flipdeck.runtime.settings import Settings
    from flipdeck.wire.channels import open_channel

    settings = Settings.load()
    token, tls = settings.admin_token, settings.client_tls if server else False
    async with AsyncExitStack() as held:
        address = server or (await held.enter_async_context(lease(data, workers))).state.table
        channel = await held.enter_async_context(open_channel(address, tls))
        try:
            await asyncio.wait_for(channel.channel_ready(), CONNECT_SECONDS if server else RESTART_SECONDS)
        except TimeoutError:
            security = (
                "that it speaks TLS, with a certificate for that name which FLIPDECK_TLS_CA trusts"
                if tls
                else "whether it needs TLS (FLIPDECK_TLS=on, or FLIPDECK_TLS_CA)"
            )
            advice = (
                f"Check the address, and {security}. "
                "Or leave out --server and FLIPDECK_SERVER to use the embedded stack."
            )
            raise Unavailable(
                "SERVER_UNREACHABLE",
                f"Cannot reach a server at {address}. {advice if server else ''}".strip(),
            ) from None
        yield Link(channel, (("authorization", f"Bearer {token}"),) if token else ())
