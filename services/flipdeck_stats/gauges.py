"""The levels that a stats replica reports."""

from collections.abc import Sequence

from flipdeck.runtime.metrics import Gauge
from flipdeck_stats.database import Database
from flipdeck_stats.lag import lags
from flipdeck_stats.projection import Projection


class Gauges:
    def __init__(self, database: Database, projections: Sequence[Projection]) -> None:
        self._database = database
        self._projections = projections
        by = ("projection",)
        self._entries = Gauge("flipdeck_projection_lag_entries", "Log entries not yet in Postgres.", by)
        self._seconds = Gauge("flipdeck_projection_lag_seconds", "Age of the oldest such entry.", by)
        self.all = (self._entries, self._seconds)

    async def measure(self) -> None:
        for lag in await lags(self._database, self._projections):
            self._entries.values[(lag.name,)] = lag.entries
            self._seconds.values[(lag.name,)] = lag.seconds
