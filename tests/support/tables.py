"""Live tables through the bare gRPC stubs, so that these tests do not lean on the SDK."""

import secrets

import grpc
import pytest

from flipdeck.v1 import table_service_pb2 as api
from flipdeck.v1.table_pb2 import PHASE_ABANDONED, PHASE_FINISHED, TableSettings
from flipdeck.wire.status import error_from_rpc


def is_closed(update):
    return update.table.phase in (PHASE_FINISHED, PHASE_ABANDONED)


async def refused(call):
    """The FlipdeckError that a call fails with."""
    with pytest.raises(grpc.RpcError) as raised:
        await call
    return error_from_rpc(raised.value)


def cautious(view):
    return "stay" if "stay" in view.legal and view.seats[view.seat - 1].points >= 20 else view.legal[0]


class Seat:
    """A seat or, with seat 0, a spectator. `stub` is a TableServiceStub on an aio channel."""

    def __init__(self, stub, grant, update):
        self.stub, self.grant, self.update = stub, grant, update
        self.id, self.token, self.number = grant.table_id, grant.seat_token, grant.seat

    @classmethod
    async def create(cls, stub, name="Ada", start=True, bots_only=False, seed="", token=None, **settings):
        request = api.CreateTableRequest(
            settings=TableSettings(**{"bot_pace_seconds": 0, "lobby_seconds": 0} | settings),
            name=name,
            seat_token=token or secrets.token_hex(),
            start=start,
            bots_only=bots_only,
            seed=seed,
        )
        response = await stub.CreateTable(request)
        return cls(stub, response.grant, response.update)

    async def invite(self, name="Bo", token=None):
        request = api.JoinTableRequest(table_id=self.id, code=self.grant.code, name=name, seat_token=token)
        response = await self.stub.JoinTable(request)
        return Seat(self.stub, response.grant, response.update)

    async def start(self):
        return self._keep(
            await self.stub.StartGame(api.StartGameRequest(table_id=self.id, seat_token=self.token))
        )

    async def leave(self):
        return self._keep(
            await self.stub.LeaveTable(api.LeaveTableRequest(table_id=self.id, seat_token=self.token))
        )

    async def get(self, **more):
        request = api.GetTableRequest(**{"table_id": self.id, "seat_token": self.token} | more)
        return self._keep(await self.stub.GetTable(request))

    def move(self, move=None, **more):
        fields = {"table_id": self.id, "seat_token": self.token, "version": self.update.version}
        return api.ActRequest(**fields | {"move": move or cautious(self.update.view)} | more)

    async def act(self, move=None, **more):
        return self._keep(await self.stub.Act(self.move(move, **more)))

    async def until(self, condition):
        while not condition(self.update):
            assert not is_closed(self.update), "the table closed first"
            await self.get(after_version=self.update.version, wait_seconds=30)
        return self.update

    async def my_turn(self):
        """False once the table is closed."""
        return not is_closed(await self.until(lambda update: update.view.legal or is_closed(update)))

    async def play_to_the_end(self):
        while await self.my_turn():
            await self.act()
        return self.update

    async def history(self):
        """Every version, which takes until the table closes."""
        request = api.WatchRequest(table_id=self.id, seat_token=self.token, after_version=0)
        return [response.update async for response in self.stub.Watch(request) if not response.heartbeat]

    def _keep(self, response):
        self.update = response.update
        return self.update
