"""Turns proto/ into the Python modules under libs/flipdeck/v1, or checks that they are fresh."""

import argparse
import sys
import sysconfig
import tempfile
from importlib import resources
from pathlib import Path

from grpc_tools import protoc

ROOT = Path(__file__).resolve().parent.parent
PACKAGE = Path("flipdeck/v1")
TARGET = ROOT / "libs" / PACKAGE
INIT = b'"""Generated from proto/ by `make proto`. Do not edit."""\n'


def generate() -> dict[str, bytes]:
    """The contents of each generated file, by name."""
    plugins = Path(sysconfig.get_path("scripts"))
    protos = sorted((ROOT / "proto" / PACKAGE).glob("*.proto"))
    with tempfile.TemporaryDirectory() as out:
        common = ["protoc", f"-I{ROOT / 'proto'}", f"-I{resources.files('grpc_tools') / '_proto'}"]
        messages = [
            f"--plugin=protoc-gen-mypy={plugins / 'protoc-gen-mypy'}",
            f"--python_out={out}",
            f"--mypy_out=quiet:{out}",
            *map(str, protos),
        ]
        services = [
            f"--plugin=protoc-gen-mypy_grpc={plugins / 'protoc-gen-mypy_grpc'}",
            f"--grpc_python_out={out}",
            f"--mypy_grpc_out=quiet:{out}",
            *(str(proto) for proto in protos if "\nservice " in proto.read_text()),
        ]
        if protoc.main(common + messages) or protoc.main(common + services):  # type: ignore[no-untyped-call]
            sys.exit("protoc failed.")
        return {"__init__.py": INIT} | {file.name: file.read_bytes() for file in Path(out, PACKAGE).iterdir()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="change nothing, and fail if a file is stale")
    check = parser.parse_args().check

    wanted = generate()
    present = {file.name: file.read_bytes() for file in TARGET.glob("*.py*")}
    stale = sorted(name for name in wanted.keys() | present.keys() if wanted.get(name) != present.get(name))
    if check and stale:
        sys.exit(f"Generated code is stale ({', '.join(stale)}). Run `make proto`.")
    TARGET.mkdir(parents=True, exist_ok=True)
    for name in stale:
        if name in wanted:
            (TARGET / name).write_bytes(wanted[name])
        else:
            (TARGET / name).unlink()


if __name__ == "__main__":
    main()
