"""Columns as Arrow lays them out, so that a hundred million cells need no Python object each.

A cell is a little-endian 32-bit number, or a 64-bit float. Text is dictionary-coded: its cell is an index
into the column's `words`. A list's cell is where it ends among the column's `items`.
"""

from dataclasses import dataclass
from typing import Final, final

from librt.strings import BytesWriter, write_f64_le, write_i32_le
from mypy_extensions import i32, i64

# Kinds of column, and how each spells a null
NUMBER: Final = "number"  # NULL
TEXT: Final = "text"  # NULL
TRUTH: Final = "truth"  # NULL
FRACTION: Final = "fraction"  # NaN
NUMBERS: Final = "numbers"  # no items

NULL: Final = -(1 << 31)


@dataclass(frozen=True)
class Cells:
    """What one column holds for a group of rows."""

    name: str
    kind: str
    values: bytes
    words: list[str]
    items: bytes


@final
class Column:
    def __init__(self, name: str, kind: str) -> None:
        self._name: Final = name
        self._kind: Final = kind
        self._values: Final = BytesWriter()
        self._items: Final = BytesWriter()
        self._codes: Final[dict[str, int]] = {}

    def add(self, value: i64) -> None:
        write_i32_le(self._values, i32(value))

    def add_fraction(self, value: float) -> None:
        write_f64_le(self._values, value)

    def add_item(self, value: i64) -> None:
        write_i32_le(self._items, i32(value))

    def end_list(self) -> None:
        self.add(len(self._items) >> 2)

    def code(self, word: str) -> i64:
        """The cell that stands for this text, until the next `take`."""
        return self._codes.setdefault(word, len(self._codes))

    def take(self) -> Cells:
        cells = Cells(
            self._name, self._kind, self._values.getvalue(), list(self._codes), self._items.getvalue()
        )
        self._values.truncate(0)
        self._items.truncate(0)
        self._codes.clear()
        return cells
