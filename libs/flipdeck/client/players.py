"""The part of the client that is about its player. AsyncClient inherits it."""

from collections.abc import AsyncGenerator

from flipdeck.client.seat import AsyncSeat
from flipdeck.client.transport import Transport
from flipdeck.errors import Forbidden
from flipdeck.v1 import player_service_pb2 as api
from flipdeck.v1.table_pb2 import Phase
from flipdeck.v1.table_service_pb2 import GetTableRequest


class PlayerCalls:
    _transport: Transport

    async def me(self) -> api.Profile:
        return (await self._transport.call(lambda r: r.players.GetMe, api.GetMeRequest())).profile

    async def rename(self, name: str) -> api.Profile:
        request = api.UpdateMeRequest(name=name)
        return (await self._transport.call(lambda r: r.players.UpdateMe, request)).profile

    async def forget_me(self) -> None:
        """Erases the profile, for good. The games stay, under "Former player"."""
        await self._transport.call(lambda r: r.players.ForgetMe, api.ForgetMeRequest())

    def my_tables(self, *phases: "Phase.ValueType", game: str = "") -> AsyncGenerator[api.MyTable, None]:
        """The tables at which the player has a seat, newest first; by default in every phase."""
        request = api.ListMyTablesRequest(phases=phases, game=game)
        return self._transport.pages(lambda r: r.players.ListMyTables, request, "tables")

    async def seat_at(self, table_id: str) -> AsyncSeat:
        """The player's seat, on any device, with every event so far. A stand-in is left playing."""
        request = GetTableRequest(table_id=table_id, after_version=0)
        response = await self._transport.call(lambda r: r.tables.GetTable, request, table_id)
        if not response.HasField("grant"):
            raise Forbidden("NOT_SEATED", "This client's player has no seat at that table.")
        return AsyncSeat(self._transport, response.grant, response.update)

    def leaderboard(self, game: str = "") -> AsyncGenerator[api.Standing, None]:
        """The players of one game, the best rated first."""
        request = api.GetLeaderboardRequest(game=game)
        return self._transport.pages(lambda r: r.players.GetLeaderboard, request, "standings")

    async def my_standing(self, game: str = "") -> api.Standing | None:
        """None until the player has finished a game that counts."""
        request = api.GetLeaderboardRequest(game=game, page_size=1)
        response = await self._transport.call(lambda r: r.players.GetLeaderboard, request)
        return response.mine if response.HasField("mine") else None
