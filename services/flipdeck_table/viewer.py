"""Whose eyes a token gives: a person's seat, the bot whose turn it is, or a spectator's."""

import hmac
from functools import cached_property

from flipdeck.errors import Forbidden, Unauthenticated
from flipdeck.tables.table import SPECTATOR, Table, token_hash


class Viewer:
    def __init__(self, token: str) -> None:
        self._token = token.encode()

    @cached_property
    def hash(self) -> bytes | None:
        return token_hash(self._token.decode()) if self._token else None

    def is_bot_service(self, table: Table) -> bool:
        return bool(self._token) and hmac.compare_digest(self._token, table.bot_token)

    def seat(self, table: Table) -> int:
        if self.is_bot_service(table):
            return table.turn if table.waits_for_bot else SPECTATOR
        return table.seat_of(self.hash) if self.hash else SPECTATOR

    def own_seat(self, table: Table) -> int:
        """The seat of the person who has this token."""
        if self.hash is None:
            raise Unauthenticated("TOKEN_NEEDED", "Spectators can only watch. Send your seat's token.")
        if not (seat := table.seat_of(self.hash)):
            raise Forbidden("WRONG_TOKEN", "That token holds no seat at this table.")
        return seat

    def check(self, table: Table) -> None:
        """A token that is of no use here is a mistake, and must not quietly get a spectator's view."""
        if self.hash not in (None, table.opened.creator) and not self.is_bot_service(table):
            self.own_seat(table)
