"""Flips bits in what is stored, notes which tables that must cost, and checks that it cost no others."""

from contextlib import suppress

from flipdeck.errors import FlipdeckError, Unavailable
from flipdeck.eventlog.store import StoredCommit
from flipdeck.games.registry import BUILT_IN
from flipdeck.replay.verify import verify
from flipdeck.runtime.retry import retry
from flipdeck.tables.check import check_log
from flipdeck.tables.history import game_log
from flipdeck.v1.log_pb2 import Commit
from tests.support import eventually_async
from tests.support.scribe import Scribe

_PATIENCE_SECONDS = 90


class Damages:
    def __init__(self, log, ledger, archive):
        self._log, self._ledger, self._archive = log, ledger, archive
        # By table: its commits, as they were while it was whole.
        self.tables = {}
        self.segments = set()

    async def store_a_damaged_game(self, *, is_record_lost):
        """The damage comes on the way in. NATS reads a flipped bit in its files only after a restart, and may
        then drop the rest of that file too, so nobody could say beforehand which tables that should cost.
        """
        scribe = Scribe("Vic", rules={"target": "10"}, rules_revision=BUILT_IN["flip7"].revision).finish()
        records = [commit.SerializeToString() for commit in scribe.waiting]
        self.tables[scribe.id] = [StoredCommit(0, data) for data in records]
        middle, sequence = len(records) // 2, 0
        # That bit turns the first field's type into one that cannot begin a message.
        flipped = bytes([records[middle][0] ^ 4]) + records[middle][1:]
        records[middle : middle + 1] = [] if is_record_lost else [flipped]
        for data in records:
            sequence = await self._append(scribe.id, data, sequence)

    async def _append(self, table_id, data, after):
        """An append that was not answered may have been stored."""

        async def stored():
            with suppress(FlipdeckError):
                if (last := await self._log.tables.last(table_id)) and last.data == data:
                    return last.sequence
                return await self._log.tables.append(table_id, data, after)

        return await eventually_async(stored, _PATIENCE_SECONDS, 0.1)

    async def flip_a_bit_in_a_segment(self):
        segment, block, tables = await eventually_async(self._block_of_finished_games, _PATIENCE_SECONDS, 0.3)
        self.tables |= tables
        self.segments.add(segment.name)
        with (self._archive / segment.name).open("r+b") as file:
            file.seek(middle := block.offset + block.size // 2)
            flipped = file.read(1)[0] ^ 1
            file.seek(middle)
            file.write(bytes([flipped]))

    async def _block_of_finished_games(self):
        """One whose players have all left, so that none of them meets an error."""
        catalog, left = self._log.tables.archive.catalog, self._ledger.finished | self.tables.keys()
        with suppress(Unavailable):
            await catalog.refresh()
            for listing in reversed([listing async for listing in catalog.listings()]):
                for block, ids in zip(listing.segment.blocks, listing.tables, strict=True):
                    new = set(ids) - self.tables.keys()
                    if new and new <= left and listing.segment.name not in self.segments:
                        tables = {table_id: await self._log.tables.read(table_id) for table_id in new}
                        # Winding the log back may have opened one again.
                        if not any(Commit.FromString(each[-1].data).deadline_ms for each in tables.values()):
                            return listing.segment, block, tables
        return None

    async def problems(self, client):
        report = await retry(lambda: check_log(self._log), 0.5, _PATIENCE_SECONDS)
        found = {(damage.kind, damage.id): damage.problem for damage in report.damaged}
        expected = {("table", table_id) for table_id in self.tables} | {("segment", s) for s in self.segments}
        if self._ledger.cuts:
            # One that is shorter than the time between two watermarks may pass unseen.
            found = {key: problem for key, problem in found.items() if "back in time" not in problem}
        problems = [f"The check missed the damaged {kind} {name}" for kind, name in expected - found.keys()]
        problems += [f"Nobody damaged the {' '.join(key)}: {found[key]}" for key in found.keys() - expected]
        for table_id, stored in self.tables.items():
            whole = game_log(table_id, [commit.data for commit in stored]).unpacked()
            if not (verdict := verify(whole)).passed:
                problems.append(f"{table_id} did not verify before it was damaged: {verdict}")
            problems += self._ledger.problems_of(table_id, stored, whole.events)
            try:
                # A service may still have the whole block in memory.
                if (await client.game_log(table_id)).events != whole.events:
                    problems.append(f"A part of the damaged table {table_id} passed for all of it")
            except FlipdeckError as error:
                if error.reason != "BROKEN_LOG":
                    problems.append(f"The damaged table {table_id} gave {error.reason}: {error}")
        return problems
