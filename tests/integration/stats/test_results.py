"""StatsService through the shared stack."""

import json
from collections import Counter, defaultdict

import grpc
import pytest

from flipdeck.v1 import stats_service_pb2 as api
from flipdeck.v1.stats_service_pb2_grpc import StatsServiceStub
from flipdeck.wire.channels import open_channel
from flipdeck.wire.status import error_from_rpc

# Eight batches of ten, and a short one.
GAMES = 83


@pytest.fixture(scope="module")
def results(stack):
    line_up = "tactician,gambler,tactician,wildcard,threshold:25"
    played = stack.invoke("arena", "--bots", line_up, "--games", GAMES, "--seed", 3, "--json")
    assert played.returncode == 0, played.stderr
    return json.loads(played.stdout)


@pytest.fixture
async def stats(stack):
    async with open_channel(stack.table) as channel:
        yield StatsServiceStub(channel)


async def logs_of(stats, run_id, first=0, last=0):
    request = api.StreamGameLogsRequest(games=api.GameRange(run_id=run_id, first=first, last=last))
    return [response.log async for response in stats.StreamGameLogs(request)]


def rounds_of(log):
    return [event.scores for event in log.events if event.type == "round_scored"]


def totals_of(log):
    return [sum(scores) for scores in zip(*rounds_of(log), strict=True)]


def margin_of(log):
    *_, second, first = sorted(totals_of(log))
    return first - second


async def test_results_equal_a_plain_recount_of_the_events(stats, results):
    logs = await logs_of(stats, results["run"])

    happened, scores, by_seat = Counter(), defaultdict(list), Counter()
    for log in logs:
        seats = log.header.seats
        for event in log.events:
            if event.seat:
                happened[seats[event.seat - 1], event.type] += 1
            for bot, score in zip(seats, event.scores, strict=False):
                scores[bot].append(score)
            for winner in event.winners:
                happened[seats[winner - 1], "won"] += 1
                by_seat[winner] += 1

    assert (results["games"], results["events"]) == (len(logs), sum(len(log.events) for log in logs))
    assert results["mean_rounds"] == sum(len(rounds_of(log)) for log in logs) / GAMES
    assert results["wins_by_seat"] == [by_seat[seat] for seat in range(1, 6)]
    assert [(bot["bot"], bot["seats"]) for bot in results["bots"]] == list(
        Counter(results["line_up"]).items()
    )
    for bot in results["bots"]:
        name, rounds = bot["bot"], len(scores[bot["bot"]])
        assert bot["wins"] == happened[name, "won"]
        assert bot["low"] <= bot["win_rate"] == bot["wins"] / GAMES / bot["seats"] < bot["high"]
        assert bot["mean_round_score"] == sum(scores[name]) / rounds
        assert bot["round_scores"] == Counter(map(str, scores[name]))
        assert bot["metrics"] == {
            "bust_rate": happened[name, "seat_busted"] / rounds,
            "flip7_rate": happened[name, "seven_reached"] / rounds,
        }
    ties = 0
    for kind, pick, measure in (
        ("closest", min, margin_of),
        ("longest", max, lambda log: len(rounds_of(log))),
        ("best_round", max, lambda log: max(map(max, rounds_of(log)))),
        ("most_events", max, lambda log: len(log.events)),
        ("fewest_events", min, lambda log: len(log.events)),
    ):
        earliest = pick(logs, key=measure)
        assert results["notable_games"][kind] == {"game": earliest.header.id, "value": measure(earliest)}
        ties += sum(measure(log) == measure(earliest) for log in logs) - 1
    assert ties, "no record was equalled, so the choice of the earliest is untested"


async def test_a_range_its_summaries_and_a_single_game_agree(stats, results):
    run_id = results["run"]
    request = api.StreamGameSummariesRequest(games=api.GameRange(run_id=run_id, first=20, last=60))

    logs = await logs_of(stats, run_id, 20, 60)
    summaries = [game async for response in stats.StreamGameSummaries(request) for game in response.games]
    single = (await stats.GetGameLog(api.GetGameLogRequest(game_id=f"{run_id}:31"))).log

    assert [log.header.id for log in logs] == [f"{run_id}:{number}" for number in range(20, 61)]
    assert single == logs[11]
    assert summaries == [
        api.GameSummary(
            game_id=log.header.id,
            seats=log.header.seats,
            totals=totals_of(log),
            winners=log.events[-1].winners,
            rounds=len(rounds_of(log)),
            events=len(log.events),
        )
        for log in logs
    ]


@pytest.mark.parametrize(
    ("game_id", "reason"),
    [
        ("{run}", "BAD_GAME_ID"),
        ("{run}:0", "BAD_ID"),
        ("{run}:84", "NO_SUCH_GAME"),
        ("nosuchrun:1", "RUN_NOT_FOUND"),
        ("*:1", "BAD_ID"),
    ],
)
async def test_a_game_that_is_not_there_is_refused_with_its_reason(stats, results, game_id, reason):
    with pytest.raises(grpc.RpcError) as refusal:
        await stats.GetGameLog(api.GetGameLogRequest(game_id=game_id.format(run=results["run"])))

    assert error_from_rpc(refusal.value).reason == reason
