"""Whole games as protobuf."""

from flipdeck.arena.games import seating
from flipdeck.games.packing import split_events
from flipdeck.games.registry import game_named
from flipdeck.v1.events_pb2 import ArenaDeal, GameHeader, GameLog
from flipdeck.v1.run_pb2 import Run
from flipdeck.wire.events import event_messages


def arena_game_log(run: Run, game_number: int, events: bytes) -> GameLog:
    header = GameHeader(
        id=f"{run.id}:{game_number}",
        game=run.game,
        rules_revision=run.rules_revision,
        rules=run.rules,
        seats=seating(run.bots, game_number),
        arena=ArenaDeal(seed=run.seed, game_number=game_number),
    )
    return GameLog(header=header, events=event_messages(game_named(run.game).notation, split_events(events)))
