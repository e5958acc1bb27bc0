"""What a client sends, checked and made regular before any of it is stored."""

import re
import secrets
import unicodedata

from flipdeck.errors import BadInput, quoted
from flipdeck.games.notation import MOST_SEATS
from flipdeck.games.registry import game_named
from flipdeck.outside.catalog import bot_named
from flipdeck.strategies.registry import usual_bots
from flipdeck.v1.table_pb2 import TableSettings

USUAL_SEATS = 4
LONGEST_NAME = 32
LONGEST_SEED = 64
LONGEST_MOVE = 64
LONGEST_COMMAND_ID = 64
CODE_LENGTH = 8

_DAY = 86_400
# The default, the least and the most.
_TIMERS = {"turn_seconds": (60, 0.2, _DAY), "lobby_seconds": (120, 0, _DAY), "bot_pace_seconds": (0.8, 0, 10)}
_TOKEN = re.compile(r"[!-~]{16,128}")
# Emoji and some scripts need the joiners. Other invisible characters could disguise a name.
_JOINERS = "\u200c\u200d"
# A code has no 0, 1 or 8, so one that is typed was meant as the letter that it looks like.
_LOOKALIKES = str.maketrans("018", "oib", " -_")


def settings_from(asked: TableSettings) -> TableSettings:
    """With every default filled in."""
    spec = game_named(asked.game)
    setup = spec.setup(asked.seats or USUAL_SEATS, asked.rules)
    if len(asked.bots) > MOST_SEATS:
        raise BadInput("BAD_SETTING", f"Name at most {MOST_SEATS} bots.")
    settings = TableSettings(
        game=spec.name,
        seats=setup.seats,
        rules=setup.rules_as_text(),
        bots=[bot_named(name, spec).name for name in asked.bots] or usual_bots(spec),
        private=asked.private,
    )
    for name, (default, least, most) in _TIMERS.items():
        seconds = getattr(asked, name) if asked.HasField(name) else default  # type: ignore[arg-type]
        if not least <= seconds <= most:
            raise BadInput("BAD_SETTING", f"{name} must be from {least} to {most:,}, not {seconds:g}.")
        setattr(settings, name, seconds)
    return settings


def name_from(text: str) -> str:
    """Empty if none was given."""
    name = re.sub(" +", " ", unicodedata.normalize("NFC", text[: 8 * LONGEST_NAME])).strip()
    if len(name) > LONGEST_NAME or len(text) > 8 * LONGEST_NAME:
        raise BadInput("BAD_NAME", f"A name has at most {LONGEST_NAME} characters.")
    if any(unicodedata.category(c) in ("Cc", "Cf", "Zl", "Zp") and c not in _JOINERS for c in name):
        raise BadInput("BAD_NAME", f"The name {quoted(name)} has a control character in it.")
    return name


def token_from(text: str) -> str:
    if text and not _TOKEN.fullmatch(text):
        raise BadInput("BAD_TOKEN", "A seat token has 16 to 128 printable ASCII characters, and no spaces.")
    return text or secrets.token_urlsafe(24)


def seed_from(text: str) -> str:
    if len(text) > LONGEST_SEED or not text.isprintable():
        raise BadInput("BAD_SETTING", f"A seed has at most {LONGEST_SEED} printable characters.")
    return text


def code_from(text: str) -> str:
    code = text[:64].lower().translate(_LOOKALIKES)
    if not re.fullmatch(f"[a-z2-7]{{{CODE_LENGTH}}}", code):
        raise BadInput("BAD_CODE", f"{quoted(text)} is not a table's code, which looks like ABCD-EF23.")
    return code


def shown_code(code: str) -> str:
    return f"{code[:4]}-{code[4:]}".upper() if code else ""
