"""What a host asks for, checked and with every default filled in."""

from flipdeck.errors import BadInput
from flipdeck.games.notation import MOST_SEATS
from flipdeck.games.registry import game_named
from flipdeck.plugins.catalog import bot_named
from flipdeck.strategies.registry import usual_bots
from flipdeck.v1.table_pb2 import TableSettings

USUAL_SEATS = 4

_DAY = 86_400
# The default, the least and the most.
_TIMERS = {"turn_seconds": (60, 0.2, _DAY), "lobby_seconds": (120, 0, _DAY), "bot_pace_seconds": (0.8, 0, 10)}


def settings_from(asked: TableSettings) -> TableSettings:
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
