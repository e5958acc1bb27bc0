"""People at ordinary tables, through the SDK. Unlike a load test's, their games need seat jobs and alarms."""

from flipdeck.errors import FlipdeckError
from flipdeck.replay.verify import verify
from flipdeck.v1.table_pb2 import PHASE_FINISHED

SETTINGS = {"start": True, "seats": 3, "rules": {"target": 50}, "turn_seconds": 300, "bot_pace_seconds": 0.05}


def cautious(view):
    return "stay" if "stay" in view.legal and view.me.points >= 20 else view.legal[0]


async def keep_playing(client, stopping):
    """Plays game after game against bots, and returns their ids. An error that the SDK raises ends it."""
    games = []
    while not games or not stopping.is_set():
        seat = await client.create_table("Ada", **SETTINGS)
        end = await seat.play(cautious)
        assert end.table.phase == PHASE_FINISHED, f"{seat.table_id} was abandoned"
        games.append(seat.table_id)
    return games


async def problems_of(client, game_id):
    try:
        log = await client.game_log(game_id)
    except FlipdeckError as error:
        return [f"{game_id} cannot be read: {error}"]
    if not (verdict := verify(log)).passed:
        return [f"{game_id} does not verify: {verdict}"]
    if (await client.get_table(game_id)).table.phase != PHASE_FINISHED:
        return [f"{game_id} did not finish"]
    return []
