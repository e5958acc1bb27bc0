"""flipdeck.v1.TableService."""

from collections.abc import AsyncIterator, Awaitable
from contextlib import aclosing
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

import grpc

from flipdeck.errors import NotFound
from flipdeck.runtime.handlers import Behaviour, Context
from flipdeck.runtime.settings import Settings
from flipdeck.runtime.tokens import require_admin
from flipdeck.runtime.tracing import Tracing
from flipdeck.tables.game_infos import game_infos
from flipdeck.tables.messages import update_for
from flipdeck.v1 import table_service_pb2 as api
from flipdeck.v1.stats_service_pb2 import GetGameLogRequest, SearchTablesRequest
from flipdeck.v1.table_pb2 import PHASE_LOBBY, PHASE_PLAYING, SeatGrant, Update
from flipdeck.v1.table_service_pb2_grpc import TableServiceServicer
from flipdeck.wire.fields import nested
from flipdeck.wire.status import error_from_rpc
from flipdeck_table import commands, inputs
from flipdeck_table.limits import Rates, Streams, Turnstile
from flipdeck_table.live import LiveTable
from flipdeck_table.opening import Opener, private_table_id
from flipdeck_table.play_stream import PlayStream
from flipdeck_table.seats import Seats
from flipdeck_table.tables import Tables
from flipdeck_table.viewer import Viewer
from flipdeck_table.watching import Watching

if TYPE_CHECKING:
    from flipdeck.v1.stats_service_pb2_grpc import StatsServiceAsyncStub

T = TypeVar("T")

# Against the rate limit. It also makes guessing a private table's code slow.
_CALLS_FOR_A_SEAT = 10
_STATS_SECONDS = 10
# These responses are made from updates that are already serialized.
_GOT, _ACTED, _WATCHED = (
    nested(kind, "update") for kind in (api.GetTableResponse, api.ActResponse, api.WatchResponse)
)


@dataclass
class Handlers(TableServiceServicer):
    settings: Settings
    tables: Tables
    opener: Opener
    seats: Seats
    watching: Watching
    rates: Rates
    turnstile: Turnstile
    streams: Streams
    tracing: Tracing
    stats: "StatsServiceAsyncStub"

    async def ListGames(self, request: api.ListGamesRequest, context: Context) -> api.ListGamesResponse:
        self.rates.spend(context.peer())
        return api.ListGamesResponse(games=game_infos())

    async def CreateTable(self, request: api.CreateTableRequest, context: Context) -> api.CreateTableResponse:
        if request.load_table_id:
            require_admin(self.settings, context)
        else:
            self.rates.spend(context.peer(), _CALLS_FOR_A_SEAT)
        token = inputs.token_from(request.seat_token)
        live = await self.opener.create(request, token)
        if request.load_table_id:
            token = live.table.opened.bot_token
        return api.CreateTableResponse(grant=_grant(live, token), update=_whole(live, token))

    async def ForkTable(self, request: api.ForkTableRequest, context: Context) -> api.ForkTableResponse:
        self.rates.spend(context.peer(), _CALLS_FOR_A_SEAT)
        token = inputs.token_from(request.seat_token)
        wanted = GetGameLogRequest(game_id=request.game_id)
        source = await _answer(self.stats.GetGameLog(wanted, timeout=_STATS_SECONDS, wait_for_ready=True))
        live = await self.opener.fork(request, token, source.log)
        return api.ForkTableResponse(grant=_grant(live, token), update=_whole(live, token))

    async def ListTables(self, request: api.ListTablesRequest, context: Context) -> api.ListTablesResponse:
        self.rates.spend(context.peer(), _CALLS_FOR_A_SEAT)
        search = SearchTablesRequest(
            phases=request.phases or (PHASE_LOBBY, PHASE_PLAYING),
            game=request.game,
            page_size=request.page_size,
            page_token=request.page_token,
        )
        found = await _answer(self.stats.SearchTables(search, timeout=_STATS_SECONDS, wait_for_ready=True))
        return api.ListTablesResponse(tables=found.tables, next_page_token=found.next_page_token)

    async def GetTable(self, request: api.GetTableRequest, context: Context) -> Any:
        self.rates.spend(context.peer())
        return _GOT(await self.seats.get(request))

    async def JoinTable(self, request: api.JoinTableRequest, context: Context) -> api.JoinTableResponse:
        self.rates.spend(context.peer(), _CALLS_FOR_A_SEAT)
        token, name = inputs.token_from(request.seat_token), inputs.name_from(request.name)
        table_id = private_table_id(inputs.code_from(request.code)) if request.code else request.table_id
        if request.code and (
            request.table_id not in ("", table_id) or not (await self.tables.read(table_id)).version
        ):
            raise NotFound("TABLE_NOT_FOUND", "No such table has that code.")
        viewer = Viewer(token)
        live = await self.tables.execute(
            table_id, lambda _, d: commands.join(d, viewer, name, bool(request.code))
        )
        return api.JoinTableResponse(grant=_grant(live, token), update=_whole(live, token))

    async def LeaveTable(self, request: api.LeaveTableRequest, context: Context) -> api.LeaveTableResponse:
        self.rates.spend(context.peer())
        viewer = Viewer(request.seat_token)
        live = await self.tables.execute(request.table_id, lambda _, draft: commands.leave(draft, viewer))
        return api.LeaveTableResponse(update=update_for(live.table, viewer.seat(live.table), live.version))

    async def StartGame(self, request: api.StartGameRequest, context: Context) -> api.StartGameResponse:
        self.rates.spend(context.peer())
        viewer = Viewer(request.seat_token)
        live = await self.tables.execute(request.table_id, lambda _, draft: commands.start(draft, viewer))
        return api.StartGameResponse(update=_whole(live, request.seat_token))

    async def Act(self, request: api.ActRequest, context: Context) -> Any:
        self.rates.spend(context.peer())
        return _ACTED(await self.seats.act(request))

    async def Watch(self, request: api.WatchRequest, context: Context) -> AsyncIterator[Any]:
        self.rates.spend(context.peer())
        after = request.after_version if request.HasField("after_version") else None
        async with aclosing(
            self.watching.updates(request.table_id, Viewer(request.seat_token), after)
        ) as updates:
            async for update in updates:
                yield api.WatchResponse(heartbeat=True) if update is None else _WATCHED(update)

    async def Play(self, requests: AsyncIterator[api.PlayRequest], context: Context) -> None:  # type: ignore[override]
        self.rates.spend(context.peer())
        with self.streams.one():
            lobby: dict[str, Behaviour] = {
                "create": self.CreateTable,
                "join": self.JoinTable,
                "start": self.StartGame,
                "leave": self.LeaveTable,
            }
            await PlayStream(
                self.seats, lobby, self.watching, self.rates, self.turnstile, self.tracing, context
            ).run(requests)


def _grant(live: LiveTable, token: str) -> SeatGrant:
    code = inputs.shown_code(live.table.opened.code)
    return SeatGrant(table_id=live.id, seat=Viewer(token).seat(live.table), seat_token=token, code=code)


def _whole(live: LiveTable, token: str) -> Update:
    return update_for(live.table, Viewer(token).seat(live.table), after_version=0)


async def _answer(call: Awaitable[T]) -> T:
    try:
        return await call
    except grpc.RpcError as error:
        raise error_from_rpc(error) from None
