"""Carries calls to replicas, and repeats them until they are answered.

Each table ranks the replicas by a hash, so all of its players meet at the one that has it in memory.
A replica that fails goes to the back for a while.
"""

import asyncio
import time
from collections.abc import AsyncGenerator, Awaitable, Callable, Mapping
from contextlib import aclosing
from hashlib import blake2b
from typing import Any, TypeVar

import grpc

from flipdeck.client.retry import FIRST_PATIENCE_SECONDS, PATIENCE_SECONDS, Backoff, is_outage
from flipdeck.client.tracing import traced
from flipdeck.v1.advice_pb2_grpc import AdviceServiceStub
from flipdeck.v1.bot_service_pb2_grpc import BotServiceStub
from flipdeck.v1.stats_service_pb2 import RunResults, WatchRunResultsRequest
from flipdeck.v1.stats_service_pb2_grpc import StatsServiceStub
from flipdeck.v1.table_pb2 import PHASE_ABANDONED, PHASE_FINISHED, Update
from flipdeck.v1.table_service_pb2 import GetTableRequest, WatchRequest
from flipdeck.v1.table_service_pb2_grpc import TableServiceStub

T = TypeVar("T")
Metadata = tuple[tuple[str, str], ...]

CALL_SECONDS = 10.0
# Three heartbeats.
SILENCE_SECONDS = 15.0
_SHUN_SECONDS = 30.0


def is_closed(update: Update) -> bool:
    return update.table.phase in (PHASE_FINISHED, PHASE_ABANDONED)


class Replica:
    def __init__(self, name: str, channel: grpc.aio.Channel) -> None:
        self.name = name
        self.channel = channel
        self.tables = TableServiceStub(channel)
        self.bots = BotServiceStub(channel)
        self.advice = AdviceServiceStub(channel)
        self.stats = StatsServiceStub(channel)
        self.shunned_until = 0.0


class Transport:
    def __init__(
        self, channels: Mapping[str, grpc.aio.Channel], metadata: Metadata = (), patience: float | None = None
    ) -> None:
        self.replicas = [Replica(name, channel) for name, channel in channels.items()]
        self._metadata = metadata
        self._patience = patience
        self._answered = False

    def replica_for(self, key: str) -> Replica:
        now = time.monotonic()
        return min(
            self.replicas,
            key=lambda r: (max(r.shunned_until, now), blake2b(f"{key} {r.name}".encode()).digest()),
        )

    async def call(
        self,
        method: Callable[[Replica], Callable[..., Awaitable[T]]],
        request: object,
        key: str = "",
        timeout: float | None = CALL_SECONDS,
    ) -> T:
        """Calls with the same `key` go to the same replica."""
        backoff = self._backoff()
        with traced(request) as parent:
            while True:
                replica = self.replica_for(key)
                try:
                    response = await method(replica)(
                        request, metadata=self._metadata + parent, timeout=timeout
                    )
                except grpc.RpcError as error:
                    await self._failed(replica, error, backoff)
                else:
                    self._answered = True
                    return response

    async def get_table(self, request: GetTableRequest) -> Update:
        timeout = CALL_SECONDS + request.wait_seconds
        return (await self.call(lambda r: r.tables.GetTable, request, request.table_id, timeout)).update

    async def watch_table(self, request: WatchRequest) -> AsyncGenerator[Update, None]:
        """Every version once and in order, until the table closes. It moves `request` along as it goes."""
        responses = self._stream(lambda r: r.tables.Watch, request, request.table_id, SILENCE_SECONDS)
        async with aclosing(responses):
            async for response in responses:
                if response is None:
                    # Either the table had closed before the watch began, or the server is stopping.
                    latest = await self.get_table(GetTableRequest(table_id=request.table_id))
                    if is_closed(latest) and latest.version <= request.after_version:
                        return
                elif response.HasField("update"):
                    request.after_version = response.update.version
                    closed = is_closed(response.update)
                    yield response.update
                    if closed:
                        return

    async def watch_results(self, run_id: str) -> AsyncGenerator[RunResults, None]:
        """A run's results as they change, until they are complete."""
        request = WatchRunResultsRequest(run_id=run_id)
        async with aclosing(self._stream(lambda r: r.stats.WatchRunResults, request, run_id)) as responses:
            async for response in responses:
                if response is not None:
                    yield response.results
                    if response.results.complete:
                        return

    async def _stream(
        self, method: Callable[[Replica], Any], request: object, key: str, silence: float | None = None
    ) -> AsyncGenerator[Any, None]:
        """Opens the stream again whenever it breaks, falls silent or ends. None marks an orderly end."""
        backoff = self._backoff()
        while True:
            replica = self.replica_for(key)
            stream = method(replica)(request, metadata=self._metadata)
            try:
                while (response := await _read(stream, silence)) is not grpc.aio.EOF:
                    self._answered = True
                    backoff = self._backoff()
                    yield response
                yield None
                raise _outage(grpc.StatusCode.UNAVAILABLE, "it ended the stream early.")
            except grpc.RpcError as error:
                await self._failed(replica, error, backoff)
            finally:
                stream.cancel()

    def _backoff(self) -> Backoff:
        usual = PATIENCE_SECONDS if self._answered else FIRST_PATIENCE_SECONDS
        return Backoff(usual if self._patience is None else self._patience)

    async def _failed(self, replica: Replica, error: grpc.RpcError, backoff: Backoff) -> None:
        if is_outage(error):
            replica.shunned_until = time.monotonic() + _SHUN_SECONDS
        await backoff.bear(error)


async def _read(stream: Any, silence: float | None) -> Any:
    try:
        async with asyncio.timeout(silence):
            return await stream.read()
    except TimeoutError:
        raise _outage(grpc.StatusCode.DEADLINE_EXCEEDED, "") from None


def _outage(code: grpc.StatusCode, details: str) -> grpc.aio.AioRpcError:
    return grpc.aio.AioRpcError(code, grpc.aio.Metadata(), grpc.aio.Metadata(), details, None)
