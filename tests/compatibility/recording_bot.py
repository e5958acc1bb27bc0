"""An `exec:` bot that makes the first legal move, and keeps each line that it reads in a file."""

import json
import sys
from pathlib import Path

with Path(sys.argv[1]).open("w") as transcript:
    for line in sys.stdin:
        print(line, end="", file=transcript, flush=True)
        if legal := json.loads(line)["legal"]:
            print(legal[0], flush=True)
