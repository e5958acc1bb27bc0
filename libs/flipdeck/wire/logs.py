"""Whole games as protobuf."""

from flipdeck.arena.games import seating
from flipdeck.games.packing import split_events
from flipdeck.games.registry import game_named, setup_for
from flipdeck.replay.recording import Recording
from flipdeck.v1.events_pb2 import ArenaDeal, GameHeader, GameLog
from flipdeck.v1.run_pb2 import Run
from flipdeck.wire.events import event_messages, facts_of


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


def recording_of(log: GameLog) -> Recording:
    setup = setup_for(log.header.game, len(log.header.seats), log.header.rules)
    return Recording(setup, [setup.spec.notation.pack(facts_of(event)) for event in log.events])
