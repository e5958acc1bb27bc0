"""Connections to Postgres. A writer first makes whatever is missing: the database, the schema, the tables.

Every statement has a time limit, since a server that has gone silent closes no connection.
"""

import ssl
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Any, Self
from urllib.parse import parse_qs, unquote, urlsplit

import asyncpg
import structlog

from flipdeck.errors import BadInput, NotNow, Unavailable
from flipdeck.wire.addresses import redact
from flipdeck_stats.projecting.connection import SCHEMA, SILENCE_SECONDS, Connection, transaction
from flipdeck_stats.projecting.libpq_url import connect_options
from flipdeck_stats.projecting.projection import Projection
from flipdeck_stats.projecting.schema import upgrade

QUERY_SECONDS = 10.0
# For statements that touch every row: an upgrade's, or a rebuild's.
BULK_SECONDS = 3600.0
_READERS = 8
_OPTIONS: dict[str, Any] = {
    "server_settings": {
        "application_name": "flipdeck stats",
        "search_path": SCHEMA,
        # A commit that a crash loses takes its position with it, and is simply made again.
        "synchronous_commit": "off",
    },
}
# A query's filters are optional, and only a plan that is made for their values can choose the right index.
_FOR_READERS: dict[str, Any] = {
    "server_settings": _OPTIONS["server_settings"] | {"plan_cache_mode": "force_custom_plan"}
}
_PASSING = (
    OSError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.InsufficientResourcesError,
    asyncpg.TransactionRollbackError,
    # Dropped under us. The projector is about to make them again.
    asyncpg.InvalidCatalogNameError,
    asyncpg.InvalidSchemaNameError,
    asyncpg.UndefinedTableError,
)
_REFUSED = (
    asyncpg.InvalidAuthorizationSpecificationError,
    asyncpg.InsufficientPrivilegeError,
    asyncpg.ClientConfigurationError,
)

_SETTINGS_ARRIVED = (
    f"SELECT current_setting('search_path') = '{SCHEMA}' AND NOT current_setting('synchronous_commit')::bool"
)

logger = structlog.get_logger()


class Database:
    def __init__(self, url: str, projections: Sequence[Projection] = ()) -> None:
        self._url, self._projections = url, projections
        self._options = connect_options(url) | _OPTIONS
        self._readers = asyncpg.create_pool(
            min_size=0, max_size=_READERS, command_timeout=QUERY_SECONDS, **self._options | _FOR_READERS
        )
        self._writers: set[Connection] = set()

    async def __aenter__(self) -> Self:
        """Upgrades the database. After Unavailable, it can be entered again."""
        async with self.writer():
            pass
        await self._readers
        return self

    async def __aexit__(self, *_: object) -> None:
        self._readers.terminate()

    @asynccontextmanager
    async def snapshot(self) -> AsyncIterator[Connection]:
        """Reads that all see the same moment."""
        with self._translated():
            async with (
                self._readers.acquire(timeout=QUERY_SECONDS) as connection,
                transaction(connection, isolation="repeatable_read", readonly=True),
            ):
                yield connection

    async def execute(self, statement: str, *arguments: object) -> None:
        """A small write that needs no connection of its own."""
        with self._translated():
            async with self._readers.acquire(timeout=QUERY_SECONDS) as connection:
                await connection.execute(statement, *arguments)

    @asynccontextmanager
    async def writer(self, patience: float = BULK_SECONDS) -> AsyncIterator[Connection]:
        """A connection of its own, whose locks and temporary tables end with it.

        `patience` is the seconds that one statement may take.
        """
        with self._translated():
            try:
                connection = await self._connect(patience)
            except asyncpg.InvalidCatalogNameError:
                await self._create()
                connection = await self._connect(patience)
            self._writers.add(connection)
            try:
                await upgrade(connection, self._projections)
                yield connection
            finally:
                self._writers.discard(connection)
                connection.terminate()

    async def disconnect(self) -> None:
        """Gives up on every connection, once the server is known to be silent."""
        for connection in self._writers:
            connection.terminate()
        await self._readers.expire_connections()

    async def _connect(self, patience: float, **options: Any) -> Connection:
        """Refuses a pooler. It rejects or drops our settings, and may give our locks to another client."""
        try:
            connection: Connection = await asyncpg.connect(
                command_timeout=patience, **self._options, **options
            )
        except asyncpg.ClientConfigurationError:
            raise
        except (ValueError, ssl.SSLCertVerificationError) as error:
            message = f"Cannot use Postgres at {redact(self._url)}: {error}. Check FLIPDECK_POSTGRES_URL."
            raise BadInput("BAD_SETTING", message) from error
        except asyncpg.ProtocolViolationError as error:
            if "unsupported startup parameter" in str(error):
                raise self._pooled() from error
            raise
        try:
            if not await connection.fetchval(_SETTINGS_ARRIVED, timeout=SILENCE_SECONDS):
                raise self._pooled()
        except BaseException as error:
            connection.terminate()
            # Another client has used this session before us.
            if isinstance(error, asyncpg.DuplicatePreparedStatementError):
                raise self._pooled() from error
            raise
        return connection

    def _pooled(self) -> BadInput:
        return BadInput(
            "DATABASE_POOLED",
            f"{redact(self._url)} is a connection pooler, such as PgBouncer, and `stats` needs "
            "sessions of its own. Set FLIPDECK_POSTGRES_URL to Postgres itself.",
        )

    async def _create(self) -> None:
        url = urlsplit(self._url)
        name = unquote(url.path.removeprefix("/")) or parse_qs(url.query).get("dbname", [""])[-1]
        if not name:
            raise BadInput("BAD_SETTING", f"Name a database at the end of {redact(self._url)}.")
        connection = await self._connect(BULK_SECONDS, database="postgres")
        try:
            # Another replica may get there first.
            with suppress(asyncpg.DuplicateDatabaseError, asyncpg.UniqueViolationError):
                await connection.execute(
                    await connection.fetchval("SELECT format('CREATE DATABASE %I', $1::text)", name)
                )
                logger.info("database created", database=name)
        finally:
            connection.terminate()

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            yield
        except _REFUSED as error:
            message = f"Postgres at {redact(self._url)} refused: {error}. Check FLIPDECK_POSTGRES_URL."
            raise BadInput("DATABASE_REFUSED", message) from error
        except _PASSING as error:
            message = f"Cannot use Postgres at {redact(self._url)}: {str(error) or 'it does not answer'}."
            raise Unavailable("DATABASE_UNAVAILABLE", message) from error
        except asyncpg.PostgresError as error:
            # Such as a user's constraint or trigger. The error's detail may quote a private table's id.
            raise NotNow("DATABASE_ERROR", f"Postgres refused a statement: {error.args[0]}.") from error
