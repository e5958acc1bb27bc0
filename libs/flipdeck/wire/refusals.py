"""Converts errors to and from Refusal messages, by which one command fails while its Play stream goes on."""

from flipdeck.errors import Exhausted, FlipdeckError
from flipdeck.v1.table_service_pb2 import Refusal
from flipdeck.wire.status import code_for, error_with


def refusal_for(error: FlipdeckError) -> Refusal:
    retry_seconds = error.retry_seconds if isinstance(error, Exhausted) else 0
    return Refusal(
        code=code_for(error).value[0], reason=error.reason, message=error.message, retry_seconds=retry_seconds
    )


def error_from_refusal(refusal: Refusal) -> FlipdeckError:
    return error_with(refusal.code, refusal.reason, refusal.message, refusal.retry_seconds)
