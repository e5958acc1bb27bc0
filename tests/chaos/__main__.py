"""`python -m tests.chaos`: exits 1 if the audit finds anything, and then keeps the stack's folder."""

import argparse
import asyncio
import secrets
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

from tests.chaos.faults import schedule
from tests.chaos.trial import CLUSTER, ENV, run_trial
from tests.support import Stack

ARENA_GAMES = 200_000


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.chaos", description=__doc__)
    parser.add_argument("--faults", type=int, default=30, help="how many kills and pauses (30)")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6), help="fixes the schedule")
    options = parser.parse_args()
    if options.faults < 1:
        parser.error("--faults must be at least 1")

    say, data = partial(print, flush=True), Path(tempfile.mkdtemp(prefix="flipdeck-chaos-"))
    say(f"{options.faults} faults from --seed {options.seed}, on a stack in {data}")
    stack = Stack(data, ENV, flags=CLUSTER)
    try:
        faults = schedule(options.faults, options.seed)
        outcome = asyncio.run(run_trial(stack.wait_until_ready(), faults, ARENA_GAMES, say))
    finally:
        stack.stop()

    keys = ("moves", "lost", "duplicated", "unaudited", "open_tables", "errors_by_reason")
    say("Load: " + ", ".join(f"{key} {outcome.load[key]}" for key in keys))
    say(f"Checked {outcome.games} live games, and {outcome.runs} arena runs of {ARENA_GAMES:,} games.")
    if outcome.problems:
        sys.exit("\n".join(["FAILED", *outcome.problems]))
    say("Nothing was lost or doubled, every game finished and verified, and the arena's results are equal.")
    shutil.rmtree(data)


if __name__ == "__main__":
    main()
