"""Compiles the engine with mypyc. Without a C compiler the same source is installed to run interpreted."""

import os
import sys
from pathlib import Path

from mypyc.build import mypycify
from setuptools import setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

HOT_PACKAGES = ("games", "strategies", "odds", "arena", "analysis")
COMPILER_FLAGS = [
    # The engine is many small methods, and mypyc's error paths make each look too large to inline.
    "-fvisibility=hidden",
    "--param=max-inline-insns-auto=120",
    "--param=inline-unit-growth=150",
    "--param=early-inlining-insns=30",
    # Keeps the solver's floating point alike on every machine.
    "-ffp-contract=off",
]


def hot_modules() -> list[str]:
    """The modules that use native integers. The rest would only make the build slower."""
    sources = (path for package in HOT_PACKAGES for path in Path("libs/flipdeck", package).rglob("*.py"))
    return sorted(str(path) for path in sources if "from mypy_extensions import" in path.read_text("utf-8"))


class BuildIfPossible(build_ext):
    def run(self) -> None:
        try:
            super().run()
        except (BaseError, CCompilerError) as error:
            # Half a compiled engine would not load.
            for extension in self.extensions:
                Path(self.get_ext_fullpath(extension.name)).unlink(missing_ok=True)
            self.extensions = []
            print(f"warning: the engine is not compiled, and will be much slower: {error}", file=sys.stderr)


os.environ["MYPYPATH"] = "libs"
extensions = mypycify(["--config-file=", *hot_modules()], group_name="flipdeck.engine", debug_level="0")
for extension in extensions:
    extension.extra_compile_args = [*extension.extra_compile_args, *COMPILER_FLAGS]

setup(ext_modules=extensions, cmdclass={"build_ext": BuildIfPossible})
