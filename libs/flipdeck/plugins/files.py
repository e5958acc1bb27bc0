"""Bots that a command line names by file. A file is read once, so an edit cannot change a run half-way."""

import hashlib
import os
import re
from dataclasses import replace
from itertools import count
from pathlib import Path

from flipdeck.errors import BadInput, quoted
from flipdeck.plugins.catalog import OutsideBot, can_name_a_bot, installed

MOST_BYTES = 10_000_000
_USUAL_FUNCTION = "decide"
_FILE = re.compile(r"(.*\.py|.*/[^:]*)(?::(.*))?", re.IGNORECASE | re.DOTALL)


def is_file(text: str) -> bool:
    return bool(_FILE.fullmatch(text))


class FileBots:
    def __init__(self) -> None:
        self.by_name: dict[str, OutsideBot] = {}

    def add(self, text: str) -> OutsideBot:
        """The bot at "PATH:FUNCTION", under a plain name that no other bot has."""
        found = _FILE.fullmatch(text)
        assert found
        function = (found[2] or _USUAL_FUNCTION).strip()
        if not function.isidentifier():
            message = f"{quoted(function)} cannot be a function's name. Write a bot as ./mybot.py:decide."
            raise BadInput("BAD_BOT_FILE", message)
        path, source = _read(found[1])
        revision = int.from_bytes(hashlib.sha256(source).digest()[:4])
        bot = OutsideBot("", revision, f"{path}:{function}", source)
        name = next((b.name for b in self.by_name.values() if b.target == bot.target), None)
        name = name or self._free_name(
            path.stem if function == _USUAL_FUNCTION else f"{path.stem}.{function}"
        )
        return self.by_name.setdefault(name, replace(bot, name=name))

    def _free_name(self, wish: str) -> str:
        base = re.sub(r"[^a-z0-9_.-]+", "-", wish.lower()).strip(".-")[:36] or "bot"
        names = (base if number == 1 else f"{base}-{number}" for number in count(1))
        return next(n for n in names if can_name_a_bot(n) and n not in self.by_name and n not in installed())


def _read(text: str) -> tuple[Path, bytes]:
    try:
        # A shell does not expand a ~ that follows a comma.
        path = Path(os.path.expanduser(text)).resolve()  # noqa: PTH111 (Path's raises for an unknown user)
        with path.open("rb") as file:
            source = file.read(MOST_BYTES + 1)
    except (OSError, ValueError, RuntimeError) as error:
        cause = getattr(error, "strerror", error)
        raise BadInput("UNREADABLE_FILE", f"Cannot read the bot {quoted(text, 200)}: {cause}.") from None
    if len(source) > MOST_BYTES:
        raise BadInput("BAD_BOT_FILE", f"A bot's file has at most {MOST_BYTES:,} bytes: {quoted(text, 200)}.")
    return path, source
