"""Which failures pass by themselves, and how long to wait for that."""

import asyncio
import random
import time

import grpc

from flipdeck.errors import Exhausted
from flipdeck.wire.status import error_from_rpc

# A server that has not answered yet may be the wrong one; one that has is worth a longer wait.
FIRST_PATIENCE_SECONDS = 15.0
PATIENCE_SECONDS = 120.0

_FIRST_PAUSE_SECONDS = 0.05
_LONGEST_PAUSE_SECONDS = 2.0
# A server that is stopping cancels its calls.
_OUTAGES = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.DEADLINE_EXCEEDED, grpc.StatusCode.CANCELLED)


def is_outage(error: grpc.RpcError) -> bool:
    return error.code() in _OUTAGES


class Backoff:
    """One run of failures. Pauses double, and are jittered so that clients do not all return at once."""

    def __init__(self, patience: float) -> None:
        self._patience = patience
        self._first_failure: float | None = None
        self._pause = _FIRST_PAUSE_SECONDS

    async def bear(self, rpc_error: grpc.RpcError) -> None:
        """Pauses if the call is worth making again, and raises a FlipdeckError if not."""
        error, now = error_from_rpc(rpc_error), time.monotonic()
        self._first_failure = self._first_failure or now
        hint = error.retry_seconds if isinstance(error, Exhausted) else 0
        if not (hint or is_outage(rpc_error)) or now - self._first_failure >= self._patience:
            raise error from None
        await asyncio.sleep(hint + random.uniform(self._pause / 2, self._pause))
        self._pause = min(self._pause * 2, _LONGEST_PAUSE_SECONDS)
