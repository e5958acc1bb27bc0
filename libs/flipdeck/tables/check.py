"""Verifies all that the log holds, and names what is damaged. It changes nothing."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from flipdeck.eventlog.connection import Log
from flipdeck.eventlog.damage import Damage
from flipdeck.eventlog.streams.arena import games_of
from flipdeck.eventlog.survey import Survey
from flipdeck.tables.integrity import verify_table


@dataclass(frozen=True)
class Report:
    tables: int
    commits: int
    segments: int
    runs: int
    batches: int
    damaged: list[Damage]
    # For each cause, how many tables' games could not be played again. That is no damage.
    unverified: dict[str, int]


async def check_log(log: Log) -> Report:
    """Raises at a record from a later release, since it cannot tell whether that is whole."""
    await log.restore_mark.refuse_if_set()
    unverified = Counter[str]()

    def verify(table_id: str, its_commits: Sequence[bytes]) -> None:
        if cause := verify_table(table_id, its_commits):
            unverified[cause] += 1

    survey, commits, batches = Survey(log, verify, games_of), 0, 0
    async for entry in survey.commits():
        commits += bool(entry.data)
    async for _ in survey.run_records():
        pass
    async for _ in survey.batches():
        batches += 1
    await survey.check_segments()
    await survey.check_profiles()
    await survey.check_rewinds()
    return Report(
        survey.tables, commits, survey.segments, len(survey.runs), batches, survey.damage, dict(unverified)
    )
