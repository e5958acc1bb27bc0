"""One player's moves on an idle stack, from the call to its answer, storage included."""

import asyncio
import time
from statistics import median, quantiles

from flipdeck.client.channel import open_channel
from flipdeck.v1.table_service_pb2_grpc import TableServiceStub
from tests.bench.measuring import fresh_stack, report
from tests.support.tables import Seat

MOVES = 2000


async def latencies(address):
    times = []
    async with open_channel(address) as channel:
        while len(times) < MOVES:
            seat = await Seat.create(TableServiceStub(channel))
            while await seat.my_turn():
                began = time.perf_counter()
                await seat.act()
                times.append(1000 * (time.perf_counter() - began))
    return times


def run():
    with fresh_stack() as stack:
        times = asyncio.run(latencies(stack.table))
    report(
        "Act, against three bots", f"median {median(times):.2f} ms, p99 {quantiles(times, n=100)[-1]:.2f} ms"
    )
