"""Server-sent events that end cleanly, whether the source fails, the reader leaves or the service stops."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing

import grpc
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from flipdeck.errors import FlipdeckError, Unavailable
from flipdeck.runtime.tasks import cancel
from flipdeck.wire.status import error_from_rpc
from flipdeck_web.answers import END, error_event, refusal

Events = AsyncGenerator[bytes, None]

_HEADERS = [
    (b"content-type", b"text/event-stream"),
    (b"cache-control", b"no-store"),
    (b"x-accel-buffering", b"no"),
]
# A stream that is refused within this time gets an HTTP status; after it, an error event.
_OPENING_SECONDS = 0.5


class EventStream(Response):
    def __init__(self, events: Events, stopping: asyncio.Event) -> None:
        self._events = events
        self._stopping = stopping
        self._has_begun = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        sending = asyncio.create_task(self._send_all(send))
        waits = [sending, asyncio.create_task(_gone(receive)), asyncio.create_task(self._stopping.wait())]
        try:
            ended, _ = await asyncio.wait(waits, timeout=_OPENING_SECONDS, return_when="FIRST_COMPLETED")
            if not ended:
                await self._send(send, b": open\n\n")
                await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
            error = sending.result() if sending.done() else Unavailable("STOPPING", "The server is stopping.")
        finally:
            await cancel(*waits)
        if error and not self._has_begun:
            await refusal(None, error)(scope, receive, send)
        else:
            await self._send(send, error_event(error) if error else END, more=False)

    async def _send_all(self, send: Send) -> FlipdeckError | None:
        try:
            async with aclosing(self._events):
                async for event in self._events:
                    await self._send(send, event)
        except grpc.RpcError as error:
            return error_from_rpc(error)
        except FlipdeckError as error:
            return error
        return None

    async def _send(self, send: Send, body: bytes, more: bool = True) -> None:
        if not self._has_begun:
            self._has_begun = True
            await send({"type": "http.response.start", "status": 200, "headers": list(_HEADERS)})
        await send({"type": "http.response.body", "body": body, "more_body": more})


async def _gone(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
