"""Columns as a CSV file, with the standard library alone. A null is an empty cell."""

import csv
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from math import isnan
from pathlib import Path

from flipdeck.analysis.columns import FRACTION, NULL, NUMBERS, TEXT, TRUTH, Cells
from flipdeck.text import csv_cell

# The one column that users write. Cards such as "+4" stay as they are, to match the Parquet file's.
_USERS_TEXT = "bot"


class CsvFile:
    def __init__(self, path: Path, columns: list[Cells]) -> None:
        self._file = path.open("w", encoding="utf-8", newline="")
        self._writer = csv.writer(self._file, lineterminator="\n")
        self._writer.writerow(cells.name for cells in columns)

    def prepare(self, columns: list[Cells]) -> Callable[[], None]:
        return partial(self._writer.writerows, zip(*map(_cells, columns), strict=True))

    def close(self) -> None:
        self._file.close()


def _cells(cells: Cells) -> Iterator[object]:
    if cells.kind == FRACTION:
        return (None if isnan(value) else value for value in memoryview(cells.values).cast("d"))
    values = memoryview(cells.values).cast("i")
    if cells.kind == NUMBERS:
        items = memoryview(cells.items).cast("i")
        return (items[start:end].tolist() or None for start, end in pairwise([0, *values]))
    if cells.kind == TEXT:
        words = map(csv_cell, cells.words) if cells.name == _USERS_TEXT else cells.words
        return map(dict(enumerate(words)).get, values)
    if cells.kind == TRUTH:
        return map({0: "false", 1: "true"}.get, values)
    return (None if value == NULL else value for value in values)
