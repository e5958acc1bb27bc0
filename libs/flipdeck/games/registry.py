"""The games that Flipdeck plays."""

import re
from collections.abc import Mapping

from flipdeck.errors import unknown
from flipdeck.games.flinch.spec import FLINCH
from flipdeck.games.flip7.spec import FLIP7
from flipdeck.games.notation import tidy
from flipdeck.games.spec import GameSpec, Setup
from flipdeck.games.vengeance.spec import VENGEANCE

GAMES = {spec.name: spec for spec in (FLIP7, VENGEANCE, FLINCH)}
DEFAULT_GAME = FLIP7.name


def _key(name: object) -> str:
    return re.sub(r"[ _:-]", "", tidy(name))


_BY_KEY = {_key(name): spec for spec in GAMES.values() for name in (spec.name, spec.title)}


def game_named(name: object) -> GameSpec:
    spec = _BY_KEY.get(_key(name or DEFAULT_GAME))
    if spec is None:
        raise unknown("game", name, GAMES)
    return spec


def setup_for(game: object, seats: object, rules: Mapping[str, object]) -> Setup:
    return game_named(game).setup(seats, rules)
