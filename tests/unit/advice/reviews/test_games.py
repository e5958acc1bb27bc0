"""Reviews of seeded games. Nothing here depends on a close call, so the model can be trained again."""

from statistics import mean, stdev

import pytest

from flipdeck.advice.reviews import decisions
from flipdeck.advice.reviews.decisions import kind_of
from flipdeck.advice.reviews.game import review_game
from flipdeck.advice.reviews.habits import Habits
from flipdeck.errors import FlipdeckError
from flipdeck.files.game_logs import ExportedGame
from flipdeck.files.scenario_files import scenario_from
from flipdeck.games.registry import setup_for
from flipdeck.replay.messages import frames
from tests.support.bot_games import bot_game, entry_of
from tests.support.logs import arena_log, fork_log, live_log

pytestmark = pytest.mark.usefixtures("few_play_outs")

TABLE = ["solver", "threshold:25", "wildcard", "gambler"]


def timid(view):
    return "stay" if "stay" in view.legal else view.legal[0]


def reckless(view):
    return "stay" if "stay" in view.legal and view.me.points >= 55 else view.legal[0]


def assert_adds_up(review):
    for seat in review.seats:
        parts = seat.start + seat.own_decisions + seat.rivals_decisions + seat.luck
        assert parts == pytest.approx(seat.result, abs=1e-9)
        assert seat.own_decisions <= 0
        assert (seat.start, seat.result) == tuple(review.chances[at].chances[seat.seat - 1] for at in (0, -1))


@pytest.mark.parametrize("seats", [2, 4, 19])
@pytest.mark.parametrize(
    ("game", "rules"),
    [("flip7", {}), ("flip7", {"freeze": "zero"}), ("vengeance", {}), ("vengeance", {"brutal": True})],
)
def test_the_parts_add_up_to_the_result_and_mistakes_match_the_log(game, rules, seats):
    entry = bot_game((TABLE * 5)[-seats:], game=game, target=100 if seats < 19 else 30, **rules)
    events, review = entry.log.events, review_game(entry)
    choices = [event.number for event in events if event.type == "choice_asked"]

    assert_adds_up(review)
    assert [seat.seat for seat in review.seats if seat.result] == list(events[-1].winners)
    assert [moment.event for moment in review.chances] == [0, *choices, len(events)]
    assert sum(seat.decisions for seat in review.seats) == len(choices)
    costs = [mistake.cost for mistake in review.mistakes]
    assert costs == sorted(costs, reverse=True)
    assert costs[-1] >= 0.005
    for mistake in review.mistakes:
        assert events[mistake.event - 1].seat == mistake.seat
        assert (mistake.move == "stay") == (events[mistake.event].type == "seat_stayed")
        assert mistake.move != mistake.better_move
        assert mistake.card == frames(entry.log, mistake.event, 1)[0].view.card


@pytest.mark.parametrize("game", ["flip7", "vengeance"])
@pytest.mark.slow
def test_luck_averages_near_zero_while_bad_play_is_charged_to_the_player(game):
    bots = ["solver", "threshold:8"]
    reviews = [review_game(bot_game(bots, number, game, target=100)) for number in range(1, 201)]
    strong, weak = ([review.seats[seat] for review in reviews] for seat in (0, 1))

    luck = [seat.luck for seat in weak]
    assert abs(mean(luck)) < 0.08 < stdev(luck)
    assert mean(seat.own_decisions for seat in weak) < -0.15
    assert mean(seat.rivals_decisions for seat in strong) > 0.15
    # The review charges `solver` a little, since it plays as if its rivals were plain bots.
    assert mean(seat.own_decisions for seat in strong) > mean(seat.own_decisions for seat in weak) / 5


def test_an_unfinished_game_ends_at_the_chances_of_its_last_choice_and_needs_no_seed():
    whole = review_game(entry_of(live_log()))
    review = review_game(entry_of(live_log(moves=9, is_open=True)))

    assert (review.over, whole.over) == (False, True)
    assert review.chances[:] == whole.chances[:11]
    assert review == review_game(entry_of(live_log(moves=9)))
    assert_adds_up(review)


def test_a_fork_is_reviewed_from_where_it_branches():
    log = fork_log()
    review, fork = review_game(entry_of(log)), log.header.live.forked_events

    assert (review.from_event, review.from_reason, review.chances[0].event) == (fork, "fork", fork)
    assert min(mistake.event for mistake in review.mistakes) >= fork
    assert_adds_up(review)


def test_of_a_very_long_game_only_the_end_is_rated(monkeypatch):
    entry = bot_game(TABLE)
    whole = review_game(entry)
    monkeypatch.setattr(decisions, "MOST_CHANCES", 4 * 30)
    review = review_game(entry)

    assert (review.from_reason, review.from_event) == ("length", review.chances[0].event)
    assert review.chances[:] == whole.chances[-31:]
    assert_adds_up(review)


def test_of_a_game_with_very_many_endings_only_the_last_are_rated(monkeypatch):
    entry = bot_game(TABLE)
    whole = review_game(entry)
    monkeypatch.setattr(decisions, "MOST_ENDINGS", 2)
    review = review_game(entry)

    assert (review.from_reason, review.from_event) == ("length", review.chances[0].event)
    assert review.chances[:] == whole.chances[-len(review.chances) :]
    assert_adds_up(review)


def test_moves_by_the_timer_and_by_a_stand_in_are_marked():
    entry = bot_game(TABLE)
    first, second, *rest = review_game(entry).mistakes
    entry.log.header.timer_moves.append(first.event + 1)
    entry.log.header.stand_in_moves.append(second.event + 1)

    assert [each.made_by for each in review_game(entry).mistakes] == ["timer", "stand_in", *[""] * len(rest)]


def damaged():
    log = arena_log()
    log.events[1].card = "12" if log.events[1].card != "12" else "11"
    return entry_of(log)


def cut_short():
    log = live_log()
    promised = len(log.events)
    del log.events[20:]
    return ExportedGame(log, promised)


def lobby():
    log = live_log(is_open=True)
    del log.events[:]
    return entry_of(log)


def flinch():
    log = live_log()
    log.header.game = "flinch"
    log.header.rules.clear()
    return entry_of(log)


@pytest.mark.parametrize(
    ("entry", "reason", "words"),
    [
        (damaged, "BAD_LOG", "Event 2 is wrong"),
        (cut_short, "BAD_LOG", "Event 21 is missing"),
        (lobby, "NOT_STARTED", "has not started"),
        (flinch, "NO_REVIEW", "Flinch"),
        (lambda: bot_game(["gambler"]), "ONE_SEAT", "one seat"),
    ],
)
def test_what_cannot_be_reviewed_is_refused_by_name(entry, reason, words):
    with pytest.raises(FlipdeckError, match=words) as raised:
        review_game(entry())
    assert raised.value.reason == reason


@pytest.mark.parametrize(
    ("game", "totals", "cards", "moves", "made", "better", "kind"),
    [
        ("flip7", [0, 0, 0], [1, 2, 3], [], "stay", "hit", "stayed_early_far"),
        ("flip7", [0, 190, 0], [1, 2, 3], [], "stay", "hit", "stayed_early_behind"),
        ("flip7", [190, 0, 0], [12, 2, 3], [], "hit", "stay", "hit_long_ahead"),
        ("flip7", [0, 0], [1, 2, "sc"], ["hit", "stay"], "stay", "hit", "stayed_protected"),
        ("flip7", [0, 0, 0], ["freeze"], [], "target 1", "target 2", "freeze_at_self"),
        ("flip7", [0, 0, 0], ["flip-three"], [], "target 2", "target 1", "flip_three_given_away"),
        ("vengeance", [0, 0, 0], ["-4"], [], "target 2", "target 3", "modifier_wrong_rival"),
        ("vengeance", [0, 0, 0], [5, 6, "steal"], ["target 3"], "steal 1 5", "steal 2 6", "wrong_steal"),
    ],
)
def test_a_mistake_has_the_kind_that_its_position_gives(game, totals, cards, moves, made, better, kind):
    notation = setup_for(game, len(totals), {}).spec.notation
    script = {"game": game, "seats": len(totals), "totals": totals, "cards": cards, "moves": moves}
    position, _ = scenario_from(script).play()

    assert kind_of(notation, position, notation.move(made), notation.move(better)).name == kind


@pytest.mark.parametrize(("bot", "habit"), [(timid, "stayed_early"), (reckless, "hit_long")])
def test_a_bots_costliest_habit_is_the_one_that_it_was_given(bot, habit):
    entries = [bot_game([bot, "threshold:25", bot], number) for number in range(1, 5)]
    habits = Habits(bot.__name__)
    for entry in entries:
        habits.add(entry)
    kinds, reviews = habits.costliest(), [review_game(entry) for entry in entries]
    own = [(each, review.id) for review in reviews for each in review.mistakes if each.seat != 2]

    assert kinds[0].example.kind.startswith(habit)
    assert habits.decisions == sum(review.seats[seat].decisions for review in reviews for seat in (0, 2))
    assert (habits.games, habits.seats_played, sum(kind.count for kind in kinds)) == (4, 8, len(own))
    assert habits.cost == pytest.approx(-sum(r.seats[s].own_decisions for r in reviews for s in (0, 2)))
    for kind in kinds:
        alike = [(each, game) for each, game in own if each.kind == kind.example.kind]
        assert (kind.example, kind.example_game) in alike
        assert kind.example.cost == max(each.cost for each, _ in alike)
