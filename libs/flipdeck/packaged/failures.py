"""What a packaged game's code can do wrong, as an error that is safe to show to anybody."""

from traceback import format_exception

from flipdeck.errors import NotNow
from flipdeck.packaged.codec import Misfit

# An author's `sys.exit()` must not stop a service either.
AUTHORS_ERRORS = (Exception, SystemExit)


class Stalled(SystemExit):
    """Raised into a game's call that has run for too long. The game's own `except Exception` lets it by."""


class GameFailed(NotNow):
    """`detail` is for the game's author and the server's log. It may name hidden cards, and files."""

    def __init__(self, reason: str, message: str, detail: str = "") -> None:
        super().__init__(reason, message)
        self.detail = detail


class GameStalled(GameFailed):
    """Unlike other failures, it is costly to meet again."""


def failure(title: str, step: str, error: BaseException) -> GameFailed:
    if isinstance(error, GameFailed):
        return error
    cause = str(error) if isinstance(error, Misfit | Stalled) else f"it raised {type(error).__name__}"
    message = f"The code of {title} failed in {step}: {cause}."
    kind = GameStalled if isinstance(error, Stalled) else GameFailed
    return kind("GAME_FAILED", message, "".join(format_exception(error)))
