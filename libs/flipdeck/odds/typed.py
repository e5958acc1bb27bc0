"""Reads lists of cards and totals as people type them: separated by commas, spaces or both."""

import re
from collections.abc import Iterable
from contextlib import suppress

from flipdeck.errors import BadInput
from flipdeck.games.notation import Notation

MOST_CHARACTERS = 10_000
_LONGEST_NAME = 3


def words_in(texts: Iterable[str]) -> list[str]:
    text = " ".join(texts)
    if len(text) > MOST_CHARACTERS:
        raise BadInput("LIST_TOO_LONG", f"A list may have at most {MOST_CHARACTERS:,} characters.")
    return re.findall(r"[^\s,;]+", text)


def cards_in(notation: Notation, texts: Iterable[str]) -> list[int]:
    words, cards = words_in(texts), []
    while words:
        card, length = _first_card(notation, words)
        cards.append(card)
        del words[:length]
    return cards


def _first_card(notation: Notation, words: list[str]) -> tuple[int, int]:
    """The card, and how many words name it. `Flip 3` is one card, but `1 2` is two."""
    longest = 1 if words[0].isdigit() else min(_LONGEST_NAME, len(words))
    for length in range(longest, 1, -1):
        with suppress(BadInput):
            return notation.card(" ".join(words[:length])), length
    return notation.card(words[0]), 1
