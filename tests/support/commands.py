import os
import subprocess
import sys

FLIPDECK = (sys.executable, "-m", "flipdeck")


def clean_env(env=None):
    """The environment without the developer's own FLIPDECK_* settings, plus `env`."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("FLIPDECK_")}
    return inherited | {name: str(value) for name, value in (env or {}).items()}


def cli(*arguments, env=None, timeout=120, **options):
    """Runs `flipdeck`, and returns the finished process with its output as text."""
    command = [*FLIPDECK, *map(str, arguments)]
    return subprocess.run(
        command, env=clean_env(env), timeout=timeout, capture_output=True, text=True, **options
    )


def refusal(result):
    """The message of a command that was refused as bad input must be: exit 2, one line, no output."""
    assert (result.returncode, result.stdout) == (2, ""), result.stderr
    (message,) = result.stderr.splitlines()
    return message
