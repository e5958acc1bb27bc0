"""What must hold for every game, at every seat count and under every option."""

import random
from collections import Counter
from itertools import islice

import pytest

from flipdeck.bots.registry import bot_named, bots_for
from flipdeck.engine import COMPILED
from flipdeck.engine.game import IllegalMove
from flipdeck.engine.generator import Generator
from flipdeck.engine.moves import move_of
from flipdeck.engine.packing import split_events
from flipdeck.files.scenario_files import scenario_from
from flipdeck.games.registry import BUILT_IN
from flipdeck.replay.scenario import result_of, scenario_of
from tests.unit.games.playing import decisions, random_game, random_move, random_setup, started, state_of

# A game of Flinch has some ten times the events of the others.
GAMES = {"flip7": 10, "vengeance": 10, "flinch": 4}
# Random play seldom comes to these.
RARE_EVENTS = {"deck_exhausted", "hand_blocked", "seat_passed"}


def samples_of(spec):
    """The smallest table, the largest and some between them, with random options and seeds."""
    luck = random.Random(37)
    counts = [spec.seats[0], spec.seats[-1], *luck.sample(spec.seats[1:-1], GAMES[spec.name] - 2)]
    return [(random_setup(spec, seats, luck), luck.getrandbits(64)) for seats in counts]


SAMPLES = [sample for spec in BUILT_IN.values() for sample in samples_of(spec)]
for_random_games = pytest.mark.parametrize(
    ("setup", "seed"), SAMPLES, ids=[f"{setup.spec.name}-{setup.seats}" for setup, _ in SAMPLES]
)


@pytest.mark.parametrize("name", BUILT_IN)
def test_games_end_at_every_seat_count(name):
    spec = BUILT_IN[name]
    for seats in spec.seats:
        game, recording = random_game(spec.setup(seats, {}), seed=seats)

        assert game.over
        assert {game.totals[seat] for seat in game.winning_seats()} == {max(game.totals)}
        assert list(game.totals) == [sum(scores) for scores in zip(*recording.score_sheet(), strict=True)]


@pytest.mark.parametrize("name", BUILT_IN)
def test_the_samples_have_every_option_and_every_usual_event(name):
    spec = BUILT_IN[name]
    games = [random_game(setup, seed)[1] for setup, seed in SAMPLES if setup.spec is spec]

    for option in spec.options:
        assert len({game.setup.rules.get(option.name) for game in games}) > 1, option.name
    met = {facts["type"] for game in games for facts in game.facts()}
    assert set(spec.notation.events) - met <= RARE_EVENTS


@for_random_games
def test_no_card_appears_or_vanishes(setup, seed):
    _, recording = random_game(setup, seed)
    game, notation = setup.new_game(), setup.spec.notation
    # Kept here from the events, apart from the engine's own books.
    deck, in_play = list(game.deck.counts), []
    pile, aside = list(deck), []

    for event in recording.events:
        game.apply(event)
        expected = list(in_play)
        if notation.type_of(event).draws:
            card = notation.card(notation.facts(event)["card"])
            pile[card] -= 1
            expected.append(card)
            assert sorted(game.cards_in_play()) == sorted(expected)
        in_play = sorted(game.cards_in_play())
        if in_play != sorted(expected):
            assert Counter(in_play) <= Counter(expected)
            aside += (Counter(expected) - Counter(in_play)).elements()
        if list(game.pile.counts) != pile:
            assert not notation.type_of(event).draws
            while aside:
                pile[aside.pop()] += 1
        assert list(game.pile.counts) == pile
        assert game.pile.size == sum(pile) == sum(deck) - len(in_play) - len(aside)


@for_random_games
def test_events_alone_give_the_state_at_every_decision(setup, seed):
    game, reader = started(setup, seed), setup.new_game()

    def catch_up():
        events = game.take_events()
        for event in split_events(events):
            reader.apply(event)
        assert reader.take_events() == events
        assert state_of(reader) == state_of(game)

    for _ in decisions(game, seed):
        catch_up()
    catch_up()


@for_random_games
def test_a_game_reloaded_from_its_events_goes_on_identically(setup, seed):
    _, whole = random_game(setup, seed)
    game, luck, log = started(setup, seed), random.Random(seed), []

    for step in range(len(whole.moves())):
        log += split_events(game.take_events())
        if step < 40 or step % 37 == 0:
            game = setup.new_game(game.chance)
            for event in log:
                game.apply(event)
            game.take_events()
        game.play(random_move(game, luck))

    assert log + split_events(game.take_events()) == whole.events


@for_random_games
def test_every_listed_move_is_accepted_and_others_are_refused(setup, seed):
    game, luck, notation = started(setup, seed), random.Random(seed), setup.spec.notation
    log, seen = [], {move_of(verb) for verb in range(12)}

    for step, _ in enumerate(islice(decisions(game, seed), 100)):
        log += split_events(game.take_events())
        legal, before = list(game.legal_moves()), state_of(game)
        assert len(set(legal)) == len(legal) > 1
        assert [notation.move(notation.move_text(move)) for move in legal] == legal
        seen |= {*legal[:20], luck.choice(legal) + (1 << 8 * luck.randrange(5))}
        others = sorted(seen.difference(legal))
        for move in luck.sample(others, min(len(others), 8)):
            with pytest.raises(IllegalMove):
                game.play(move)
        assert (state_of(game), game.take_events()) == (before, b"")
        if step % 29 == 7:
            for move in luck.sample(legal, min(len(legal), 6)):
                twin = setup.new_game(started(setup, seed).chance)
                for event in log:
                    twin.apply(event)
                twin.take_events()
                twin.chance.rekey(seed, 2)
                twin.play(move)
                assert twin.take_events()


@for_random_games
def test_a_game_survives_being_written_as_a_scenario_and_as_named_fields(setup, seed):
    _, recording = random_game(setup, seed)
    written = scenario_of(recording, "exported")

    game, replayed = scenario_from(written).play()

    assert replayed.events == recording.events
    assert result_of(game, replayed) == written["expect"]
    assert [recording.setup.spec.notation.pack(facts) for facts in recording.facts()] == recording.events


@for_random_games
def test_a_bot_chooses_from_a_seats_view_what_it_would_from_the_whole_game(setup, seed):
    game = started(setup, seed)
    bots = [bot_named(kind.name.replace("N", "20"), setup.spec).bot for kind in bots_for(setup.spec)]

    for _ in islice(decisions(game, seed), 0, 120 if COMPILED else 12, 6):
        view = setup.view(game, game.turn + 1)
        seen = setup.game_from(view)
        assert setup.view(seen, view.seat) == view
        assert [bot.choose(seen, Generator(1)) for bot in bots] == [
            bot.choose(game, Generator(1)) for bot in bots
        ]
