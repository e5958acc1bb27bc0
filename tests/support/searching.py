import os
from contextlib import suppress
from pathlib import Path


def files_with(text, folder):
    """The files below a folder that hold this text, while a server may be adding and removing some."""
    found = []
    # Unlike `rglob`, this passes over a folder that has just gone.
    for parent, _, names in os.walk(folder):
        for path in (Path(parent, name) for name in names):
            with suppress(FileNotFoundError):
                if path.is_file() and text.encode() in path.read_bytes():
                    found.append(path)
    return found
