"""Who is asking, and what that makes them at a table: a seat's owner, the bot service, or a spectator."""

from typing import NamedTuple, Self

from flipdeck.errors import Forbidden, Unauthenticated
from flipdeck.tables.table import SPECTATOR, Table, token_hash


class Caller(NamedTuple):
    # Empty if no token was sent. The token itself goes no further than the handler.
    token_hash: bytes = b""

    @classmethod
    def with_token(cls, token: str) -> Self:
        return cls(token_hash(token) if token else b"")

    def is_bot_service(self, table: Table) -> bool:
        return self.token_hash == table.bot_token_hash

    def seat(self, table: Table) -> int:
        """The seat whose view this caller gets. The bot service gets that of the bot on turn."""
        if self.is_bot_service(table):
            return table.turn if table.waits_for_bot else SPECTATOR
        for seat, occupant in table.seating.occupants.items():
            if occupant.token_hash == self.token_hash and occupant.human:
                return seat
        return SPECTATOR

    def own_seat(self, table: Table) -> int:
        """For what only a person with a seat may do."""
        if not self.token_hash:
            raise Unauthenticated("TOKEN_NEEDED", "Spectators can only watch. Send your seat's token.")
        if self.is_bot_service(table) or not (seat := self.seat(table)):
            raise Forbidden("WRONG_TOKEN", "That token holds no seat at this table.")
        return seat

    def check(self, table: Table) -> None:
        """A token that is of no use here is a mistake, and must not quietly get a spectator's view."""
        if self.token_hash not in (b"", table.opened.creator, table.bot_token_hash):
            self.own_seat(table)
