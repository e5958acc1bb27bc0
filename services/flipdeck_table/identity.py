"""Turns a call's credential into a player. There are no sessions, so any replica can check any call."""

import hmac
import re
from collections import OrderedDict
from hashlib import sha256
from typing import NamedTuple

from flipdeck.errors import Unauthenticated
from flipdeck.log.profiles import Profiles
from flipdeck.runtime.handlers import Context, header
from flipdeck.runtime.settings import Settings
from flipdeck.runtime.tokens import token_in
from flipdeck.tables.caller import Caller
from flipdeck_table.directory import Directory, Player
from flipdeck_table.uptime import now_ms

_GUEST_KEY = re.compile(r"guest_[!-~]{16,122}")
_MOST_CACHED = 100_000


class Identity(NamedTuple):
    player: Player | None = None
    has_backend_key: bool = False

    def caller(self, seat_token: str) -> Caller:
        if self.player:
            return Caller.with_token(seat_token, self.player.id)
        return Caller.with_token(seat_token, is_backend=self.has_backend_key)


NOBODY = Identity()


class Identities:
    def __init__(self, profiles: Profiles, directory: Directory, settings: Settings) -> None:
        self._profiles = profiles
        self._directory = directory
        self._settings = settings
        # By what identifies the credential, the oldest first.
        self._players: OrderedDict[str, Player] = OrderedDict()

    async def of(self, context: Context) -> Identity:
        if not (authorization := header(context, "authorization")):
            return NOBODY
        token, backend_key = token_in(authorization) or "", self._settings.backend_key
        if backend_key and hmac.compare_digest(token.encode(), backend_key.encode()):
            user = header(context, "flipdeck-player")
            return Identity(await self._player(f"backend {user}") if user else None, has_backend_key=True)
        if _GUEST_KEY.fullmatch(token):
            return Identity(await self._player(f"guest {token}"))
        return NOBODY

    async def player_of(self, context: Context) -> Player:
        if (player := (await self.of(context)).player) is None:
            message = "This needs a player's credential, in `authorization: Bearer …`."
            raise Unauthenticated("CREDENTIAL_NEEDED", message)
        return player

    async def rename(self, player: Player, name: str, *, only_if_unnamed: bool = False) -> None:
        if name and not (only_if_unnamed and player.record.name):
            player.learn(await self._profiles.rename(player.id, name, only_if_unnamed=only_if_unnamed))

    async def forget(self, player: Player) -> None:
        player.learn(await self._profiles.forget(player.id))

    async def _player(self, subject: str) -> Player:
        if (player := self._players.get(subject)) is None or player.record.forgotten:
            stored = await self._profiles.find_or_add(sha256(subject.encode()).hexdigest(), now_ms())
            player = self._players[subject] = await self._directory.player(stored.record.player_id)
            if len(self._players) > _MOST_CACHED:
                self._players.popitem(last=False)
        return player
