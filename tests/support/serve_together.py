"""A program that runs the services that its arguments name, all in one process. See small_stack.py."""

import gc
import sys
from dataclasses import replace
from importlib.metadata import entry_points

import uvloop

from flipdeck.runtime.settings import Settings
from flipdeck.runtime.tasks import first_to_end


async def serve_all(names):
    settings, found = Settings.load(), entry_points(group="flipdeck.services")
    services = {getattr(settings, f"{name}_address"): found[name].load() for name in names}
    gc.freeze()
    await first_to_end(*(serve(replace(settings, listen=address)) for address, serve in services.items()))


if __name__ == "__main__":
    gc.set_threshold(10_000, 10, 100)
    uvloop.run(serve_all(sys.argv[1:]))
