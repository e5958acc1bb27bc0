"""What a power cut can leave of the embedded Postgres. check_power_cut.py makes real cuts."""

import os
import socket
from contextlib import asynccontextmanager
from types import SimpleNamespace

import asyncpg
import pytest
from structlog.testing import capture_logs

from flipdeck.errors import Unavailable
from flipdeck.local.folder import LOOPBACK, Folder
from flipdeck.local.keeper import Keeper
from flipdeck.local.postgres_server import PostgresServer
from tests.support.bare_postgres import add_blank_cluster

pytestmark = pytest.mark.slow


@pytest.fixture
def folder(tmp_path):
    add_blank_cluster(tmp_path)
    return Folder.create(tmp_path)


@asynccontextmanager
async def started(folder):
    server, lock = PostgresServer("postgres", folder), folder.try_lock()
    plan = SimpleNamespace(nats_nodes=[], servers=[server], services={}, children=lambda: [server])
    keeper = Keeper(plan, lock, on_start=lambda: None)
    try:
        await keeper.start()
        connection = await asyncpg.connect(server.url)
        yield connection
        await connection.close()
    finally:
        await keeper.stop()
        os.close(lock)


def ruins_in(folder):
    return list(folder.path.glob("postgres/ruined-*"))


@pytest.mark.parametrize("emptied", ["PG_VERSION", "pg_wal/0*", "base/5/2662"])
async def test_a_ruined_postgres_is_set_aside_and_made_again(folder, emptied):
    (file,) = (folder.path / "postgres/cluster").glob(emptied)
    file.write_bytes(b"")

    async with started(folder) as db:
        assert await db.fetchval("SELECT 1") == 1

    (aside,) = ruins_in(folder)
    assert next(aside.glob(emptied)).read_bytes() == b""


async def test_a_ruin_is_kept_and_pointed_out_at_every_start(folder):
    (ruin := folder.path / "postgres/ruined-20260101T000000Z").mkdir()

    with capture_logs() as said:
        await PostgresServer("postgres", folder).prepare()

    assert [(line["log_level"], line["path"]) for line in said] == [("warning", str(ruin))]
    assert ruins_in(folder) == [ruin]


async def test_a_lost_password_is_replaced_and_the_data_stays(folder):
    async with started(folder) as db:
        await db.execute("CREATE TABLE mine AS SELECT 7 AS number")
    (password := folder.path / "postgres/password").write_bytes(bytes(32))

    async with started(folder) as db:
        assert await db.fetchval("SELECT number FROM mine") == 7

    assert len(bytes.fromhex(password.read_text())) == 16
    assert password.read_text() not in (folder.logs / "postgres.log").read_text()
    assert ruins_in(folder) == []


async def test_another_versions_data_is_not_a_ruin(folder):
    (folder.path / "postgres/cluster/PG_VERSION").write_text("9.6\n")

    with pytest.raises(Unavailable, match="incompatible"):
        async with started(folder):
            pass

    assert ruins_in(folder) == []


async def test_a_busy_port_is_not_a_ruin_whatever_an_earlier_start_said(folder):
    (folder.logs / "postgres.log").write_text("PANIC:  could not locate a valid checkpoint record\n")

    with socket.create_server((LOOPBACK, folder.port("postgres"))), pytest.raises(Unavailable):
        async with started(folder):
            pass

    assert ruins_in(folder) == []
