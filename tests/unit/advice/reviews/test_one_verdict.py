"""The review reads a log, and the advisor is sent a replay's views. They must say exactly the same."""

from collections import Counter

import pytest

from flipdeck.advice.odds.endings import is_small_ending
from flipdeck.advice.odds.position import of_view
from flipdeck.advice.odds.winning import MOST_CONTENDERS
from flipdeck.advice.reviews.game import review_game
from flipdeck.bots.player import Player
from flipdeck.bots.registry import bot_named
from flipdeck.engine.packing import split_events
from flipdeck.errors import BadInput
from flipdeck.games.registry import setup_for
from flipdeck.replay.batches import seating
from flipdeck.replay.messages import frames
from flipdeck.v1.events_pb2 import ArenaDeal, GameHeader, GameLog
from flipdeck.v1.table_pb2 import Update
from flipdeck.wire.descriptions import setup_of_log
from flipdeck.wire.events import event_messages
from flipdeck.wire.views import view_of
from tests.support.bot_games import bot_game, entry_of

LINE_UP = ["tactician", "gambler", "wildcard", "threshold:25", "counter", "solver"]
RULES = [("flip7", {}), ("flip7", {"freeze": "zero"}), ("vengeance", {}), ("vengeance", {"brutal": True})]


def arena_game(bots, seed, number):
    setup = setup_for("flip7", len(bots), {})
    events = Player(setup, [bot_named(bot, setup.spec).bot for bot in bots], seed).play(number, 1)
    header = GameHeader(
        id=f"run:{number}",
        game="flip7",
        rules_revision=setup.spec.revision,
        rules=setup.rules_as_text(),
        seats=seating(bots, number),
        arena=ArenaDeal(seed=seed, game_number=number),
    )
    return entry_of(GameLog(header=header, events=event_messages(setup.spec.notation, split_events(events))))


def choices(entry):
    """Each one's event, view and move."""
    setup = setup_of_log(entry.log.header)
    for frame in frames(entry.log, 1, len(entry.log.events)):
        if frame.move:
            yield frame.event.number, view_of(Update(view=frame.view), setup), frame.move


def disagreements(entry, seen):
    review = review_game(entry)
    mistakes = {mistake.event: mistake for mistake in review.mistakes}
    chances = {moment.event: moment.chances for moment in review.chances}
    for event, view, move in choices(entry):
        position = of_view(view, move=move)
        advice, mistake = position.advice(), mistakes.get(event)
        best, made = advice.moves[0], next(each for each in advice.moves if each.move == move)
        by_advisor = (best.win_chance, (advice.best_move, made.win_chance) if made.mistake else None)
        by_review = (chances[event][view.turn - 1], mistake and (mistake.better_move, mistake.chance))
        seen.update([view.decision, *["ending"] * is_small_ending(position.game())])
        if by_advisor != by_review:
            yield entry.log.header.id, event, by_advisor, by_review


@pytest.mark.slow
def test_the_review_and_the_advisor_agree_on_every_decision_of_100_games(few_play_outs):
    seen, found = Counter(), []
    for number in range(1, 101):
        (game, rules), seats = RULES[number % 4], 2 + number % 3
        entry = bot_game(
            (LINE_UP * 2)[number % 5 :][:seats], number, game, target=200 if number <= 8 else 60, **rules
        )
        found += disagreements(entry, seen)

    assert found == []
    assert seen["ending"] > 300
    assert min(seen[decision] for decision in ("target", "swap", "steal", "discard")) > 20


def test_they_agree_where_playing_on_overturns_the_network():
    """At event 416 the network alone takes `counter`'s move for a mistake of over 5 points."""
    entry = arena_game(LINE_UP, seed=110259757333164, number=107)
    view, move = next((view, move) for event, view, move in choices(entry) if event == 416)

    assert of_view(view).advice().best_move == move
    assert list(disagreements(entry, Counter())) == []


def test_they_agree_at_a_table_with_more_targets_than_contenders(few_play_outs):
    entry = bot_game(["wildcard"] * (MOST_CONTENDERS + 4), game="vengeance", target=30)
    seen = Counter()

    assert list(disagreements(entry, seen)) == []
    assert seen["target"] > 5


def test_rating_a_pick_that_was_not_shortlisted_changes_nothing_else():
    entry = bot_game(["wildcard"] * 8, game="vengeance", target=60)
    swaps = [view for _, view, _ in choices(entry) if view.decision == "swap"]
    view = max(swaps, key=lambda view: sum(len(seat.numbers) for seat in view.seats))
    at_the_table = of_view(view).advice().moves
    setup = setup_of_log(entry.log.header)
    legal = map(setup.spec.notation.move_text, setup.game_from(view).legal_moves())
    others = sorted(set(legal) - {each.move for each in at_the_table})

    assert len(others) > 5
    for move in others:
        moves = of_view(view, move=move).advice().moves
        assert [each for each in moves if each.move != move] == at_the_table
        assert len(moves) == len(at_the_table) + 1
        assert moves[0] == at_the_table[0]


@pytest.mark.parametrize("move", ["target 2", "dance"])
def test_a_move_that_cannot_be_made_is_not_rated(move):
    view = next(view for _, view, made in choices(bot_game(["gambler"] * 2)) if made == "hit")

    with pytest.raises(BadInput, match=move):
        of_view(view, move=move)
