"""Measurements are plain numbers in dictionaries, so counting a move takes no lock and no library call.

Whoever counts owns the metric, and the function that wires a service lists it for export. Label values
come from fixed sets, never from a request.
"""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypeAlias

Labels: TypeAlias = tuple[str, ...]


@dataclass
class Counter:
    """`name` has no `_total`: Prometheus adds that."""

    name: str
    help: str
    labels: Labels = ()
    values: dict[Labels, float] = field(default_factory=dict)

    def expecting(self, series: Iterable[Labels]) -> "Counter":
        """Starts these at zero, so that a rate sees their first step."""
        self.values.update(dict.fromkeys(series, 0))
        return self

    def add(self, *labels: str, amount: int = 1) -> None:
        self.values[labels] = self.values.get(labels, 0) + amount


@dataclass
class Gauge:
    name: str
    help: str
    labels: Labels = ()
    values: dict[Labels, float] = field(default_factory=dict)


class Histogram:
    """Of durations, in seconds. The last count is of those above every bound."""

    BOUNDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0)

    def __init__(self, name: str, help: str) -> None:
        self.name = name
        self.help = help
        self.counts = [0] * (len(self.BOUNDS) + 1)
        self.sum = 0.0

    def observe(self, seconds: float) -> None:
        self.counts[bisect_left(self.BOUNDS, seconds)] += 1
        self.sum += seconds


Metric: TypeAlias = Counter | Gauge | Histogram


def games_counter(games: Iterable[str], *sources: str) -> Counter:
    """The one metric that two services share."""
    counter = Counter("flipdeck_games", "Games played to their end.", ("game", "source"))
    return counter.expecting((game, source) for game in games for source in sources)
