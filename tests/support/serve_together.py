"""A program that runs services in one process. Each argument is NAME=METRICS_ADDRESS. See small_stack.py."""

import gc
import sys
from dataclasses import replace
from importlib.metadata import entry_points

import uvloop

from flipdeck.runtime.settings import Settings
from flipdeck.runtime.tasks import first_to_end


async def serve_all(metrics):
    settings, found = Settings.load(), entry_points(group="flipdeck.services")
    services = [
        found[name].load()(
            replace(settings, listen=getattr(settings, f"{name}_address"), metrics_listen=address)
        )
        for name, address in metrics.items()
    ]
    gc.freeze()
    await first_to_end(*services)


if __name__ == "__main__":
    gc.set_threshold(10_000, 10, 100)
    uvloop.run(serve_all(dict(argument.split("=") for argument in sys.argv[1:])))
