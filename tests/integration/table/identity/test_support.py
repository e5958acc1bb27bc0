"""The support commands, through a real stack."""

import json
import secrets
from functools import partial

import pytest

from flipdeck.client import AsyncClient, new_guest_key
from flipdeck.eventlog.connection import connect
from flipdeck.files.game_logs import read_logs
from flipdeck.runtime.settings import Settings
from flipdeck.v1 import support_service_pb2
from tests.support.calling import ADMIN_TOKEN, BACKEND_KEY, bearer, call, outcome, player_id
from tests.support.commands import invoke, json_of, refusal
from tests.support.replica import Replica
from tests.support.scribe import Scribe
from tests.support.waiting import eventually
from tests.support.web import running_web, site_at

SUPPORT = support_service_pb2.DESCRIPTOR.services_by_name["SupportService"]


@pytest.fixture(scope="module")
def guarded(stack, guards):
    """In a process of its own, since a command blocks the test's event loop."""
    with Replica(stack, **guards) as running:
        yield running.address


@pytest.fixture
def as_admin(guarded):
    return partial(invoke, env={"FLIPDECK_SERVER": guarded, "FLIPDECK_ADMIN_TOKEN": ADMIN_TOKEN})


@pytest.fixture
async def stack_log(stack):
    async with connect(Settings(nats_url=stack.nats)) as log:
        yield log


@pytest.fixture
def ask(as_admin):
    return lambda *arguments: json_of(as_admin(*arguments, "--json"))


async def named(address, name, headers=None):
    profile = (await call(address, "UpdateMe", headers or bearer(new_guest_key()), name=name)).profile
    return profile.player_id


async def test_every_call_needs_a_secret_and_the_site_relays_none(guarded, stack):
    for method in SUPPORT.methods:
        assert await outcome(guarded, method) == "ADMIN_TOKEN_NEEDED"
        assert await outcome(stack.table, method) == "ADMIN_TOKEN_NEEDED"
        for token in (BACKEND_KEY, new_guest_key()):
            assert await outcome(guarded, method, bearer(token)) == "WRONG_ADMIN_TOKEN"
            assert await outcome(stack.table, method, bearer(token)) == "ADMIN_TOKEN_NEEDED"
        assert await outcome(guarded, method, bearer(ADMIN_TOKEN)) in (
            "BAD_ID",
            "BAD_NAME",
            "BAD_REASON",
        )
    async with running_web(guarded, admin_token=ADMIN_TOKEN) as url, site_at(url) as site:
        answer = await site.post("SupportService/FindPlayers", json={}, headers=bearer(ADMIN_TOKEN))
        assert answer.status_code == 404


async def test_commands_need_no_token_on_the_embedded_stack(stack):
    ada = await named(stack.table, "Ada")

    assert json_of(stack.invoke("players", "show", ada, "--json"))["name"] == "Ada"
    assert "FLIPDECK_ADMIN_TOKEN" in refusal(stack.invoke("players", "show", ada, "--server", stack.table))
    assert "knows no logins" in refusal(stack.invoke("players", "show", "--login", "ada"))


async def test_the_operator_can_forget_a_player_and_nobody_else_can(guarded, as_admin):
    headers = bearer(new_guest_key())
    created = await call(guarded, "CreateTable", headers, name="Ada Lovelace", settings={"turn_seconds": 600})
    await call(guarded, "StartGame", headers, table_id=created.grant.table_id)
    ada = await player_id(guarded, headers)

    assert await outcome(guarded, "ForgetPlayer", player_id=ada) == "ADMIN_TOKEN_NEEDED"
    assert await outcome(guarded, "ForgetPlayer", headers, player_id=ada) == "WRONG_ADMIN_TOKEN"
    assert "no player" in refusal(as_admin("forget", "nobody"))
    assert json.loads(as_admin("forget", ada, "--json").stdout) == {"player_id": ada, "forgotten": True}
    table = (await call(guarded, "GetTable", table_id=created.grant.table_id)).update.table
    assert table.players[0].name == "Former player"
    assert await outcome(guarded, "GetMe", headers) == "KEY_WITHDRAWN"


async def test_a_player_is_found_and_erased_by_each_kind_of_id(guarded, provider, ask, as_admin):
    text = secrets.token_hex(6)
    by_login = await named(guarded, "Ada", bearer(provider.token(text)))
    # Their name matches too, and they are still listed once.
    by_user = await named(guarded, text, bearer(BACKEND_KEY, text))
    by_name = await named(guarded, f"{text.upper()} [b]old")

    def found(*arguments):
        return [(p["matched_by"], p["player_id"]) for p in ask("players", "find", *arguments)["players"]]

    assert found(text) == [("login", by_login), ("backend_user", by_user), ("name", by_name)]
    assert found(by_name) == [("player_id", by_name)]
    assert found("--user", text) == [("backend_user", by_user)]
    assert found("--login", "nobody") == found("%") == found("x" * 255) == []
    assert "[b]old" in as_admin("players", "find", text).stdout
    assert ask("players", "show", "--login", text)["name"] == "Ada"

    assert ask("forget", "--login", text)["player_id"] == by_login
    assert found(text) == [("backend_user", by_user), ("name", by_name)]
    assert ask("forget", "--user", text)["player_id"] == by_user
    assert "no player with the backend user id" in refusal(as_admin("forget", "--user", text))
    erased = ask("players", "export", by_user)
    assert (erased["player"]["forgotten"], erased["standings"], erased["tables"]) == (True, [], [])
    assert "Former player" in as_admin("players", "show", by_user).stdout


async def test_a_ban_keeps_its_reason_through_erasure_and_can_be_repeated(guarded, provider, ask, as_admin):
    ada = bearer(provider.token(sub := secrets.token_hex(6)))
    ada_id = await player_id(guarded, ada)

    first = ask("players", "ban", "--login", sub, "--reason", "Cheated")
    assert (first["player_id"], first["ban"]["reason"]) == (ada_id, "Cheated")
    assert ask("players", "ban", ada_id, "--reason", "Cheated") == first
    assert await outcome(guarded, "GetMe", ada) == "BANNED"
    ask("forget", "--login", sub)
    assert ask("players", "show", "--login", sub)["ban"] == first["ban"]
    assert "Cheated" in as_admin("players", "show", ada_id).stdout
    for _ in range(2):
        assert ask("players", "unban", ada_id)["ban"] is None
    assert await outcome(guarded, "GetMe", ada) == "ok"


async def test_a_linked_guest_s_id_leads_to_the_account_and_its_export_has_both(guarded, provider, ask):
    key, token = new_guest_key(), provider.token(secrets.token_hex(6))
    async with (
        AsyncClient(guarded, player=key) as guest,
        AsyncClient(guarded, player=token) as ada,
    ):
        tables = [(await who.create_table("Ada", private=True)).table_id for who in (guest, ada)]
        guest_id, ada_id = [(await who.me()).player_id for who in (guest, ada)]
        await ada.link(key)

    exported = ask("players", "export", guest_id)
    assert exported["player"]["profile"]["player_id"] == ada_id
    assert exported["player"]["profile"]["former_player_ids"] == [guest_id]
    assert [each["table"]["id"] for each in exported["tables"]] == tables[::-1]
    ask("forget", guest_id)
    assert ask("players", "show", ada_id)["forgotten"]


async def test_an_export_has_all_of_a_player_s_games_and_no_secrets(
    guarded, stack_log, ask, as_admin, monkeypatch
):
    monkeypatch.setattr("flipdeck.client.recorded.player_data.LARGEST_PAGE", 2)
    ada, bo = [await named(guarded, name) for name in ("Ada", "Bo")]
    league = Scribe(seats=2, private=True, board="league").seat(ada, bo).start(rated=True).finish()
    playing = Scribe(game="flinch", seats=2, private=True, seed="open").seat(bo, ada).start().moves(3)
    lobby, others = Scribe(seed="open").seat(ada), Scribe(private=True).seat(bo)
    for scribe in (league, playing, lobby, others):
        await scribe.store(stack_log)

    exported = ask("players", "export", ada)
    assert [(each["table"]["id"], each["seat"]) for each in exported["tables"]] == [
        (lobby.id, 1),
        (playing.id, 2),
        (league.id, 1),
    ]
    assert [(line["board"], line["rated_games"], line["games"]) for line in exported["standings"]] == [
        ("", 0, 1),
        ("league", 1, 1),
    ]
    async with AsyncClient(guarded) as spectator:
        for each in exported["tables"][1:]:
            (log,) = read_logs("\n".join(map(json.dumps, each["log"])).encode())
            seen = await spectator.game_log(log.header.id)
            assert [(e.type, e.card) for e in log.events] == [(e.type, e.card) for e in seen.events] != []
    seen = await call(guarded, "GetTable", table_id=playing.id)
    shown = await call(
        guarded, SUPPORT.methods_by_name["InspectTable"], bearer(ADMIN_TOKEN), table_id=playing.id
    )
    assert shown.table.update.view == seen.update.view
    everything = json.dumps([exported, ask("tables", "show", playing.id)]) + str(shown)
    for secret in ("secret-seed-open", "secret-bot-token", "SECRETCODE", others.id):
        assert secret not in everything
    assert ask("players", "show", ada, "--board", "league", "--limit", 1)["standings"][0]["rated_games"] == 1
    assert league.id in as_admin("players", "show", ada).stdout


async def test_a_rated_table_can_be_cancelled_and_a_result_voided(guarded, stack_log, ask, as_admin):
    ada, bo = [await named(guarded, name) for name in ("Ada", "Bo")]
    playing = await Scribe(seats=2, private=True).seat(ada, bo).start(rated=True).store(stack_log)
    finished = await Scribe(seats=2).seat(ada, bo).start(rated=True).finish().store(stack_log)
    assert ask("players", "show", ada)["standings"][0]["rated_games"] == 1

    assert "finished" in refusal(as_admin("tables", "void", playing.id, "--reason", "Early"))
    assert ask("tables", "cancel", playing.id) == ask("tables", "cancel", playing.id)
    assert ask("tables", "show", playing.id)["phase"] == "abandoned"
    refusal(as_admin("tables", "cancel", finished.id))

    voided = ask("tables", "void", finished.id, "--reason", "One person, two seats")
    assert voided["voided"]["reason"] == "One person, two seats"
    assert (
        ask("tables", "void", finished.id, "--reason", "Again")
        == voided
        == ask("tables", "show", finished.id)
    )
    assert "One person, two seats" in as_admin("tables", "show", finished.id).stdout
    assert "One person" not in json.dumps(ask("players", "export", bo))
    eventually(lambda: not any(line["rated_games"] for line in ask("players", "show", ada)["standings"]))
    assert [table["voided"] for table in ask("players", "show", ada)["tables"]] == [True, False]
    assert "voided" in as_admin("players", "show", ada).stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["players", "kick", "ada"], "Choose from"),
        (["players", "show"], "in one way"),
        (["players", "show", "ada", "--login", "ada"], "in one way"),
        (["players", "show", "Ada L"], "not an id"),
        (["players", "show", "nobody"], "no player"),
        (["players", "show", "--login", ""], "no player"),
        (["players", "show", "--user", "\udcff"], "not UTF-8"),
        (["players", "find"], "whom to look for"),
        (["players", "find", "x" * 256], "1 to 255"),
        (["players", "ban", "ada"], "needs a --reason"),
        (["players", "ban", "ada", "--reason", " "], "1 to 500"),
        (["players", "unban", "ada", "--reason", "Sorry"], "Only `ban`"),
        (["tables", "void", "ada", "--reason", "x" * 501], "1 to 500"),
        (["tables", "void", "ada", "--reason", "\x1b[2J"], "control"),
        (["tables", "show", "nothing"], "no table"),
        (["forget"], "in one way"),
    ],
)
def test_bad_input_is_refused_with_its_cause(as_admin, arguments, cause):
    assert cause in refusal(as_admin(*arguments))
