import pytest

from flipdeck.games.registry import BUILT_IN
from flipdeck.tables.caller import Caller
from flipdeck.tables.commands.decide import BOT_SECONDS, decide
from flipdeck.tables.commands.expiry import Expire
from flipdeck.tables.commands.hosting import Start
from flipdeck.tables.commands.playing import MOST_DEPARTURES, MOST_DEPARTURES_EACH, Act, Join, Leave, Open
from flipdeck.tables.table import evolve
from tests.unit.tables.given import ABANDON, ADA, BO, BOTS, CY, NOBODY, SECOND, Given, changes, refusal

PLAYING = (Join(BO, "Bo"), Start(ADA))


def expire(given):
    return given.when(Expire(), at=given.table.deadline_ms)


# Open


def test_a_lobby_waits_with_its_creator_as_host():
    table = Given(lobby_seconds=30).table

    assert (table.version, table.seating.host, table.deadline_ms) == (1, 1, 30 * SECOND)


def test_a_table_of_bots_starts_at_once_and_is_not_deserted():
    table = Given(opening=Open(ADA, 0, "", start=True), bots=["gambler"]).table

    assert [occupant.bot for occupant in table.seating.occupants.values()] == ["gambler", "gambler"]
    assert (table.waits_for_bot, table.deserted_ms) == (True, 0)


# Join


def test_joining_takes_the_first_free_seat_once():
    given = Given(seats=3)

    assert changes(given.when(Join(BO))) == [("taken", 2)]
    assert given.when(Join(BO)) is None
    assert given.table.seating.occupants[2].name == "Player 2"


def test_whoever_comes_back_to_a_lobby_gets_their_old_seat_and_name():
    given = Given(Join(BO, "Bo"), Join(CY, "Cy"), Leave(BO), Leave(CY), seats=3)

    (change,) = given.when(Join(CY)).changes

    assert (change.seat, change.taken.name) == (3, "Cy")


def test_joining_takes_a_seat_back_from_its_stand_in():
    assert changes(Given(*PLAYING, Leave(BO)).when(Join(BO))) == [("returned", 2)]


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        (Given(private=True), "CODE_NEEDED"),
        (Given(Join(BO)), "TABLE_FULL"),
        (Given(Start(ADA)), "ALREADY_STARTED"),
        (Given(Leave(ADA)), "TABLE_CLOSED"),
    ],
)
def test_joining_is_refused(given, reason):
    assert refusal(given, Join(CY)) == reason


def come_and_go(given, callers):
    """Without the checks of `when`, which read the whole log again for each command."""
    for caller in callers:
        for command in (Join(caller), Leave(caller)):
            evolve(given.table, commit := decide(given.table, command, 0))
            given.log.append(commit.SerializeToString())
            given.changes += commit.changes


def test_one_player_who_keeps_leaving_is_refused_and_others_are_not():
    come_and_go(given := Given(), [BO] * (MOST_DEPARTURES_EACH + 1))

    assert refusal(given, Join(BO)) == "TOO_MANY_JOINS"
    assert given.when(Join(CY))


def test_in_a_game_such_a_player_can_still_return_with_a_move():
    come_and_go(given := Given(*PLAYING, Leave(ADA)), [ADA] * MOST_DEPARTURES_EACH)

    assert refusal(given, Join(ADA)) == "TOO_MANY_JOINS"
    assert changes(given.when(given.move(ADA))) == [("returned", 1)]


def test_a_lobby_that_too_many_have_left_takes_no_more():
    come_and_go(given := Given(), map(Caller.with_token, map(str, range(MOST_DEPARTURES))))

    assert refusal(given, Join(BO)) == "TOO_MANY_JOINS"


# Leave


def test_leaving_a_lobby_frees_the_seat_once_and_the_last_to_go_closes_it():
    given = Given(Join(BO))

    assert changes(given.when(Leave(ADA))) == [("vacated", 1)]
    assert (given.when(Leave(ADA)), given.table.seating.host) == (None, 2)
    assert changes(given.when(Leave(BO))) == [("vacated", 2), ("abandoned", 0)]
    assert given.table.deadline_ms == 0


def test_leaving_a_game_brings_a_stand_in_and_gives_the_seat_on_turn_no_more_time():
    given = Given(*PLAYING)

    commit = given.when(Leave(BO), at=5 * SECOND)

    assert (changes(commit), commit.deadline_ms) == ([("stand_in", 2)], 60 * SECOND)
    assert given.when(Leave(BO)) is None


def test_the_bot_token_closes_only_a_load_tests_table():
    real, load = (Given(table_id=name, opening=Open(ADA, 0, "", True)) for name in ("table", "load-a-0-0"))

    assert refusal(real, Leave(BOTS)) == "WRONG_TOKEN"
    assert changes(load.when(Leave(BOTS))) == [("abandoned", 0)]


# Start


def test_starting_seats_the_bots_and_deals_once():
    given = Given(seats=3)

    commit = given.when(Start(ADA))

    assert changes(commit) == [("bot_seated", 2), ("bot_seated", 3), ("started", 0)]
    assert commit.events and given.when(Start(ADA)) is None


@pytest.mark.parametrize(("by", "reason"), [(BO, "NOT_HOST"), (CY, "WRONG_TOKEN"), (NOBODY, "TOKEN_NEEDED")])
def test_only_the_host_starts(by, reason):
    assert refusal(Given(Join(BO)), Start(by)) == reason


# Act


def test_a_move_is_made_once_and_starts_the_next_turns_timer():
    given = Given(*PLAYING)
    stay = given.move(ADA, "stay")

    commit = given.when(stay, at=5 * SECOND)

    assert (commit.seat, given.table.turn, commit.deadline_ms) == (1, 2, 65 * SECOND)
    assert (given.when(stay), stay.version_made(given.table)) == (None, commit.version)


def test_a_move_outlives_a_version_that_only_changes_the_seats():
    given = Given(*PLAYING)
    move = given.move(ADA)
    given.when(Leave(BO))

    assert given.when(move).events


def test_a_bot_has_time_to_move_however_short_the_turns():
    given = Given(Start(ADA), turn_seconds=1, bot_pace_seconds=2)

    assert given.when(given.move(ADA, "stay")).deadline_ms == (BOT_SECONDS + 2) * SECOND
    assert given.when(given.move(BOTS)).seat == 0


@pytest.mark.parametrize(
    ("history", "act", "reason"),
    [
        ((), Act(ADA, 1, "hit", "a"), "NOT_STARTED"),
        (PLAYING, Act(BO, 3, "hit", "a"), "NOT_YOUR_TURN"),
        (PLAYING, Act(BOTS, 3, "hit", "a"), "NOT_YOUR_TURN"),
        (PLAYING, Act(CY, 3, "hit", "a"), "WRONG_TOKEN"),
        (PLAYING, Act(ADA, 2, "hit", "a"), "STALE_VERSION"),
        (PLAYING, Act(ADA, 4, "hit", "a"), "STALE_VERSION"),
        (PLAYING, Act(ADA, 3, "target 2", "a"), "ILLEGAL_MOVE"),
        (PLAYING, Act(ADA, 3, "fold", "a"), "UNKNOWN_MOVE"),
    ],
)
def test_a_move_is_refused(history, act, reason):
    assert refusal(Given(*history), act) == reason


@pytest.mark.parametrize("game", BUILT_IN)
def test_a_move_that_lost_its_race_leaves_no_trace(game):
    given, twin = Given(*PLAYING, game=game), Given(*PLAYING, game=game)

    for _ in range(15):
        by = (ADA, BO)[given.table.turn - 1]
        winner, loser = given.move(by), given.move(by, given.table.setup.legal_moves(given.table.game)[-1])
        decide(given.table, loser, 0)
        evolve(given.table, twin.when(winner))

        assert given.table.setup.view(given.table.game, 1) == twin.table.setup.view(twin.table.game, 1)


# Expire


def test_nothing_is_due_before_the_deadline():
    given = Given(*PLAYING)

    assert given.when(Expire(), at=given.table.deadline_ms - 1) is None


def test_a_lobby_starts_when_its_wait_ends_or_closes_if_it_has_none():
    assert changes(expire(Given(lobby_seconds=30))) == [("bot_seated", 2), ("started", 0)]
    assert changes(expire(Given(lobby_seconds=0))) == [("abandoned", 0)]


def test_only_two_timeouts_in_a_row_bring_a_stand_in():
    given = Given(Start(ADA), seats=1)
    assert changes(expire(given)) == [("timed_out", 1)]
    given.when(given.move(ADA, "stay"))

    assert changes(expire(given)) == [("timed_out", 1)]
    assert changes(expire(given)) == [("timed_out", 1), ("stand_in", 1)]
    assert changes(expire(given)) == []


def test_a_game_that_everybody_has_left_is_abandoned():
    given = Given(*PLAYING, Leave(ADA), turn_seconds=3600)
    given.when(Leave(BO), at=SECOND)

    commit = expire(given)

    assert (commit.time_ms, changes(commit)) == (SECOND + ABANDON, [("abandoned", 0)])


# An outage


def test_after_an_outage_the_turn_counts_from_its_end_and_then_runs_out():
    given = Given(*PLAYING)
    back = Expire(serving_since_ms=55 * SECOND)

    assert changes(given.when(back, at=60 * SECOND)) == []
    assert given.table.deadline_ms == 115 * SECOND
    assert changes(given.when(back, at=115 * SECOND)) == [("timed_out", 1)]
    assert given.table.deadline_ms == 175 * SECOND


def test_the_extra_time_outlasts_somebodys_leaving_and_takes_a_move_from_before_it():
    given = Given(*PLAYING)
    move = given.move(ADA)
    given.when(Expire(55 * SECOND), at=60 * SECOND)

    assert given.when(Leave(BO)).deadline_ms == 115 * SECOND
    assert given.when(move).events


def test_an_alarm_that_is_very_late_shows_an_outage_too():
    commit = Given(*PLAYING).when(Expire(), at=1000 * SECOND)

    assert (commit.events, commit.deadline_ms) == (b"", 1060 * SECOND)


def test_a_lobby_waits_again_after_an_outage():
    given = Given(lobby_seconds=30)

    assert given.when(Expire(29 * SECOND), at=30 * SECOND).deadline_ms == 59 * SECOND
    assert given.when(Join(BO)).deadline_ms == 59 * SECOND


def test_a_restart_early_in_a_long_turn_adds_nothing():
    given = Given(*PLAYING, turn_seconds=86_400)

    assert changes(given.when(Expire(80_000 * SECOND), at=given.table.deadline_ms)) == [("timed_out", 1)]
