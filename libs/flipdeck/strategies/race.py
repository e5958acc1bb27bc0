"""The chance to win a game of Flip 7, as a function of what one seat scores in this round.

A total that reaches the target wins if no rival's passes it. Otherwise no rival may reach the target, and
the game is then a race, in which each point of lead multiplies the odds, by more as the end draws near.
Only +, -, *, / and square roots are used, which give the same bits on every machine.
"""

from math import sqrt
from typing import Final, final

from mypy_extensions import i64

from flipdeck.strategies.outlook import Outlook
from flipdeck.strategies.weights import Weights


def _grow(power: float) -> float:
    """Close to e to this power."""
    value = 1 + min(abs(power), 60.0) / 32
    for _ in range(i64(5)):
        value *= value
    return value if power >= 0 else 1 / value


@final
class Race:
    def __init__(self, own: Outlook, rivals: list[Outlook], target: float, weights: Weights) -> None:
        self._total: Final = own.total
        self._rivals: Final = rivals
        self._target: Final = target
        self._spread: Final = weights.spread
        front = own.expected_total()
        for rival in rivals:
            front = max(front, rival.expected_total())
        rounds = max(target - front, 0.0) / weights.pace + weights.extra_rounds
        self._steepness: Final = weights.sharpness / sqrt(rounds)
        # The chance that no rival ends the game now, and if so their combined odds against a score of 0.
        self._goes_on = 1.0
        self._against = 0.0
        level = own.total + weights.edge * rounds
        for rival in rivals:
            short = rival.survival * self._below(rival, target - 0.5)
            bust = 1 - rival.survival if rival.total < target else 0.0
            self._goes_on *= short + bust
            if short + bust > 0:
                scoring = short * _grow(self._steepness * (min(rival.total + rival.points, target) - level))
                self._against += (scoring + bust * _grow(self._steepness * (rival.total - level))) / (
                    short + bust
                )

    def chance(self, score: float) -> float:
        total = self._total + score
        if total < self._target:
            return self._goes_on / (1 + self._against * _grow(-self._steepness * score))
        chance = 1.0
        for rival in self._rivals:
            bust = (1 - rival.survival) * _step(total - rival.total)
            chance *= bust + rival.survival * self._below(rival, total)
        return chance

    def chance_with(self, own: Outlook) -> float:
        spread = 0.0 if own.flips == 0 else 2 * self._spread
        scoring = (
            self.chance(max(own.points - spread, 0.0))
            + self.chance(own.points)
            + self.chance(own.points + spread)
        )
        return own.survival * scoring / 3 + (1 - own.survival) * self.chance(0.0)

    def _below(self, rival: Outlook, total: float) -> float:
        """The chance that the rival ends below this total, if it does not bust."""
        margin = total - rival.total - rival.points
        return _step(margin) if rival.flips == 0 else 1 / (1 + _grow(-margin / self._spread))


def _step(margin: float) -> float:
    return 1.0 if margin > 0 else 0.0 if margin < 0 else 0.5
