"""Reads text however it was saved: with any line ending, a byte-order mark, in UTF-16 or Windows-1252."""

import codecs
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from flipdeck.errors import BadInput, quoted

STANDARD_INPUT = "-"

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def _as_windows(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("flipdeck.windows", _as_windows)


def _encoding(start: bytes) -> str:
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    # Our files begin with an ASCII character, which in UTF-16 has a zero byte on one side.
    return {0: "utf-16-be", 1: "utf-16-le"}.get(start[:2].find(0), "utf-8-sig")


def decoded(source: "io.BufferedReader[Any]") -> TextIO:
    encoding = _encoding(source.peek(4))
    return io.TextIOWrapper(source, encoding, "flipdeck.windows" if encoding == "utf-8-sig" else "replace")


def text_of(content: bytes) -> TextIO:
    return decoded(io.BufferedReader(io.BytesIO(content)))


@contextmanager
def open_text(path: str) -> Iterator[TextIO]:
    try:
        source = (
            io.FileIO(sys.stdin.fileno(), closefd=False) if path == STANDARD_INPUT else io.FileIO(Path(path))
        )
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise BadInput("UNREADABLE_FILE", f"Cannot read {quoted(path, 200)}: {cause}.") from None
    with decoded(io.BufferedReader(source)) as text:
        yield text


def plain(text: object) -> str:
    """Text that cannot steer a terminal."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in str(text))


def csv_cell(value: object) -> object:
    """A cell that a spreadsheet will not take for a formula."""
    return (
        f"'{value}"
        if isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r"))
        else value
    )
