"""Whose eyes a token gives: a person's seat, the bot whose turn it is, or a spectator's."""

import hmac

from flipdeck.errors import Forbidden, Unauthenticated
from flipdeck.tables.table import SPECTATOR, Table, token_hash


class Viewer:
    def __init__(self, token: str) -> None:
        self._token = token.encode()
        self.hash = token_hash(token) if token else None

    def is_bot_service(self, table: Table) -> bool:
        return self.hash is not None and hmac.compare_digest(self._token, table.opened.bot_token.encode())

    def seat(self, table: Table) -> int:
        if self.hash is None:
            return SPECTATOR
        if self.is_bot_service(table):
            return table.turn if table.waits_for_bot else SPECTATOR
        return table.seat_of(self.hash)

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
