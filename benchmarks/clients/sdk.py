"""People who play through the Python SDK, each with a connection. Bots take any seats that are left."""

import asyncio

from benchmarks.clients.driving import PEOPLE, SETTINGS, drive, move_for, new_guest
from flipdeck.client import AsyncClient


async def play(seat):
    moves = 0
    async for update in seat.watch():
        if update.view.legal:
            await seat.act(move_for(update.view), update.version)
            moves += 1
    return moves


async def seated(address, people):
    clients = [AsyncClient(address, player=new_guest()) for _ in range(int(people))]
    host = await clients[0].create_table("Host", bots=["threshold:25"], **SETTINGS)
    seats = [host, *[await client.join_table("Guest", table_id=host.table_id) for client in clients[1:]]]

    async def game():
        """With bots, only their moves count."""
        started, *moves = await asyncio.gather(host.start(), *map(play, seats))
        await asyncio.gather(*(client.close() for client in clients))
        return sum(moves) if len(seats) == PEOPLE else host.update.version - started.version - sum(moves)

    return game()


drive(seated)
