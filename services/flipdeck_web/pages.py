"""The routes that are not RPCs: the page itself, the rules, downloads, health and CPU use."""

import asyncio
import json
from collections.abc import AsyncIterator
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import grpc
from google.protobuf.json_format import MessageToDict
from markdown_it import MarkdownIt
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response, StreamingResponse

from flipdeck.errors import NotFound, quoted
from flipdeck.files.game_logs import event_lines
from flipdeck.files.log_headers import header_line
from flipdeck.runtime.settings import Settings
from flipdeck.runtime.telemetry.usage import own_usage
from flipdeck.runtime.tokens import check_admin_token, token_in
from flipdeck.v1.events_pb2 import GameLog
from flipdeck.v1.stats_service_pb2 import GetGameLogRequest, GetGameLogResponse
from flipdeck.v1.stats_service_pb2_grpc import StatsServiceStub
from flipdeck.v1.table_service_pb2 import ListGamesRequest
from flipdeck.v1.table_service_pb2_grpc import TableServiceStub
from flipdeck.wire.log_pages import first_page, later_pages
from flipdeck.wire.status import answer_to
from flipdeck_web.dialects import connect
from flipdeck_web.dialects.dialect import convert
from flipdeck_web.limits.credentials import Credentials
from flipdeck_web.relay.bridge import CALL_SECONDS

STATIC = Path(__file__).parent / "static"


def rules_html(markdown: str) -> str:
    """An author's Markdown, with its raw HTML as text, and no images or links that run a script."""
    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
    html: str = parser.render(markdown)
    # The content policy allows no style attributes, which is how a column's alignment comes.
    return html.replace(' style="', ' data-style="')


@cache
def _built_in_rules() -> dict[str, str]:
    return {
        folder.name: rules_html((folder / "rules.md").read_text("utf-8"))
        for folder in (files("flipdeck") / "games").iterdir()
        if (folder / "rules.md").is_file()
    }


class Pages:
    def __init__(self, channel: grpc.aio.Channel, settings: Settings, credentials: Credentials) -> None:
        self._credentials = credentials
        self.index_html = (STATIC / "index.html").read_text("utf-8")
        self._stats: Any = StatsServiceStub(channel)
        self._settings = settings
        self._tables: Any = TableServiceStub(channel)

    async def index(self, request: Request) -> Response:
        if request.url.path.startswith("/api/"):
            raise NotFound("UNKNOWN_ROUTE", f"There is no route GET {quoted(request.url.path, 80)}.")
        if request.url.path.startswith(connect.PREFIX):
            raise NotFound("UNKNOWN_METHOD", "A Connect call must be a POST.")
        return HTMLResponse(self.index_html)

    async def site(self, _: Request) -> Response:
        return JSONResponse({"admin_token_needed": bool(self._settings.admin_token)})

    async def rules(self, request: Request) -> Response:
        name = request.path_params["game"]
        if html := _built_in_rules().get(name):
            return JSONResponse({"html": html})
        # Only `table` need have a game's package.
        listed = await answer_to(self._tables.ListGames(ListGamesRequest(), timeout=CALL_SECONDS))
        texts = {game.name: game.rules_text for game in listed.games}
        if name not in texts:
            raise NotFound("UNKNOWN_GAME", f"There are rules for: {', '.join(sorted(texts))}.")
        return JSONResponse({"html": await asyncio.to_thread(rules_html, texts[name])})

    async def log(self, request: Request) -> Response:
        metadata = self._credentials.of(request)

        async def ask(wanted: GetGameLogRequest) -> GetGameLogResponse:
            call = self._stats.GetGameLog(wanted, metadata=metadata, timeout=CALL_SECONDS)
            page: GetGameLogResponse = await answer_to(call)
            return page

        first = await first_page(ask, request.path_params["game_id"])
        header = first.log.header

        async def text() -> AsyncIterator[str]:
            yield json.dumps(header_line(header, first.events)) + "\n"
            yield await _as_text(first.log)
            async for page in later_pages(ask, first):
                yield await _as_text(page)

        name = f"{header.game}-{header.id.replace(':', '-')}.jsonl"
        return StreamingResponse(
            text(),
            media_type="application/jsonl",
            headers={"content-disposition": f'attachment; filename="{name}"'},
        )

    async def health(self, _: Request) -> Response:
        return JSONResponse({"status": "serving"})

    async def usage(self, request: Request) -> Response:
        check_admin_token(self._settings, token_in(request.headers.get("authorization", "")))
        return JSONResponse(MessageToDict(own_usage("web"), preserving_proto_field_name=True))


async def _as_text(page: GameLog) -> str:
    return await convert(page.ByteSize(), lambda: "".join(line + "\n" for line in event_lines(page)))
