"""Release 1.2's watermarks still show a loss. If this fails, mend the code: the file never changes."""

from pathlib import Path

from flipdeck.tables.check import check_log

SAVED = (Path(__file__).parent / "v1.2/watermarks.json").read_bytes()


async def test_an_empty_log_has_lost_what_they_name(log):
    await log.roster.stream.append("flipdeck.roster.watermarks", SAVED, after=None)

    [damage] = (await check_log(log)).damaged

    assert damage[:2] == ("records", "FLIPDECK_TABLES")
    assert "of 2027-01-01 01:" in damage.problem
