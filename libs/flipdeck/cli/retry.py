"""Calls over a command's link that ride out a restart of any service. Each is safe to repeat."""

from collections.abc import AsyncGenerator, Awaitable, Callable
from typing import TypeVar

from flipdeck.cli.common import Link
from flipdeck.client.transport import Transport
from flipdeck.v1.stats_service_pb2 import RunResults

T = TypeVar("T")

CALL_SECONDS = 30.0


async def call(
    link: Link, method: Callable[..., Awaitable[T]], request: object, timeout: float | None = CALL_SECONDS
) -> T:
    return await _transport(link).call(lambda _: method, request, timeout=timeout)


def watch_results(link: Link, run_id: str) -> AsyncGenerator[RunResults, None]:
    return _transport(link).watch_results(run_id)


def _transport(link: Link) -> Transport:
    return Transport({"": link.channel}, link.metadata)
