"""From matches to a ranking. A bot's score is its mean share of the wins against each other bot.

Matches are independent, so variances add. The one exception is the gap between two scores: the match
between those two bots feeds both, with opposite signs, and so counts double.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

_Z = 1.959963984540054
EVEN = 0.5


@dataclass(frozen=True)
class Outcome:
    """What one run came to: the wins of each of its two bots."""

    games: int
    wins: Mapping[str, int]


@dataclass(frozen=True)
class WinShare:
    value: float
    variance: float

    @property
    def margin(self) -> float:
        """Half of the 95% interval."""
        return _Z * math.sqrt(self.variance)

    @property
    def low(self) -> float:
        return max(0.0, self.value - self.margin)

    @property
    def high(self) -> float:
        return min(1.0, self.value + self.margin)

    @property
    def is_even(self) -> bool:
        return abs(self.value - EVEN) <= self.margin


@dataclass(frozen=True)
class Standing:
    rank: int
    bot: str
    score: WinShare
    # By opponent, in the order of the ranking.
    against: dict[str, WinShare]
    # The bots whose scores are within the noise of this one's.
    level_with: list[str]


def rank(outcomes: Iterable[Outcome]) -> list[Standing]:
    """Every two bots must have met. Each of their runs weighs the same."""
    met: dict[str, dict[str, list[WinShare]]] = defaultdict(lambda: defaultdict(list))
    for outcome in outcomes:
        one, other = outcome.wins
        met[one][other].append(_share(outcome, one))
        met[other][one].append(_share(outcome, other))
    against = {bot: {other: _mean(runs) for other, runs in row.items()} for bot, row in met.items()}
    scores = {bot: _mean(list(row.values())) for bot, row in against.items()}
    order = sorted(scores, key=lambda bot: (-scores[bot].value, bot))

    def are_level(one: str, other: str) -> bool:
        covariance = -against[one][other].variance / (len(order) - 1) ** 2
        variance = scores[one].variance + scores[other].variance - 2 * covariance
        return abs(scores[one].value - scores[other].value) <= _Z * math.sqrt(variance)

    return [
        Standing(
            place,
            bot,
            scores[bot],
            {other: against[bot][other] for other in order if other != bot},
            [other for other in order if other != bot and are_level(bot, other)],
        )
        for place, bot in enumerate(order, 1)
    ]


def _share(outcome: Outcome, bot: str) -> WinShare:
    share = outcome.wins[bot] / sum(outcome.wins.values())
    # Two more wins and two more losses (Agresti and Coull) keep a clean sweep from looking certain.
    tempered = (share * outcome.games + 2) / (outcome.games + 4)
    return WinShare(share, tempered * (1 - tempered) / outcome.games)


def _mean(shares: Sequence[WinShare]) -> WinShare:
    count = len(shares)
    return WinShare(
        math.fsum(s.value for s in shares) / count, math.fsum(s.variance for s in shares) / count**2
    )
