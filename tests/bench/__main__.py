import sys
from importlib import import_module

from tests.bench.measuring import hardware

USUAL = ("engine", "arena", "act", "spectators", "advice", "live", "telemetry", "startup", "memory")
BENCHMARKS = (*USUAL, "soak")

print(hardware())
for name in sys.argv[1:] or USUAL:
    if name not in BENCHMARKS:
        sys.exit(f"Unknown benchmark {name!r}. Choose from: {', '.join(BENCHMARKS)}.")
    print(f"\n{name}")
    import_module(f"tests.bench.{name}").run()
