"""Chooses loopback ports for servers that are yet to start, or that may restart.

A port that is free now may not be when its server binds it. So a process also binds the UDP port of the same
number, and holds that for life: it is not in the server's way, and tells other stacks that the port is taken.
"""

import random
import socket

from flipdeck.errors import Unavailable

LOOPBACK = "127.0.0.1"
# Below the range of outgoing connections, one of which could otherwise take a port while its server restarts.
_PORTS = range(15_000, 32_000)

_claims: list[socket.socket] = []


def claim_port(preferred: int = 0) -> int:
    """A free port that no other call is given, in any process, while this process lives."""
    for port in [preferred] * (preferred in _PORTS) + random.SystemRandom().sample(_PORTS, 200):
        claim = socket.socket(type=socket.SOCK_DGRAM)
        try:
            claim.bind((LOOPBACK, port))
            socket.create_server((LOOPBACK, port)).close()
        except OSError:
            claim.close()
        else:
            _claims.append(claim)
            return port
    raise Unavailable("NO_FREE_PORT", f"Found no free port on {LOOPBACK}.")
