"""Reads a call's `authorization: Bearer TOKEN`, and checks the admin token."""

import hmac
from typing import Any

import grpc

from flipdeck.errors import Forbidden, Unauthenticated
from flipdeck.runtime.settings import Settings


def token_in(authorization: str) -> str | None:
    scheme, _, token = authorization.partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def bearer_token(context: grpc.aio.ServicerContext[Any, Any]) -> str | None:
    metadata: Any = context.invocation_metadata() or ()
    for key, value in metadata:
        if key == "authorization":
            return token_in(str(value))
    return None


def require_admin(settings: Settings, context: grpc.aio.ServicerContext[Any, Any]) -> None:
    check_admin_token(settings, bearer_token(context))


def check_admin_token(settings: Settings, token: str | None) -> None:
    """Refuses a call without the admin token. Only a service on loopback can have none, and then all pass."""
    if not settings.admin_token:
        return
    if not token:
        raise Unauthenticated(
            "ADMIN_TOKEN_NEEDED",
            "This needs the admin token. Set FLIPDECK_ADMIN_TOKEN, or send `authorization: Bearer TOKEN`.",
        )
    if not hmac.compare_digest(token.encode(), settings.admin_token.encode()):
        raise Forbidden("WRONG_ADMIN_TOKEN", "That is not this server's admin token.")
