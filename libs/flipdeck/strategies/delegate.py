"""Interpreted code cannot subclass the compiled `Bot`, so it hands a function to this one."""

from collections.abc import Callable
from typing import Final, final

from mypy_extensions import i64

from flipdeck.games.game import Game
from flipdeck.games.generator import Generator
from flipdeck.strategies.bot import Bot


@final
class Delegate(Bot):
    def __init__(self, choose: Callable[[Game, Generator], int]) -> None:
        self._choose: Final = choose

    def choose(self, game: Game, luck: Generator) -> i64:
        return self._choose(game, luck)
