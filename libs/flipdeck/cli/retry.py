"""Calls that ride out a restart of any service. Each is safe to repeat."""

import asyncio
import time
from collections.abc import AsyncGenerator, Awaitable, Callable
from typing import Any, TypeVar

import grpc

from flipdeck.cli.common import Link
from flipdeck.v1.stats_service_pb2 import RunResults, WatchRunResultsRequest
from flipdeck.v1.stats_service_pb2_grpc import StatsServiceStub

T = TypeVar("T")

CALL_SECONDS = 30.0
# A server that has not answered yet may be the wrong one; one that has is worth a longer wait.
FIRST_PATIENCE_SECONDS = 15.0
LATER_PATIENCE_SECONDS = 120.0
_PAUSE_SECONDS = 0.2
_PASSING = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.DEADLINE_EXCEEDED, grpc.StatusCode.CANCELLED)


class _Patience:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._first_failure: float | None = None

    async def bear(self, error: grpc.aio.AioRpcError) -> None:
        """Pauses if the call is worth making again, and raises the error if not."""
        self._first_failure = self._first_failure or time.monotonic()
        if error.code() not in _PASSING or time.monotonic() - self._first_failure > self._seconds:
            raise error
        await asyncio.sleep(_PAUSE_SECONDS)


async def call(
    link: Link, method: Callable[..., Awaitable[T]], request: object, timeout: float | None = CALL_SECONDS
) -> T:
    patience = _Patience(FIRST_PATIENCE_SECONDS)
    while True:
        try:
            return await method(request, metadata=link.metadata, timeout=timeout)
        except grpc.aio.AioRpcError as error:
            await patience.bear(error)


async def watch_results(link: Link, run_id: str) -> AsyncGenerator[RunResults, None]:
    """A run's results as they change, until they are complete."""
    stats: Any = StatsServiceStub(link.channel)
    patience = _Patience(FIRST_PATIENCE_SECONDS)
    while True:
        stream = stats.WatchRunResults(WatchRunResultsRequest(run_id=run_id), metadata=link.metadata)
        try:
            async for response in stream:
                patience = _Patience(LATER_PATIENCE_SECONDS)
                yield response.results
                if response.results.complete:
                    return
        except grpc.aio.AioRpcError as error:
            await patience.bear(error)
        finally:
            stream.cancel()
