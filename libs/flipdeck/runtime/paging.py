"""Page sizes and page tokens, which every RPC that lists things treats alike."""

import re

from flipdeck.errors import BadInput, quoted

USUAL_PAGE = 50
LARGEST_PAGE = 500


def page_size(asked: int) -> int:
    return min(asked or USUAL_PAGE, LARGEST_PAGE)


def page_number(token: str) -> int | None:
    """The position that a page token stands for; None for the first page."""
    if token and not re.fullmatch(r"[0-9]{1,18}", token):
        raise BadInput("BAD_PAGE_TOKEN", f"{quoted(token)} is not a page token that this server gave out.")
    return int(token) if token else None
