"""A channel to a DNS name, which finds the name soon after it appears.

After each failed lookup gRPC waits longer, up to two minutes, and no option changes that. Yet a name is often
missing for a while: Kubernetes and Compose withdraw it when no replica is up. A new channel looks the name up
at once. So this one stands in for a real channel, and replaces it when it is used and can reach nobody.
"""

import asyncio
import time
from collections.abc import Callable
from typing import Any, Self
from weakref import WeakSet

import grpc

RENEW_SECONDS = 2.0
_POLL_SECONDS = 0.02


class NamedChannel(grpc.aio.Channel):
    def __init__(self, open_real: Callable[[], grpc.aio.Channel]) -> None:
        self._open_real = open_real
        # A replaced channel may still carry calls to a server that is stopping. It closes with the last.
        self._all: WeakSet[grpc.aio.Channel] = WeakSet()
        self._renew()

    def _renew(self) -> None:
        self._real, self._opened_at = self._open_real(), time.monotonic()
        self._all.add(self._real)

    def _current(self) -> grpc.aio.Channel:
        is_failing = self._real.get_state() is grpc.ChannelConnectivity.TRANSIENT_FAILURE
        if is_failing and time.monotonic() - self._opened_at > RENEW_SECONDS:
            self._renew()
        return self._real

    def _method(self, kind: str, *how: Any, **named: Any) -> Any:
        """Stubs keep what this returns, so it picks the real channel anew for each call."""

        def call(*request: Any, **options: Any) -> Any:
            real = self._current()
            started = getattr(real, kind)(*how, **named)(*request, **options)
            started.add_done_callback(lambda _: real)  # Keeps the channel alive until then.
            return started

        return call

    def unary_unary(self, *how: Any, **named: Any) -> Any:
        return self._method("unary_unary", *how, **named)

    def unary_stream(self, *how: Any, **named: Any) -> Any:
        return self._method("unary_stream", *how, **named)

    def stream_unary(self, *how: Any, **named: Any) -> Any:
        return self._method("stream_unary", *how, **named)

    def stream_stream(self, *how: Any, **named: Any) -> Any:
        return self._method("stream_stream", *how, **named)

    def get_state(self, try_to_connect: bool = False) -> grpc.ChannelConnectivity:
        return self._current().get_state(try_to_connect)

    async def wait_for_state_change(self, last_observed_state: grpc.ChannelConnectivity) -> None:
        # Polls, because the real channel's own wait would not see it replaced.
        while self.get_state() is last_observed_state:
            await asyncio.sleep(_POLL_SECONDS)

    async def channel_ready(self) -> None:
        while (state := self.get_state(try_to_connect=True)) is not grpc.ChannelConnectivity.READY:
            await self.wait_for_state_change(state)

    async def close(self, grace: float | None = None) -> None:
        for channel in list(self._all):
            await channel.close(grace)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()
