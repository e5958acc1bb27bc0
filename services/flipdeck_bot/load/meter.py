"""Counts the moves, latencies and errors of one share of a load test, from one report to the next."""

import secrets
from collections import Counter, defaultdict

from flipdeck.log.loads import LoadLog
from flipdeck.v1.load_log_pb2 import AcknowledgedMoves, LoadReport


class Meter:
    def __init__(self, log: LoadLog, load_id: str, worker: str) -> None:
        self._log = log
        self._load_id = load_id
        self._worker = worker
        self._unsent: list[tuple[str, LoadReport]] = []
        self._reset()

    def _reset(self) -> None:
        self.acknowledged: defaultdict[str, list[int]] = defaultdict(list)
        self.latencies: Counter[int] = Counter()
        self.errors: Counter[str] = Counter()
        self.moves = self.games = self.spectator_updates = 0

    async def report(self, finished_share: int | None = None) -> None:
        """If this fails, the next call sends the report again, with an id so that it counts once."""
        report = LoadReport(
            worker=self._worker,
            acknowledged=[
                AcknowledgedMoves(table_id=key, versions=made) for key, made in self.acknowledged.items()
            ],
            latencies=self.latencies,
            errors=self.errors,
            moves=self.moves,
            games=self.games,
            spectator_updates=self.spectator_updates,
            finished_shares=[] if finished_share is None else [finished_share],
        )
        self._reset()
        self._unsent.append((secrets.token_hex(8), report))
        while self._unsent:
            report_id, report = self._unsent[0]
            await self._log.report(self._load_id, report, report_id)
            del self._unsent[0]
