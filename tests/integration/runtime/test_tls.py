"""Real handshakes with real servers, under an authority that each run makes."""

import subprocess
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import grpc
import pytest
import trustme

from flipdeck.cli import common
from flipdeck.errors import BadInput
from flipdeck.eventlog import connection
from flipdeck.local.programs import find_nats
from flipdeck.runtime.service import Service
from flipdeck.runtime.settings import Settings
from flipdeck.wire.certificates import Tls
from flipdeck.wire.channels import open_channel
from tests.support import FLIPDECK, clean_env, eventually, free_address, invoke, refusal
from tests.support.nats_operator import operator_and_user
from tests.support.sample_service import running_sample
from tests.support.waiting import listens


@pytest.fixture(scope="module")
def pem(tmp_path_factory):
    folder, authority = tmp_path_factory.mktemp("pem"), trustme.CA()
    ours = authority.issue_cert("127.0.0.1", "localhost")
    blobs = {
        "ca": authority.cert_pem,
        "cert": ours.cert_chain_pems[0],
        "key": ours.private_key_pem,
        "other_ca": trustme.CA().cert_pem,
        "other_key": authority.issue_cert("localhost").private_key_pem,
    }
    for name, blob in blobs.items():
        blob.write_to_path(folder / name)
    return SimpleNamespace(**{name: str(folder / name) for name in [*blobs, "absent"]})


def tls_env(pem):
    return {"FLIPDECK_TLS_CERT": pem.cert, "FLIPDECK_TLS_KEY": pem.key, "FLIPDECK_TLS_CA": pem.ca}


@contextmanager
def running(*command, env=None):
    process = subprocess.Popen(command, env=clean_env(env), stderr=subprocess.DEVNULL)
    try:
        yield
    finally:
        process.kill()
        process.wait()


async def echo(address, tls, message=b"hello"):
    async with open_channel(address, tls) as channel:
        try:
            return await channel.stream_stream("/test.Sample/Echo")(iter([message]), timeout=20).read()
        except grpc.aio.AioRpcError as error:
            return error.code()


@pytest.fixture(scope="module")
def address(pem):
    with running_sample(address := free_address(), env=tls_env(pem)):
        eventually(lambda: listens(address))
        yield address


async def test_only_a_client_that_trusts_the_certificate_gets_through(address, pem, monkeypatch):
    monkeypatch.setenv("FLIPDECK_TLS_CA", pem.ca)

    assert await echo(address, Settings.load().client_tls) == b"hello"
    assert await echo(f"{address},{address}", Settings.load().client_tls) == b"hello"
    for tls in (False, Tls(), Tls(pem.other_ca)):
        assert await echo(address, tls) is grpc.StatusCode.UNAVAILABLE


async def test_a_request_may_be_one_mebibyte_and_no_more(address, pem):
    assert len(await echo(address, Tls(pem.ca), bytes(2**20))) == 2**20
    assert await echo(address, Tls(pem.ca), bytes(2**20 + 1)) is grpc.StatusCode.RESOURCE_EXHAUSTED


@pytest.mark.parametrize(
    ("cert", "key", "named"),
    [
        ("cert", "", "FLIPDECK_TLS_KEY"),
        ("", "key", "FLIPDECK_TLS_CERT"),
        ("absent", "key", "Cannot read the certificate"),
        ("cert", "absent", "Cannot read the key"),
        ("key", "cert", "no PEM certificate"),
        ("cert", "cert", "no PEM private key"),
        ("cert", "other_key", "does not match"),
    ],
)
def test_a_service_names_what_is_wrong_with_its_files(pem, cert, key, named):
    with pytest.raises(BadInput, match=named):
        Service("table", Settings(tls_cert=getattr(pem, cert, ""), tls_key=getattr(pem, key, "")))


def test_services_call_one_another_with_tls(stack, pem, monkeypatch):
    addresses = {name: free_address() for name in ("table", "bot", "stats")}
    env = tls_env(pem) | {f"FLIPDECK_{name.upper()}_ADDRESS": value for name, value in addresses.items()}
    env |= {"FLIPDECK_NATS_URL": stack.nats, "FLIPDECK_POSTGRES_URL": stack.postgres}
    with ExitStack() as held:
        for name in ("stats", "table"):
            held.enter_context(running(*FLIPDECK, "serve", name, "--listen", addresses[name], env=env))

        def ask(**env):
            return invoke("export", "nothere:1", "--server", addresses["table"], env=env)

        eventually(lambda: listens(addresses["stats"]) and listens(addresses["table"]))
        eventually(lambda: "nothere" in ask(FLIPDECK_TLS_CA=pem.ca).stderr)
        monkeypatch.setattr(common, "CONNECT_SECONDS", 0.3)
        assert "needs TLS" in refusal(ask())


@contextmanager
def nats_at(folder, config):
    address = free_address()
    (path := folder / "nats.conf").write_text(
        f'listen: {address}\njetstream {{ store_dir: "{folder}" }}\n{config}'
    )
    with running(find_nats(), "--config", path):
        eventually(lambda: listens(address), interval=0.005)
        yield address


async def opens(**settings):
    limits = {"arena_log_bytes": 10**7, "table_log_bytes": 10**7}
    async with connection.connect(Settings(**limits, **settings)) as log:
        return (await log.js.account_info()).streams > 0


async def test_nats_is_reached_with_a_token_and_a_client_certificate(tmp_path, pem):
    files = f'cert_file: "{pem.cert}", key_file: "{pem.key}", ca_file: "{pem.ca}"'
    tls = f"tls {{ {files}, verify: true, timeout: 9 }}"
    with nats_at(tmp_path, tls + "\nauthorization { token: sesame, timeout: 9 }") as address:
        good = {"nats_url": f"tls://sesame@{address}", "nats_tls_ca": pem.ca}
        good |= {"nats_tls_cert": pem.cert, "nats_tls_key": pem.key}
        assert await opens(**good)

        for change in (
            {"nats_url": f"tls://guess@{address}"},
            {"nats_tls_ca": pem.other_ca},
            {"nats_tls_cert": "", "nats_tls_key": ""},
        ):
            with pytest.raises(BadInput, match="Cannot use NATS") as caught:
                await opens(**good | change)
            assert "sesame" not in caught.value.message


async def test_tls_settings_never_fall_back_to_a_plain_nats(nats, pem):
    with pytest.raises(BadInput, match="secure connection"):
        await opens(nats_url=nats.url, nats_tls_ca=pem.ca)


async def test_nats_is_reached_with_a_credentials_file(tmp_path, pem):
    config, creds = operator_and_user()
    (path := tmp_path / "user.creds").write_text(creds)
    with nats_at(tmp_path, config) as address:
        assert await opens(nats_url=f"nats://{address}", nats_creds=str(path))

        with pytest.raises(BadInput, match="JWT and seed"):
            await opens(nats_url=f"nats://{address}", nats_creds=pem.ca)
