"""Saves the streams of a cluster whose nodes have lost their list of streams.

A NATS 2.10 node whose disk fills deletes that list, though not the streams. If two nodes do, the cluster
restarts with an empty list, and 30 seconds later deletes every stream as an orphan.
So before any node starts:

1. The longest copy of each stream is set aside. A message is acknowledged only after the leader has stored
   it, so that copy has every acknowledged message. (NATS 2.15 writes its copies late, but keeps its list.)
2. Each node gets that copy, and forgets the old cluster.
3. The nodes start on ports that no service knows. Creating a stream makes NATS adopt the files that it finds.
4. When every stream is seen to be whole, what was set aside is deleted.

Until the last step, a rescue that is cut short can simply be run again. Consumers are not kept: the services
make them anew, and jobs may be delivered twice in any case. Nor are the feeds, which fill again.
"""

import asyncio
import json
import os
import shutil
from collections.abc import Sequence
from contextlib import AsyncExitStack, suppress
from pathlib import Path

from nats.aio.client import Client
from nats.errors import Error as NatsError

from flipdeck.errors import Unavailable
from flipdeck.ids import FEED_PROGRESS_SUFFIX, FEED_STREAM, LOAD_FEED_PREFIX
from flipdeck.local.nats_server import NatsServer
from flipdeck.local.nats_store import NatsStore, StreamCopy, copies_in
from flipdeck.runtime.retry import Attempts

_PATIENCE_SECONDS = 60


def needs_rescue(nodes: Sequence[NatsServer]) -> bool:
    return len(nodes) > 1 and any(
        node.store.has_lost_its_list_of_streams() or node.store.rescued.exists() for node in nodes
    )


async def rescue(nodes: Sequence[NatsServer], lock: int) -> None:
    """The nodes must be stopped, and are left so."""
    stores = [node.store for node in nodes]
    try:
        saved = await asyncio.to_thread(share_longest_copies, stores)
    except OSError as error:
        raise _failure(f"{error}. Make room for three copies of the log") from None
    async with AsyncExitStack() as running:
        for node in nodes:
            url = await running.enter_async_context(node.running_in_private(lock))
        await _adopt(url, saved, len(nodes))
    await asyncio.to_thread(os.sync)
    for store in stores:
        _remove(store.rescued)


def share_longest_copies(stores: Sequence[NatsStore]) -> dict[StreamCopy, int]:
    """Returns the copies that are set aside, each with its last sequence."""
    folders = [folder for store in stores for folder in (store.rescued, store.streams)]
    names = {copy.path.name for folder in folders for copy in copies_in(folder)}
    names -= {FEED_STREAM, FEED_STREAM + FEED_PROGRESS_SUFFIX}
    names = {name for name in names if not name.startswith(LOAD_FEED_PREFIX)}
    saved = dict(filter(None, (_set_aside(name, stores) for name in sorted(names))))
    os.sync()
    for store in stores:
        _remove(store.cluster_state)
        _remove(store.streams)
    for store in stores:
        for copy in saved:
            _copy(copy.path, store.streams / copy.path.name, link=copy.path.parent == store.rescued)
    return saved


def _set_aside(name: str, stores: Sequence[NatsStore]) -> tuple[StreamCopy, int] | None:
    # Of equals the first wins. One that is set aside is whole, while a node's may be half copied.
    places = [(store, store.rescued) for store in stores] + [(store, store.streams) for store in stores]
    copies = {StreamCopy(folder / name): store for store, folder in places if (folder / name).exists()}
    lengths = {copy: copy.last_sequence() for copy in copies}
    longest = max(copies, key=lambda copy: (lengths[copy], bool(copy.config())))
    if not longest.config():
        if lengths[longest]:
            raise _failure(f"{longest.path / 'meta.inf'} cannot be read")
        return None  # It was still being created.
    aside = copies[longest].rescued / name
    if longest.path != aside:
        draft = aside.with_name(f"{name}.draft")
        _copy(longest.path, draft, link=True)
        _remove(aside)
        draft.rename(aside)
    return StreamCopy(aside), lengths[longest]


def _copy(source: Path, target: Path, *, link: bool) -> None:
    """A hard link takes no room, and keeps a file when NATS deletes it."""

    def copy_file(old: str, new: str) -> None:
        if link and old.endswith(".blk"):
            with suppress(OSError):
                os.link(old, new)
                return
        shutil.copyfile(old, new)

    _remove(target)
    shutil.copytree(source, target, ignore=shutil.ignore_patterns("obs"), copy_function=copy_file)


def _remove(folder: Path) -> None:
    """Renames it first, so that half a folder is never taken for a whole one."""
    doomed = folder.with_name(f"{folder.name}.removed")
    shutil.rmtree(doomed, ignore_errors=True)
    with suppress(FileNotFoundError):
        shutil.rmtree(folder.rename(doomed))


async def _adopt(url: str, saved: dict[StreamCopy, int], replicas: int) -> None:
    async def ignore(_error: Exception) -> None:
        """Connecting fails until the node has read its files."""

    client = Client()
    try:
        await client.connect(url, error_cb=ignore, reconnect_time_wait=1, max_reconnect_attempts=600)
        await asyncio.gather(*(_adopt_one(client, copy, last, replicas) for copy, last in saved.items()))
    except (NatsError, OSError) as error:
        raise _failure(f"NATS did not start ({error})") from None
    finally:
        if client.is_connected:
            await client.close()


async def _adopt_one(client: Client, copy: StreamCopy, last_sequence: int, replicas: int) -> None:
    name, config = copy.path.name, copy.config() | {"num_replicas": replicas}
    request = json.dumps({key: config[key] for key in config.keys() - {"Created", "placement"}}).encode()
    problem = "no answer"
    async for _ in Attempts(0.2, patience=_PATIENCE_SECONDS):
        with suppress(NatsError):
            info = json.loads((await client.request(f"$JS.API.STREAM.INFO.{name}", b"", 1)).data)
            if "error" in info:
                created = await client.request(f"$JS.API.STREAM.CREATE.{name}", request, 2)
                problem = json.loads(created.data).get("error", info["error"])["description"]
            elif (found := info["state"]["last_seq"]) < last_sequence:
                problem = f"it ends at message {found:,}, not {last_sequence:,}"
            elif sum(peer["current"] for peer in info["cluster"].get("replicas", ())) == replicas - 1:
                return
    raise _failure(f"NATS did not take {name} back: {problem}")


def _failure(cause: str) -> Unavailable:
    return Unavailable(
        "RESCUE_FAILED",
        f"NATS has lost its list of streams, and would delete the log if it started. "
        f"The log is kept, but mending the list failed: {cause}.",
    )
