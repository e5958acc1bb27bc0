"""A table's latest version as the public feed shows it: what a spectator sees, with no names."""

from flipdeck.tables.messages import notice_type, serialized_events_after
from flipdeck.tables.table import SPECTATOR, Table
from flipdeck.v1.events_pb2 import Event
from flipdeck.v1.feed_pb2 import GameResult, TableEvents
from flipdeck.v1.log_pb2 import Commit


def table_events(table: Table, commit: Commit) -> TableEvents:
    """`commit` is the one that the table has just evolved by."""
    seats = range(1, table.setup.seats + 1)
    occupants = table.seating.occupants
    message = TableEvents(
        table_id=table.id,
        game=table.setup.spec.name,
        version=table.version,
        events=map(Event.FromString, serialized_events_after(table, SPECTATOR, table.version - 1)),
        player_ids=[occupants[seat].player_id if seat in occupants else "" for seat in seats],
        labels=table.settings.labels,
        turn=table.turn,
        phase=table.phase,
        private=table.settings.private,
        round=len(table.rounds) + (table.has_started and not table.winners),
        bot_seats=sorted(seat for seat, occupant in occupants.items() if occupant.bot),
    )
    message.time.FromMilliseconds(table.time_ms)
    if table.deadline_ms and not table.is_untimed:
        message.deadline.FromMilliseconds(table.deadline_ms)
    for change in commit.changes:
        if kind := notice_type(change):
            message.notices.add(type=kind, seat=change.seat)
    if table.winners and commit.events:
        message.result.CopyFrom(_result(table))
    return message


def _result(table: Table) -> GameResult:
    return GameResult(
        winners=table.winners,
        totals=map(sum, zip(*table.rounds, strict=True)),
        rated=table.seating.is_rated,
        known_cards=bool(table.opened.chosen_seed or table.opened.forked_from),
    )
