"""StatsService.ReplayGame through the shared stack."""

import json
import random
from copy import deepcopy

import grpc
import pytest

from flipdeck.files.game_logs import log_lines
from flipdeck.v1 import stats_service_pb2 as api
from flipdeck.v1.bot_service_pb2 import StartRunRequest
from flipdeck.v1.bot_service_pb2_grpc import BotServiceStub
from flipdeck.v1.stats_service_pb2_grpc import StatsServiceStub
from flipdeck.v1.table_pb2 import TableSettings
from flipdeck.v1.table_service_pb2 import CreateTableRequest
from flipdeck.v1.table_service_pb2_grpc import TableServiceStub
from flipdeck.wire.channels import open_channel
from flipdeck.wire.status import error_from_rpc
from tests.support.scribe import EXAMPLES
from tests.support.waiting import run_async

GAMES = ["flip7", "vengeance", "flinch", "crazy-eights"]


@pytest.fixture
async def channel(stack):
    async with open_channel(stack.table) as opened:
        yield opened


@pytest.fixture
def replay(channel):
    return lambda **request: StatsServiceStub(channel).ReplayGame(api.ReplayGameRequest(**request))


async def logs_of_a_run(address, game):
    bot = {"flinch": "greedy", "crazy-eights": "shedder"}.get(game, "tactician")
    request = StartRunRequest(rules=EXAMPLES.get(game), game=game, bots=[bot] * 3, games=3, seed=5)
    async with open_channel(address) as channel:
        run, stats = (await BotServiceStub(channel).StartRun(request)).run, StatsServiceStub(channel)
        async for _ in stats.WatchRunResults(api.WatchRunResultsRequest(run_id=run.id)):
            pass
        wanted = api.StreamGameLogsRequest(games=api.GameRange(run_id=run.id))
        return [response.log async for response in stats.StreamGameLogs(wanted)]


@pytest.fixture(scope="module")
def played(stack):
    """Each game's three logs. A test copies one before it changes it."""
    return {game: run_async(logs_of_a_run(stack.table, game)) for game in GAMES}


def file_of(*logs):
    return "\n".join(line for log in logs for line in log_lines(log)).encode()


@pytest.mark.parametrize("game", GAMES)
async def test_pages_cover_a_game_and_end_with_its_result(played, replay, game):
    log = played[game][0]

    starts = range(1, len(log.events) + 98, 97)
    pages = [await replay(game_id=log.header.id, first_event=first, page_size=97) for first in starts]

    frames, outline = [frame for page in pages for frame in page.frames], pages[0]
    assert [frame.event for frame in frames] == list(log.events)
    assert (outline.events, outline.open, len(pages[-1].frames)) == (len(frames), False, 0)
    assert [frames[start - 1].view.round for start in outline.round_starts] == list(
        range(1, len(outline.rounds) + 1)
    )
    totals = [sum(scores) for scores in zip(*(line.scores for line in outline.rounds), strict=True)]
    assert [seat.total for seat in frames[-1].view.seats] == totals
    assert frames[-1].view.winners == log.events[-1].winners
    assert all(bool(frame.move) == (frame.event.type == "choice_asked") for frame in frames)
    assert all(len(seat.hand) == seat.hand_size for frame in frames for seat in frame.view.seats)


async def test_an_open_flinch_table_shows_no_hand(channel, replay):
    request = CreateTableRequest(settings=TableSettings(game="flinch", seats=2), name="Ada", start=True)
    table_id = (await TableServiceStub(channel).CreateTable(request)).grant.table_id
    log = (await StatsServiceStub(channel).GetGameLog(api.GetGameLogRequest(game_id=table_id))).log

    pages = [await replay(game_id=table_id, page_size=500), await replay(file=file_of(log), page_size=500)]

    for page in pages:
        seats = [seat for frame in page.frames for seat in frame.view.seats]
        assert page.open and not page.header.live.seed
        assert any(seat.hand_size for seat in seats) and not any(seat.hand for seat in seats)
    assert pages[1].verdict.fault == "hidden"


async def test_a_file_shows_the_chosen_game_with_its_verdict(played, replay):
    logs = played["flip7"]

    page = await replay(file=b"\xef\xbb\xbf" + file_of(*logs).replace(b"\n", b"\r\n"), file_game=2)

    assert (page.file_games, page.verdict.verified, page.verdict.deal) == (3, True, "arena")
    assert page.frames == (await replay(game_id=logs[1].header.id)).frames


async def test_an_edited_file_is_shown_up_to_its_fault(played, replay):
    log = deepcopy(played["flip7"][0])
    edited = next(event for event in log.events if event.type == "round_scored")
    edited.scores[0] += 1

    page = await replay(file=file_of(log), page_size=500)

    assert (page.verdict.verified, page.verdict.fault, page.verdict.event) == (False, "wrong", edited.number)
    assert page.events == len(page.frames) == edited.number - 1


@pytest.mark.parametrize("game", GAMES)
async def test_a_jumbled_file_that_cannot_be_verified_is_shown_or_refused(played, replay, game):
    log = deepcopy(played[game][0])
    log.header.rules_revision += 1
    header, *events = map(json.loads, log_lines(log))
    chance = random.Random(game)

    for _ in range(25):
        jumbled = events[: chance.randrange(80)] + chance.sample(events, 20)
        lines = [header, *(event | {"number": number} for number, event in enumerate(jumbled, 1))]
        try:
            page = await replay(file="\n".join(map(json.dumps, lines)).encode(), page_size=100)
        except grpc.aio.AioRpcError as error:
            assert error_from_rpc(error).reason == "BAD_EVENT"
        else:
            assert page.verdict.fault == "other_revision"


async def test_bad_requests_are_refused_by_name(played, replay):
    log = played["flip7"][0]
    cases = [
        ("NO_GAME", {}),
        ("NOT_A_LOG", {"file": b""}),
        ("NOT_A_LOG", {"file": b"name,score\nAda,200\n"}),
        ("NO_SUCH_GAME", {"file": file_of(log), "file_game": 2}),
        ("TABLE_NOT_FOUND", {"game_id": "nosuchtable"}),
    ]

    for reason, request in cases:
        with pytest.raises(grpc.aio.AioRpcError) as refused:
            await replay(**request)
        assert error_from_rpc(refused.value).reason == reason
