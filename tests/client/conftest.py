import asyncio
from contextlib import suppress

import pytest


class Wire:
    """A relay on loopback in front of the real service, which a test can cut or make deaf."""

    def __init__(self, target):
        self._target = target
        self._writers = []
        self.losing_answers = False
        self.bytes_sent = 0
        # The first request that holds these bytes cuts the wire.
        self.tripwire = None

    async def open(self):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        self.address = f"127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    def cut(self):
        self.losing_answers = False
        while self._writers:
            self._writers.pop().transport.abort()

    def close(self):
        self._server.close()
        self.cut()

    async def _serve(self, reader, writer):
        self._writers.append(writer)
        far_reader, far_writer = await asyncio.open_connection(*self._target.split(":"))
        self._writers.append(far_writer)
        await asyncio.gather(self._pump(reader, far_writer, False), self._pump(far_reader, writer, True))

    async def _pump(self, reader, writer, answers):
        with suppress(OSError):
            while data := await reader.read(65536):
                if self.tripwire and self.tripwire in data:
                    self.tripwire = None
                    self.cut()
                    return
                self.bytes_sent += 0 if answers else len(data)
                if not (answers and self.losing_answers):
                    writer.write(data)
        writer.close()


@pytest.fixture
async def wires(stack):
    opened = [await Wire(stack.table).open() for _ in range(2)]
    yield opened
    for wire in opened:
        wire.close()
