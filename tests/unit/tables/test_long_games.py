"""The limit on a game's events, and the pages in which a long game is shown."""

import pytest

from flipdeck.errors import BadInput
from flipdeck.tables.commands import decide
from flipdeck.tables.commands.expiry import Expire
from flipdeck.tables.commands.forks import fork_of
from flipdeck.tables.commands.hosting import Start
from flipdeck.tables.history import game_log
from flipdeck.tables.views.messages import UpdateWriter, events_from, update_for
from flipdeck.v1.stats_service_pb2 import GetGameLogResponse
from flipdeck.v1.table_pb2 import PHASE_ABANDONED, PHASE_FINISHED, TableSettings, Update
from flipdeck.wire.sizes import PAGE_EVENTS
from tests.support.long_games import long_fork
from tests.unit.tables.given import ADA, Given, changes, refusal


def test_the_move_that_reaches_the_limit_is_kept_and_closes_the_table(monkeypatch):
    monkeypatch.setattr(decide, "MOST_EVENTS", 30)
    given = Given(Start(ADA))

    last = given.play(ADA)

    table = given.table
    update = Update.FromString(UpdateWriter().update(table, 1, table.version - 1))
    assert (changes(last), last.deadline_ms) == ([("too_long", 0)], 0)
    assert table.event_count - len(update.events) < 30 <= table.event_count
    assert (update.table.phase, update.notices[0].type, update.view.turn) == (PHASE_ABANDONED, "too_long", 0)
    assert refusal(given, given.move(ADA, "stay")) == "TABLE_CLOSED"


def test_a_move_by_the_timer_closes_a_table_that_is_already_past_the_limit(monkeypatch):
    given = Given(Start(ADA))
    monkeypatch.setattr(decide, "MOST_EVENTS", 1)

    assert changes(given.when(Expire(), at=given.table.deadline_ms))[-1] == ("too_long", 0)


def test_a_game_that_ends_with_the_move_that_reaches_the_limit_has_its_result(monkeypatch):
    unlimited, given = (Given(Start(ADA), rules={"target": "10"}) for _ in range(2))
    unlimited.play(ADA)
    monkeypatch.setattr(decide, "MOST_EVENTS", unlimited.table.event_count)

    given.play(ADA)

    assert (given.table.phase, given.table.winners) == (PHASE_FINISHED, unlimited.table.winners)


def test_an_update_has_the_latest_page_and_the_rest_is_there_as_the_same_seat_sees_it():
    table = long_fork(hands=25).table

    update = update_for(table, 1, 0)
    earlier = list(events_from(table, 1, 1))[: update.omitted_events]

    assert len(update.events) == PAGE_EVENTS
    assert [event.number for event in (*earlier, *update.events)] == list(range(1, table.event_count + 1))
    for events in (earlier, update.events):
        assert {e.seat for e in events if e.type == "card_drawn" and e.card != "?"} == {1}


def test_a_page_of_a_log_may_begin_anywhere():
    scribe = long_fork(hands=25)
    log = game_log(scribe.id, [commit.SerializeToString() for commit in scribe.waiting])
    whole = log.whole()

    for first in (1, 2, PAGE_EVENTS, PAGE_EVENTS + 1, 10**9):
        page = log.page(first)

        assert list(page.events) == whole.events[first - 1 : first - 1 + PAGE_EVENTS], first
        assert page.HasField("header") == (first == 1)


def test_a_game_is_forked_only_within_its_first_page():
    scribe = long_fork(hands=25).abandon()
    log = game_log(scribe.id, [commit.SerializeToString() for commit in scribe.waiting])
    source = GetGameLogResponse(log=log.page(1), events=log.count)

    assert log.events.startswith(fork_of(source, PAGE_EVENTS, TableSettings(), False).past)
    with pytest.raises(BadInput, match="first 15,000 events"):
        fork_of(source, PAGE_EVENTS + 1, TableSettings(), False)
