"""One seat at a live table. It remembers the latest version that it has seen, which its next move answers."""

import random
import secrets
from collections.abc import AsyncGenerator
from contextlib import aclosing

from flipdeck.client.transport import Transport, is_closed
from flipdeck.errors import FlipdeckError, NotNow
from flipdeck.games.view import View
from flipdeck.plugins.deciding import Decide, with_generator
from flipdeck.v1 import table_service_pb2 as api
from flipdeck.v1.advice_pb2 import Advice, AdviseRequest, SeatPosition
from flipdeck.v1.table_pb2 import SeatGrant, Update
from flipdeck.wire.views import view_of

_POLL_SECONDS = 10.0
_OVERTAKEN = ("STALE_VERSION", "NOT_YOUR_TURN", "TABLE_CLOSED")


class AsyncSeat:
    def __init__(self, transport: Transport, grant: SeatGrant, update: Update) -> None:
        self._transport = transport
        self.table_id = grant.table_id
        self.number = grant.seat
        self.token = grant.seat_token
        # What friends need to join a private table.
        self.code = grant.code
        self.update = update

    @property
    def view(self) -> View:
        if not self.update.HasField("view"):
            raise NotNow("NOT_STARTED", "The game has not started, so there is nothing to see yet.")
        return view_of(self.update)

    @property
    def has_stand_in(self) -> bool:
        return any(player.bot for player in self.update.table.players if player.seat == self.number)

    def save(self) -> str:
        """Text for a client's `resume`. It holds the seat's token, so keep it secret."""
        return f"{self.table_id}:{self.number}:{self.token}"

    async def refresh(self, wait_seconds: float = 0) -> Update:
        """The table now, with the events that this seat has not seen. It can wait for some."""
        request = api.GetTableRequest(
            table_id=self.table_id,
            seat_token=self.token,
            after_version=self.update.version,
            wait_seconds=wait_seconds,
        )
        return self._saw(await self._transport.get_table(request))

    async def start(self) -> Update:
        """Gives the empty seats to bots, and deals. Only the host may."""
        request = api.StartGameRequest(table_id=self.table_id, seat_token=self.token)
        return self._saw(
            (await self._transport.call(lambda r: r.tables.StartGame, request, self.table_id)).update
        )

    async def act(self, move: str, version: int | None = None) -> Update:
        """Makes a move, once however often it must be sent. By default it answers the latest version."""
        request = api.ActRequest(
            table_id=self.table_id,
            seat_token=self.token,
            version=self.update.version if version is None else version,
            move=move,
            command_id=secrets.token_hex(8),
        )
        return self._saw((await self._transport.call(lambda r: r.tables.Act, request, self.table_id)).update)

    async def try_act(self, move: str, version: int | None = None) -> Update | None:
        """As `act`, but None if the game has moved on, as it does when a timer runs out."""
        try:
            return await self.act(move, version)
        except FlipdeckError as error:
            if error.reason not in _OVERTAKEN:
                raise
        await self.refresh()
        return None

    async def advise(self) -> Advice:
        """The odds for this seat's row as it is now."""
        request = AdviseRequest(seat=SeatPosition(table_id=self.table_id, seat_token=self.token))
        return (await self._transport.call(lambda r: r.advice.Advise, request, self.table_id)).advice

    async def leave(self) -> Update:
        """Frees the seat in a lobby. In a game, a bot plays it until `rejoin`."""
        request = api.LeaveTableRequest(table_id=self.table_id, seat_token=self.token)
        return self._saw(
            (await self._transport.call(lambda r: r.tables.LeaveTable, request, self.table_id)).update
        )

    async def rejoin(self) -> Update:
        """Takes the seat back from a bot, unless the table has closed."""
        request = api.JoinTableRequest(table_id=self.table_id, seat_token=self.token)
        try:
            response = await self._transport.call(lambda r: r.tables.JoinTable, request, self.table_id)
        except FlipdeckError as error:
            if error.reason != "TABLE_CLOSED":
                raise
            return await self.refresh()
        self.code = response.grant.code or self.code
        return self._saw(response.update)

    async def watch(self, after_version: int | None = None) -> AsyncGenerator[Update, None]:
        """Each version after this one, by default the latest seen, until the table closes."""
        after = self.update.version if after_version is None else after_version
        request = api.WatchRequest(table_id=self.table_id, seat_token=self.token, after_version=after)
        async with aclosing(self._transport.watch_table(request)) as updates:
            async for update in updates:
                yield self._saw(update)

    async def next_turn(self) -> View | None:
        """Waits until this seat must choose, taking it back from any bot. None once the table has closed."""
        # Reading the latest version, rather than each one, keeps a slow player from falling behind.
        while not is_closed(self.update):
            if self.has_stand_in:
                await self.rejoin()
            elif self.update.view.legal:
                return self.view
            else:
                await self.refresh(_POLL_SECONDS)
        return None

    async def play(self, decide: Decide, rng: random.Random | None = None) -> Update:
        """Lets `decide` play until the table closes, and returns the last update."""
        choose = with_generator(decide, rng)
        while view := await self.next_turn():
            await self.try_act(choose(view))
        return self.update

    def _saw(self, update: Update) -> Update:
        if update.version >= self.update.version:
            self.update = update
        return update
