"""Handlers raise FlipdeckError and know nothing of status codes or shutdown.

Each is wrapped once, when it is registered; an interceptor would pay for the same work on every call.
"""

import asyncio
import inspect
from collections.abc import Callable, Mapping
from contextlib import aclosing
from typing import Any, NoReturn, TypeAlias

import grpc
import structlog

from flipdeck.errors import FlipdeckError, Unavailable
from flipdeck.runtime.status import abort

Context: TypeAlias = "grpc.aio.ServicerContext[Any, Any]"
Method: TypeAlias = "grpc.RpcMethodHandler[Any, Any]"
Behaviour: TypeAlias = Callable[[Any, Context], Any]

log = structlog.get_logger()


class Calls:
    """Wraps handlers, and keeps the open streams so that a stop can end them."""

    def __init__(self, stopping: asyncio.Event) -> None:
        self._stopping = stopping
        self._streams: set[asyncio.Task[Any]] = set()

    def wrap(self, name: str, method: Method) -> Method:
        kind = "_".join(
            "stream" if s else "unary" for s in (method.request_streaming, method.response_streaming)
        )
        behaviour = getattr(method, kind)
        if not (inspect.iscoroutinefunction(behaviour) or inspect.isasyncgenfunction(behaviour)):
            return method  # A generated placeholder, which answers UNIMPLEMENTED.
        wrapper = self._unary if kind == "unary_unary" else self._stream
        wrapped: Method = getattr(grpc, f"{kind}_rpc_method_handler")(
            wrapper(name, behaviour), method.request_deserializer, method.response_serializer
        )
        return wrapped

    def end_streams(self) -> None:
        for task in self._streams:
            task.cancel()

    def _unary(self, name: str, behaviour: Behaviour) -> Behaviour:
        async def call(request: Any, context: Context) -> Any:
            try:
                return await behaviour(request, context)
            except Exception as error:
                await _fail(name, context, error)

        return call

    def _stream(self, name: str, behaviour: Behaviour) -> Behaviour:
        yields = inspect.isasyncgenfunction(behaviour)

        async def call(request: Any, context: Context) -> Any:
            task = asyncio.current_task()
            assert task is not None
            self._streams.add(task)
            try:
                if self._stopping.is_set():
                    raise asyncio.CancelledError
                if not yields:
                    return await behaviour(request, context)
                async with aclosing(behaviour(request, context)) as responses:
                    async for response in responses:
                        await context.write(response)
            except asyncio.CancelledError:
                if not self._stopping.is_set():
                    raise
                await abort(context, Unavailable("STOPPING", "The server is stopping. Try again."))
            except Exception as error:
                await _fail(name, context, error)
            finally:
                self._streams.discard(task)
            return None

        return call


async def _fail(name: str, context: Context, error: Exception) -> NoReturn:
    if isinstance(error, grpc.aio.AbortError) or context.done():
        raise error
    if not isinstance(error, FlipdeckError):
        log.error("call failed", method=name, exc_info=error)
        error = FlipdeckError("INTERNAL", "The server failed. Its log has the cause.")
    await abort(context, error)


class Collector:
    """Stands in for a server, to learn the methods that a generated `add_…_to_server` function registers."""

    def __init__(self) -> None:
        self.services: dict[str, Mapping[str, Method]] = {}

    def add_registered_method_handlers(self, service: str, methods: Mapping[str, Method]) -> None:
        self.services[service] = methods

    def add_generic_rpc_handlers(self, _handlers: object) -> None:
        """The same methods again, in a form that cannot be listed."""
