"""A command knows that its server exists, so it waits for a restart with the SDK's longer patience."""

import subprocess
import sys

from tests.support import clean_env

# The short patience is cut to nothing, and the service dies just as the command makes its first call.
COMMAND = """
import os, signal, sys
from flipdeck.cli.main import main
from flipdeck.client import transport

transport.FIRST_PATIENCE_SECONDS = 0
os.kill(int(sys.argv.pop()), signal.SIGKILL)
main()
"""


def test_a_command_waits_for_a_service_that_is_restarting(own_stack):
    stack = own_stack()
    arguments = ["history", "--json", "--server", stack.table, str(stack.pids()["stats"])]

    result = subprocess.run(
        [sys.executable, "-c", COMMAND, *arguments], env=clean_env(), capture_output=True, text=True
    )

    assert (result.returncode, result.stderr) == (0, "")
    assert '"tables": []' in result.stdout
