"""Opens tables. A table's id comes from its creator's token, so that a retry arrives at the same one."""

import secrets
from itertools import count

from flipdeck.errors import BadInput, Conflict, NotNow
from flipdeck.games.packing import CHOICE_ASKED, seat_of, word_at
from flipdeck.games.registry import game_named
from flipdeck.ids import check_id, id_from, load_of
from flipdeck.log.connection import Log
from flipdeck.plugins.catalog import bot_named
from flipdeck.replay.messages import recording_of
from flipdeck.replay.recording import is_kind
from flipdeck.runtime.settings import Settings
from flipdeck.strategies.registry import usual_bots
from flipdeck.tables.settings import settings_from
from flipdeck.tables.table import Table, token_hash
from flipdeck.v1.events_pb2 import GameLog
from flipdeck.v1.log_pb2 import Commit, TableChange, TableOpened
from flipdeck.v1.table_pb2 import TableSettings
from flipdeck.v1.table_service_pb2 import CreateTableRequest, ForkTableRequest
from flipdeck_table import commands, inputs
from flipdeck_table.draft import Draft
from flipdeck_table.limits import Room
from flipdeck_table.live import LiveTable
from flipdeck_table.tables import Tables, now_ms
from flipdeck_table.timekeeper import LONGEST_SLEEP_SECONDS


def private_table_id(code: str) -> str:
    return id_from("private table", code)


class Opener:
    def __init__(self, log: Log, tables: Tables, settings: Settings) -> None:
        self._log = log
        self._tables = tables
        self._rooms = {s: Room(log.alarms, s, settings) for s in (log.tables.stream, log.tables.load_stream)}
        self._abandon_seconds = settings.abandon_seconds

    async def create(self, request: CreateTableRequest, token: str) -> LiveTable:
        seed = inputs.seed_from(request.seed)
        opened = TableOpened(settings=settings_from(request.settings), seed=seed, chosen_seed=bool(seed))
        if request.load_table_id:
            if not load_of(check_id(request.load_table_id)) or opened.settings.private:
                raise BadInput("BAD_ID", "A load table is public, and its id is load-ID-SLOT-GAME.")
            return await self.open(opened, token, 0, "", start=True, fixed_id=request.load_table_id)
        seat = 0 if request.bots_only else 1
        return await self.open(opened, token, seat, request.name, request.start or request.bots_only)

    async def fork(self, request: ForkTableRequest, token: str, source: GameLog) -> LiveTable:
        header = source.header
        if header.HasField("live") and not header.live.seed:
            raise NotNow("GAME_NOT_OVER", "A game can be forked only once it is over.")
        recording = recording_of(source)
        if header.rules_revision != recording.setup.spec.revision:
            raise NotNow("OTHER_REVISION", "That game was played under another revision of the rules.")
        past = _up_to_last_choice(recording.events, request.event)
        seat = request.seat or seat_of(word_at(past[-1], 0)) + 1
        if seat > len(header.seats):
            raise BadInput("BAD_SETTING", f"That game has seats 1 to {len(header.seats)}.")
        asked = TableSettings()
        asked.CopyFrom(request.settings)
        asked.game, asked.seats = header.game, len(header.seats)
        asked.rules.clear()
        asked.rules.update(header.rules)
        if not asked.bots:
            asked.bots.extend(_bot_like(name, source) for name in header.seats)
        opened = TableOpened(settings=settings_from(asked), forked_from=header.id, past=b"".join(past))
        return await self.open(opened, token, seat, request.name, request.start)

    async def open(
        self, opened: TableOpened, token: str, seat: int, name: str, start: bool, fixed_id: str = ""
    ) -> LiveTable:
        name = inputs.name_from(name)
        opened.creator = token_hash(token)
        # Codes are short, so two creators can come to the same one.
        for attempt in count():
            if opened.settings.private:
                opened.code = id_from("code", token, str(attempt), length=inputs.CODE_LENGTH)
            table_id = private_table_id(opened.code) if opened.code else id_from("table", token, str(attempt))
            table_id = fixed_id or table_id
            live = await self._tables.read(table_id)
            if not live.version:
                self._tables.commands.check_room_for_a_table()
                await self._rooms[self._log.tables.stream_of(table_id)].check()
                first = self._first_commit(table_id, opened, seat, name, start)
                # First, because an alarm with no table is dropped, but a table with no alarm never closes.
                await self._log.alarms.set(table_id, min(opened.settings.turn_seconds, LONGEST_SLEEP_SECONDS))
                live = await self._tables.open(table_id, first)
            if live.table.opened.creator == opened.creator or fixed_id:
                break
        found = live.table.opened
        if (found.settings, found.forked_from, found.past) != (
            opened.settings,
            opened.forked_from,
            opened.past,
        ):
            raise Conflict("TOKEN_REUSED", "That token has already opened another table. Make a new one.")
        return live

    def _first_commit(self, table_id: str, opened: TableOpened, seat: int, name: str, start: bool) -> Commit:
        opened.time_ms = now_ms()
        opened.seed = opened.seed or secrets.token_hex(32)
        opened.bot_token = secrets.token_urlsafe(24)
        empty = Table(table_id, Commit(changes=[TableChange(opened=opened)]))
        opened.rules_revision = empty.setup.spec.revision
        draft = Draft(empty, opened.time_ms)
        draft.change(opened=opened)
        if seat:
            commands.take_seat(draft, seat, name, opened.creator)
        if start:
            commands.begin(draft)
        return draft.sealed(self._abandon_seconds)


def _up_to_last_choice(events: list[bytes], number: int) -> list[bytes]:
    choices = [index + 1 for index, event in enumerate(events) if is_kind(event, CHOICE_ASKED)]
    if not choices or not choices[0] <= number <= len(events):
        valid = f"Choose an event from {choices[0]} to {len(events)}." if choices else "That game had none."
        raise BadInput("NO_DECISION", f"There is no decision to fork from at event {number}. {valid}")
    return events[: max(choice for choice in choices if choice <= number)]


def _bot_like(name: str, source: GameLog) -> str:
    spec = game_named(source.header.game)
    try:
        return bot_named(name, spec).name
    except BadInput:
        return usual_bots(spec)[0]
