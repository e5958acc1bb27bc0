"""People on the site, whose page has one WebSocket, and watches with frames and presence."""

import asyncio
from functools import partial

from benchmarks.clients.driving import PEOPLE, SETTINGS, drive, move_for, new_guest
from flipdeck.client.web_socket import play_over_web
from flipdeck.errors import FlipdeckError
from flipdeck.v1 import table_service_pb2 as api
from flipdeck.v1.table_pb2 import Update


async def play(table_id, stream, command):
    moves, heard = 0, asyncio.Queue()
    request = api.WatchRequest(table_id=table_id, frames=True, presence=True)
    watch = stream.watch(command(watch=request), heard.put_nowait)
    while not getattr(news := await heard.get(), "ended", False):
        if isinstance(news, FlipdeckError):
            raise news
        if isinstance(news, Update) and news.view.legal:
            move = api.ActRequest(table_id=table_id, version=news.version, move=move_for(news.view))
            await stream.ask(command(act=move), watch)
            moves += 1
    return moves


async def seated(url):
    people = [
        (play_over_web(url), partial(api.PlayCommand, credential={"authorization": f"Bearer {new_guest()}"}))
        for _ in range(PEOPLE)
    ]
    host, as_host = people[0]
    created = await host.ask(as_host(create=api.CreateTableRequest(settings=SETTINGS, name="Host")))
    table_id = created.grant.table_id
    for stream, command in people[1:]:
        await stream.ask(command(join=api.JoinTableRequest(table_id=table_id, name="Guest")))

    async def game():
        await host.ask(as_host(start=api.StartGameRequest(table_id=table_id)))
        return sum(await asyncio.gather(*(play(table_id, *person) for person in people)))

    return game()


drive(seated)
