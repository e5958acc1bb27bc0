"""The packages of the `lab` extra are large and no service needs them, so a plain install leaves them out.

Call `require` before importing one. Flipdeck is not on PyPI, where `pip install flipdeck[lab]` would look
for it, so the error names the packages themselves, and the Python that is running.
"""

import importlib
import importlib.util
import shlex
import shutil
import sys
from pathlib import Path
from types import ModuleType

from flipdeck.errors import BadInput

LAB_PACKAGES = ("gymnasium>=1", "numpy>=1.26", "pettingzoo>=1.25", "pyarrow>=17")


def require(module: str, purpose: str) -> ModuleType:
    """Imports an optional module. `purpose` begins the error's sentence, as in "Writing Parquet"."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise BadInput(
            "EXTRA_MISSING",
            f"{purpose} needs {error.name or module}, from Flipdeck's lab extra. Install the extra with:\n"
            f"  {shlex.join([*_installer(), *LAB_PACKAGES])}",
        ) from None


def _installer() -> list[str]:
    """The command that adds packages to this Python. An environment that uv made has no pip."""
    if importlib.util.find_spec("pip"):
        return [sys.executable, "-m", "pip", "install"]
    beside_venv = Path(sys.prefix).parent / ".tools/uv/bin/uv"
    if uv := shutil.which("uv") or shutil.which(str(beside_venv)):
        return [uv, "pip", "install", "--python", sys.executable]
    return ["pip", "--python", sys.executable, "install"]
