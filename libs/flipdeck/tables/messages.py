"""A table as the API shows it. Everything that leaves a service about a live game is made here."""

from collections.abc import Iterable

from google.protobuf.timestamp_pb2 import Timestamp

from flipdeck.games.chance import seed_hash
from flipdeck.games.packing import split_events
from flipdeck.tables.table import SPECTATOR, Table
from flipdeck.v1 import table_pb2
from flipdeck.v1.events_pb2 import Event, GameHeader, GameLog, LiveDeal
from flipdeck.v1.log_pb2 import TableChange
from flipdeck.v1.table_pb2 import Notice, Update
from flipdeck.wire.events import serialized_events
from flipdeck.wire.fields import nested, single
from flipdeck.wire.views import serialized_view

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
_VERSION = single(Update, "version")
_TABLE, _EVENT, _VIEW, _DEADLINE, _NOTICE, _TIME = (
    nested(Update, name) for name in ("table", "events", "view", "deadline", "notices", "time")
)
_SECONDS, _NANOS = single(Timestamp, "seconds"), single(Timestamp, "nanos")


def _serialized_table(table: Table) -> bytes:
    if table.serialized is None:
        table.serialized = _TABLE(table_message(table).SerializeToString())
    return table.serialized


def table_message(table: Table) -> table_pb2.Table:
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
    return message


def update_for(table: Table, viewer: int, after_version: int) -> Update:
    return Update.FromString(serialized_update(table, viewer, after_version))


def serialized_update(
    table: Table, viewer: int, after_version: int, changes: Iterable[TableChange] = ()
) -> bytes:
    """The table now, with the events since `after_version`."""
    parts = [_VERSION(table.version), _serialized_table(table), _TIME(_timestamp(table.time_ms))]
    parts += map(_EVENT, _events(table, viewer, after_version))
    if table.deadline_ms:
        parts.append(_DEADLINE(_timestamp(table.deadline_ms)))
    if table.has_started:
        view = table.setup.view(table.game, viewer)
        if table.is_closed:
            view.turn, view.decision, view.legal = 0, "", []
        parts.append(_VIEW(serialized_view(view)))
    for change in changes:
        if notice := _notice(table, change):
            parts.append(_NOTICE(notice.SerializeToString()))
    return b"".join(parts)


def _timestamp(milliseconds: int) -> bytes:
    return _SECONDS(milliseconds // 1000) + _NANOS(milliseconds % 1000 * 1_000_000)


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
    return GameLog(header=header, events=map(Event.FromString, _events(table, SPECTATOR, 0)))


def _events(table: Table, viewer: int, after_version: int) -> list[bytes]:
    events = table.events_after(after_version)
    notation = table.setup.spec.notation
    if notation.hides_cards and not table.is_closed:
        events = [notation.as_seen_by(viewer, event) for event in events]
    return serialized_events(notation, events, table.event_count - len(events) + 1)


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
