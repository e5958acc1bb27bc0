"""Messages and refusals as JSON, and as server-sent events."""

import json
import math

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from flipdeck import errors
from flipdeck.errors import FlipdeckError
from flipdeck.wire.status import code_for

END = b"event: end\ndata: {}\n\n"

_STATUSES: dict[type[FlipdeckError], int] = {
    errors.BadInput: 400,
    errors.Unauthenticated: 401,
    errors.Forbidden: 403,
    errors.NotFound: 404,
    errors.NotNow: 409,
    errors.Conflict: 409,
    errors.Exhausted: 429,
    errors.Unavailable: 503,
}


def as_json(message: Message) -> bytes:
    fields = MessageToDict(
        message, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
    )
    return json.dumps(fields, separators=(",", ":")).encode()


def as_event(message: Message, event_id: int | None = None) -> bytes:
    return (b"id: %d\n" % event_id if event_id else b"") + b"data: " + as_json(message) + b"\n\n"


def _as_seen_by_a_visitor(error: FlipdeckError) -> FlipdeckError:
    """gRPC cancels the calls of a server that stops. The visitor cancelled nothing, and should try again."""
    if error.reason == "CANCELLED":
        return errors.Unavailable(error.reason, "The server stopped before it answered. Try again.")
    return error


def _body(error: FlipdeckError) -> dict[str, object]:
    return {"error": {"code": code_for(error).name, "reason": error.reason, "message": error.message}}


def error_event(error: FlipdeckError) -> bytes:
    return b"event: error\ndata: " + json.dumps(_body(_as_seen_by_a_visitor(error))).encode() + b"\n\n"


def refusal(_: Request | None, error: Exception) -> Response:
    assert isinstance(error, FlipdeckError)
    error = _as_seen_by_a_visitor(error)
    wait = error.retry_seconds if isinstance(error, errors.Exhausted) else 0
    headers = {"retry-after": str(math.ceil(wait))} if wait else None
    return JSONResponse(_body(error), _STATUSES.get(type(error), 500), headers)
