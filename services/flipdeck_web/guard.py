"""Middleware that refuses requests from other hosts and origins, and adds security headers to responses."""

import base64
import hashlib
import re
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from flipdeck.errors import Forbidden
from flipdeck.wire.addresses import is_loopback
from flipdeck_web.answers import refusal

_POLICY = (
    "default-src 'self'; script-src 'self'{}; img-src 'self' data:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


def content_policy(page: str) -> str:
    """The page's import map is the only inline script that may run."""
    maps = re.findall(r'<script type="importmap">(.*?)</script>', page, re.DOTALL)
    digests = (base64.b64encode(hashlib.sha256(text.encode()).digest()).decode() for text in maps)
    return _POLICY.format("".join(f" 'sha256-{digest}'" for digest in digests))


class Guard:
    def __init__(self, app: ASGIApp, policy: str, on_loopback: bool, origins: list[str]) -> None:
        self._app = app
        self._on_loopback = on_loopback
        self._origins = origins
        self._headers = {
            "content-security-policy": policy,
            "x-content-type-options": "nosniff",
            "referrer-policy": "same-origin",
            "cross-origin-opener-policy": "same-origin",
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(self._headers)
                headers.setdefault("cache-control", "no-cache")
            await send(message)

        objection = self._objection(scope["method"], Headers(scope=scope))
        await (refusal(None, objection) if objection else self._app)(scope, receive, send_with_headers)

    def _objection(self, method: str, headers: Headers) -> Forbidden | None:
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        # Another site can point its own name at 127.0.0.1, and would then count as our origin.
        if self._on_loopback and not self._is_ours(host):
            return Forbidden(
                "WRONG_HOST", "On loopback, this site answers only to localhost and its addresses."
            )
        if method in ("GET", "HEAD") or origin in self._origins:
            return None
        if (
            origin not in (None, f"http://{host}", f"https://{host}")
            or headers.get("sec-fetch-site") == "cross-site"
        ):
            return Forbidden("WRONG_ORIGIN", "Another site may not call this one. See FLIPDECK_WEB_ORIGINS.")
        return None

    def _is_ours(self, host: str) -> bool:
        try:
            return is_loopback(urlsplit(f"//{host}").hostname or "") or f"https://{host}" in self._origins
        except ValueError:
            return False
