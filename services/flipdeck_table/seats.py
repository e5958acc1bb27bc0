"""What a player can do at a table, however the request arrived."""

from time import perf_counter

from flipdeck.errors import BadInput, FlipdeckError
from flipdeck.runtime.metrics import counter, histogram
from flipdeck.tables.messages import serialized_update
from flipdeck.v1 import table_service_pb2 as api
from flipdeck_table import commands
from flipdeck_table.draft import Draft
from flipdeck_table.inputs import LONGEST_COMMAND_ID, LONGEST_MOVE
from flipdeck_table.live import LiveTable
from flipdeck_table.tables import Tables
from flipdeck_table.viewer import Viewer
from flipdeck_table.watching import Watching, check_version

LONGEST_WAIT_SECONDS = 30


class Seats:
    def __init__(self, tables: Tables, watching: Watching) -> None:
        self._tables = tables
        self._watching = watching
        self.moves = counter(
            "flipdeck_moves", "Moves that players and bots sent.", outcome=("stored", "refused")
        )
        self.durations = histogram("flipdeck_move_duration_seconds", "From a move's arrival to its answer.")

    async def act(self, request: api.ActRequest) -> bytes:
        began = perf_counter()
        try:
            update = await self._act(request)
        except FlipdeckError:
            self.moves.labels("refused").inc()
            raise
        self.durations.observe(perf_counter() - began)
        return update

    async def _act(self, request: api.ActRequest) -> bytes:
        if len(request.move) > LONGEST_MOVE or len(request.command_id.encode()) > LONGEST_COMMAND_ID:
            raise BadInput(
                "BAD_COMMAND", f"A move and its command id have at most {LONGEST_MOVE} bytes each."
            )
        viewer = Viewer(request.seat_token)
        command_id = request.command_id or f"{request.version} {request.move}"
        version, is_new = 0, False

        def move(live: LiveTable, draft: Draft) -> None:
            nonlocal version, is_new
            seat = 0 if viewer.is_bot_service(live.table) else viewer.own_seat(live.table)
            version = live.version_made_by(seat, command_id) or live.version + 1
            if is_new := version > live.version:
                commands.act(draft, seat, request.version, request.move, command_id)

        live = await self._tables.execute(request.table_id, move)
        if is_new:
            self.moves.labels("stored").inc()
        return live.update_at(version, viewer)

    async def get(self, request: api.GetTableRequest) -> bytes:
        if not 0 <= request.wait_seconds <= LONGEST_WAIT_SECONDS:
            raise BadInput("BAD_SETTING", f"wait_seconds must be from 0 to {LONGEST_WAIT_SECONDS}.")
        viewer, live = Viewer(request.seat_token), await self._tables.read(request.table_id)
        after = request.after_version if request.HasField("after_version") else None
        viewer.check(live.table)
        check_version(live, after)
        if request.wait_seconds and after == live.version and not live.table.is_closed:
            await self._watching.wait_for_change(live, request.wait_seconds)
        return serialized_update(
            live.table, viewer.seat(live.table), live.version if after is None else after
        )
