"""Reads a call's `authorization: Bearer TOKEN`, and checks the admin token."""

import hmac

from flipdeck.errors import Forbidden, Unauthenticated
from flipdeck.runtime.handlers import Context, header
from flipdeck.runtime.settings import Settings


def token_in(authorization: str) -> str | None:
    scheme, _, token = authorization.partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def require_admin(settings: Settings, context: Context) -> None:
    check_admin_token(settings, token_in(header(context, "authorization")))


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
