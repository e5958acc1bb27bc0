"""All that the terminal knows of any one game. Moves, commentary, timers and scores need nothing from it."""

from collections.abc import Sequence
from typing import Protocol

from rich.text import Text

from flipdeck.cli.terminal.rows_board import RowsBoard
from flipdeck.errors import unknown
from flipdeck.games.view import View


class Board(Protocol):
    def draw(self, view: View, names: Sequence[str], width: int, height: int) -> list[Text]:
        """The cards on the table, in at most `height` lines."""

    def question(self, view: View) -> str:
        """What the viewer is asked."""

    def describe(self, chosen: Sequence[str], word: str, names: Sequence[str]) -> str:
        """A label for the next word of a move, such as a name for a seat's number."""

    def verdict(self, view: View) -> str:
        """Anything to add about a finished game, beyond who won."""


BOARDS: dict[str, Board] = {"flip7": RowsBoard()}


def board_for(game: str) -> Board:
    if game not in BOARDS:
        raise unknown("game", game, BOARDS)
    return BOARDS[game]
