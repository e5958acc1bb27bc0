import sys
from importlib import import_module

from tests.bench.measuring import hardware

BENCHMARKS = ("engine", "arena", "act", "spectators", "advice")

print(hardware())
for name in sys.argv[1:] or BENCHMARKS:
    if name not in BENCHMARKS:
        sys.exit(f"Unknown benchmark {name!r}. Choose from: {', '.join(BENCHMARKS)}.")
    print(f"\n{name}")
    import_module(f"tests.bench.{name}").run()
