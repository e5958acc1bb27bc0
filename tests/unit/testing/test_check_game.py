"""check_game passes sound games, and tells what is wrong with each of these broken ones."""

import random
from dataclasses import replace
from itertools import count

import pytest
from crazy_eights.events import Drew, SuitCalled
from crazy_eights.rules import SHUFFLES, SUITS, CrazyEights

from flipdeck.errors import BadInput
from flipdeck.rules import Card, GameEnded, Note, Option, RoundScored, Seat, Zone, event
from flipdeck.testing import check_game
from tests.support.little_games import Dealt, HighCard, Shown, Whispered


@event("{seat} holds {card}.")
class Flashed:
    seat: Seat
    card: Card


@event("{seat} says {words}.")
class Said:
    seat: Seat
    words: str


def variant(**changes):
    return type("Variant", (HighCard,), {"__module__": __name__, **changes})


def eights_with(**changes):
    return type("Variant", (CrazyEights,), {"__module__": CrazyEights.__module__, **changes})


def report_of(game, **arguments):
    with pytest.raises(AssertionError) as caught:
        check_game(game, **arguments)
    return str(caught.value)


def dealing_then(extra):
    def deal(self, state, chance):
        yield from HighCard.deal(self, state, chance)
        yield extra(state)

    return variant(deal=deal)


def hand_of(state, seat):
    return state.hands.get(seat, [])


@pytest.mark.parametrize("name", ["hearts", "crazy-eights"])
def test_the_examples_pass(name):
    check_game(name)


def open_zones(self, state):
    return [zone._replace(seen_by="all") for zone in HighCard.zones(self, state)]


def test_an_open_hand_is_a_leak_unless_it_is_meant():
    assert "Everybody can see into the zone 'hand' of seat 1" in report_of(variant(zones=open_zones))
    check_game(variant(zones=open_zones), open_hands=True)


def test_an_event_that_names_a_hidden_card_is_a_leak_unless_it_is_meant():
    game = dealing_then(lambda state: Flashed(2, state.hands[2][0]))
    assert "Flashed.card shows everybody" in (report := report_of(game))
    assert "hidden in the zone 'hand' of seat 2" in report
    assert 'or give the zone seen_by="all"' in report
    check_game(game, reveals=[Flashed])


@pytest.mark.parametrize("name_of", [str, lambda card: card.label])
def test_a_text_that_names_a_hidden_card_is_a_leak(name_of):
    game = dealing_then(lambda state: Said(1, f"I like my {name_of(state.hands[1][0])}!"))
    assert "Said.words shows everybody" in report_of(game)


@pytest.mark.slow
def test_a_card_that_is_shuffled_in_is_a_secret_again():
    def decide(self, state, move, chance):
        for each in CrazyEights.decide(self, state, move, chance):
            yield each
            if isinstance(each, Drew) and state.shuffles_left < SHUFFLES:
                yield SuitCalled(each.seat, each.card)

    def evolve(self, state, event):
        if not (isinstance(event, SuitCalled) and event.suit not in SUITS):
            CrazyEights.evolve(self, state, event)

    assert "SuitCalled.suit shows" in report_of(eights_with(decide=decide, evolve=evolve), seats=7, games=10)


@pytest.mark.parametrize(
    ("changes", "where"),
    [
        ({"notes": lambda self, state: [Note("best", card.label) for card in hand_of(state, 2)]}, "'best'"),
        ({"notes": lambda self, state: [Note("sum", sum(card.rank for card in hand_of(state, 2)))]}, "'sum'"),
        ({"legal": lambda self, s: [f"show {s.hands[s.turn][0]} x{card}" for card in s.hands[1]]}, "`legal`"),
    ],
)
def test_a_view_must_not_depend_on_hidden_cards(changes, where):
    report = report_of(variant(**changes))
    assert "depends on hidden cards" in report
    assert where in report


def test_what_evolve_works_out_from_hidden_cards_is_as_secret():
    def evolve(self, state, event):
        HighCard.evolve(self, state, event)
        state.hint = event.cards[0].suit if isinstance(event, Dealt) else getattr(state, "hint", "")

    game = variant(evolve=evolve, notes=lambda self, state: [Note("hint", state.hint)])
    assert "the note 'hint'" in report_of(game)


class TakesBack(HighCard):
    """Seat 1 takes its shown card back into its hand, in full view."""

    def decide(self, state, move, chance):
        if state.turn == 1:
            (card,) = self.deck.cards_in(move)
            yield Shown(1, card)
            yield Flashed(1, card)
        else:
            yield from super().decide(state, move, chance)

    def evolve(self, state, event):
        super().evolve(state, event)
        if isinstance(event, Flashed):
            state.shown[0] = state.hands[1].pop()
            state.hands[1].append(event.card)


class Guesses(HighCard):
    """A seat names any card aloud as it shows its first."""

    def legal(self, state):
        return [f"guess {card}" for card in self.deck]

    def decide(self, state, move, chance):
        yield Flashed(state.turn, *self.deck.cards_in(move))
        yield from super().decide(state, f"show {state.hands[state.turn][0]}", chance)


class ShowsDown(HighCard):
    def decide(self, state, move, chance):
        if len(state.shown) == state.seats - 1:
            yield from (Flashed(seat, cards[0]) for seat, cards in state.hands.items())
        yield from super().decide(state, move, chance)


class ShowsTheDeckFirst(HighCard):
    def deal(self, state, chance):
        cards = chance.deal(chance.left)
        yield from (Flashed(1, card) for card in cards)
        chance.shuffle_in(cards)
        yield from super().deal(state, chance)


class Plain:
    def __init__(self, seats):
        self.seats, self.itself = seats, self


@pytest.mark.parametrize(
    "game",
    [
        TakesBack,
        Guesses,
        ShowsDown,
        ShowsTheDeckFirst,
        dealing_then(lambda state: Whispered(1, [2], state.hands[1][0], 7, True, state.hands[2][0])),
        variant(
            notes=lambda self, state: [Note("beware", "qs"), Note("mine", str(hand_of(state, 1)), 1, "owner")]
        ),
        variant(initial=lambda self, seats, options: Plain(seats)),
    ],
)
def test_sound_games_raise_no_alarm(game):
    check_game(game, games=8)


def losing(self, state, event):
    HighCard.evolve(self, state, event)
    if isinstance(event, Shown) and event.card.suit == "hearts":
        state.hands[event.seat].clear()


def test_a_lost_card_is_reported_with_the_shortest_game_and_a_way_to_run_it_again():
    game = variant(evolve=losing)
    report = report_of(game, games=10)
    assert "These are drawn, and in no zone" in report
    assert "has 2 seats" in report
    assert "Moves: 1\n  1. seat 1: show " in report
    with pytest.raises(AssertionError) as again:
        eval(report.splitlines()[-1], {"check_game": check_game, "Variant": game})
    assert str(again.value) == report


def cheating(self, state, move, chance):
    state.hands[0] = []
    yield from HighCard.decide(self, state, move, chance)


def remembering(self, state, event):
    HighCard.evolve(self, state, event)
    if isinstance(event, Dealt):
        self.last = event.cards[0].rank


def telling_what_it_remembers(self, state, move, chance):
    yield Said(1, f"rank{self.last}")
    yield from HighCard.decide(self, state, move, chance)


def fickle(view, calls=count()):  # noqa: B008
    return view.legal[next(calls) % 2]


def forgetful_sample(self, view, unseen):
    return replace(CrazyEights.sample(self, view, unseen), shuffles_left=0)


def returning(self, state, move, chance):
    yield from ()
    return Shown(state.turn, *self.deck.cards_in(move))


def wordless(view):
    return "2c"


def hasty_zones(self, state):
    return [*HighCard.zones(self, state), Zone("spare", state.hands[1][:0])]


@pytest.mark.parametrize(
    ("game", "cause"),
    [
        (variant(after_scoring=lambda self, ranks: ()), "has not ended after 500 rounds"),
        (dealing_then(lambda state: Said(1, str(random.random()))), "The same seed and moves gave two"),
        (variant(evolve=remembering, decide=telling_what_it_remembers), "keep nothing on `self`"),
        (variant(decide=cheating), "Change the state only in `evolve`"),
        (variant(bots=(fickle,)), "The bot fickle gave two different moves"),
        (variant(bots=(wordless,)), "It gave '2c'. The first legal moves are ['show "),
        (variant(decide=returning), "`decide` yielded no event for 50 moves in a row"),
        (variant(decide=lambda *_: [RoundScored({1: 0, 2: 0})]), "RoundScored takes a list of scores"),
        (variant(after_scoring=lambda *_: [GameEnded(1)]), "GameEnded takes a list of the seats"),
        (variant(zones=hasty_zones), "this was after round_started"),
        (variant(zones=lambda self, state: [*HighCard.zones(self, state)] * 2), "in the zones too often"),
        (variant(all_moves=lambda self, seats: ["show 2c"]), "`all_moves` lacks it"),
        (eights_with(sample=forgetful_sample), "`sample` does not give its view back"),
        (variant(seats=[2]), "`seats` must be of the type range"),
    ],
)
def test_a_fault_is_named(game, cause):
    assert cause in report_of(game)


def test_a_round_that_never_ends_is_named():
    game = variant(decide=lambda self, state, move, chance: [Said(1, "hm")] * 40)

    assert "not ended after 100,000 events" in report_of(game, depth=2)


def test_options_are_varied_and_the_authors_traceback_is_shown():
    def initial(self, seats, options):
        return HighCard.initial(self, seats // (not options["wild"]), options)

    game = variant(initial=initial, options=(Option("wild", "Wild cards.", False),))
    report = report_of(game)
    assert "Options: {'wild': True}" in report
    assert 'seats // (not options["wild"])' in report
    check_game(game, options={"wild": False})


def test_moves_past_the_depth_must_still_replay():
    assert "Change the state only in `evolve`" in report_of(variant(decide=cheating), depth=0)


@pytest.mark.parametrize(
    ("game", "arguments", "cause"),
    [
        ("flip7", {}, "built in"),
        ("harts", {}, "hearts"),
        (HighCard, {"games": 0}, "`games`"),
        (HighCard, {"seats": 9}, "from 2 to 4"),
        (HighCard, {"bots": []}, "`bots`"),
        (HighCard, {"bots": ["ducker"]}, "ducker"),
        (HighCard, {"reveals": ["Shown"]}, "`reveals`"),
    ],
)
def test_a_check_that_would_check_nothing_is_refused(game, arguments, cause):
    with pytest.raises(BadInput, match=cause):
        check_game(game, **arguments)
