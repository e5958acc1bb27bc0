import random
import re
import subprocess
import sys

import pytest

from flipdeck.engine.chance import FairChance, seed_hash
from flipdeck.errors import BadInput
from flipdeck.files.game_logs import read_exported
from flipdeck.replay.messages import recording_of
from flipdeck.replay.scenario import result_of
from flipdeck.replay.verify import verify
from flipdeck.v1.events_pb2 import GameLog
from tests import ROOT
from tests.support.logs import SETUP, arena_log, file_of, fork_log, live_log, log_of, records

FINISHED = pytest.mark.parametrize("make", [arena_log, live_log, fork_log])
CARDS = SETUP.spec.notation.cards


def verdict_on(lines, checksum=False):
    """By default the checksum goes too, as a careful forger would see to."""
    header = {key: value for key, value in lines[0].items() if checksum or key != "checksum"}
    (entry,) = read_exported(file_of([header, *lines[1:]]).encode())
    return verify(entry.log, entry.promised_events, entry.header_intact)


def renumbered(lines):
    return [lines[0] | {"events": len(lines) - 1}, *(e | {"number": n} for n, e in enumerate(lines[1:], 1))]


def with_events(log, events, renumber=False):
    """For trying every event in turn, where reading a file each time would be most of the work."""
    changed = GameLog(header=log.header, events=events)
    if renumber:
        for number, event in enumerate(changed.events, 1):
            event.number = number
    return changed


def test_untouched_games_pass():
    logs = [make(n) for n in range(1, 11) for make in (arena_log, lambda n: live_log(str(n)))]

    assert [verify(log).deal for log in [*logs, fork_log()]] == ["arena", "seed"] * 10 + ["seed"]


@pytest.mark.parametrize("make", [arena_log, live_log])
def test_any_changed_card_is_named(make):
    log = make()
    for event in [event for event in log.events if event.card]:
        changed = with_events(log, log.events)
        changed.events[event.number - 1].card = CARDS[CARDS.index(event.card) - 1]

        verdict = verify(changed)

        assert (verdict.fault, verdict.event) == ("wrong", event.number)


@FINISHED
def test_any_cut_event_is_named(make):
    events = list((log := make()).events)
    for number in range(1, len(events) + 1):
        verdict = verify(with_events(log, events[: number - 1] + events[number:]), len(events))

        assert (verdict.fault, verdict.event) == ("missing", number)


@pytest.mark.parametrize("make", [arena_log, live_log])
def test_any_cut_event_is_named_when_the_rest_are_renumbered(make):
    events = list((log := make()).events)
    for number in range(1, len(events) + 1):
        verdict = verify(with_events(log, events[: number - 1] + events[number:], renumber=True))

        assert (verdict.fault, verdict.event) == ("missing", number)


@FINISHED
def test_any_swapped_events_are_named(make):
    events = list((log := make()).events)
    for number in range(1, len(events)):
        swapped = [*events[: number - 1], events[number], events[number - 1], *events[number + 1 :]]

        verdict = verify(with_events(log, swapped))

        assert (verdict.fault, verdict.event) == ("out_of_order", number)
        assert not verify(with_events(log, swapped, renumber=True)).passed


@FINISHED
def test_a_file_is_checked_as_it_stands(make):
    lines = records(make())
    drawn = max(number for number, line in enumerate(lines) if "card" in line)
    other = lines[drawn] | {"card": CARDS[CARDS.index(lines[drawn]["card"]) - 1]}
    before, after = lines[:drawn], lines[drawn + 1 :]
    edits = {
        "wrong": [*before, other, *after],
        "missing": [*before, *after],
        "out_of_order": [*before, after[0], lines[drawn], *after[1:]],
    }

    for fault, edited in edits.items():
        verdict = verdict_on(edited)

        assert (verdict.fault, verdict.event) == (fault, drawn)


@FINISHED
def test_an_event_after_the_end_is_one_too_many(make):
    lines = records(make())

    verdict = verdict_on(renumbered([*lines, lines[-1]]))

    assert (verdict.fault, verdict.event) == ("extra", len(lines))


@pytest.mark.parametrize(
    ("make", "change"),
    [
        (arena_log, lambda h: h["arena"].update(seed="1")),
        (arena_log, lambda h: h["arena"].update(game_number=2)),
        (arena_log, lambda h: h.pop("arena")),
        (arena_log, lambda h: h["rules"].update(target=200)),
        (arena_log, lambda h: h["rules"].update(freeze="melt")),
        (arena_log, lambda h: h["seats"].pop()),
        (arena_log, lambda h: h.update(events=3)),
        (live_log, lambda h: h["live"].pop("seed")),
        (live_log, lambda h: h["live"].update(seed="other")),
        (live_log, lambda h: h["live"].update(seed="other", seed_hash=seed_hash("other"))),
        (live_log, lambda h: h["live"].update(forked_events=9)),
        (live_log, lambda h: h["live"].update(forked_from="x", forked_events=h["events"])),
        (fork_log, lambda h: h["live"].update(forked_events=h["live"]["forked_events"] - 2)),
    ],
)
def test_a_header_that_does_not_fit_its_game_fails(make, change):
    lines = records(make())
    change(lines[0])

    assert verdict_on(lines).fault in ("header", "wrong", "missing")


def test_the_checksum_shows_an_edit_that_the_rules_cannot():
    lines = records(live_log())
    lines[0]["seats"][0], lines[0]["rules"]["target"], lines[0]["version"] = "Zoe\u0308", 60.0, "1"
    assert verdict_on(lines, checksum=True).passed

    lines[0]["seats"][0] = "somebody else"

    assert verdict_on(lines, checksum=True).fault == "header"


def test_an_open_table_passes_the_rules_but_its_deal_is_not_checked():
    verdict = verify(live_log(moves=9, is_open=True))

    assert (verdict.passed, verdict.deal) == (True, "secret")
    assert "cannot be checked yet" in verdict.message


def test_an_abandoned_game_ends_at_a_choice_and_nowhere_else():
    lines = records(live_log(moves=9))

    assert "abandoned" in verdict_on(lines).message
    assert verdict_on(renumbered(lines[:-1])).fault == "missing"
    assert verify(log_of("lobby", [], live=live_log().header.live)).passed


def test_an_arena_game_cannot_stop_at_a_choice():
    lines = records(arena_log())
    choice = next(n for n, line in enumerate(lines) if line.get("type") == "choice_asked")

    assert verdict_on(renumbered(lines[: choice + 1])).event == choice + 1


def test_another_revision_is_not_called_tampering():
    lines = records(live_log())
    lines[0]["rules_revision"] = 99

    verdict = verdict_on(lines, checksum=True)

    assert (verdict.fault, verdict.event) == ("other_revision", None)


def test_a_damaged_log_is_shown_or_refused_but_never_crashes():
    luck, lines, refused = random.Random(1), records(live_log()), 0
    types = list(SETUP.spec.notation.events)
    values = [0, 1, 3, 37, -1, 2**40, 1.5, None, True, "7", "freeze", "target", [], [9], {}, *types]
    for _ in range(300):
        damaged = [dict(line) for line in lines[: luck.randrange(2, len(lines))]]
        victim = luck.choice(damaged[-3:])
        victim[luck.choice(list(victim))] = luck.choice(values)
        try:
            (entry,) = read_exported(file_of(damaged).encode())
            assert not verify(entry.log, entry.promised_events, entry.header_intact).passed
            recording = recording_of(entry.log)
            result_of(recording.game(), recording)
            recording.setup.view(recording.game(), 0)
        except BadInput:
            refused += 1

    assert 0 < refused < 300


def test_the_manuals_vectors_hold_for_the_engine_and_for_its_own_check():
    page = (ROOT / "docs/reference/fair-deal.md").read_text()
    vectors = re.findall(r"^\| \d+ \| `\w+` \| (\d+) \| \d+ \| `(\S+)` \|$", page, re.MULTILINE)
    pile, chance, drawn = SETUP.new_game().pile, FairChance("example"), []
    for _ in range(5):
        size, card = pile.size, chance.draw(pile)
        pile.take(card)
        drawn.append((str(size), CARDS[card]))

    script = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]
    printed = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout

    assert vectors == drawn
    assert printed.split() == [seed_hash("example"), *(card for _, card in drawn)]
    assert seed_hash("example") in page
