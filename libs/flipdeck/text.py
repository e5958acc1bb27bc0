"""Text from users: reading it however it was saved, and showing it without letting it act.

A file may have any line ending or a byte-order mark, and be in UTF-8, UTF-16 or Windows-1252. On the
way out, `plain` escapes what could steer a terminal, and `csv_cell` what a spreadsheet would run.
"""

import codecs
import io
import re
import sys
import unicodedata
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

# The Unicode categories of controls, format characters (such as bidi overrides), surrogates and line breaks.
_CONTROLS = ("Cc", "Cf", "Cs", "Zl", "Zp")
# The format characters that spelling needs: the joiners of emoji and of some scripts, and the tags that
# turn a black flag into a region's. Tags anywhere else would be hidden text.
_SPELLING = "[\u200c\u200d]|\U0001f3f4[\U000e0030-\U000e0039\U000e0061-\U000e007a]{3,7}\U000e007f"
# Code points that Unicode keeps for future format characters.
_RESERVED = re.compile("[\u2065\ufff0-\ufff8\U000e0000-\U000e00ff\U000e01f0-\U000e0fff]")
# Letters and symbols that are drawn as empty space: Hangul fillers, the Braille blank, and the like.
_FILLERS = "\u115f\u1160\u2800\u3164\uffa0\ufffc\U00013441\U00013442\U0001d159"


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


def plain(value: object) -> str:
    """Text as it was typed, but with escapes for what could steer a terminal, or would show as nothing."""
    text = str(value)
    if text.strip() and shows_as_nothing(text):
        return ascii(text)[1:-1]
    # Splitting on a group puts what it matched at the odd places.
    parts = re.split(f"({_SPELLING})", text)
    parts[::2] = ("".join(ascii(c)[1:-1] if _is_control(c) else c for c in part) for part in parts[::2])
    return "".join(parts)


def shows_as_nothing(text: str) -> bool:
    """True if it has only spaces, controls, fillers, and marks such as accents with nothing to sit on."""
    return all(_is_control(c) or c in _FILLERS or unicodedata.category(c) in ("Zs", "Mn", "Me") for c in text)


def _is_control(character: str) -> bool:
    # Not `isprintable`, which also rejects wide spaces and every emoji that is newer than this Python.
    return unicodedata.category(character) in _CONTROLS or bool(_RESERVED.match(character))


def csv_cell(value: object) -> object:
    """A cell that a spreadsheet will not take for a formula."""
    return (
        f"'{value}"
        if isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r"))
        else value
    )
