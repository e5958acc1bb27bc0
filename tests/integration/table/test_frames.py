import pytest

from flipdeck.games.registry import BUILT_IN
from flipdeck.replay.messages import frames
from flipdeck.v1 import table_service_pb2 as api
from flipdeck.v1.events_pb2 import GameHeader, GameLog
from flipdeck.v1.table_pb2 import TableSettings


async def watched(stub, table_id, **request):
    watch = stub.Watch(api.WatchRequest(table_id=table_id, **request))
    return [response.update async for response in watch if response.HasField("update")]


@pytest.mark.parametrize("game", BUILT_IN)
async def test_frames_are_what_a_replay_of_the_viewers_own_events_shows(stub, game):
    rules = {} if game == "flinch" else {"target": "60"}
    settings = TableSettings(game=game, seats=2, rules=rules, bot_pace_seconds=0)
    created = await stub.CreateTable(api.CreateTableRequest(settings=settings, bots_only=True, seed="frames"))
    table_id = created.grant.table_id

    live = await watched(stub, table_id, after_version=0, frames=True)
    resumed = await watched(stub, table_id, after_version=5, frames=True)
    plain = await watched(stub, table_id, after_version=0)

    events = [event for update in live for event in update.events]
    log = GameLog(header=GameHeader(game=game, seats=["a", "b"], rules=rules), events=events)
    quiet = {kind.name for kind in BUILT_IN[game].notation.events.values() if kind.quiet}
    replayed = [
        (each.event, each.view) for each in frames(log, 1, len(events)) if each.event.type not in quiet
    ]
    assert len(replayed) > 20
    assert [(frame.event, frame.view) for update in live for frame in update.frames] == replayed
    assert [update.frames for update in resumed] == [update.frames for update in live[5:]]
    assert not any(update.frames for update in plain)
