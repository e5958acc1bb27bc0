"""Opens the log: connects to NATS, and makes the streams that are missing."""

import asyncio
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import structlog
from nats.errors import Error as NatsError
from nats.errors import SecureConnWantedError

from flipdeck.errors import BadInput, Unavailable, quoted
from flipdeck.eventlog.backup.restore_mark import RestoreMark
from flipdeck.eventlog.jobs.batch_jobs import BatchJobs
from flipdeck.eventlog.jobs.table_jobs import Alarms, SeatJobs
from flipdeck.eventlog.nats.client import ReconnectingClient
from flipdeck.eventlog.nats.limits import LimitedStream, create_within_room, reset_unset_limits
from flipdeck.eventlog.nats.stream import stream_names
from flipdeck.eventlog.streams.arena import ArenaLog
from flipdeck.eventlog.streams.feed import Feed
from flipdeck.eventlog.streams.loads import LoadLog
from flipdeck.eventlog.streams.matches import MatchNotes
from flipdeck.eventlog.streams.notes import Notes
from flipdeck.eventlog.streams.presence import PresenceLists
from flipdeck.eventlog.streams.profile_bucket import ProfileBucket
from flipdeck.eventlog.streams.profiles import Profiles
from flipdeck.eventlog.streams.replica_reports import ReplicaReports
from flipdeck.eventlog.streams.roster import Roster
from flipdeck.eventlog.streams.runs import RunLog
from flipdeck.eventlog.streams.service_secret import ServiceSecret
from flipdeck.eventlog.streams.tables import CommitLog
from flipdeck.eventlog.streams.usage import UsageCalls
from flipdeck.runtime.nats_versions import is_safe_in_a_cluster, unsafe_cluster
from flipdeck.runtime.retry import retry
from flipdeck.runtime.settings import Settings
from flipdeck.runtime.tasks import first_to_end, running
from flipdeck.wire.addresses import redact
from flipdeck.wire.certificates import client_context, read_credential

C = TypeVar("C", bound=ReconnectingClient)

PATIENCE_SECONDS = 10.0
# For a backup, which may have just started an old cluster.
_ELECTION_SECONDS = 60.0

logger = structlog.get_logger()


class Log:
    def __init__(self, client: ReconnectingClient, settings: Settings) -> None:
        self._client = client
        self._settings = settings
        self.runs = RunLog(client)
        self.arena = ArenaLog(client)
        self.batch_jobs = BatchJobs(client)
        self.tables = CommitLog(client, settings.archive_url)
        self.alarms = Alarms(client)
        self.seat_jobs = SeatJobs(client)
        self.loads = LoadLog(client)
        self.profiles = Profiles(client)
        self.profile_bucket = ProfileBucket(self.profiles.stream)
        self.matches = MatchNotes(client)
        self.presence = PresenceLists(client)
        self.usage = UsageCalls(client)
        self.replica_reports = ReplicaReports(client)
        self.restore_mark = RestoreMark(client)
        # What the other streams hold comes back by itself, or is soon of no use.
        lasting = (self.runs, self.arena, self.tables, self.profiles, self.alarms)
        # A run that lacks batches shows that by itself, and a lost alarm is set again.
        watermarked = [part.stream for part in (self.runs, self.tables, self.profiles)]
        self.roster = Roster(client, [part.stream for part in lasting], watermarked)
        self.notes = Notes(self.roster.stream)
        self.secret = ServiceSecret(self.roster.stream, settings)
        # Not among `streams`: only the stats service makes it, and nobody else needs it.
        self.feed = Feed(client, self.tables.stream)
        self.js = self.runs.stream.js
        self.streams = (
            *(part.stream for part in (self.runs, self.arena, self.batch_jobs, self.alarms, self.seat_jobs)),
            *(self.tables.stream, self.tables.load_stream, self.loads.stream, self.loads.jobs),
            *(self.profiles.stream, self.matches.stream, self.roster.stream),
        )

    async def check(self) -> None:
        """A service's health check. It mends what it can, and raises if the log still cannot be used."""
        await self._client.check()
        names = await stream_names(self._client, "flipdeck.>")
        if self.tables.stream.succession.successor.name in names:
            names.add(self.tables.stream.name)
        if lost := sorted({stream.name for stream in self.streams} - names):
            logger.error("streams were lost, and are made again empty", streams=lost)
            await self.create_streams(self._settings)
        if self.restore_mark.name in names:
            await self.restore_mark.refuse_if_set()
        # In a cluster, a stream can be listed and yet have no leader.
        await self.tables.stream.head()
        # After a loss, a process that has just started may have made another.
        await self.secret.refresh()

    async def refuse_unsafe_cluster(self) -> None:
        server = self._client.connected_server_version
        if is_safe_in_a_cluster(version := (server.major, server.minor)):
            return
        if await self._replicas(self._settings) > 1:
            raise unsafe_cluster(version)

    async def _replicas(self, settings: Settings) -> int:
        """No fewer than the log has: a command without the services' settings may add a stream."""
        existing = await self.tables.stream.existing_config()
        return max(settings.nats_replicas, (existing and existing.num_replicas) or 1)

    async def create_streams(self, settings: Settings) -> None:
        replicas = await self._replicas(settings)
        await self.roster.create(replicas)
        await self.roster.note_losses()
        await self._create_missing(settings, replicas)
        await self.roster.note_made()
        await self.secret.refresh()

    async def settings_as_made(self) -> Settings:
        """With the copies and limits that the streams have now, which a command may not have been told."""
        replicas = await self._replicas(self._settings)
        limits: dict[str, Any] = {
            each.setting: max((await each.stream.usage()).limit, 0) for each in self._large_streams(replicas)
        }
        return replace(self._settings, nats_replicas=replicas, **limits)

    async def _create_missing(self, settings: Settings, replicas: int) -> None:
        queues = (self.batch_jobs, self.alarms, self.seat_jobs, self.loads)
        # Together, because in a cluster each new stream waits for the election of its leader.
        made = [part.create(replicas) for part in (self.runs, *queues, self.profiles, self.matches)]
        for failure in await asyncio.gather(*made, return_exceptions=True):
            if failure:
                raise failure
        large = self._large_streams(replicas)
        create = partial(create_within_room, self.loads.limited_stream(replicas), large, settings)
        try:
            await create()
        except BadInput as error:
            if error.reason not in ("LOG_LIMIT_TOO_LARGE", "NATS_TOO_SMALL"):
                raise
            if not (feed := await self.feed.stream.existing_config()):
                raise
            # The stats service, which would lower the feed's limit, cannot start either.
            if not 0 < settings.feed_bytes < (feed.max_bytes or 0):
                taken = f"{feed.name} reserves {feed.max_bytes:,} bytes, which FLIPDECK_FEED_BYTES can lower."
                raise BadInput(error.reason, f"{error} {taken}") from None
            await self.feed.set_limit(settings.feed_bytes)
            await create()

    async def reset_unset_limits(self) -> None:
        """For a service alone. A command such as `backup` may well lack the services' settings."""
        await reset_unset_limits(self._large_streams(self._settings.nats_replicas), self._settings)

    def _large_streams(self, replicas: int) -> list[LimitedStream]:
        return [*self.tables.limited_streams(replicas), self.arena.limited_stream(replicas)]


@asynccontextmanager
async def connect(settings: Settings, *, for_backup: bool = False, waits: bool = True) -> AsyncIterator[Log]:
    """Only a backup may open a cluster that is known to lose data.

    It `waits` a little for a server that is starting. A service does its own waiting, and says why meanwhile.
    """
    async with connected(ReconnectingClient(), settings, waits=waits) as client:
        log = Log(client, settings)
        await _create_streams(log, settings, for_backup, waits)
        yield log


@asynccontextmanager
async def connected(client: C, settings: Settings, *, waits: bool = True) -> AsyncIterator[C]:
    try:
        await _connect(client, settings, waits)
        await client.hear_of_elections()
        yield client
    finally:
        if client.is_connected or client.is_reconnecting:
            # In a task of its own: just after a break, nats-py's `close` raises CancelledError.
            async with running(client.close()) as closing:
                await asyncio.wait([closing], timeout=2)


async def _connect(client: ReconnectingClient, settings: Settings, waits: bool) -> None:
    urls, where = [url.strip() for url in settings.nats_url.split(",")], redact(settings.nats_url)
    # Of the first connection. Nothing is added once that has been made.
    failures: asyncio.Queue[Exception] | None = asyncio.Queue()
    last_problem = "no answer"

    async def on_error(error: Exception) -> None:
        nonlocal last_problem
        problem = str(error) or repr(error)
        if failures:
            failures.put_nowait(error)
        # While NATS is down, every attempt fails alike.
        elif problem != last_problem:
            logger.warning("NATS connection", error=problem)
        last_problem = problem

    async def give_up(failed: asyncio.Queue[Exception]) -> None:
        """Judges each time that every server has been tried."""
        while True:
            errors = [await failed.get() for _ in urls]
            if refusal := next(filter(_is_refusal, errors), None):
                message = (
                    f"Cannot use NATS at {where}: {refusal}. Check FLIPDECK_NATS_URL and its credentials."
                )
                raise BadInput("NATS_REFUSED", message)
            if not waits:
                raise TimeoutError

    try:
        attempts = client.connect(
            urls,
            error_cb=on_error,
            max_reconnect_attempts=-1,
            reconnect_time_wait=0.1,  # type: ignore[arg-type]
            connect_timeout=2,
            ping_interval=2,
            max_outstanding_pings=3,
            pending_size=16 << 20,
            **_security(settings),
        )
        assert failures
        async with asyncio.timeout(PATIENCE_SECONDS):
            await first_to_end(attempts, give_up(failures))
    except (NatsError, ValueError) as error:
        raise BadInput(
            "BAD_SETTING", f"Bad value {quoted(where, 200)} for FLIPDECK_NATS_URL: {error}."
        ) from None
    except OSError as error:
        cause = last_problem if isinstance(error, TimeoutError) else error
        message = f"Cannot reach NATS at {where}: {cause}. Check FLIPDECK_NATS_URL."
        raise Unavailable("NATS_UNREACHABLE", message) from None
    failures = None


def _is_refusal(error: Exception) -> bool:
    """Whether a server answered, and only other settings would get us in."""
    if isinstance(error, ssl.SSLError):
        return not isinstance(error, ssl.SSLEOFError | ssl.SSLZeroReturnError | ssl.SSLSyscallError)
    return isinstance(error, SecureConnWantedError) or "authorization violation" in str(error).lower()


def _security(settings: Settings) -> dict[str, Any]:
    options: dict[str, Any] = {}
    cert, key = settings.key_pair("nats_tls")
    if cert or settings.nats_tls_ca or "tls://" in settings.nats_url:
        options["tls"] = client_context(settings.nats_tls_ca, cert, key)
    if path := settings.nats_creds:
        content = read_credential(path, "NATS credentials file")
        if b"BEGIN NATS USER JWT" not in content or b"BEGIN USER NKEY SEED" not in content:
            raise BadInput(
                "BAD_CREDENTIALS", f"{quoted(path, 200)} does not have a NATS user's JWT and seed."
            )
        options["user_credentials"] = path
    return options


async def _create_streams(log: Log, settings: Settings, for_backup: bool, waits: bool) -> None:
    async def create() -> None:
        if not for_backup:
            await log.refuse_unsafe_cluster()
        await log.create_streams(settings)

    # JetStream answers a little after NATS does, and in a cluster only once it has a leader.
    try:
        is_slow = for_backup and "," in settings.nats_url
        patience = _ELECTION_SECONDS if is_slow else PATIENCE_SECONDS
        await retry(create, 0.1, patience if waits else 0)
    except Unavailable as error:
        raise Unavailable(error.reason, f"{error} Is JetStream enabled (nats-server -js)?") from None
