"""Errors on the wire: the class becomes the status code, and the reason rides in a google.rpc.ErrorInfo."""

from contextlib import suppress
from typing import Any, NoReturn

import grpc
from google.protobuf.message import DecodeError, Message
from google.rpc import error_details_pb2, status_pb2

from flipdeck import errors
from flipdeck.errors import FlipdeckError

DOMAIN = "flipdeck"
_DETAILS_KEY = "grpc-status-details-bin"
# A status travels in headers, and gRPC drops calls whose headers pass 8 KB.
_MAX_MESSAGE_BYTES = 1500
_CODES: dict[type[FlipdeckError], grpc.StatusCode] = {
    errors.BadInput: grpc.StatusCode.INVALID_ARGUMENT,
    errors.NotFound: grpc.StatusCode.NOT_FOUND,
    errors.NotNow: grpc.StatusCode.FAILED_PRECONDITION,
    errors.Conflict: grpc.StatusCode.ABORTED,
    errors.Unauthenticated: grpc.StatusCode.UNAUTHENTICATED,
    errors.Forbidden: grpc.StatusCode.PERMISSION_DENIED,
    errors.Exhausted: grpc.StatusCode.RESOURCE_EXHAUSTED,
    errors.Unavailable: grpc.StatusCode.UNAVAILABLE,
}


def code_for(error: FlipdeckError) -> grpc.StatusCode:
    return next((code for kind, code in _CODES.items() if isinstance(error, kind)), grpc.StatusCode.INTERNAL)


def error_with(code: int, reason: str, message: str, retry_seconds: float = 0) -> FlipdeckError:
    kind = next((kind for kind, known in _CODES.items() if known.value[0] == code), FlipdeckError)
    return (
        errors.Exhausted(reason, message, retry_seconds)
        if kind is errors.Exhausted
        else kind(reason, message)
    )


async def abort(context: grpc.aio.ServicerContext[Any, Any], error: FlipdeckError) -> NoReturn:
    """Ends the call with the error."""
    code = code_for(error)
    message = error.message.encode(errors="replace")[:_MAX_MESSAGE_BYTES].decode(errors="ignore")
    status = status_pb2.Status(code=code.value[0], message=message)
    status.details.add().Pack(error_details_pb2.ErrorInfo(reason=error.reason, domain=DOMAIN))
    if isinstance(error, errors.Exhausted) and error.retry_seconds:
        retry = error_details_pb2.RetryInfo()
        retry.retry_delay.FromMilliseconds(round(error.retry_seconds * 1000))
        status.details.add().Pack(retry)
    await context.abort(code, message, ((_DETAILS_KEY, status.SerializeToString()),))


def error_from_rpc(rpc_error: grpc.RpcError) -> FlipdeckError:
    """The error that the server raised. If gRPC itself failed the call, the reason is the code's name."""
    code, message = rpc_error.code(), rpc_error.details() or ""
    info, retry = error_details_pb2.ErrorInfo(), error_details_pb2.RetryInfo()
    _unpack_details(rpc_error, info, retry)
    reason = info.reason or None
    if reason is None and code is grpc.StatusCode.UNAVAILABLE:
        message = f"The server cannot be reached: {message}"
    elif reason is None and code is grpc.StatusCode.DEADLINE_EXCEEDED:
        return errors.Unavailable(code.name, "The server did not answer in time.")
    retry_seconds = retry.retry_delay.ToMilliseconds() / 1000
    return error_with(code.value[0], reason or code.name, message or code.name, retry_seconds)


def _unpack_details(rpc_error: grpc.RpcError, *wanted: Message) -> None:
    trailers: Any = rpc_error.trailing_metadata() or ()
    with suppress(DecodeError):
        for key, value in trailers:
            for detail in status_pb2.Status.FromString(value).details if key == _DETAILS_KEY else ():
                for message in wanted:
                    detail.Unpack(message)
