"""Notices that the log has gone back in time, though no restore took it there.

NATS cuts a file off at a bad record, and a disk can come back as it was earlier. What is left is then a whole
log, whose sequences are given out again. Only a witness can tell: somebody who kept a stream's watermark, the
sequence and time of its last record, somewhere else. Each witness covers a loss that the others miss.

    the roster      is another file, so it outlasts a cut, even if every service died with NATS
    memory          outlasts all of NATS's disk going back under a running `table`
    Postgres        outlasts that with every service down, and NATS losing everything

A witness that finds its watermark gone stores a note. That is reported until the operator accepts the loss
or restores a backup, either of which voids every earlier note and watermark.
"""

import asyncio
import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from typing import TypeAlias

import structlog

from flipdeck.errors import FlipdeckError
from flipdeck.eventlog.backup.restore_mark import RestoreMark
from flipdeck.eventlog.damage import Damage
from flipdeck.eventlog.nats.stream import Stream
from flipdeck.runtime.retry import Attempts

FORMAT = 1
LOOK_SECONDS = 2.0
# In a cluster, a stream's new leader can be behind for a moment.
_ELECTION_SECONDS = 2.0

_WATERMARKS = "flipdeck.roster.watermarks"
_REWOUND = "flipdeck.roster.rewound"
_ACCEPTED = "flipdeck.roster.accepted"

logger = structlog.get_logger()


@dataclass(frozen=True)
class Watermark:
    """Its times are NATS's, in seconds since 1970."""

    sequence: int
    # When that record was stored. A checksum would be a trace of an erased name.
    stored: float
    # When a loss had last been accepted; 0 if never.
    accepted: float


# By the stream's name.
Watermarks: TypeAlias = dict[str, Watermark]


def as_json(marks: Watermarks) -> str:
    return json.dumps({"format": FORMAT, "streams": {name: asdict(mark) for name, mark in marks.items()}})


def from_json(text: str | bytes) -> Watermarks:
    """A later format is no evidence here, and the next watermarks replace it."""
    saved = json.loads(text)
    if saved["format"] != FORMAT:
        return {}
    return {name: Watermark(**mark) for name, mark in saved["streams"].items()}


class Rewinds:
    def __init__(self, roster: Stream, streams: Sequence[Stream]) -> None:
        self._roster = roster
        self._streams = {stream.name: stream for stream in streams}
        self._restore_mark = RestoreMark(roster.client)
        self._remembered: Watermarks = {}

    async def keep_watching(self) -> None:
        async for _ in Attempts(LOOK_SECONDS):
            # The health checks report an outage.
            with suppress(FlipdeckError):
                await self.watch()

    async def watch(self) -> None:
        """One look, by the roster's watermarks and this process's."""
        kept = await self._read(_WATERMARKS)
        self._remembered = await self.renew(kept, self._remembered)
        if self._remembered != kept:
            await self._write(_WATERMARKS, self._remembered)

    async def renew(self, *witnesses: Watermarks) -> Watermarks:
        """Notes any loss that these watermarks show, and gives those that should replace them."""
        # Taken first, so that a loss during this call is seen by either the old ones or the new.
        present = await self._take()
        lost: Watermarks = {}
        for marks in witnesses:
            lost |= await self._lost({name: m for name, m in marks.items() if m != present.get(name)})
        if lost and (news := sorted(lost.keys() - (noted := await self.noted()))):
            await self._restore_mark.refuse_if_set()
            await self._write(_REWOUND, lost | noted)
            logger.error("the log has gone back in time; `flipdeck check` says more", streams=news)
        return present

    async def noted(self) -> Watermarks:
        return await self._not_accepted(await self._read(_REWOUND))

    async def found(self) -> Watermarks:
        """Those that no service has noted yet, too. It stores nothing."""
        # In this order: a witness stores its note, and then replaces the watermarks.
        unnoted = await self._lost(await self._read(_WATERMARKS))
        return unnoted | await self.noted()

    async def damage(self) -> list[Damage]:
        return [Damage("records", name, _problem(mark)) for name, mark in (await self.found()).items()]

    async def accept(self) -> None:
        await self._roster.append(_ACCEPTED, b"", after=None)

    async def _take(self) -> Watermarks:
        accepted, marks = await self._last_accepted(), {}
        for name, stream in self._streams.items():
            sequence = (await stream.info()).state.last_seq
            # Not a record that has been purged: after a restart, NATS 2.9 may give its sequence out again.
            if sequence and (stored := await _time_of(stream, sequence)):
                marks[name] = Watermark(sequence, stored, accepted)
        return marks

    async def _lost(self, marks: Watermarks) -> Watermarks:
        lost = {}
        for name, mark in (await self._not_accepted(marks)).items():
            if (stream := self._streams.get(name)) and await _has_lost(stream, mark):
                lost[name] = mark
        return lost

    async def _not_accepted(self, marks: Watermarks) -> Watermarks:
        accepted = await self._last_accepted() if marks else 0
        return {name: mark for name, mark in marks.items() if mark.accepted >= accepted}

    async def _last_accepted(self) -> float:
        note = await self._roster.last(_ACCEPTED)
        return _seconds(note.time if note else None)

    async def _read(self, subject: str) -> Watermarks:
        note = await self._roster.last(subject)
        return from_json(note.data) if note and note.data else {}

    async def _write(self, subject: str, marks: Watermarks) -> None:
        await self._roster.append(subject, as_json(marks).encode(), after=None)


async def _has_lost(stream: Stream, mark: Watermark) -> bool:
    if not await _lacks(stream, mark):
        return False
    if ((await stream.info()).config.num_replicas or 1) == 1:
        return True
    await asyncio.sleep(_ELECTION_SECONDS)
    return await _lacks(stream, mark)


async def _lacks(stream: Stream, mark: Watermark) -> bool:
    if (await stream.info()).state.last_seq < mark.sequence:
        return True
    # A record that is just missing has been archived or erased, or is damage of another kind.
    return await _time_of(stream, mark.sequence) not in (0, mark.stored)


async def _time_of(stream: Stream, sequence: int) -> float:
    """0 if there is none. It asks NATS alone, since the archive does not keep a record's time."""
    record = await Stream(stream.client, stream.nats_name).at(sequence)
    return _seconds(record.time if record else None)


def _seconds(time: datetime | None) -> float:
    return time.timestamp() if time else 0.0


def _problem(mark: Watermark) -> str:
    when = datetime.fromtimestamp(mark.stored, UTC)
    return f"it has gone back in time, to before its record {mark.sequence}, of {when:%Y-%m-%d %H:%M:%S} UTC"
