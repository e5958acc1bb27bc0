import asyncio

import grpc

from flipdeck.errors import Exhausted
from flipdeck.v1 import table_service_pb2 as api
from tests.support.replica import Replica
from tests.support.tables import Seat, is_closed, refused


async def test_past_a_limit_a_replica_refuses(stack, stub, stub_at):
    seat = await Seat.create(stub, start=False)
    with Replica(stack, max_open_tables=1, max_streams=1, calls_per_second=20) as replica:
        seat.stub = small = await stub_at(replica.address)
        first, second = (small.Watch(api.WatchRequest(table_id=seat.id)) for _ in range(2))
        reads = await asyncio.gather(first.read(), second.read(), return_exceptions=True)

        assert sum(isinstance(read, grpc.RpcError) for read in reads) == 1
        assert (await refused(Seat.create(small))).reason == "TOO_MANY_TABLES"
        assert (await refused(asyncio.gather(*(seat.get() for _ in range(500))))).reason == "RATE_LIMITED"


async def test_a_log_that_is_nearly_full_refuses_new_tables_and_lets_open_ones_finish(own_stack, stub_at):
    stub = await stub_at(own_stack(env={"FLIPDECK_TABLE_LOG_BYTES": "60kB"}).table)
    seat = await Seat.create(stub, seats=1, rules={"target": "30"})

    async def fill():
        while True:
            await (await Seat.create(stub, bots_only=True, seats=1, rules={"target": "20"})).until(is_closed)

    error = await refused(fill())

    assert (type(error), error.reason) == (Exhausted, "LOG_FULL")
    assert is_closed(await seat.play_to_the_end())
