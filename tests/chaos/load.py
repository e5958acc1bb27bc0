"""`flipdeck load` in the background, for as long as a test needs it."""

import asyncio
import json
import signal
import subprocess
from contextlib import asynccontextmanager, suppress
from itertools import count

from flipdeck.errors import NotFound
from tests.support import FLIPDECK, clean_env, eventually_async

TABLES = 12
_FLAGS = f"--tables {TABLES} --rate 120 --seconds 3600 --turn-seconds 300 --rule target=50 --finish --keep"


@asynccontextmanager
async def under_load(stack, log):
    """Begins once moves are being stored. Gives a dict that afterwards holds the command's report."""
    report, errors = {}, stack.data / "logs" / "load.log"
    with errors.open("w") as stderr:
        process = await asyncio.create_subprocess_exec(
            *(*FLIPDECK, "load", *_FLAGS.split(), "--json", "--server", stack.table),
            env=clean_env(),
            stdout=subprocess.PIPE,
            stderr=stderr,
        )

    async def is_moving():
        assert process.returncode is None, errors.read_text()
        return (await log.tables.load_stream.info()).state.messages > 10 * TABLES

    try:
        await eventually_async(is_moving, timeout=60, interval=0.1)
        yield report
        assert process.returncode is None, errors.read_text()
        process.send_signal(signal.SIGINT)
        output, _ = await process.communicate()
        assert output, errors.read_text()
        report |= json.loads(output)
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()


def problems_in(report):
    problems = [f"{key}: {report[key]}" for key in ("lost", "duplicated", "open_tables") if report[key]]
    return problems + ["the load finished no game"] * (not report["finished_tables"])


async def games_of(client, report):
    games = []
    for slot in range(TABLES):
        with suppress(NotFound):
            for game in count():
                games.append((await client.get_table(f"load-{report['load']}-{slot}-{game}")).table.id)
    return games
