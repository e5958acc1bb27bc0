"""flipdeck.v1.TableService. Handlers only translate: a request into a command, and a table into a reply."""

from collections.abc import AsyncIterator
from contextlib import aclosing
from dataclasses import dataclass
from time import perf_counter
from typing import TYPE_CHECKING, Any

from flipdeck.errors import BadInput, FlipdeckError
from flipdeck.runtime.buckets import COSTLY
from flipdeck.runtime.handlers import Behaviour, Context
from flipdeck.runtime.settings import Settings
from flipdeck.runtime.tokens import require_admin
from flipdeck.runtime.tracing import Tracing
from flipdeck.tables.caller import Caller
from flipdeck.tables.commands import Act, Join, Leave, Start
from flipdeck.tables.game_infos import game_infos
from flipdeck.v1 import table_service_pb2 as api
from flipdeck.v1.stats_service_pb2 import GetGameLogRequest, SearchTablesRequest
from flipdeck.v1.table_pb2 import PHASE_LOBBY, PHASE_PLAYING, SeatGrant, Update
from flipdeck.v1.table_service_pb2_grpc import TableServiceServicer
from flipdeck.wire.fields import nested
from flipdeck.wire.status import answer_to
from flipdeck_table import inputs
from flipdeck_table.executor import Executor
from flipdeck_table.limits import Rates, Streams, Turnstile
from flipdeck_table.metrics import Metrics
from flipdeck_table.opening import Opener
from flipdeck_table.play_stream import PlayStream
from flipdeck_table.table_copy import TableCopy
from flipdeck_table.watching import Watching

if TYPE_CHECKING:
    from flipdeck.v1.stats_service_pb2_grpc import StatsServiceAsyncStub


_STATS_SECONDS = 10
# These responses are made from updates that are already serialized.
_GOT, _ACTED, _WATCHED = (
    nested(kind, "update") for kind in (api.GetTableResponse, api.ActResponse, api.WatchResponse)
)


@dataclass
class Handlers(TableServiceServicer):
    settings: Settings
    executor: Executor
    opener: Opener
    watching: Watching
    rates: Rates
    turnstile: Turnstile
    streams: Streams
    tracing: Tracing
    metrics: Metrics
    stats: "StatsServiceAsyncStub"

    async def ListGames(self, request: api.ListGamesRequest, context: Context) -> api.ListGamesResponse:
        self.rates.spend(context.peer())
        return api.ListGamesResponse(games=game_infos())

    async def CreateTable(self, request: api.CreateTableRequest, context: Context) -> api.CreateTableResponse:
        if request.load_table_id:
            require_admin(self.settings, context)
        else:
            self.rates.spend(context.peer(), COSTLY)
        token = inputs.token_from(request.seat_token)
        copy = await self.opener.create(request, token)
        token = copy.table.opened.bot_token if copy.table.policy.brings_own_bots else token
        return api.CreateTableResponse(grant=_grant(copy, token), update=_update(copy, token))

    async def ForkTable(self, request: api.ForkTableRequest, context: Context) -> api.ForkTableResponse:
        self.rates.spend(context.peer(), COSTLY)
        token = inputs.token_from(request.seat_token)
        wanted = GetGameLogRequest(game_id=request.game_id)
        source = await answer_to(self.stats.GetGameLog(wanted, timeout=_STATS_SECONDS, wait_for_ready=True))
        copy = await self.opener.fork(request, token, source.log)
        return api.ForkTableResponse(grant=_grant(copy, token), update=_update(copy, token))

    async def ListTables(self, request: api.ListTablesRequest, context: Context) -> api.ListTablesResponse:
        self.rates.spend(context.peer(), COSTLY)
        search = SearchTablesRequest(
            phases=request.phases or (PHASE_LOBBY, PHASE_PLAYING),
            game=request.game,
            page_size=request.page_size,
            page_token=request.page_token,
        )
        found = await answer_to(self.stats.SearchTables(search, timeout=_STATS_SECONDS, wait_for_ready=True))
        return api.ListTablesResponse(tables=found.tables, next_page_token=found.next_page_token)

    async def GetTable(self, request: api.GetTableRequest, context: Context) -> Any:
        with self.rates.lookup(context.peer()):
            return _GOT(await self.watching.get(request))

    async def JoinTable(self, request: api.JoinTableRequest, context: Context) -> api.JoinTableResponse:
        self.rates.spend(context.peer(), COSTLY)
        token, name = inputs.token_from(request.seat_token), inputs.name_from(request.name)
        table_id = request.table_id
        if request.code:
            table_id = await self.opener.id_for(inputs.code_from(request.code), table_id)
        copy = await self.executor.execute(table_id, Join(Caller.with_token(token), name, bool(request.code)))
        return api.JoinTableResponse(grant=_grant(copy, token), update=_update(copy, token))

    async def LeaveTable(self, request: api.LeaveTableRequest, context: Context) -> api.LeaveTableResponse:
        with self.rates.lookup(context.peer()):
            copy = await self.executor.execute(request.table_id, Leave(Caller.with_token(request.seat_token)))
        return api.LeaveTableResponse(update=_update(copy, request.seat_token, events_after=copy.version))

    async def StartGame(self, request: api.StartGameRequest, context: Context) -> api.StartGameResponse:
        with self.rates.lookup(context.peer()):
            copy = await self.executor.execute(request.table_id, Start(Caller.with_token(request.seat_token)))
        return api.StartGameResponse(update=_update(copy, request.seat_token))

    async def Act(self, request: api.ActRequest, context: Context) -> Any:
        with self.rates.lookup(context.peer()):
            return _ACTED(await self._act(request))

    async def _act(self, request: api.ActRequest) -> bytes:
        began, move, version = perf_counter(), request.move, request.version
        caller, command_id = Caller.with_token(request.seat_token), request.command_id
        act = Act(caller, version, move, command_id or f"{version} {move}")
        try:
            if len(move) > inputs.LONGEST_MOVE or len(command_id.encode()) > inputs.LONGEST_COMMAND_ID:
                message = f"A move and its command id have at most {inputs.LONGEST_MOVE} bytes each."
                raise BadInput("BAD_COMMAND", message)
            copy = await self.executor.execute(request.table_id, act)
        except FlipdeckError:
            self.metrics.refused_moves.inc()
            raise
        # A retry gets the version that its first try made, however far the table has moved since.
        update = copy.update_at(act.version_made(copy.table), caller)
        self.metrics.durations.observe(perf_counter() - began)
        return update

    async def Watch(self, request: api.WatchRequest, context: Context) -> AsyncIterator[Any]:
        with self.rates.lookup(context.peer()):
            async with aclosing(self.watching.updates(request)) as updates:
                async for update in updates:
                    yield api.WatchResponse(heartbeat=True) if update is None else _WATCHED(update)

    async def Play(self, requests: AsyncIterator[api.PlayRequest], context: Context) -> None:  # type: ignore[override]
        self.rates.spend(context.peer())
        lobby: dict[str, Behaviour] = {
            "create": self.CreateTable,
            "join": self.JoinTable,
            "start": self.StartGame,
            "leave": self.LeaveTable,
        }
        with self.streams.one():
            await PlayStream(
                self._act, lobby, self.watching, self.rates, self.turnstile, self.tracing, context
            ).run(requests)


def _grant(copy: TableCopy, token: str) -> SeatGrant:
    seat, code = Caller.with_token(token).seat(copy.table), inputs.shown_code(copy.table.opened.code)
    return SeatGrant(table_id=copy.id, seat=seat, seat_token=token, code=code)


def _update(copy: TableCopy, token: str, events_after: int = 0) -> Update:
    return Update.FromString(copy.writer.update(Caller.with_token(token).seat(copy.table), events_after))
