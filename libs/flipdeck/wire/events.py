"""Packed events as protobuf. Few events are distinct, so each is converted once."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from flipdeck.games.notation import Facts, Notation
from flipdeck.v1.events_pb2 import Event


@lru_cache(maxsize=20_000)
def _encoded(notation: Notation, event: bytes) -> bytes:
    facts: dict[str, Any] = notation.facts(event)
    return Event(**facts).SerializeToString()


def event_messages(notation: Notation, events: Iterable[bytes], first_number: int = 1) -> Iterator[Event]:
    for number, event in enumerate(events, first_number):
        message = Event.FromString(_encoded(notation, event))
        message.number = number
        yield message


def facts_of(event: Event) -> Facts:
    """The fields that are set. No event has a field that may be zero, but for its scores."""
    return {field.name: list(value) if field.is_repeated else value for field, value in event.ListFields()}
