import os

import pytest

from flipdeck.client import AsyncClient
from flipdeck.errors import NotNow
from flipdeck.v1.table_pb2 import PHASE_ABANDONED
from tests import ROOT
from tests.support.little_games import install

pytestmark = pytest.mark.slow


async def test_a_method_that_never_returns_closes_its_table_and_the_others_play_on(own_stack, tmp_path):
    install(tmp_path, high_card="tests.support.stalling_games:Stalling")
    stack = own_stack({"PYTHONPATH": os.pathsep.join(map(str, (tmp_path, ROOT)))})
    pid = stack.pids()["table"]

    async with AsyncClient(stack.table) as client:
        other = await client.create_table("Bo", start=True, seats=1, seed="plain", turn_seconds=600)
        seat = await client.create_table("Ada", start=True, game="high-card", seats=2, turn_seconds=600)
        with pytest.raises(NotNow):
            await seat.act(seat.view.legal[0])
        await other.act("stay")
        table = (await client.get_table(seat.table_id)).table

    assert (table.phase, stack.pids()["table"]) == (PHASE_ABANDONED, pid)
    assert "in decide: it did not return in 5 seconds" in table.failure
