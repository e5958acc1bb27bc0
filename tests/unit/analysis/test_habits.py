import pytest

from flipdeck.analysis import habits
from flipdeck.errors import BadInput
from tests.support.bot_games import bot_game

pytestmark = pytest.mark.slow

GAMES = [bot_game(["threshold:10", "gambler"], number, target=50) for number in range(1, 25)]


async def found(entries, cores, most=100):
    async def each():
        for entry in entries:
            yield entry

    result, read = await habits.habits_in(each(), "threshold:10", most, cores)
    return read, result.games, result.decisions, result.cost, result.costliest()


@pytest.fixture(autouse=True)
def processes_start_early(monkeypatch):
    monkeypatch.setattr(habits, "FIRST_GAMES", 2)


async def test_several_cores_find_exactly_what_one_does():
    alone = await found(GAMES, cores=1, most=22)

    assert alone[:2] == (22, 22)
    assert await found(GAMES, cores=2, most=22) == alone


async def test_a_game_that_another_process_refuses_is_named():
    damaged = bot_game(["threshold:10", "gambler"], 99, target=50)
    del damaged.log.events[5]

    with pytest.raises(BadInput, match="run:99"):
        await found([*GAMES[:3], damaged, *GAMES[3:]], cores=2)
