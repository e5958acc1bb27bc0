"""How many processes to run side by side on this machine."""

import os
import sys

_MAX_DEFAULT_WORKERS = 8


def default_workers() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(cores, _MAX_DEFAULT_WORKERS)
