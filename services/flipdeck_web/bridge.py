"""Every RPC as `POST /api/v1/Service/Method`, made from the descriptors, so that none is forgotten."""

import asyncio
import hashlib
import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import grpc
from google.protobuf.json_format import ParseDict, ParseError
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass
from starlette.requests import Request
from starlette.responses import Response

from flipdeck.errors import BadInput, Exhausted, NotFound, quoted
from flipdeck.runtime.settings import Settings
from flipdeck.runtime.tokens import ADMIN_ONLY, Metadata, admin_metadata, check_admin_token, token_in
from flipdeck.runtime.tracing import HEADER, Tracing, passed_on
from flipdeck.v1 import advice_pb2, bot_service_pb2, player_service_pb2, stats_service_pb2, table_service_pb2
from flipdeck.v1.table_service_pb2 import WatchRequest
from flipdeck.v1.table_service_pb2_grpc import TableServiceStub
from flipdeck.wire.status import answer_to
from flipdeck_web.answers import as_event, as_json
from flipdeck_web.credentials import Credentials
from flipdeck_web.gallery import Gallery
from flipdeck_web.lobby import SharedAnswers
from flipdeck_web.open_tables import OpenTables
from flipdeck_web.streams import Events, EventStream
from flipdeck_web.visitors import Visitors, visitor_of

# A request of 1 MiB, with its bytes in base64.
MOST_BODY_BYTES = 1_500_000
CALL_SECONDS = 60

M = TypeVar("M", bound=Message)

_FILES = (table_service_pb2, player_service_pb2, bot_service_pb2, stats_service_pb2, advice_pb2)
_OPENS_A_TABLE = frozenset({"CreateTable", "ForkTable", "QuickMatch", "Rematch"})
_COSTLY = _OPENS_A_TABLE | {
    "JoinTable",
    "ListTables",
    "PreviewTable",
    "UpdateMe",
    "ForgetMe",
    "ListMyTables",
    "GetLeaderboard",
}


@dataclass(frozen=True)
class _Rpc:
    request_type: type[Message]
    call: Any
    streams: bool


class Bridge:
    def __init__(
        self,
        channel: grpc.aio.Channel,
        settings: Settings,
        stopping: asyncio.Event,
        tracing: Tracing,
        visitors: Visitors,
        credentials: Credentials,
    ) -> None:
        self._credentials = credentials
        self._tracing = tracing
        self._settings = settings
        self._stopping = stopping
        self._gallery = Gallery(TableServiceStub(channel))
        self._visitors = visitors
        self._open_tables = OpenTables(
            TableServiceStub(channel), settings.visitor_tables, admin_metadata(settings)
        )
        self._lists = SharedAnswers()
        self._open_streams = 0
        self._rpcs: dict[tuple[str, str], _Rpc] = {}
        for service in (service for file in _FILES for service in file.DESCRIPTOR.services_by_name.values()):
            for method in (method for method in service.methods if not method.client_streaming):
                asks, answers = GetMessageClass(method.input_type), GetMessageClass(method.output_type)
                kind: Any = channel.unary_stream if method.server_streaming else channel.unary_unary
                call = kind(f"/{service.full_name}/{method.name}", asks.SerializeToString, answers.FromString)
                self._rpcs[service.name, method.name] = _Rpc(asks, call, method.server_streaming)

    async def post(self, request: Request) -> Response:
        service, method = request.path_params["service"], request.path_params["method"]
        if (rpc := self._rpcs.get((service, method))) is None:
            raise NotFound("UNKNOWN_METHOD", f"There is no method {quoted(f'{service}/{method}', 80)}.")
        if method in ADMIN_ONLY:
            # Checked here too: this may be the only service that listens beyond loopback.
            check_admin_token(self._settings, token_in(request.headers.get("authorization", "")))
        message = _filled(await _json_in(request), rpc.request_type())
        visitor, credential = visitor_of(request.scope), self._credentials.of(request, method)
        if isinstance(message, WatchRequest):
            return self._stream(self._gallery.watch(message, credential), visitor)
        if rpc.streams:
            return self._stream(_events(rpc, message, credential), visitor)

        def call() -> Any:
            timeout = None if credential and method in ADMIN_ONLY else CALL_SECONDS
            return rpc.call(message, metadata=passed_on(credential), timeout=timeout)

        with self._tracing.enter(f"POST /api/v1/{service}/{method}", request.headers.get(HEADER, "")):
            # `table` must see each credential, and an answer that took one is not for those who have none.
            if method == "ListTables" and not credential:
                # A digest, since a request can be large and is kept for a while.
                question = hashlib.sha256(message.SerializeToString()).digest()
                answer = await self._lists.get(question, lambda: self._answer(method, call, visitor))
            else:
                answer = await self._answer(method, call, visitor)
        return Response(answer, media_type="application/json")

    async def _answer(self, method: str, call: Callable[[], Awaitable[Any]], visitor: str | None) -> bytes:
        if method in _COSTLY:
            self._visitors.charge_costly(visitor)
        if visitor and method in _OPENS_A_TABLE:
            return as_json(await answer_to(self._open_tables.open(visitor, call)))
        return as_json(await answer_to(call()))

    async def spectate(self, request: Request) -> Response:
        """For a plain EventSource, which resumes by itself with Last-Event-ID."""
        after = request.headers.get("last-event-id") or request.query_params.get("after_version")
        fields = {"table_id": request.path_params["table_id"], "after_version": after}
        events = self._gallery.watch(_filled(fields, WatchRequest()), self._credentials.of(request))
        return self._stream(events, visitor_of(request.scope))

    def _stream(self, events: Events, visitor: str | None) -> Response:
        if self._open_streams >= self._settings.max_streams:
            raise Exhausted("TOO_MANY_STREAMS", "This server has as many streams open as it may.")
        return EventStream(self._counted(events, visitor), self._stopping)

    async def _counted(self, events: Events, visitor: str | None) -> Events:
        self._open_streams += 1
        try:
            async for event in events:
                yield event
        except grpc.RpcError as error:
            if error.code() is grpc.StatusCode.NOT_FOUND:
                self._visitors.charge_costly(visitor)
            raise
        finally:
            self._open_streams -= 1
            await events.aclose()


async def _events(rpc: _Rpc, message: Message, credential: Metadata) -> Events:
    call = rpc.call(message, metadata=credential)
    try:
        async for response in call:
            yield as_event(response)
    finally:
        call.cancel()


async def _json_in(request: Request) -> object:
    if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        raise BadInput("NOT_JSON", "Send the request as JSON, with Content-Type: application/json.")
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MOST_BODY_BYTES:
            raise BadInput("REQUEST_TOO_LARGE", "A request may have at most 1 MiB.")
    try:
        return json.loads(body or b"{}")
    except (ValueError, RecursionError) as error:
        raise BadInput("NOT_JSON", f"The request is not JSON: {error}.") from None


def _filled(fields: object, message: M) -> M:
    if not isinstance(fields, dict):
        raise BadInput("NOT_JSON", "The request must be a JSON object.")
    try:
        return ParseDict(fields, message)
    except (ParseError, ValueError, TypeError, OverflowError) as error:
        raise BadInput("BAD_REQUEST", " ".join(str(error).split())[:400]) from None
