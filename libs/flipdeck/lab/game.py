"""A game to step through by hand. It wraps the engine, and speaks in words and in seats from 1."""

import secrets
from collections.abc import Mapping

from flipdeck.errors import BadInput, NotNow, quoted
from flipdeck.games.chance import ArenaChance
from flipdeck.games.game import IllegalMove
from flipdeck.games.notation import Facts
from flipdeck.games.packing import split_events
from flipdeck.games.registry import setup_for
from flipdeck.games.spec import Setup, whole_number
from flipdeck.games.view import View


class Game:
    def __init__(self, setup: Setup, seed: int) -> None:
        chance = ArenaChance()
        chance.rekey(seed, 1)
        self._setup, self._engine = setup, setup.new_game(chance)
        self._engine.start()

    @property
    def turn(self) -> int:
        return self._engine.turn + 1

    @property
    def legal(self) -> list[str]:
        return self._setup.legal_moves(self._engine)

    @property
    def events(self) -> list[Facts]:
        return list(map(self._setup.spec.notation.facts, split_events(self._engine.journal.getvalue())))

    @property
    def totals(self) -> list[int]:
        return list(self._engine.totals)

    @property
    def over(self) -> bool:
        return self._engine.over

    @property
    def winners(self) -> list[int]:
        return [seat + 1 for seat in self._engine.winning_seats()]

    def view(self, seat: int) -> View:
        return self._setup.view(self._engine, whole_number(seat, "The seat", 0, self._setup.seats))

    def play(self, move: str) -> None:
        if self.over:
            raise NotNow("GAME_OVER", "The game is over.")
        try:
            self._engine.play(self._setup.spec.notation.move(move))
        except (BadInput, IllegalMove):
            message = f"Seat {self.turn} cannot play {quoted(move)}. Choose from: {', '.join(self.legal)}."
            raise BadInput("ILLEGAL_MOVE", message) from None


def new_game(
    game: str = "flip7", seats: int = 4, seed: int | None = None, rules: Mapping[str, object] | None = None
) -> Game:
    seed = secrets.randbits(64) if seed is None else whole_number(seed, "The seed", 0, 2**64 - 1)
    return Game(setup_for(game, seats, rules or {}), seed)
