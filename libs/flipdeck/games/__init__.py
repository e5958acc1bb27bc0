"""The rules. Nothing here does I/O, reads a clock or owns randomness."""

from flipdeck.games import game as _game

COMPILED = not _game.__file__.endswith(".py")
