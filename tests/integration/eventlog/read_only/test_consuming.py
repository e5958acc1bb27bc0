"""Real games reach the read-only user of a whole stack."""

import asyncio
import json
import subprocess
from contextlib import contextmanager

from flipdeck.client import Client, new_guest_key
from tests import ROOT
from tests.support import eventually_async
from tests.support.feed_reader import STREAM, game_from_feed, reading

# With these, the host flips seven numbers, and wins, by always hitting.
LUCKY_SEED = "lucky-0"
TABLE = {"seats": 2, "bots": ["threshold:15"], "rules": {"target": 40}}


def flip_seven(stack, **options):
    """A new player's id, and the table where they did it."""
    with Client(stack.table, player=new_guest_key()) as client:
        seat = client.create_table(
            "Bold", start=True, seed=LUCKY_SEED, bot_pace_seconds=0, **TABLE, **options
        )
        last = seat.play(lambda view, _: "hit" if "hit" in view.legal else view.legal[0])
        return client.me().player_id, last.table.id


@contextmanager
def achievements(stack, file):
    command = ["node", ROOT / "examples/achievements/achievements.js", stack.feed, file]
    with subprocess.Popen(command) as process:
        try:
            yield process
        finally:
            process.kill()


async def test_the_printed_user_reads_a_game_as_a_spectator_sees_it(stack):
    _, table = await asyncio.to_thread(flip_seven, stack)

    versions = await game_from_feed(stack.feed, table)

    with Client(stack.table) as client:
        watched = [event for update in client.watch(table, 0) for event in update.events]
    assert [event for version in versions for event in version.events] == watched


async def test_the_example_awards_what_was_earned_while_it_was_stopped(stack, tmp_path):
    file = tmp_path / "awards.json"

    async def is_awarded(process, player, table):
        assert process.poll() is None
        # The win is in the table's last version, so no more of that game is still on its way.
        both = dict.fromkeys(("Flip 7", "First win"), table)
        return file.exists() and json.loads(file.read_text()).get(player) == both

    async def has_acknowledged_all():
        info = await reader.js.consumer_info(STREAM, "achievements")
        return info.num_pending == info.num_ack_pending == 0

    async with reading(stack.feed) as reader:
        with achievements(stack, file) as process:
            first = await asyncio.to_thread(flip_seven, stack)
            await eventually_async(lambda: is_awarded(process, *first), timeout=90)
            await eventually_async(has_acknowledged_all, timeout=90)
        # Were it to start from the beginning, it would make the first award again.
        file.unlink()
        hidden, _ = await asyncio.to_thread(flip_seven, stack, private=True)
        second = await asyncio.to_thread(flip_seven, stack)

        with achievements(stack, file) as process:
            await eventually_async(lambda: is_awarded(process, *second), timeout=90)
        await reader.js.delete_consumer(STREAM, "achievements")

    assert not {first[0], hidden} & json.loads(file.read_text()).keys()
