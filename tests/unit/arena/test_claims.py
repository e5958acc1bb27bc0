"""Whole tournaments between simulated bots, whose true strengths are known. No server takes part."""

import math
import random
from collections import Counter
from dataclasses import replace

import pytest

from flipdeck.arena.tournament.outcomes import Outcome, Scorer
from flipdeck.arena.tournament.ranking import rank
from flipdeck.arena.tournament.schedule import ROUND_ROBIN, Design, Match, schedule
from flipdeck.arena.tournament.significance import ERROR_RATE, holm, plan_checkpoints
from flipdeck.arena.tournament.stages import Plan, play_stages
from flipdeck.games.registry import setup_for
from flipdeck.replay.batches import seating

GAUNTLET, MIXED = Design(against="d"), Design(mixed=True)
every_design = pytest.mark.parametrize("design", [ROUND_ROBIN, GAUNTLET, MIXED], ids=lambda d: d.name)


def plan_of(design, games, seed, stop_early=False, bots="abcd", seats=4):
    return Plan(bots, [setup_for("flip7", seats, {})], plan_checkpoints(games, stop_early), seed, design)


def simulated(edge=0.0, own_luck=0.5):
    """The deal names the winning seats, unless the bots' luck does. `a` also steals `edge` of the games."""

    def outcome(match):
        deals, luck = random.Random(match.seed), random.Random(f"{match.seed}{match.bots}")
        scorer, seats = Scorer(match.bots, match.games), len(match.bots)
        for game in range(match.games):
            dealt = deals.random()
            draw = luck.random() if luck.random() < own_luck else dealt
            # The first seat wins most often, and one game in ten is tied.
            first = int(draw * draw * seats) + game
            winners = [match.bots[(first + step) % seats] for step in range(1 + (draw > 0.9))]
            scorer.add(["a"] if edge and "a" in match.bots and luck.random() < edge else winners)
        return scorer.outcome()

    async def play(plan, matches):
        return list(map(outcome, matches))

    return play


def claims_anything(result):
    return any(set(s.gaps) - set(s.level_with) or set(s.against) - set(s.even_with) for s in result.ranking())


@every_design
@pytest.mark.parametrize(("games", "stop_early"), [(12, False), (100, False), (400, True)])
async def test_equal_bots_are_told_apart_no_more_often_than_is_said(design, games, stop_early):
    plans = [plan_of(design, games, seed, stop_early) for seed in range(200)]

    wrong = sum([claims_anything(await play_stages(plan, simulated())) for plan in plans])

    assert wrong / len(plans) <= ERROR_RATE


@pytest.mark.parametrize("design", [ROUND_ROBIN, Design(against="b")], ids=lambda d: d.name)
@pytest.mark.parametrize("games", [4, 8, 16, 20, 36, 50, 100, 200, 400, 1000])
def test_two_equal_bots_stay_within_the_error_rate_over_every_possible_result(design, games):
    def is_claimed(won):
        wins = {"a": won, "b": games - won}
        return not rank([(Match(0, ("a", "b"), games, 1), Outcome(games, wins, wins))], design)[0].level_with

    chance = sum(math.comb(games, won) for won in range(games + 1) if is_claimed(won)) / 2**games

    assert (games >= 100) * 0.02 <= chance <= ERROR_RATE


async def test_a_gauntlet_does_not_stop_just_because_its_benchmark_leads():
    design, play = Design(against="a"), simulated(edge=0.3)

    equal_entrants = await play_stages(plan_of(design, 1600, 1, stop_early=True, bots="abc"), play)
    one_entrant = await play_stages(plan_of(design, 1600, 1, stop_early=True, bots="ab"), play)

    assert (equal_entrants.ranking()[0].bot, equal_entrants.ranking()[0].level_with) == ("a", [])
    assert (equal_entrants.checkpoint.games, equal_entrants.is_settled) == (1600, False)
    assert one_entrant.checkpoint.games <= 400


async def test_six_looks_at_two_equal_bots_stay_within_the_error_rate_which_uncorrected_looks_exceed():
    coins = random.Random(1)

    async def toss(plan, matches):
        (match,) = matches
        won = coins.getrandbits(match.games).bit_count()
        wins = {"a": won, "b": match.games - won}
        return [Outcome(match.games, wins, wins)]

    plan = plan_of(ROUND_ROBIN, 6400, 1, stop_early=True, bots="ab")
    careless = replace(
        plan, checkpoints=[replace(checkpoint, error_rate=ERROR_RATE) for checkpoint in plan.checkpoints]
    )
    rates = [
        sum([(await play_stages(each, toss)).is_settled for _ in range(trials)]) / trials
        for each, trials in ((plan, 1000), (careless, 400))
    ]

    assert 0.02 < rates[0] <= ERROR_RATE < 0.12 < rates[1]


@every_design
async def test_a_real_difference_is_found_early_but_only_if_asked(design):
    for seed in range(5):
        early = await play_stages(plan_of(design, 3200, seed, stop_early=True), simulated(edge=0.3))
        assert (early.ranking()[0].bot, early.is_settled) == ("a", True)
        assert early.checkpoint.games <= 800

    whole = await play_stages(plan_of(design, 3200, 1), simulated(edge=0.3))

    assert whole.checkpoint.games == 3200


@pytest.mark.parametrize("games", [400, 1204])
async def test_the_same_deals_make_a_gap_surer_than_a_score_and_its_interval_holds(games):
    play = simulated(edge=0.04, own_luck=0.05)
    covered = 0

    for seed in range(100):
        ranking = (await play_stages(plan_of(GAUNTLET, games, seed, bots="abd"), play)).ranking()
        (line,) = (standing for standing in ranking if standing.bot == "a")
        gap = line.gaps["b"]
        covered += gap.low <= 0.02 <= gap.high
        assert gap.high - gap.low < 0.75 * (line.score.high - line.score.low)

    assert covered >= 91


def test_holm_steps_down_and_stops_at_the_first_that_fails():
    assert holm({"a": 0.012, "b": 0.016, "c": 0.03, "d": 0.04}, 0.05) == {"a", "b"}


@pytest.mark.parametrize(("bots", "seats"), [(2, 2), (3, 3), (3, 6), (4, 4), (5, 5), (6, 6), (9, 18)])
def test_at_a_mixed_table_every_bot_has_each_seat_and_each_neighbour_equally_often(bots, seats):
    matches = schedule(
        "abcdefghi"[:bots], [setup_for("flip7", seats, {})], plan_checkpoints(10, False), 1, MIXED
    )

    tables = [seating(match.bots, game + 1) for match in matches for game in range(match.games)]

    places = Counter((bot, seat) for table in tables for seat, bot in enumerate(table))
    neighbours = Counter((t[s - 1], t[s]) for t in tables for s in range(seats))
    assert (len(places), len(set(places.values()))) == (bots * seats, 1)
    assert (len(neighbours), len(set(neighbours.values()))) == (bots * (bots - 1), 1)
    assert len({match.seed for match in matches}) == len(matches)


def played(games, *matches):
    return [
        (Match(0, tuple(wins), games, seed), Outcome(games, wins, wins)) for seed, wins in enumerate(matches)
    ]


@pytest.mark.parametrize("seats", [2, 3, 4, 7, 18])
def test_every_bot_has_each_seat_and_each_neighbour_equally_often(seats):
    matches = schedule("abc", [setup_for("flip7", seats, {})], plan_checkpoints(10, False), seed=1)

    tables = [seating(match.bots, game + 1) for match in matches for game in range(match.games)]

    places = Counter((bot, seat) for table in tables for seat, bot in enumerate(table))
    neighbours = Counter((t[s - 1], t[s]) for t in tables for s in range(seats) if t[s - 1] != t[s])
    assert (len(places), len(set(places.values()))) == (3 * seats, 1)
    assert (len(neighbours), len(set(neighbours.values()))) == (6, 1)
    assert len({match.seed for match in matches}) == len(matches)


def test_the_intervals_of_a_score_and_of_a_gap_miss_one_time_in_twenty():
    coins, trials, games = random.Random(1), 4000, 1000
    covered = level = 0

    for _ in range(trials):
        wins = {pair: coins.getrandbits(games).bit_count() for pair in ("ab", "ac", "bc")}
        ranking = rank(played(games, *({one: won, other: games - won} for (one, other), won in wins.items())))
        (standing,) = (line for line in ranking if line.bot == "a")
        covered += standing.score.low <= 0.5 <= standing.score.high
        level += standing.gaps["b"].low <= 0 <= standing.gaps["b"].high

    assert (covered / trials, level / trials) == pytest.approx((0.95, 0.95), abs=0.012)
