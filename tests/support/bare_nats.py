import shutil
import signal
import subprocess

from flipdeck.local.programs import find_nats
from flipdeck.runtime.settings import Settings
from tests.support.waiting import free_address


class Nats:
    """A bare nats-server or a cluster of them, with no service to act on what a test stores."""

    def __init__(self, folder, config="", nodes=1):
        self._folder = folder
        addresses, routes = ([free_address() for _ in range(nodes)] for _ in range(2))
        self.url = ",".join(f"nats://{address}" for address in addresses)
        self.settings = Settings(nats_url=self.url, nats_replicas=nodes, arena_log_bytes=200_000_000)
        self._configs = [folder / f"{node}.conf" for node in range(nodes)]
        for node, path in enumerate(self._configs):
            text = (
                f'listen: "{addresses[node]}"\njetstream {{ store_dir: "{folder}/store/{node}" }}\n{config}\n'
            )
            if nodes > 1:
                peers = ", ".join(f'"nats://{route}"' for route in routes)
                text += f"server_name: n{node}\n"
                text += f'cluster {{ name: c, listen: "{routes[node]}", routes: [{peers}] }}\n'
            path.write_text(text)
        self.start()

    def start(self):
        self._processes = [
            subprocess.Popen([find_nats(), "--config", path], stderr=subprocess.DEVNULL)
            for path in self._configs
        ]

    def kill(self):
        for process in self._processes:
            process.kill()
            process.wait()

    def reconfigure(self, old, new):
        for path, process in zip(self._configs, self._processes, strict=True):
            path.write_text(path.read_text().replace(old, new))
            process.send_signal(signal.SIGHUP)

    def replace_with_an_empty_one(self):
        self.kill()
        shutil.rmtree(self._folder / "store")
        self.start()
