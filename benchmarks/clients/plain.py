"""People who move with a unary `Act` and follow with `Watch`, each with a connection."""

import asyncio

from benchmarks.clients.driving import PEOPLE, SETTINGS, drive, move_for, new_guest
from flipdeck.v1 import table_service_pb2 as api
from flipdeck.v1.table_service_pb2_grpc import TableServiceStub
from flipdeck.wire.channels import open_channel


async def play(table_id, stub, metadata):
    moves = 0
    async for response in stub.Watch(api.WatchRequest(table_id=table_id), metadata=metadata):
        if (update := response.update).view.legal:
            move = api.ActRequest(table_id=table_id, version=update.version, move=move_for(update.view))
            await stub.Act(move, metadata=metadata)
            moves += 1
    return moves


async def seated(address):
    people = [
        (TableServiceStub(open_channel(address)), [("authorization", f"Bearer {new_guest()}")])
        for _ in range(PEOPLE)
    ]
    host, as_host = people[0]
    created = await host.CreateTable(api.CreateTableRequest(settings=SETTINGS, name="Host"), metadata=as_host)
    table_id = created.grant.table_id
    for stub, metadata in people[1:]:
        await stub.JoinTable(api.JoinTableRequest(table_id=table_id, name="Guest"), metadata=metadata)

    async def game():
        await host.StartGame(api.StartGameRequest(table_id=table_id), metadata=as_host)
        return sum(await asyncio.gather(*(play(table_id, *person) for person in people)))

    return game()


drive(seated)
