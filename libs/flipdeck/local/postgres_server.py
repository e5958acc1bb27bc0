"""A private Postgres, on a loopback port alone: the path of a Unix socket could be too long.

Postgres will not run as root, and the user that stands in may not be allowed through the folders above the
data (/root, say). So it inherits an open descriptor of its home, and reaches that as /proc/self/fd/N.

All that we keep in it can be made again from the log, so a ruined one is set aside for a new one. A user may
have added tables, so only damage to its own files counts as ruin: not a busy port, or another version's data.
"""

import asyncio
import os
import pwd
import re
import shutil
import signal
import time
from contextlib import suppress
from pathlib import Path

import structlog

from flipdeck.durable_files import make_folder, rename
from flipdeck.local.child import Child
from flipdeck.local.folder import LOOPBACK, Folder, password_in
from flipdeck.local.programs import find_postgres

NAME = "flipdeck"
_SETTINGS = {
    "listen_addresses": LOOPBACK,
    "unix_socket_directories": "",
    "shared_buffers": "64MB",
    "max_wal_size": "256MB",
    "jit": "off",
    # Old files of the write-ahead log are deleted, not kept for reuse with erased names in them.
    "wal_recycle": "off",
}
_VITAL_FILES = ("PG_VERSION", "global/pg_control")
_NEVER_EMPTY = (
    *_VITAL_FILES,
    "pg_hba.conf",
    "global/pg_filenode.map",
    "base/1/PG_VERSION",
    "base/1/pg_filenode.map",
)
_RUIN = re.compile(
    r"(?:FATAL|PANIC): +(could not locate (?:a valid|required) checkpoint record"
    r"|incorrect checksum in control file|control file contains invalid|relation mapping file .* contains"
    r"|could not open critical system index|invalid page in block|index .* contains unexpected zero page"
    r"|could not read (?:block|file) .*: read (?:only )?\d+ of|.* is not a valid data directory)"
)
_WRONG_PASSWORD = f'FATAL:  password authentication failed for user "{NAME}"'

logger = structlog.get_logger()


class PostgresServer(Child):
    # SIGTERM would wait for every client to leave.
    stop_signal = signal.SIGINT

    def __init__(self, name: str, folder: Folder) -> None:
        self._home = folder.path / name
        self._cluster = self._home / "cluster"
        version = self._cluster / "PG_VERSION"
        self._programs = find_postgres(
            version.read_text(errors="replace").strip() if version.exists() else ""
        )
        make_folder(self._home, 0o700)
        password = self._password = password_in(self._home / "password")
        # The folder's lock is ours, so this is stale, even if its number is now some other process's.
        (self._cluster / "postmaster.pid").unlink(missing_ok=True)

        super().__init__(name, folder, [], {"PATH": os.defpath, "LC_ALL": "C", "PGPASSWORD": password})
        self.options["cwd"] = "/"
        self._inside = self._hand_over() if os.geteuid() == 0 else self._home
        settings = (f"--{key}={value}" for key, value in (_SETTINGS | {"port": self.port}).items())
        self.command = [str(self._programs / "postgres"), "-D", str(self._inside / "cluster"), *settings]
        self.url = f"postgresql://{NAME}:{password}@{LOOPBACK}:{self.port}/{NAME}"
        # Where in the log the present start began. None once it has succeeded.
        self._log_offset: int | None = None
        # Each remedy is tried once, so that a failing disk is not filled with ruins.
        self._has_been_replaced = self._has_new_password = False

    async def prepare(self) -> None:
        if cause := self._ruin():
            aside = self._home / time.strftime("ruined-%Y%m%dT%H%M%SZ", time.gmtime())
            logger.error(
                "Postgres is ruined, and is made again from the log", cause=cause, kept_in=str(aside)
            )
            rename(self._cluster, aside)
            self._has_been_replaced = True
        elif self._has_lost_its_password():
            await self._set_password()
        for ruin in sorted(self._home.glob("ruined-*")):
            # Only its owner knows whether it has tables of theirs, and nothing can open it to look.
            logger.warning(
                "a ruined Postgres keeps even erased names: delete it once you need nothing in it",
                path=str(ruin),
            )
        if not self._cluster.exists():
            await self._make_cluster()
        self._log_offset = self.log.stat().st_size if self.log.exists() else 0

    def has_a_remedy(self) -> bool:
        return bool(self._ruin()) or self._has_lost_its_password()

    def _ruin(self) -> str:
        """What shows that the cluster is ruined, if anything does."""
        if self._has_been_replaced or not self._cluster.exists():
            return ""
        for name in _NEVER_EMPTY:
            if (file := self._cluster / name).exists() and not file.read_bytes().strip(b"\0"):
                return f"{name} is empty"
            if name in _VITAL_FILES and not file.exists():
                return f"{name} is missing"
        found = _RUIN.search(self._said_while_starting())
        return found[1] if found else ""

    def _has_lost_its_password(self) -> bool:
        # With this prefix, the refusal was of our own call.
        lines = self._said_while_starting().splitlines()
        is_refused = any(line.startswith("createdb:") and _WRONG_PASSWORD in line for line in lines)
        return is_refused and not self._has_new_password

    def _said_while_starting(self) -> str:
        if self._log_offset is None:
            return ""
        with self.log.open("rb") as log:
            # A long log is set aside at a launch.
            log.seek(self._log_offset if self._log_offset <= self.log.stat().st_size else 0)
            return log.read().decode(errors="replace")

    async def _set_password(self) -> None:
        """In single-user mode, which asks for none."""
        self._has_new_password = True
        literal = self._password.replace("'", "''")
        await self._run(
            *("postgres", "--single", "-D", str(self._inside / "cluster")),
            *("--log_min_error_statement=panic", "template1"),
            given=f"ALTER ROLE {NAME} PASSWORD '{literal}'\n",
        )

    async def _make_cluster(self) -> None:
        # Made under another name, so that an interrupted start leaves no half a cluster.
        draft = self._home / "cluster.new"
        shutil.rmtree(draft, ignore_errors=True)
        failed = await self._run(
            "initdb",
            f"--pgdata={self._inside / draft.name}",
            f"--username={NAME}",
            f"--pwfile={self._inside / 'password'}",
            "--auth=scram-sha-256",
            "--encoding=UTF8",
            "--no-locale",
        )
        if failed:
            raise self.failure()
        rename(draft, self._cluster)

    async def is_ready(self) -> bool:
        try:
            lines = (self._cluster / "postmaster.pid").read_text().splitlines()
        except FileNotFoundError:
            return False
        if self.process is None or lines[:1] != [str(self.process.pid)] or lines[-1].strip() != "ready":
            return False
        # Tried at each start, so that a dropped database comes back. Mostly it is there, and this fails.
        await self._run("createdb", "-h", LOOPBACK, "-p", str(self.port), "-U", NAME, "--no-password", NAME)
        if self._log_offset is not None and self.has_a_remedy():
            await self.stop()
            return False
        self._log_offset = None
        return True

    async def _run(self, program: str, *arguments: str, given: str = "") -> int:
        process = await self.launch(str(self._programs / program), *arguments, stdin=asyncio.subprocess.PIPE)
        try:
            assert process.stdin is not None
            process.stdin.write(given.encode())
            process.stdin.close()
            return await process.wait()
        except asyncio.CancelledError:
            with suppress(ProcessLookupError):
                process.terminate()
            await process.wait()
            raise

    def _hand_over(self) -> Path:
        """Gives the home to an ordinary user, and returns the path by which that user reaches it."""
        owner = self._home.stat()
        user, group = (owner.st_uid, owner.st_gid) if owner.st_uid else _stand_in()
        if owner.st_uid != user or (self._home / "password").stat().st_uid != user:
            for path in (*self._home.rglob("*"), self._home):
                os.chown(path, user, group, follow_symlinks=False)
        self.options |= {"user": user, "group": group, "extra_groups": []}
        descriptors = Path("/proc/self/fd")
        if not descriptors.exists():
            return self._home
        home = os.open(self._home, os.O_RDONLY | os.O_DIRECTORY)
        self.options["pass_fds"] = (home,)
        return descriptors / str(home)


def _stand_in() -> tuple[int, int]:
    try:
        user = pwd.getpwnam("postgres")
    except KeyError:
        user = pwd.getpwnam("nobody")
    return user.pw_uid, user.pw_gid
