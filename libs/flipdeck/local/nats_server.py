"""A private nats-server or cluster of them, with JetStream's files in the data folder."""

import os
import shutil
import signal
from collections.abc import Sequence

from flipdeck.errors import BadInput
from flipdeck.local.child import Child, replica_name
from flipdeck.local.folder import LOOPBACK, Folder, password_in, write_private
from flipdeck.local.programs import find_nats

CLUSTER_NODES = 3

_CONFIG = """\
listen: "{host}:{port}"
max_payload: 8MB
authorization {{ user: flipdeck, password: "{password}", timeout: 10 }}
jetstream {{ store_dir: ".", max_file_store: {disk}, max_memory_store: 64MB }}
"""
_CLUSTER_CONFIG = """\
server_name: {name}
cluster {{
  name: flipdeck
  listen: "{host}:{port}"
  authorization {{ user: flipdeck, password: "{password}", timeout: 10 }}
  routes: [{routes}]
}}
"""
# Go's collector otherwise lets the heap double before it runs.
_MEMORY = {"GOMEMLIMIT": "160MiB"}


class NatsServer(Child):
    stop_signal = signal.SIGINT

    def __init__(self, name: str, folder: Folder, nodes: Sequence[str]) -> None:
        super().__init__(
            name, folder, [str(find_nats()), "--config", "nats.conf"], _MEMORY | dict(os.environ)
        )
        home = folder.path / name
        self.options["cwd"] = home

        # Left alone, NATS allows a share of the disk that is free now. That shrinks as the log grows, until
        # NATS will not reopen a stream whose limit it once accepted. So the allowance never goes down.
        disk = max(folder.recall(f"{name} disk"), shutil.disk_usage(home).free * 3 // 4 // len(nodes))
        folder.remember(f"{name} disk", disk)

        password = password_in(folder.path / nodes[0] / "password")
        config = _CONFIG.format(host=LOOPBACK, port=self.port, password=password, disk=disk)
        if len(nodes) > 1:
            ports = {node: folder.port(f"{node} routes") for node in nodes}
            routes = (f'"nats://flipdeck:{password}@{LOOPBACK}:{ports[n]}"' for n in nodes if n != name)
            config += _CLUSTER_CONFIG.format(
                name=name, host=LOOPBACK, port=ports[name], password=password, routes=", ".join(routes)
            )
        write_private(home / "nats.conf", config)
        self.url = f"nats://flipdeck:{password}@{LOOPBACK}:{self.port}"


def nats_servers(folder: Folder, nodes: int | None) -> list[NatsServer]:
    """So many nodes, or as many as the folder has had."""
    find_nats()  # Before the folder is bound to a number of nodes.
    check_nodes(folder, nodes)
    names = [replica_name("nats", node) for node in range(1, (nodes or _nodes_in(folder) or 1) + 1)]
    for name in reversed(names):
        (folder.path / name).mkdir(mode=0o700, exist_ok=True)
    return [NatsServer(name, folder, names) for name in names]


def check_nodes(folder: Folder, nodes: int | None) -> None:
    """A cluster drops streams that it did not make, and a node alone would diverge from its peers."""
    if nodes and (kept := _nodes_in(folder)) and nodes != kept:
        raise BadInput(
            "OTHER_NATS_NODES",
            f"The log in {folder.path} was made with --nats {kept}, so it cannot open with --nats {nodes}. "
            "Choose another --data; `flipdeck backup` and `flipdeck restore` can move the log there.",
        )


def _nodes_in(folder: Folder) -> int:
    if (folder.path / replica_name("nats", CLUSTER_NODES)).exists():
        return CLUSTER_NODES
    return int((folder.path / "nats").exists())
