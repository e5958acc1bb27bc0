"""flipdeck.v1.StatsService."""

import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable

from flipdeck.runtime.handlers import Context
from flipdeck.runtime.settings import Settings
from flipdeck.runtime.tokens import require_admin
from flipdeck.v1 import stats_service_pb2 as pb
from flipdeck.v1.stats_service_pb2_grpc import StatsServiceServicer
from flipdeck_stats.games import Games
from flipdeck_stats.results import Results


class Handlers(StatsServiceServicer):
    def __init__(
        self,
        settings: Settings,
        results: Results,
        games: Games,
        rebuild: Callable[[], Awaitable[Counter[str]]],
    ) -> None:
        self._settings = settings
        self._results = results
        self._games = games
        self._rebuild = rebuild

    async def GetRunResults(
        self, request: pb.GetRunResultsRequest, context: Context
    ) -> pb.GetRunResultsResponse:
        return pb.GetRunResultsResponse(results=await self._results.get(request.run_id))

    async def WatchRunResults(
        self, request: pb.WatchRunResultsRequest, context: Context
    ) -> AsyncIterator[pb.WatchRunResultsResponse]:
        async for results in self._results.watch(request.run_id):
            yield pb.WatchRunResultsResponse(results=results)

    async def GetGameLog(self, request: pb.GetGameLogRequest, context: Context) -> pb.GetGameLogResponse:
        return pb.GetGameLogResponse(log=await self._games.log_of(request.game_id))

    async def StreamGameLogs(
        self, request: pb.StreamGameLogsRequest, context: Context
    ) -> AsyncIterator[pb.StreamGameLogsResponse]:
        async for log in self._games.logs(request.games):
            yield pb.StreamGameLogsResponse(log=log)

    async def StreamGameSummaries(
        self, request: pb.StreamGameSummariesRequest, context: Context
    ) -> AsyncIterator[pb.StreamGameSummariesResponse]:
        async for games in self._games.summaries(request.games):
            yield pb.StreamGameSummariesResponse(games=games)

    async def Rebuild(self, request: pb.RebuildRequest, context: Context) -> pb.RebuildResponse:
        require_admin(self._settings, context)
        began = time.monotonic()
        read = await self._rebuild()
        return pb.RebuildResponse(
            events=read["events"], games=read["games"], seconds=time.monotonic() - began
        )
