"""The export format: JSON Lines, with a header line before each game's events. docs/events.md defines it."""

import json
from collections.abc import Iterator

from flipdeck.games.registry import setup_for
from flipdeck.v1.events_pb2 import GameLog
from flipdeck.wire.events import facts_of

FORMAT = "flipdeck-log"
VERSION = 1


def log_lines(log: GameLog) -> Iterator[str]:
    header = log.header
    line: dict[str, object] = {
        "format": FORMAT,
        "version": VERSION,
        "id": header.id,
        "game": header.game,
        "rules_revision": header.rules_revision,
        "rules": setup_for(header.game, len(header.seats), header.rules).rules,
        "seats": list(header.seats),
        "events": len(log.events),
    }
    if header.HasField("arena"):
        # As text, because many JSON readers round a number of 64 bits.
        line["arena"] = {"seed": str(header.arena.seed), "game_number": header.arena.game_number}
    yield json.dumps(line)
    for event in log.events:
        yield json.dumps(facts_of(event))
