"""Seats count from 0 inside the engine, and a set of seats is one bit for each."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

Seat = i64
SeatSet = i64

NOBODY: Final = -1


def _seats_by_remainder() -> vec[i64]:
    # Every power of two below 2**63 leaves a different remainder when divided by 67.
    table = vec[i64]([NOBODY] * 67)
    for seat in range(63):
        table[(1 << seat) % 67] = seat
    return table


_SEAT_BY_REMAINDER: Final = _seats_by_remainder()


def only(seat: Seat) -> SeatSet:
    return 1 << seat


def only_if(condition: bool, seat: Seat) -> SeatSet:
    return i64(condition) << seat


def everyone(seats: i64) -> SeatSet:
    return only(seats) - 1


def includes(seats: SeatSet, seat: Seat) -> bool:
    return (seats >> seat) & 1 == 1


def several(seats: SeatSet) -> bool:
    return seats & (seats - 1) != 0


def lowest(seats: SeatSet) -> Seat:
    return _SEAT_BY_REMAINDER[(seats & -seats) % 67]


def next_after(seat: Seat, seats: SeatSet) -> Seat:
    """The first of `seats` in turn order after `seat`, which itself comes last."""
    later = seats & -only(seat + 1)
    return lowest(later if later != 0 else seats)
