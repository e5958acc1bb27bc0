"""A private nats-server, with JetStream's files in the data folder."""

import os
import shutil
import signal

from flipdeck.local.child import Child
from flipdeck.local.folder import LOOPBACK, Folder, password_in, write_private
from flipdeck.local.programs import find_nats

_CONFIG = """\
listen: "{host}:{port}"
max_payload: 8MB
authorization {{ user: flipdeck, password: "{password}", timeout: 10 }}
jetstream {{ store_dir: ".", max_file_store: {disk}, max_memory_store: 64MB }}
"""
# Go's collector otherwise lets the heap double before it runs.
_MEMORY = {"GOMEMLIMIT": "160MiB"}


class NatsServer(Child):
    stop_signal = signal.SIGINT

    def __init__(self, name: str, folder: Folder) -> None:
        super().__init__(
            name, folder, [str(find_nats()), "--config", "nats.conf"], _MEMORY | dict(os.environ)
        )
        home = folder.path / name
        home.mkdir(mode=0o700, exist_ok=True)
        self.options["cwd"] = home

        # Left alone, NATS allows a share of the disk that is free now. That shrinks as the log grows, until
        # NATS will not reopen a stream whose limit it once accepted. So the allowance never goes down.
        disk = max(folder.recall(f"{name} disk"), shutil.disk_usage(home).free * 3 // 4)
        folder.remember(f"{name} disk", disk)

        password = password_in(home / "password")
        config = _CONFIG.format(host=LOOPBACK, port=self.port, password=password, disk=disk)
        write_private(home / "nats.conf", config)
        self.url = f"nats://flipdeck:{password}@{LOOPBACK}:{self.port}"
