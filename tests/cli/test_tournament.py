import csv
import json
import random
import signal
import subprocess
from collections import Counter

import pytest

from flipdeck.arena.games import seating
from flipdeck.arena.ranking import Outcome, rank
from flipdeck.arena.schedule import schedule
from flipdeck.cli.output.tournament_view import Report, Section, print_tables
from flipdeck.games.registry import setup_for
from tests.support import FLIPDECK, clean_env, refusal

SMALL = ("--seats", "3,4", "--rule", "freeze=bank,zero", "--games", 300, "--seed", 1)


def runs_of(stack):
    return {run["run"] for run in json.loads(stack.cli("runs", "--json").stdout)["runs"]}


def test_a_seed_fixes_the_results_in_any_format_and_only_kept_runs_stay(stack):
    before = runs_of(stack)

    as_csv = stack.cli("tournament", "--bots", "gambler,threshold:15..25/10", *SMALL, "--csv")
    after = runs_of(stack)
    as_json = stack.cli(
        "tournament", "--bots", "threshold:25,threshold:15,gambler", *SMALL, "--json", "--keep"
    )

    report = json.loads(as_json.stdout)
    overall = [
        row for row in csv.DictReader(as_csv.stdout.splitlines()) if not row["seats"] + row["opponent"]
    ]
    assert [(row["bot"], float(row["score"])) for row in overall] == [
        (line["bot"], round(line["score"], 6)) for line in report["overall"]["ranking"]
    ]
    assert (overall[0]["bot"], len(report["tables"])) == ("threshold:25", 4)
    assert after == before
    assert runs_of(stack) - before == {run for table in report["tables"] for run in table["runs"]}


def test_the_table_marks_what_is_within_the_noise(capsys):
    wins = [{"a": 51, "b": 49}, {"a": 90, "c": 10}, {"b": 90, "c": 10}]
    section = Section(setup_for("flip7", 4, {}), 300, rank(Outcome(100, match) for match in wins), [])

    print_tables(Report("flip7", 1, 1.0, [section], section))

    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert "1 a 70.5% 64.7% to 76.3% #2" in lines
    assert "#1 a - ~51.0 90.0" in lines


def test_ctrl_c_cancels_and_leaves_no_run(stack, eventually):
    before = runs_of(stack)
    command = [*FLIPDECK, "tournament", "--bots", "threshold:20..22", "--games", "2e6", "--data", stack.data]

    with subprocess.Popen(command, env=clean_env()) as tournament:
        try:
            eventually(lambda: runs_of(stack) - before)
        finally:
            tournament.send_signal(signal.SIGINT)

    assert (tournament.returncode, runs_of(stack) - before) == (130, set())


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("--bots threshold:35..15", "not a range"),
        ("--bots threshold:1..999999999", "at most 64"),
        ("--bots threshold:1..9/0", "not a range"),
        ("--bots gambler,gambler", "from 2 to 64"),
        ("--bots threshold:1..60 --seats 2..18", "the limit is 5,000"),
        ("--seats 99", "number of seats"),
        ("--rule freeze=bank,melt", "Choose from"),
        ("--games 1e12", "the limit is 1,000,000,000"),
        ("--json --csv", "not both"),
    ],
)
def test_bad_input_is_refused(cli, tmp_path, arguments, expected):
    assert expected in refusal(cli("tournament", *arguments.split(), "--data", tmp_path))


@pytest.mark.parametrize("seats", [2, 3, 4, 7, 18])
def test_every_bot_has_each_seat_and_each_neighbour_equally_often(seats):
    matches = schedule("abc", [setup_for("flip7", seats, {})], games=10, seed=1)

    tables = [seating(match.bots, game + 1) for match in matches for game in range(match.games)]

    places = Counter((bot, seat) for table in tables for seat, bot in enumerate(table))
    neighbours = Counter((t[s - 1], t[s]) for t in tables for s in range(seats) if t[s - 1] != t[s])
    assert (len(places), len(set(places.values()))) == (3 * seats, 1)
    assert (len(neighbours), len(set(neighbours.values()))) == (6, 1)
    assert len({match.seed for match in matches}) == len(matches)


def test_equal_bots_are_told_apart_one_time_in_twenty():
    coins, trials, games = random.Random(1), 4000, 1000
    covered = level = 0

    for _ in range(trials):
        wins = {pair: coins.getrandbits(games).bit_count() for pair in ("ab", "ac", "bc")}
        ranking = rank(Outcome(games, {one: won, other: games - won}) for (one, other), won in wins.items())
        (standing,) = (line for line in ranking if line.bot == "a")
        covered += standing.score.is_even
        level += "b" in standing.level_with

    assert (covered / trials, level / trials) == pytest.approx((0.95, 0.95), abs=0.012)
