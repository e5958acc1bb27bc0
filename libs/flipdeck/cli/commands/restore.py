"""`flipdeck restore`: fills an empty log from a backup."""

from pathlib import Path
from typing import Annotated

import typer

from flipdeck.cli.commands.backup import open_log, report
from flipdeck.cli.common import Data, Json
from flipdeck.errors import BadInput, quoted
from flipdeck.log.backup import Backup


async def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A file from `flipdeck backup`.")],
    data: Data = None,
    json: Json = False,
) -> None:
    """Fill the empty log of the embedded stack, or of FLIPDECK_NATS_URL. The file is checked whole first."""
    try:
        with file.open("rb") as opened:
            backup = Backup(opened)
            async with open_log(data) as log:
                await backup.restore(log)
    except OSError as error:
        cause = error.strerror or "it is read twice, so it cannot be a pipe"
        raise BadInput("CANNOT_READ", f"Cannot read {quoted(str(file), 200)}: {cause}.") from None
    report("Restored", backup.contents, file, json)
