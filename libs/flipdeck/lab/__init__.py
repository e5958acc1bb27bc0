"""Games in your own process, for search, training and debugging. docs/lab.md is the manual."""

from flipdeck.games.view import View
from flipdeck.lab.game import Game, new_game

__all__ = ["Game", "View", "new_game"]
