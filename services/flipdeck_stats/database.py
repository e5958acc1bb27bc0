"""Connections to Postgres. A writer first makes whatever is missing: the database, the schema, the tables."""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Any, Self
from urllib.parse import parse_qs, unquote, urlsplit

import asyncpg
import structlog

from flipdeck.errors import BadInput, Unavailable
from flipdeck.runtime.retry import retry
from flipdeck.wire.addresses import redact
from flipdeck_stats.schema import SCHEMA, Connection, migrate

START_SECONDS = 10.0
_READERS = 8
_OPTIONS: dict[str, Any] = {
    "timeout": 5,
    "server_settings": {
        "application_name": "flipdeck stats",
        "search_path": SCHEMA,
        # A commit that a crash loses takes its position with it, and is simply made again.
        "synchronous_commit": "off",
    },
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

logger = structlog.get_logger()


class Database:
    def __init__(self, url: str) -> None:
        self._url = url
        self._readers = asyncpg.create_pool(url, min_size=0, max_size=_READERS, **_OPTIONS)

    async def __aenter__(self) -> Self:
        """Migrates, after waiting a little for a server that is still starting."""

        async def connect_once() -> None:
            async with self.writer():
                pass

        await retry(connect_once, 0.1, START_SECONDS)
        await self._readers
        return self

    async def __aexit__(self, *_: object) -> None:
        self._readers.terminate()

    @asynccontextmanager
    async def snapshot(self) -> AsyncIterator[Connection]:
        """Reads that all see the same moment."""
        with self._translated():
            async with (
                self._readers.acquire() as connection,
                connection.transaction(isolation="repeatable_read", readonly=True),
            ):
                yield connection

    @asynccontextmanager
    async def writer(self) -> AsyncIterator[Connection]:
        """A connection of its own, whose locks and temporary tables end with it."""
        with self._translated():
            try:
                connection = await asyncpg.connect(self._url, **_OPTIONS)
            except asyncpg.InvalidCatalogNameError:
                await self._create()
                connection = await asyncpg.connect(self._url, **_OPTIONS)
            try:
                await migrate(connection)
                yield connection
            finally:
                connection.terminate()

    async def _create(self) -> None:
        url = urlsplit(self._url)
        name = unquote(url.path.removeprefix("/")) or parse_qs(url.query).get("dbname", [""])[-1]
        if not name:
            raise BadInput("BAD_SETTING", f"Name a database at the end of {redact(self._url)}.")
        connection = await asyncpg.connect(self._url, database="postgres", **_OPTIONS)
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
