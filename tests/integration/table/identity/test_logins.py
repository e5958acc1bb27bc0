"""JWTs, against a real JWKS."""

import asyncio
import json
import time
from contextlib import asynccontextmanager

import jwt
import pytest
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

from flipdeck.errors import BadInput, FlipdeckError, Unavailable
from flipdeck.runtime.settings import Settings
from flipdeck.runtime.tasks import running
from flipdeck.wire.channels import open_channel
from flipdeck.wire.status import CAUSE_KEY, READINESS
from flipdeck_table.players import logins as module
from flipdeck_table.players.logins import Logins
from tests.support.calling import bearer, outcome
from tests.support.login_provider import LoginProvider
from tests.support.replica import table_replica
from tests.support.waiting import eventually_async


@asynccontextmanager
async def trusting(provider, **env):
    logins = Logins(Settings.load(environ=provider.env | env))
    async with running(logins.run()):
        yield logins


async def verdict(logins, token):
    try:
        return (await logins.verify(token)).user
    except FlipdeckError as error:
        return error.reason


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(module, "PAUSE_SECONDS", 0.05)


@pytest.mark.parametrize("algorithm", ["RS256", "ES256", "EdDSA"])
async def test_a_good_token_is_taken_and_each_bad_one_is_refused_with_its_reason(algorithm):
    with LoginProvider(algorithm) as provider:
        now, claims, kid = int(time.time()), provider.claims("ada"), {"kid": provider.key_id}
        stranger, other_kind = (
            LoginProvider(algorithm),
            LoginProvider("ES256" if algorithm == "RS256" else "RS256"),
        )
        unknown = stranger.token("ada")
        stranger.key_id = other_kind.key_id = provider.key_id
        cases = [
            (provider.token("ada"), "ada"),
            (provider.token("Zoë B", aud=["other", "flipdeck"]), "Zoë B"),
            (provider.token("ada", iat=now + 30, nbf=now + 30), "ada"),
            (provider.token("ada", exp=now - 1), "TOKEN_EXPIRED"),
            (provider.token("ada", exp=now - 3600), "TOKEN_EXPIRED"),
            (provider.token("ada", aud="other"), "WRONG_AUDIENCE"),
            (provider.token("ada", iss="https://login.exam"), "WRONG_ISSUER"),
            (unknown, "UNKNOWN_KEY"),
        ]
        bad = [
            jwt.encode(claims, None, "none", kid),
            jwt.encode(claims, "a shared secret of thirty-two bytes", "HS256", kid),
            stranger.token("ada"),
            other_kind.token("ada"),
            *(provider.token("ada", **{claim: None}) for claim in ("exp", "aud", "iss")),
            *(provider.token(sub) for sub in (None, "", 7, "x" * 256)),
            *(provider.token("ada", exp=exp) for exp in ("soon", [1], float("nan"), 10**400)),
            provider.token("ada", nbf=now + 3600),
            provider.token("ada")[:-20],
            "a.b.c",
        ]
        cases += [(token, "BAD_CREDENTIAL") for token in bad]
        async with trusting(provider) as logins:
            assert [await verdict(logins, token) for token, _ in cases] == [wanted for _, wanted in cases]


async def test_a_rotation_is_followed_and_known_keys_outlast_an_outage():
    with LoginProvider("ES256") as provider:
        async with trusting(provider) as logins:
            assert await verdict(logins, old := provider.token("ada")) == "ada"
            provider.is_down = True
            provider.rotate("ES256")
            assert await verdict(logins, new := provider.token("bo")) == "LOGIN_PROVIDER_DOWN"
            assert await verdict(logins, old) == "ada"
            provider.is_down = False
            assert [await verdict(logins, token) for token in (new, old)] == ["bo", "UNKNOWN_KEY"]


async def test_unknown_keys_share_one_fetch_and_known_ones_need_none():
    with LoginProvider("ES256") as provider:
        async with trusting(provider) as logins:
            await verdict(logins, LoginProvider("ES256").token("ada"))
            before = provider.fetches
            tokens = [LoginProvider("ES256").token("ada") for _ in range(30)]
            assert set(await asyncio.gather(*(verdict(logins, t) for t in tokens))) == {"UNKNOWN_KEY"}
            assert await verdict(logins, provider.token("ada")) == "ada"
            assert provider.fetches == before + 1


async def test_the_first_claim_that_names_an_audience_decides():
    cases = [
        ({"aud": "ios"}, "ada"),
        ({"aud": ["other", "https://web.example"], "azp": "other"}, "ada"),
        ({"client_id": "ios"}, "ada"),
        ({"azp": "https://web.example"}, "ada"),
        ({"aud": "other", "client_id": "ios", "azp": "ios"}, "WRONG_AUDIENCE"),
        ({"client_id": "other", "azp": "ios"}, "WRONG_AUDIENCE"),
        *(({"aud": aud, "azp": "ios"}, "WRONG_AUDIENCE") for aud in ([], "", 7, {"ios": 1}, [["ios"]])),
        *(({"azp": azp}, "WRONG_AUDIENCE") for azp in ("io", "ios2", "ios,https://web.example")),
        ({}, "BAD_CREDENTIAL"),
    ]
    with LoginProvider("ES256") as provider:
        async with trusting(provider, FLIPDECK_JWT_AUDIENCE="ios, https://web.example") as logins:
            for claims, wanted in cases:
                assert await verdict(logins, provider.token("ada", **{"aud": None} | claims)) == wanted, (
                    claims
                )
        with pytest.raises(BadInput, match="leave none empty"):
            Settings.load(environ=provider.env | {"FLIPDECK_JWT_AUDIENCE": "ios,"})


async def health_after_a_fetch(logins):
    await verdict(logins, LoginProvider("ES256").token("ada"))
    try:
        await logins.check()
    except Unavailable as error:
        return error.message
    return "healthy"


async def test_health_names_what_is_wrong_with_the_url_and_outlasts_a_short_outage(monkeypatch):
    with LoginProvider("ES256") as provider:
        provider.is_down = True
        async with trusting(provider) as logins:
            assert "status 503" in await health_after_a_fetch(logins)
            provider.is_down = False
            among_junk = json.dumps({"keys": [7, {}, {"kty": "RSA"}, *json.loads(provider.jwks)["keys"]]})
            for provider.answer, cause in (
                ((200, among_junk.encode()), "healthy"),
                *(((200, body), "not a key set") for body in (b"<html>", b"[]", b"{}", b'{"keys": "a"}')),
                ((404, b""), "status 404"),
                ((302, b""), "status 302"),
                ((429, b""), "healthy"),
                ((503, b""), "healthy"),
            ):
                assert cause in await health_after_a_fetch(logins), provider.answer
                assert await verdict(logins, provider.token("ada")) == "ada"
            monkeypatch.setattr(module, "_LONG_OUTAGE_SECONDS", 0)
            assert "status 503" in await health_after_a_fetch(logins)

    async with trusting(provider) as logins:
        assert "cannot be reached" in await health_after_a_fetch(logins)


async def test_an_empty_key_set_withdraws_cached_tokens_and_the_service_stays_ready(stack, monkeypatch):
    monkeypatch.setattr("flipdeck.runtime.health.CHECK_SECONDS", 0.1)
    with LoginProvider("ES256") as provider:
        async with table_replica(stack, **provider.settings) as table, open_channel(table) as channel:
            ada, stranger = bearer(provider.token("ada")), bearer(LoginProvider("ES256").token("bo"))
            assert await outcome(table, "GetMe", ada) == "ok"
            provider.answer = 200, b'{"keys": []}'
            assert await outcome(table, "GetMe", stranger) == "UNKNOWN_KEY"
            assert await outcome(table, "GetMe", ada) == "UNKNOWN_KEY"

            async def causes(question):
                asking = HealthStub(channel).Check(HealthCheckRequest(service=question))
                if (await asking).status == HealthCheckResponse.SERVING:
                    return []
                return (await asking.trailing_metadata()).get_all(CAUSE_KEY)

            assert b"lists no public signing key" in (await eventually_async(lambda: causes("")))[0]
            assert await causes(READINESS) == []
