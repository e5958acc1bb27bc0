"""A table as the API shows it. Everything that leaves a service about a live game is made here."""

from collections.abc import Iterable

from flipdeck.games.chance import seed_hash
from flipdeck.games.packing import split_events
from flipdeck.tables.table import SPECTATOR, Table
from flipdeck.v1 import table_pb2
from flipdeck.v1.events_pb2 import Event, GameHeader, GameLog, LiveDeal
from flipdeck.v1.log_pb2 import TableChange
from flipdeck.v1.table_pb2 import Notice, Update
from flipdeck.wire.events import event_messages
from flipdeck.wire.views import view_message

_CHOSEN_SEED = "The host chose this table's seed, and so may know every card. It counts in no results."
_FORK = "This table branches off game {}. All up to that point is public, and it counts in no results."
_NOTICES = {
    "taken": ("joined", "{name} takes seat {seat}."),
    "vacated": ("left", "Seat {seat} is free again."),
    "started": ("started", "The game starts."),
    "timed_out": ("timed_out", "{name} ran out of time, so a safe move was made."),
    "stand_in": ("bot_took_over", "A bot plays for {name} until they return."),
    "returned": ("returned", "{name} is back."),
    "abandoned": ("abandoned", "Everybody has left, so the table is closed."),
}


def table_message(table: Table) -> table_pb2.Table:
    if table.message is None:
        message = table_pb2.Table(
            id=table.id,
            settings=table.opened.settings,
            phase=table.phase,
            host=table.host,
            deal=_deal(table),
            rounds=[table_pb2.RoundScores(scores=scores) for scores in table.rounds],
            winners=table.winners,
        )
        message.create_time.FromMilliseconds(table.opened.time_ms)
        for seat, occupant in sorted(table.occupants.items()):
            total = sum(scores[seat - 1] for scores in table.rounds)
            message.players.add(
                seat=seat, name=occupant.name, bot=occupant.bot, human=occupant.human, total=total
            )
        if table.opened.chosen_seed:
            message.warnings.append(_CHOSEN_SEED)
        if table.opened.forked_from:
            message.warnings.append(_FORK.format(table.opened.forked_from))
        table.message = message
    return table.message


def update_for(table: Table, viewer: int, after_version: int, changes: Iterable[TableChange] = ()) -> Update:
    """The table now, with the events since `after_version`."""
    update = Update(
        version=table.version, table=table_message(table), events=_events(table, viewer, after_version)
    )
    update.time.FromMilliseconds(table.time_ms)
    if table.deadline_ms:
        update.deadline.FromMilliseconds(table.deadline_ms)
    if table.has_started:
        view = table.setup.view(table.game, viewer)
        if table.is_closed:
            view.turn, view.decision, view.legal = 0, "", []
        update.view.CopyFrom(view_message(view))
    for change in changes:
        if notice := _notice(table, change):
            update.notices.append(notice)
    return update


def game_log(table: Table) -> GameLog:
    seats = range(1, table.setup.seats + 1)
    header = GameHeader(
        id=table.id,
        game=table.setup.spec.name,
        rules_revision=table.opened.rules_revision,
        rules=table.opened.settings.rules,
        seats=[table.occupants[seat].name if seat in table.occupants else "" for seat in seats],
        live=_deal(table),
    )
    return GameLog(header=header, events=_events(table, SPECTATOR, 0))


def _events(table: Table, viewer: int, after_version: int) -> Iterable[Event]:
    events = table.events_after(after_version)
    notation = table.setup.spec.notation
    if notation.hides_cards and not table.is_closed:
        events = [notation.as_seen_by(viewer, event) for event in events]
    return event_messages(notation, events, table.event_count - len(events) + 1)


def _deal(table: Table) -> LiveDeal:
    opened = table.opened
    return LiveDeal(
        seed_hash=seed_hash(opened.seed),
        seed=opened.seed if table.is_closed else "",
        chosen_seed=opened.chosen_seed,
        forked_from=opened.forked_from,
        forked_events=len(split_events(opened.past)),
    )


def _notice(table: Table, change: TableChange) -> Notice | None:
    if (known := _NOTICES.get(change.WhichOneof("change") or "")) is None:
        return None
    occupant = table.occupants.get(change.seat)
    text = known[1].format(seat=change.seat, name=occupant.name if occupant else "")
    return Notice(type=known[0], seat=change.seat, text=text)
