"""Reads what a NATS node has on disk, for the times when NATS itself must not be started on it."""

import json
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# A record in a block file begins with its length and its sequence. The top bits of each are flags.
_RECORD_START = struct.Struct("<IQ")
_LENGTH_BITS = (1 << 31) - 1
_SEQUENCE_BITS = (1 << 62) - 1
_SHORTEST_RECORD = 30


@dataclass(frozen=True)
class StreamCopy:
    """One node's folder for one stream."""

    path: Path

    def config(self) -> dict[str, Any]:
        """Empty if it cannot be read."""
        try:
            return dict(json.loads((self.path / "meta.inf").read_bytes()))
        except (FileNotFoundError, ValueError):
            return {}

    def last_sequence(self) -> int:
        """Of the last message that was written whole, or 0."""
        # The newest block may hold only notes that older messages were removed, so all are read.
        return max(
            (_last_sequence_in(block.read_bytes()) for block in self.path.glob("msgs/*.blk")), default=0
        )


class NatsStore:
    def __init__(self, home: Path) -> None:
        self.streams = home / "jetstream" / "$G" / "streams"
        # The cluster's own records: the Raft logs, and among them the list of streams.
        self.cluster_state = home / "jetstream" / "$SYS"
        self.rescued = home / "rescued"

    def has_lost_its_list_of_streams(self) -> bool:
        meta = self.cluster_state / "_js_" / "_meta_"
        has_list = all((meta / name).exists() for name in ("meta.inf", "peers.idx", "msgs"))
        return not has_list and bool(copies_in(self.streams))

    def reserved_bytes(self) -> int:
        limits = {
            copy.path.name: max(copy.config().get("max_bytes", 0), 0)
            for copy in (*copies_in(self.streams), *copies_in(self.rescued))
        }
        return sum(limits.values())


def copies_in(folder: Path) -> list[StreamCopy]:
    # No stream has a dot in its name. Drafts do, and so do folders that NATS is deleting.
    return [StreamCopy(path) for path in folder.glob("*") if "." not in path.name]


def _last_sequence_in(block: bytes) -> int:
    last = at = 0
    while at + _SHORTEST_RECORD <= len(block):
        length, sequence = _RECORD_START.unpack_from(block, at)
        length &= _LENGTH_BITS
        if length < _SHORTEST_RECORD or at + length > len(block):
            break
        last = max(last, sequence & _SEQUENCE_BITS)
        at += length
    return last
