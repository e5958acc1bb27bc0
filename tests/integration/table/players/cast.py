"""A private table of four seats, and each kind of caller who might turn up at it.

| Caller | Who they are |
|---|---|
| owner | a guest, who is its host in seat 1 and has the first turn |
| player | a guest in seat 2 |
| namesake | a guest with the owner's name |
| removed | a guest who had seat 3, until the host removed them |
| spectator | a guest who knows the table's id |
| nobody | has no credential |
| banned, banned_token | a guest who had seat 4 and is banned: by their key, and by the token alone |
| old_key, old_token | the owner, once linked to an account: by their key, and by the token alone |
| account | that account, which already had a profile |
| backend, admin | the backend key with no user, and the admin token |
"""

import secrets
from dataclasses import dataclass

from flipdeck.client import new_guest_key
from flipdeck.eventlog.streams.profiles import guest_subject, login_subject, subject_hash
from flipdeck.runtime.clock import system_clock
from flipdeck.tables.caller import Caller
from flipdeck.tables.commands.decide import decide
from flipdeck.tables.commands.hosting import Remove, Start
from flipdeck.tables.commands.playing import Join
from flipdeck.tables.commands.resigning import Resign, Withdraw
from flipdeck.v1.log_pb2 import Commit
from flipdeck.v1.table_service_pb2 import CreateTableRequest
from flipdeck_table.api.inputs import shown_code
from flipdeck_table.players.linking import Linker
from tests.support.calling import ADMIN_TOKEN, BACKEND_KEY
from tests.support.login_provider import ISSUER
from tests.support.table_service import TableReplica

GUESTS = ("owner", "player", "namesake", "removed", "spectator", "banned")
AFTER_A_LINK = ("old_key", "old_token", "account")
CALLERS = (*GUESTS, "nobody", "banned_token", *AFTER_A_LINK, "backend", "admin")
_REQUEST = CreateTableRequest(
    name="Ada", seed="plain", settings={"private": True, "seats": 4, "lobby_seconds": 0, "turn_seconds": 600}
)


@dataclass
class People:
    # By caller, for those who have one.
    credentials: dict[str, str]
    player_ids: dict[str, str]


@dataclass
class Cast:
    table_id: str
    code: str
    version: int
    events: int
    # The player's, in seat 2.
    player_id: str
    # By caller, for those who have one.
    credentials: dict[str, str]
    seat_tokens: dict[str, str]


class Casts:
    """Writes people and their tables straight into the log, and uses each again until a call changes it."""

    def __init__(self, log, provider):
        self._log, self._provider, self._service = log, provider, TableReplica(log)
        self._people, self._casts = {}, {}

    async def get(self, phase, is_linked):
        if is_linked not in self._people:
            self._people[is_linked] = await self._new_people(is_linked)
        while not self._casts.get((phase, is_linked)):
            self._casts[phase, is_linked] = await self._new_cast(phase, self._people[is_linked])
        return self._casts[phase, is_linked]

    def drop_table(self, cast):
        self._casts = {key: other for key, other in self._casts.items() if other is not cast}

    def drop_people(self, is_linked):
        del self._people[is_linked]
        self._casts = {key: cast for key, cast in self._casts.items() if key[1] != is_linked}

    async def has_changed(self, cast):
        return Commit.FromString((await self._log.tables.last(cast.table_id)).data).version != cast.version

    async def _new_people(self, is_linked):
        profiles, keys, sub = (
            self._log.profiles,
            {who: new_guest_key() for who in GUESTS},
            secrets.token_hex(),
        )
        hashes = {who: subject_hash(guest_subject(key)) for who, key in keys.items()}
        ids = {
            who: (await profiles.find_or_add(hashes[who], system_clock())).record.player_id for who in GUESTS
        }
        for who in ("owner", "namesake"):
            await profiles.rename(ids[who], "Ada")
        await profiles.ban(ids["banned"], "Cheating")
        if is_linked:
            account_hash = subject_hash(login_subject(ISSUER, sub))
            await profiles.find_or_add(account_hash, system_clock(), is_account=True)
            await Linker(profiles, self._log.tables.stream).link(account_hash, hashes["owner"])
        others = {"old_key": keys["owner"], "account": self._provider.token(sub)}
        return People(keys | others | {"backend": BACKEND_KEY, "admin": ADMIN_TOKEN}, ids)

    async def _new_cast(self, phase, people):
        """None if the table service got in first, to take the banned player's seat."""
        tokens = {who: secrets.token_hex() for who in GUESTS}
        by = {who: Caller.with_token(tokens[who], people.player_ids[who]) for who in GUESTS}
        commands = [Join(by[who], who, has_code=True) for who in ("player", "removed", "banned")]
        commands.append(Remove(by["owner"], seat=3))
        if phase != "lobby":
            commands.append(Start(by["owner"]))
        if phase == "finished":
            commands.append(Resign(by["player"]))
        commands.append(Withdraw([people.player_ids["banned"]]))

        cached = await self._service.opener.create(_REQUEST, tokens["owner"], by["owner"])
        for command in commands:
            commit = decide(cached.table, command, system_clock())
            if not await self._service.executor.append(cached, cached.table, commit):
                return None
        table = cached.table
        return Cast(
            table_id=table.id,
            code=shown_code(table.opened.code),
            version=table.version,
            events=table.event_count,
            player_id=people.player_ids["player"],
            credentials=people.credentials,
            seat_tokens={"banned_token": tokens["banned"], "old_token": tokens["owner"]},
        )
