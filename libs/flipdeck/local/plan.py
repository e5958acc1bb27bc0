"""The processes of a stack: NATS and Postgres, unless the user has their own, and each service's replicas."""

import os
import secrets
import sys
from collections import ChainMap
from collections.abc import Mapping
from urllib.parse import urlsplit

from flipdeck.errors import BadInput, Unavailable
from flipdeck.local.child import Child, GrpcService, accepts, replica_name
from flipdeck.local.folder import LOOPBACK, Folder
from flipdeck.local.nats_server import check_nodes, nats_servers
from flipdeck.local.postgres_server import PostgresServer
from flipdeck.runtime.cores import default_workers
from flipdeck.runtime.nats_versions import is_safe_in_a_cluster, unsafe_cluster
from flipdeck.runtime.settings import Settings, variable
from flipdeck.wire.addresses import redact

SERVICES = ("table", "bot", "stats")
# Among the replicas that a command asks for, it marks a backup, which needs only NATS.
BACKUP = "backup"
_SERVICE_TLS = ("tls", "tls_ca", "tls_cert", "tls_key")
_NATS_FILES = ("nats_creds", "nats_tls_ca", "nats_tls_cert", "nats_tls_key")


def outside_url(setting: str) -> str:
    return os.environ.get(variable(setting), "").strip()


class StackPlan:
    def __init__(self, folder: Folder, replicas: Mapping[str, int]) -> None:
        """`replicas` counts the processes of each service, and of "nats"."""
        self._folder = folder
        nodes = (
            []
            if outside_url("nats_url")
            else nats_servers(folder, replicas.get("nats"), for_backup=BACKUP in replicas)
        )
        self.nats_nodes = nodes
        self.servers: list[Child] = [*nodes]
        self.nats_url = outside_url("nats_url") or ",".join(node.url for node in nodes)
        self.postgres_url = outside_url("postgres_url") or self._own(PostgresServer("postgres", folder))
        # Others may share an outside NATS, and they could not read a folder of ours.
        self.archive_url = Settings.load().archive_url or (str(folder.path / "archive") if nodes else "")
        self._env = {
            **_environment(),
            variable("admin_token"): _admin_token(folder),
            variable("nats_url"): self.nats_url,
            variable("postgres_url"): self.postgres_url,
            variable("archive_url"): self.archive_url,
            **({variable("nats_replicas"): str(len(nodes))} if nodes else {}),
        }
        self.services: dict[str, Child] = {}
        self.metrics: dict[str, str] = {}
        self._addresses: dict[str, list[str]] = {}
        self.grow(dict.fromkeys(SERVICES, 1) | {"bot": default_workers()} | dict(replicas))

    def address(self, service: str) -> str:
        """The address of every replica, comma-separated."""
        return ",".join(self._addresses.get(service, ()))

    def grow(self, replicas: Mapping[str, int]) -> None:
        """Adds what it takes to have at least so many replicas of each service."""
        check_nodes(self._folder, replicas.get("nats"))
        if len(self.nats_nodes) > 1 and not is_safe_in_a_cluster(version := self.nats_nodes[0].version):
            if BACKUP not in replicas:
                raise unsafe_cluster(version)
            return  # The services would refuse it.
        for service in (*SERVICES, "web"):
            for replica in range(1, replicas.get(service, 0) + 1):
                if (name := replica_name(service, replica)) not in self.services:
                    self._add(service, name)
        # A process that is running already learns of new replicas at its next start.
        self._env.update({variable(f"{service}_address"): self.address(service) for service in SERVICES})
        # A load test may ask for web after the bots have started, so they are told where it will be.
        self._env[variable("web_address")] = self.address("web") or f"{LOOPBACK}:{self._folder.port('web')}"

    def children(self) -> list[Child]:
        return [*self.servers, *self.services.values()]

    def _add(self, service: str, name: str) -> None:
        listen = f"{LOOPBACK}:{self._folder.port(name)}"
        self._addresses.setdefault(service, []).append(listen)
        self.metrics[name] = f"{LOOPBACK}:{self._folder.port(f'{name} metrics')}"
        command = [sys.executable, "-P", "-m", "flipdeck", "serve", service, "--listen", listen]
        if service == "stats":
            # It works in bursts, which on a small machine must not come between a move and its answer.
            command = ["nice", "-n", "10", *command]
        env = ChainMap({variable("metrics_listen"): self.metrics[name]}, self._env)
        self.services[name] = (Child if service == "web" else GrpcService)(name, self._folder, command, env)

    def _own(self, server: PostgresServer) -> str:
        self.servers.append(server)
        return server.url


async def check_outside_servers() -> None:
    """Says at once what the services would only wait for."""
    for server, setting, usual_port in (("NATS", "nats_url", 4222), ("Postgres", "postgres_url", 5432)):
        url = outside_url(setting)
        # Lists of hosts, and Unix sockets, are left to the services' drivers.
        if not url or "," in url:
            continue
        try:
            host, port = urlsplit(url).hostname, urlsplit(url).port or usual_port
        except ValueError:
            raise BadInput("BAD_SETTING", f"{variable(setting)} has a bad port: {redact(url)}") from None
        if host and "%" not in host and not await accepts(host, port):
            raise Unavailable(
                "SERVER_UNREACHABLE",
                f"Cannot reach {server} at {redact(url)}. "
                f"Start it, or unset {variable(setting)} to use a private one.",
            )


def _environment() -> dict[str, str]:
    """The services speak plain text on loopback, and only an outside NATS gets the user's credentials."""
    settings = Settings.load()
    overrides = dict.fromkeys(_SERVICE_TLS, "")
    overrides |= {name: getattr(settings, name) if outside_url("nats_url") else "" for name in _NATS_FILES}
    return {**os.environ, **{variable(name): value for name, value in overrides.items()}}


def _admin_token(folder: Folder) -> str:
    """Where a login is required, the bots and the user's commands need a token, so the stack makes one."""
    settings = Settings.load()
    made = secrets.token_hex(32) if settings.require_login and not settings.admin_token else ""
    folder.keep_admin_token(made)
    return settings.admin_token or made
