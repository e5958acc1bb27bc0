"""Chances to win, as people are shown them: those that `solver` plays by, always after its closer look."""

from collections.abc import Iterable

from librt.vecs import vec

from flipdeck.games.rows.rules import RowGame
from flipdeck.strategies.solving.trained import judge_for

# The model is never surer than this, so that 0% and 100% can mean what they say.
LEAST_DOUBT = 0.001


class WinChances:
    """For games of two seats or more, with the setup of the one that it is made with."""

    def __init__(self, game: RowGame) -> None:
        self._judge = judge_for(game)

    def by_move(self, game: RowGame, also: Iterable[int] = ()) -> dict[int, list[float]]:
        """Each seat's chance after each legal move, the best move for the seat on turn first.

        Of a great many picks, it has only the most promising, and those in `also`.
        """
        moves = dict.fromkeys([*self._judge.worth_trying(game, game.legal_moves()), *also])
        chances = {move: _doubted(self._judge.chances_after(game, move, True)) for move in moves}
        return dict(sorted(chances.items(), key=lambda entry: -entry[1][game.turn]))

    def now(self, game: RowGame) -> list[float]:
        """Each seat's chance at a choice, if the best move is made, or in a game that is over."""
        return list(self._judge.chances(game)) if game.over else next(iter(self.by_move(game).values()))


def _doubted(chances: "vec[float]") -> list[float]:
    return [min(max(chance, LEAST_DOUBT), 1 - LEAST_DOUBT) for chance in chances]
