"""What a client says of itself in each call's metadata."""

import re
from collections.abc import Callable

from flipdeck.errors import BadInput

Metadata = tuple[tuple[str, str], ...]
# A guest key or a JWT; or a function that gives the current one, for tokens that expire.
PlayerCredential = str | Callable[[], str]


def metadata_for(
    player: PlayerCredential | None, admin_token: str | None, backend_key: str | None, user: str | None = None
) -> Callable[[], Metadata]:
    if (player is not None) + bool(admin_token) + (backend_key is not None) > 1:
        raise BadInput("BAD_CREDENTIAL", "A client has one of player, admin_token and backend_key.")
    if callable(player):
        return lambda: _bearer(player())
    token = backend_key if player is None else player
    metadata = _bearer(token) if token is not None else ()
    if admin_token:
        metadata = (("authorization", f"Bearer {admin_token}"),)
    if user is not None:
        if backend_key is None or not re.fullmatch(r"[!-~]+", user):
            message = "Acting for a user takes a backend_key, and an id of printable ASCII with no spaces."
            raise BadInput("BAD_CREDENTIAL", message)
        metadata += (("flipdeck-player", user),)
    return lambda: metadata


def _bearer(token: str) -> Metadata:
    # gRPC's own complaint would quote the token.
    if not re.fullmatch(r"[!-~]+", token := token.strip().lstrip("\ufeff")):
        raise BadInput("BAD_CREDENTIAL", "A credential is printable ASCII with no spaces, and is not empty.")
    return (("authorization", f"Bearer {token}"),)
