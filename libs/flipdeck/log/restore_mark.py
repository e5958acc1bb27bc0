"""The mark that a restore has begun and not ended: an empty stream, described by the backup's checksum.

While it is set the log holds only a part of the backup, so no queue hands out jobs, and no service is ready.
"""

from contextlib import suppress

from nats.aio.client import Client
from nats.js.api import StreamConfig
from nats.js.errors import NotFoundError

from flipdeck.errors import Unavailable
from flipdeck.log.stream import REQUEST_SECONDS, reachable


class RestoreMark:
    name = "FLIPDECK_RESTORE"

    def __init__(self, client: Client) -> None:
        self._js = client.jetstream(timeout=REQUEST_SECONDS)

    async def checksum(self) -> str:
        """Of the backup that is being restored. Empty if none is."""
        with reachable(), suppress(NotFoundError):
            return (await self._js.stream_info(self.name)).config.description or ""
        return ""

    async def set(self, checksum: str, replicas: int | None) -> None:
        await self.clear()
        config = StreamConfig(self.name, checksum, ["flipdeck.restore"], num_replicas=replicas)
        with reachable():
            await self._js.add_stream(config)

    async def clear(self) -> None:
        with reachable(), suppress(NotFoundError):
            await self._js.delete_stream(self.name)

    async def refuse_if_set(self) -> None:
        if await self.checksum():
            message = "A restore is under way. If it was interrupted, run `flipdeck restore` again."
            raise Unavailable("RESTORING", message)
