"""Plays a tournament's matches as arena runs, a few at a time. However it ends, none is left running."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import aclosing

from flipdeck.cli.output.results_view import terminal
from flipdeck.cli.output.run_progress import LINE_SECONDS, progress_bar
from flipdeck.client.operator import OperatorClient
from flipdeck.v1.bot_service_pb2 import StartRunRequest
from flipdeck.v1.run_pb2 import RUN_STATE_FINISHED
from flipdeck.v1.stats_service_pb2 import RunResults

# Enough to keep the workers busy while other runs start and end.
_AT_ONCE = 12


class Matches:
    def __init__(self, client: OperatorClient, requests: Sequence[StartRunRequest], keep: bool) -> None:
        self._client = client
        self._requests = requests
        self._waiting = iter(enumerate(requests))
        self._keep = keep
        self._games = sum(request.games for request in requests)
        self._played = 0
        self._finished: dict[int, RunResults] = {}
        self._last_line = time.monotonic()
        self._bar = progress_bar(terminal(stderr=True))
        self._task = self._bar.add_task("", total=self._games)
        # The first run that failed, or that somebody else cancelled.
        self.unfinished: RunResults | None = None

    async def play(self, interrupted: asyncio.Event) -> list[RunResults] | None:
        """The results in the order of the requests, or None if the tournament was cut short."""
        stopping = asyncio.Event()
        relay = asyncio.create_task(interrupted.wait())
        relay.add_done_callback(lambda _: stopping.set())
        if not self._bar.disable:
            self._bar.start()
        try:
            # Lanes are never cancelled, since a call to start a run may be on its way.
            ends = await asyncio.gather(
                *(self._lane(stopping) for _ in range(_AT_ONCE)), return_exceptions=True
            )
        finally:
            relay.cancel()
            self._bar.live.stop()
        for error in filter(None, ends):
            raise error
        if len(self._finished) < len(self._requests):
            return None
        return [results for _, results in sorted(self._finished.items())]

    async def _lane(self, stopping: asyncio.Event) -> None:
        try:
            for index, request in self._waiting:
                if stopping.is_set():
                    return
                await self._match(index, request, stopping)
        except Exception:
            stopping.set()
            raise

    async def _match(self, index: int, request: StartRunRequest, stopping: asyncio.Event) -> None:
        run_id = (await self._client.submit_run(request)).id
        following = asyncio.create_task(self._follow(run_id))
        stopped = asyncio.create_task(stopping.wait())
        try:
            await asyncio.wait((following, stopped), return_when=asyncio.FIRST_COMPLETED)
            if following.done():
                if (results := following.result()).run.state == RUN_STATE_FINISHED:
                    self._finished[index] = results
                else:
                    self.unfinished = self.unfinished or results
                    stopping.set()
        finally:
            following.cancel()
            stopped.cancel()
            if not self._keep:
                await self._client.delete_run(run_id)
            elif index not in self._finished:
                await self._client.cancel_run(run_id)

    async def _follow(self, run_id: str) -> RunResults:
        counted = 0
        async with aclosing(self._client.watch_run(run_id)) as updates:
            async for results in updates:
                self._advance(results.games - counted)
                counted = results.games
        return results

    def _advance(self, games: int) -> None:
        self._played += games
        line = (
            f"{len(self._finished):,} of {len(self._requests):,} runs, "
            f"{self._played:,} of {self._games:,} games"
        )
        self._bar.update(self._task, completed=self._played, description=line)
        if self._bar.disable and time.monotonic() - self._last_line > LINE_SECONDS:
            self._last_line = time.monotonic()
            self._bar.console.print(line)
