"""Comma-separated lists in options, with ranges such as 15..35, or 15..35/5 for every fifth number."""

import re

from flipdeck.errors import BadInput, quoted

MOST_IN_A_RANGE = 64
_RANGE = re.compile(r"(.*:\s*|)([0-9]{1,9})\s*\.\.\s*([0-9]{1,9})(?:\s*/\s*([0-9]{1,9}))?")
_BROKEN_RANGE = re.compile(r"([^/\\]*:)?[\s0-9-]*\.\.[\s0-9./:-]*")


def expand(text: str) -> list[str]:
    return [item for part in text.split(",") if part.strip() for item in _items(part.strip())]


def _items(part: str) -> list[str]:
    if found := _RANGE.fullmatch(part):
        first, last, step = int(found[2]), int(found[3]), int(found[4] or 1)
        if step and 0 <= (last - first) // step < MOST_IN_A_RANGE:
            return [f"{found[1]}{number}" for number in range(first, last + 1, step)]
    elif not _BROKEN_RANGE.fullmatch(part):
        return [part]
    raise BadInput(
        "BAD_RANGE",
        f"{quoted(part)} is not a range. Write LOW..HIGH or LOW..HIGH/STEP, such as 15..35/5, "
        f"with at most {MOST_IN_A_RANGE} values.",
    )
