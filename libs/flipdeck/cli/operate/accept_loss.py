"""`flipdeck accept-loss`: for an operator who will not restore what NATS has lost."""

from flipdeck.cli.common import Data, Json, print_json
from flipdeck.cli.operate.backup import open_log


async def command(data: Data = None, json: Json = False) -> None:
    """Go on without what NATS has lost, so that health checks pass again. It deletes nothing."""
    async with open_log(data) as log:
        lost = await log.roster.accept_losses()
    if json:
        print_json({"streams": lost})
    else:
        print(f"Accepted what was lost of {', '.join(lost)}." if lost else "No stream has been lost.")
