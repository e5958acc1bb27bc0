"""People on release 1.1's site, whose page posts each move as JSON and follows with server-sent events."""

import asyncio
from urllib.parse import urlsplit

import orjson

from benchmarks.clients.driving import PEOPLE, SETTINGS, choice, drive, new_guest


class Connection:
    """Just enough HTTP/1.1, since a full client would take more of the machine than the servers do."""

    def __init__(self, site, key, reader, writer):
        self._head = f"host: {site.netloc}\r\nauthorization: Bearer {key}\r\ncontent-type: application/json"
        self._reader, self._writer = reader, writer

    @classmethod
    async def open(cls, url, key):
        site = urlsplit(url)
        return cls(site, key, *await asyncio.open_connection(site.hostname, site.port))

    async def call(self, method, **request):
        head = await self._send(method, request)
        length = head.partition(b"content-length: ")[2].partition(b"\r")[0]
        return orjson.loads(await self._reader.readexactly(int(length)))

    async def stream(self, method, **request):
        await self._send(method, request)
        while size := int(await self._reader.readline(), 16):
            event = await self._reader.readexactly(size + 2)
            if data := event.partition(b"data: ")[2]:
                yield orjson.loads(data)

    async def _send(self, method, request):
        body = orjson.dumps(request)
        head = f"POST /api/v1/TableService/{method} HTTP/1.1\r\n{self._head}\r\ncontent-length: {len(body)}"
        self._writer.write(head.encode() + b"\r\n\r\n" + body)
        answer = await self._reader.readuntil(b"\r\n\r\n")
        assert answer.startswith(b"HTTP/1.1 200"), answer
        return answer


async def play(table_id, calls, events):
    moves = 0
    async for response in events.stream("Watch", table_id=table_id, frames=True, presence=True):
        update = response.get("update") or {}
        if legal := (view := update.get("view") or {}).get("legal"):
            move = choice(legal, view["seats"][view["seat"] - 1]["points"])
            await calls.call("Act", table_id=table_id, version=update["version"], move=move)
            moves += 1
    return moves


async def seated(url):
    keys = [new_guest() for _ in range(PEOPLE)]
    people = [(await Connection.open(url, key), await Connection.open(url, key)) for key in keys]
    host = people[0][0]
    table_id = (await host.call("CreateTable", settings=SETTINGS, name="Host"))["grant"]["table_id"]
    for calls, _ in people[1:]:
        await calls.call("JoinTable", table_id=table_id, name="Guest")

    async def game():
        await host.call("StartGame", table_id=table_id)
        return sum(await asyncio.gather(*(play(table_id, *person) for person in people)))

    return game()


drive(seated)
