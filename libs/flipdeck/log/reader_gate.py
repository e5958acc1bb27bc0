"""Passes the read-only NATS user's requests on to JetStream, if `reader_rules` allows them.

A request keeps its reply subject, so events go from NATS straight to the reader. The gate holds no state,
and any number of replicas share its work.
"""

import asyncio
import json
import re
from contextlib import suppress

from nats.aio.msg import Msg
from nats.errors import Error as NatsError

from flipdeck.errors import Exhausted, FlipdeckError
from flipdeck.log.client import LastingClient
from flipdeck.log.reader_rules import (
    API_PREFIX,
    CHECKED_ACKS,
    INBOX_PREFIX,
    NAME_PREFIX,
    STREAM,
    Request,
    checked,
)
from flipdeck.log.stream import REQUEST_SECONDS

MOST_CONSUMERS = 64
MOST_REQUEST_BYTES = 4096

_PLAIN_SUBJECT = re.compile(rb"[!-~]{0,512}")
_GATE_SUBJECTS = f"{API_PREFIX}.".encode()
_BAD_REQUEST = {"code": 400, "err_code": 10003}


class ReaderGate(LastingClient):
    """A connection of its own, so that a flood from a reader cannot crowd out a service's messages."""

    def __init__(self) -> None:
        super().__init__()
        self._creations: asyncio.Queue[tuple[Request, str]] = asyncio.Queue(4 * MOST_CONSUMERS)

    async def run(self) -> None:
        requests = await self.subscribe(f"{API_PREFIX}.>", queue="gate", cb=self._pass_on)
        try:
            # One at a time, so that the count of consumers is right, and aside, so that no pull waits.
            while True:
                request, reply = await self._creations.get()
                # If NATS does not answer, the reader times out as it would have with no gate.
                with suppress(NatsError, TimeoutError):
                    await self.publish(reply, await self._create(request))
        finally:
            with suppress(NatsError):
                await requests.unsubscribe()

    async def _pass_on(self, message: Msg) -> None:
        reply = message.reply if message.reply.startswith(f"{INBOX_PREFIX}.") else ""
        try:
            request = checked(message.subject, message.data)
        except FlipdeckError as refusal:
            if reply:
                await self.publish(reply, _error(refusal))
            return
        if request.subject.startswith(CHECKED_ACKS):
            # The services' own user acknowledges the feed here too, and may wait for the empty answer.
            own_inbox = message.reply if message.reply.startswith("_INBOX.") else ""
            await self.publish(request.subject, request.data, reply or own_inbox)
        elif reply and request.consumer:
            with suppress(asyncio.QueueFull):
                self._creations.put_nowait((request, reply))
        elif reply:
            await self.publish(request.subject, request.data, reply)

    async def _create(self, request: Request) -> bytes:
        listing = await self.request(f"$JS.API.CONSUMER.NAMES.{STREAM}", b"", REQUEST_SECONDS)
        if "error" in (answer := json.loads(listing.data)):
            return listing.data
        others = {name for name in answer["consumers"] or () if name.startswith(NAME_PREFIX)}
        if request.consumer not in others and len(others) >= MOST_CONSUMERS:
            message = f"The read-only user has {MOST_CONSUMERS} consumers, which is its limit. Delete one."
            return _error(Exhausted("TOO_MANY_CONSUMERS", message))
        return (await self.request(request.subject, request.data, REQUEST_SECONDS)).data

    async def _process_msg(self, sid: int, subject: bytes, reply: bytes, data: bytes, headers: bytes) -> None:
        """Drops what nats-py could not decode, since it would then stop reading from NATS."""
        if not subject.startswith(_GATE_SUBJECTS):
            await super()._process_msg(sid, subject, reply, data, headers)
        elif len(data) <= MOST_REQUEST_BYTES and _PLAIN_SUBJECT.fullmatch(subject + (reply or b"")):
            await super()._process_msg(sid, subject, reply, data, b"")


def _error(error: FlipdeckError) -> bytes:
    """In JetStream's own form, so that every client raises it."""
    return json.dumps({"error": _BAD_REQUEST | {"description": error.message}}).encode()
