"""Flip 7 as the rest of Flipdeck sees it."""

from functools import partial

from flipdeck.games.chance import Chance
from flipdeck.games.flip7.rules import NUMBERS, SEAT_FROZEN, SEAT_SAVED, Flip7
from flipdeck.games.notation import EventType, Notation
from flipdeck.games.rows import spec as rows
from flipdeck.games.rows import view
from flipdeck.games.spec import GameSpec, Option, Rules

_CARDS = [
    *map(str, range(NUMBERS)),
    "+2",
    "+4",
    "+6",
    "+8",
    "+10",
    "x2",
    "freeze",
    "flip-three",
    "second-chance",
]
_ALIASES = {
    "zero": "0",
    "2x": "x2",
    "flip 3": "flip-three",
    "2nd chance": "second-chance",
    "sc": "second-chance",
}
_EVENTS = (
    EventType(SEAT_SAVED, "seat_saved", "{seat} is saved from a second {card} by Second Chance."),
    EventType(SEAT_FROZEN, "seat_frozen", "{seat} is frozen."),
)
_NOTATION = Notation(_CARDS, rows.MOVES, rows.DECISIONS, (*rows.EVENTS, *_EVENTS), _ALIASES)
_FREEZE = Option("freeze", "Whether a frozen seat banks its row or scores zero.", "bank", ("bank", "zero"))


def _new(seats: int, rules: Rules, chance: Chance) -> Flip7:
    return Flip7(seats, int(rules["target"]), rules["freeze"] == "bank", chance)


FLIP7 = GameSpec(
    name="flip7",
    title="Flip 7",
    revision=1,
    seats=rows.SEATS,
    presets=rows.PRESETS,
    options=(_FREEZE, rows.TARGET),
    notation=_NOTATION,
    metrics=rows.METRICS,
    new=_new,
    show=partial(view.show, _NOTATION),
    restore=partial(view.restore, _NOTATION),
)
