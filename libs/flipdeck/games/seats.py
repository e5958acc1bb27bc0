"""Seats count from 0 inside the engine, and from 1 in all that a user sees: views, moves and events."""

from typing import Final

from mypy_extensions import i64

Seat = i64

NOBODY: Final = -1
