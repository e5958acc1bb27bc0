"""People who are known by a credential, and the tables that start by themselves."""

from itertools import permutations

import pytest

from flipdeck.tables.caller import Caller
from flipdeck.tables.commands.decide import decide
from flipdeck.tables.commands.expiry import Expire
from flipdeck.tables.commands.hosting import Cancel, ChangeSettings, Remove, SeatBot, Start
from flipdeck.tables.commands.playing import Delegate, Join, Leave, Open
from flipdeck.tables.commands.quick_match import DropGone, quick_settings
from flipdeck.tables.history import game_log
from flipdeck.tables.table import Table, evolve
from flipdeck.tables.views.messages import table_message, update_for
from flipdeck.v1.log_pb2 import ORIGIN_QUICK_MATCH
from flipdeck.v1.table_pb2 import PHASE_ABANDONED, PHASE_FINISHED, PHASE_PLAYING, TableSettings
from tests.unit.tables.given import ADA, BO, SECOND, Given, changes, refusal

DEE, ELI = Caller.with_token("dee's phone", "dee"), Caller.with_token("eli's phone", "eli")
BACKEND = Caller(is_backend=True)
SHORT = {"rules": {"target": "10"}}
DAYS = 86_400 * SECOND


def opened_by_dee(*commands, **settings):
    return Given(*commands, opening=Open(DEE, 1, "Secret", start=False), **settings)


def matched(caller):
    return Join(caller, is_matched=True)


def quick(*commands, **settings):
    return opened_by_dee(*commands, origin=ORIGIN_QUICK_MATCH, **settings)


def test_a_players_name_is_in_no_commit_and_is_looked_up_for_each_answer():
    given = opened_by_dee(Join(ELI, "Secret too"))

    assert b"Secret" not in b"".join(given.log)
    assert [p.name for p in table_message(given.table, {"dee": "Dee"}).players] == ["Dee", "Former player"]
    header = game_log("table", given.log, {"eli": "Eli"}).header
    assert (header.seats, header.player_ids) == (["Former player", "Eli"], ["dee", "eli"])


def test_a_player_has_one_seat_from_any_device():
    given = opened_by_dee(seats=3)

    assert given.when(Join(Caller.with_token("dee's laptop", "dee"))) is None
    assert changes(given.when(Start(Caller(player_id="dee"))))[-1] == ("started", 0)


def test_a_player_at_their_limit_keeps_their_seats_and_gets_no_more():
    given = opened_by_dee()

    assert given.when(Join(DEE._replace(has_room=False))) is None
    assert refusal(given, Join(ELI._replace(has_room=False))) == "TOO_MANY_SEATS"


# Quick match


def test_a_quick_match_starts_when_it_is_full_and_nobody_controls_it():
    given = quick(seats=3)

    assert changes(given.when(matched(ELI))) == [("taken", 2)]
    for command in (Start(DEE), Cancel(DEE), Remove(DEE, 2), SeatBot(DEE, 3, "gambler")):
        assert refusal(given, command) == "NOT_HOST"
    assert changes(given.when(matched(BO)))[-2:] == [("started", 0), ("rated", 0)]


def test_nobody_picks_a_rated_quick_match_by_its_id_even_to_return():
    given = quick(matched(ELI), Leave(ELI), seats=3)

    for command in (Join(ELI), Join(BO), Join(BO, via_backend=True)):
        assert refusal(given, command) == "RATED_GAME"
    assert given.when(Join(DEE)) is None


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_a_quick_match_draws_its_seats_by_lot(seats):
    orders, opened = set(), quick(seats=seats).table.opened
    for seed in range(80):
        table = Table("table", opened)
        table.seed = str(seed)
        for command in (Open(DEE, 1, "", start=False), matched(ELI), Expire()):
            if commit := decide(table, command, 0 if table.version < 2 else table.deadline_ms):
                evolve(table, commit)
            if table.has_started:
                break
        assert (len(table.seating.occupants), len(table.seating.people)) == (seats, 2)
        orders.add((DEE.seat(table), ELI.seat(table)))

    assert orders == set(permutations(range(1, seats + 1), 2))


def test_those_who_have_gone_lose_their_place_but_not_those_who_just_came():
    given = quick(matched(ELI), seats=4)
    given.when(matched(BO), at=40 * SECOND)

    assert given.when(DropGone(connected=None), at=45 * SECOND) is None
    assert changes(given.when(DropGone(connected=[2]), at=45 * SECOND)) == [("vacated", 1)]
    assert changes(given.when(DropGone(connected=[]), at=50 * SECOND))[-1] == ("abandoned", 0)


@pytest.mark.parametrize(
    ("connected", "people", "phase"),
    [([1, 2], 2, PHASE_PLAYING), (None, 2, PHASE_PLAYING), ([2], 1, PHASE_PLAYING), ([], 0, PHASE_ABANDONED)],
)
def test_a_quick_match_starts_only_with_those_who_are_still_waiting(connected, people, phase):
    given = quick(matched(ELI), seats=3)

    given.when(Expire(connected=connected), at=given.table.deadline_ms)

    seating = given.table.seating
    assert (len(seating.people), seating.phase, seating.is_rated) == (people, phase, people == 2)


@pytest.mark.parametrize(
    ("asked", "board"),
    [
        ({}, "season"),
        ({"seats": 2, "untimed_alone": True, "turn_seconds": 60}, "season"),
        ({"board": "league"}, "league"),
        ({"labels": {"just": "us"}}, ""),
        ({"turn_seconds": 61}, ""),
        ({"bots": ["gambler"]}, ""),
    ],
)
def test_the_servers_board_is_for_the_pools_that_everybody_meets_in(asked, board):
    assert quick_settings(TableSettings(**asked), "season").board == board


@pytest.mark.parametrize(
    ("given", "is_rated"),
    [
        (quick(matched(ELI)), True),
        (quick(matched(BO)), False),
        (quick(Join(ELI), **SHORT), False),
        (opened_by_dee(Join(ELI), Start(DEE)), False),
        (opened_by_dee(Join(ELI), Start(DEE), rated=True, **SHORT), True),
        (opened_by_dee(Start(DEE), rated=True), False),
    ],
)
def test_which_games_are_rated(given, is_rated):
    assert given.table.has_started
    assert table_message(given.table).rated == is_rated


def test_nobody_can_get_out_of_a_rated_game():
    given = opened_by_dee(Join(ELI), rated=True, late_joining=True, seats=3, **SHORT)
    assert refusal(given, ChangeSettings(DEE, TableSettings(rules={"target": "1"}))) == "RATED_GAME"
    given.when(Start(DEE))

    for command in (Cancel(DEE), Remove(DEE, 2), SeatBot(DEE, 3, "solver"), Delegate(DEE, "solver")):
        assert refusal(given, command) == "RATED_GAME"
    assert refusal(given, Join(BO)) == "ALREADY_STARTED"
    given.when(Leave(DEE))
    given.when(Leave(ELI))
    given.table.abandon_ms = 1
    while not given.table.is_closed:
        given.when(Expire(), at=given.table.deadline_ms)

    assert given.table.phase == PHASE_FINISHED


def test_a_rated_tables_host_can_only_start_it():
    given = opened_by_dee(Join(ELI), rated=True, seats=3)
    labels = TableSettings(labels={"league": "top"})

    for command in (ChangeSettings(DEE, labels), Remove(DEE, 2), SeatBot(DEE, 3, "gambler"), Cancel(DEE)):
        assert refusal(given, command) == "RATED_GAME"
    given.when(Start(DEE))
    assert refusal(given, ChangeSettings(DEE, labels)) == "RATED_GAME"
    assert changes(given.when(ChangeSettings(BACKEND, labels))) == [("settings_changed", 0)]


def test_a_board_is_fixed_and_strangers_cannot_walk_on_to_it():
    given = opened_by_dee(rated=True, board="league", seats=3)

    assert refusal(given, ChangeSettings(BACKEND, TableSettings(board="other"))) == "BAD_SETTING"
    assert refusal(given, Join(ELI)) == "NOT_INVITED"
    assert changes(given.when(Join(ELI, via_backend=True))) == [("taken", 2)]


def test_a_player_holds_the_seat_of_a_guest_who_was_linked_to_them():
    given = opened_by_dee(seats=3)
    account = Caller.with_token("new phone", "account", former_ids=("dee",))

    assert (account.seat(given.table), given.when(Join(account))) == (1, None)


def test_only_the_backend_can_start_a_rated_table_with_fewer_seats():
    given = opened_by_dee(Join(ELI), rated=True, seats=3)

    assert refusal(given, Start(DEE, without_empty_seats=True)) == "RATED_GAME"
    given.when(Start(BACKEND, without_empty_seats=True))
    assert (given.table.setup.seats, given.table.seating.is_rated) == (2, True)


def test_the_backend_can_cancel_a_rated_game():
    given = opened_by_dee(Join(ELI), Start(BACKEND), Cancel(BACKEND), rated=True)

    assert given.table.phase == PHASE_ABANDONED


# Unhurried games


def test_a_delegated_seat_comes_back_when_the_round_ends():
    given = Given(Join(BO), Start(ADA), SeatBot(ADA, 1, "gambler"))
    assert given.when(Delegate(ADA, "gambler")) is None
    assert (given.table.waits_for_bot, given.table.deserted_ms) == (True, 0)

    commit = given.play(ADA, BO, until=lambda table: table.rounds)

    assert changes(commit) == [("returned", 1)]
    assert given.when(SeatBot(ADA, 1, "gambler", version=3)) is None


def test_the_clock_waits_for_a_person_who_plays_only_bots_until_somebody_joins():
    given = Given(Start(ADA), untimed_alone=True, late_joining=True)
    assert not update_for(given.table, 1, 0).HasField("deadline")
    assert given.when(Expire(), at=13 * DAYS) is None

    given.when(Join(BO), at=13 * DAYS)
    given.when(Leave(BO), at=13 * DAYS + SECOND)

    assert given.table.deadline_ms == 13 * DAYS + 60 * SECOND


def test_an_untimed_table_closes_after_two_weeks():
    assert changes(Given(Start(ADA), untimed_alone=True).when(Expire(), at=14 * DAYS)) == [("abandoned", 0)]
