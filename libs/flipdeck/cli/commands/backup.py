"""`flipdeck backup`: copies the log to a file, while games go on."""

import asyncio
import os
import tempfile
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

import typer

from flipdeck.cli.common import Data, Json, print_json
from flipdeck.errors import BadInput, quoted
from flipdeck.local.lease import lease
from flipdeck.local.plan import outside_url
from flipdeck.log.backup import Contents, back_up
from flipdeck.log.connection import Log, connect
from flipdeck.runtime.logs import configure_logs
from flipdeck.runtime.settings import Settings
from flipdeck.text import plain


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The file to make. It must not exist.")],
    data: Data = None,
    json: Json = False,
) -> None:
    """Copy the log of the embedded stack, or of FLIPDECK_NATS_URL, to a file. Games go on meanwhile."""
    try:
        if file.exists():
            raise BadInput("FILE_EXISTS", f"{quoted(str(file), 200)} exists already. Choose a new name.")
        # Only its owner can read a temporary file, as befits open games' seeds. It gets its name once whole.
        with tempfile.NamedTemporaryFile(dir=file.parent, prefix=".flipdeck-backup-", delete=False) as draft:
            try:
                contents = asyncio.run(_back_up(Path(draft.name), data))
                Path(draft.name).rename(file)
            finally:
                Path(draft.name).unlink(missing_ok=True)
    except OSError as error:
        raise BadInput("CANNOT_WRITE", f"Cannot write {quoted(str(file), 200)}: {error.strerror}.") from None
    report("Saved", contents, file, json)


async def _back_up(path: Path, data: Path | None) -> Contents:
    async with open_log(data) as log:
        with path.open("wb") as file:
            contents = await back_up(log, file)
            file.flush()
            os.fsync(file.fileno())
    return contents


@asynccontextmanager
async def open_log(data: Path | None) -> AsyncIterator[Log]:
    """The log in FLIPDECK_NATS_URL, or else the embedded stack's."""
    settings = Settings.load()
    configure_logs("backup", replace(settings, log_level="error"))
    async with AsyncExitStack() as held:
        if not outside_url("nats_url"):
            if os.environ.get("FLIPDECK_SERVER") and data is None:
                message = (
                    "Backups go straight to NATS, not to FLIPDECK_SERVER. Set FLIPDECK_NATS_URL, or --data."
                )
                raise BadInput("NATS_URL_NEEDED", message)
            settings = Settings(nats_url=(await held.enter_async_context(lease(data))).state.nats)
        yield await held.enter_async_context(connect(settings))


def report(verb: str, contents: Contents, file: Path, json: bool) -> None:
    if json:
        print_json({"file": str(file)} | asdict(contents))
        return
    print(
        f"{verb} {plain(str(file))}. Table commits: {contents.commits:,}. "
        f"Arena batches: {contents.batches:,}. Run records: {contents.run_records:,}."
    )
