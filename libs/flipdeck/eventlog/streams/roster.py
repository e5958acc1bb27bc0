"""Remembers which streams have been made, so that one that is lost cannot pass for new.

A lost stream is made again, empty, so that play can go on. A note that it was lost is stored first. So every
replica reports the loss, through any restart, until a backup is restored or the operator accepts it.
It reports a stream that has gone back in time in the same way.
"""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from flipdeck.errors import Conflict, NotNow, Unavailable
from flipdeck.eventlog.nats.quick_client import QuickClient
from flipdeck.eventlog.nats.stream import Stream, permanent
from flipdeck.eventlog.streams.rewinds import Rewinds

_MADE = "flipdeck.roster.made."
_LOST = "flipdeck.roster.lost."


class Roster:
    def __init__(self, client: QuickClient, watched: Sequence[Stream], watermarked: Sequence[Stream]) -> None:
        self.stream = Stream(client, "FLIPDECK_ROSTER")
        self.watched = watched
        self.rewinds = Rewinds(self.stream, watermarked)
        # If NATS comes back empty, the roster is gone too, and only a running process can tell.
        self._has_seen_all = False

    async def create(self, replicas: int) -> None:
        config = permanent(self.stream.name, "flipdeck.roster.>", replicas, purgeable=True)
        await self.stream.create(replace(config, max_msgs_per_subject=1))

    async def note_losses(self) -> None:
        """Call this before the missing streams are made."""
        for stream in self.watched:
            # In this order: another process may be making the stream for the first time.
            was_made = self._has_seen_all or await self.stream.last(_MADE + stream.name)
            if was_made and not await stream.existing_config():
                await self._note(_LOST + stream.name)

    async def note_made(self) -> None:
        """Call this once they all exist."""
        for stream in self.watched:
            await self._note(_MADE + stream.name)
        self._has_seen_all = True

    async def losses(self) -> list[str]:
        return sorted(subject.removeprefix(_LOST) for subject in await self.stream.subjects(f"{_LOST}*"))

    async def check(self) -> None:
        """A health check."""
        advice = "Restore a backup, or run `flipdeck accept-loss`."
        if lost := ", ".join(await self.losses()):
            raise Unavailable("STREAMS_LOST", f"NATS lost {lost}. {advice}")
        if rewound := ", ".join(sorted(await self.rewinds.noted())):
            raise Unavailable("RECORDS_LOST", f"NATS lost the newest records of {rewound}. {advice}")

    async def refuse_backup_without(self, saved: Sequence[Stream]) -> None:
        """A copy of an empty stream would look whole, and a nightly job would drop a good backup for it."""
        if lost := sorted({stream.name for stream in saved}.intersection(await self.losses())):
            advice = "Restore an earlier backup. To back up what is left, first run `flipdeck accept-loss`."
            raise NotNow("STREAMS_LOST", f"NATS lost {', '.join(lost)}, so no backup was made. {advice}")

    async def accept_losses(self) -> list[str]:
        """Returns the names of the streams that had been lost, or had gone back in time."""
        lost, rewound = await self.losses(), await self.rewinds.found()
        await asyncio.gather(*(self.stream.purge(_LOST + name) for name in lost))
        await self.rewinds.accept()
        return sorted({*lost, *rewound})

    async def _note(self, subject: str) -> None:
        if not await self.stream.last(subject):
            with suppress(Conflict):
                await self.stream.append(subject, b"", after=0)
