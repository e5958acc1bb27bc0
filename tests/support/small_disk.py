"""A small disk that a test can fill and free. It needs Linux, but not root.

It is a tmpfs in a mount namespace of its own, so it goes when its holder does, however the test ends.

    with SmallDisk(megabytes=200) as disk:
        disk.hold(data / "nats-2")  # before the stack first starts
        ...
        disk.fill()
        disk.free()
"""

import errno
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

_MOUNT = 'mount -t tmpfs -o "size=$1m,mode=0755" small "$2" && echo mounted && read -r _'


class SmallDisk:
    """Any process finds it at `path`. A command that begins with `enter` also finds it at `mount_point`."""

    def __init__(self, megabytes):
        self.mount_point = Path(tempfile.mkdtemp(prefix="small-disk-"))
        is_root = os.geteuid() == 0
        user = () if is_root else ("--map-current-user", "--keep-caps")
        self._holder = subprocess.Popen(
            ["unshare", "--mount", *user, "sh", "-c", _MOUNT, "sh", str(megabytes), self.mount_point],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        if (said := self._holder.stdout.readline()) != "mounted\n":
            self.close()
            raise OSError(f"Cannot mount a small disk. Allow user namespaces, or run as root. {said}")
        self.path = Path(f"/proc/{self._holder.pid}/root{self.mount_point}")
        user = () if is_root else ("--user", "--preserve-credentials")
        self.enter = ("nsenter", f"--target={self._holder.pid}", "--mount", *user)
        self._filler = self.path / "filler"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def hold(self, folder):
        """Makes `folder`, which must not exist yet, a link to a folder on this disk."""
        (self.path / folder.name).mkdir(mode=0o700)
        folder.parent.mkdir(parents=True, exist_ok=True)
        folder.symlink_to(self.path / folder.name)

    def fill(self, leave=0):
        """Takes all the free space at once, except for `leave` bytes."""
        with self._filler.open("ab") as filler:
            while (room := shutil.disk_usage(self.path).free - leave) > 0:
                try:
                    os.posix_fallocate(filler.fileno(), self._filler.stat().st_size, max(room // 2, 4096))
                except OSError as error:
                    # Another writer took some of it meanwhile.
                    if error.errno != errno.ENOSPC:
                        raise

    def free(self):
        self._filler.unlink(missing_ok=True)

    def close(self):
        self._holder.communicate()
        self.mount_point.rmdir()
