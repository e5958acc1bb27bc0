"""Whole shares of each kind, played against a model of `table` on a clock that never waits."""

import asyncio
import selectors
import time
from collections import defaultdict
from types import SimpleNamespace

import pytest

from flipdeck.client.play_stream import PlayStream
from flipdeck.errors import BadInput, Exhausted, Forbidden, NotFound
from flipdeck.loadtest.clients.batched import BatchedPlayer
from flipdeck.loadtest.clients.connections import Connections
from flipdeck.loadtest.clients.people import PeoplePlayer
from flipdeck.loadtest.measuring.recorder import MetricsRecorder
from flipdeck.loadtest.measuring.totals import ReportTotals
from flipdeck.loadtest.plan import checked, has_people
from flipdeck.loadtest.report.summary import progress_line
from flipdeck.loadtest.results import Limits, failures_of, results_of
from flipdeck.v1 import table_service_pb2 as api
from flipdeck.v1.audit_service_pb2 import AuditLoadResponse
from flipdeck.v1.load_log_pb2 import LoadRecord
from flipdeck.v1.load_service_pb2 import Load, LoadPlan
from flipdeck.v1.table_pb2 import PHASE_ABANDONED, PHASE_PLAYING, Update
from flipdeck.wire.status import refusal_for

SECONDS, RAMP = 10, 1
END = RAMP + SECONDS
FULL = Exhausted("LOG_FULL", "Full.")
KINDS = {
    "flat out": {},
    "at a rate": {"rate": 40},
    "apps": {"clients": "LOAD_CLIENTS_APPS", "think_seconds": 0.05, "people": 4},
    "apps that do not think": {"clients": "LOAD_CLIENTS_APPS", "think_seconds": 0, "people": 4},
    "browsers with bots": {"clients": "LOAD_CLIENTS_BROWSERS", "think_seconds": 1, "people": 2},
}


class Skipping(selectors.DefaultSelector):
    """Moves its clock on, where it would have waited."""

    now = 0.0

    def select(self, timeout=None):
        self.now += timeout
        return []


class Model:
    """Games that never end, in which the seats take turns. `trouble` may delay a command, or refuse it."""

    def __init__(self, people, think, trouble, move_seconds):
        self.people, self.think, self.trouble, self.move_seconds = people, think, trouble, move_seconds
        self.versions, self.seats, self.watches = {}, defaultdict(list), defaultdict(list)
        self.closed, self.tasks, self.commands = set(), set(), []

    def stream(self):
        return PlayStream(lambda: ModelCall(self))

    def spawn(self, work):
        self.tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self.tasks.remove)

    def update(self, table_id, seat):
        version, is_closed = self.versions[table_id], table_id in self.closed
        update = Update(version=version, events=[] if is_closed else [{}])
        update.table.id, update.table.phase = table_id, PHASE_ABANDONED if is_closed else PHASE_PLAYING
        update.view.turn = version % 4 + 1
        if not is_closed and (seat == update.view.turn or not self.people):
            update.view.legal.append("hit")
        return update

    async def answer(self, call, command):
        self.commands.append(command)
        if (kind := command.WhichOneof("command")) == "unwatch":
            return
        request, result = getattr(command, kind), api.PlayResult(tag=command.tag)
        table_id = request.load_table_id if kind == "create" else request.table_id
        await asyncio.sleep(self.move_seconds if kind == "act" else 0.03)
        error = await self.trouble(kind, table_id)
        if error or (kind != "create" and table_id not in self.versions):
            result.refusal.CopyFrom(refusal_for(error or NotFound("TABLE_NOT_FOUND", "None.")))
            call.put(result)
            return
        if kind == "create":
            self.versions[table_id] = 4
        elif kind == "join":
            self.seats[table_id].append(command.credential.authorization)
            result.grant.seat = len(self.seats[table_id])
        elif kind == "watch":
            seat = self.seats[table_id].index(command.credential.authorization) + 1
            self.watches[table_id].append((call, command.tag, seat))
        elif kind in ("act", "cancel", "leave"):
            self.closed |= set() if kind == "act" else {table_id}
            self.commit(table_id)
        result.update.CopyFrom(self.update(table_id, seat if kind == "watch" else 0))
        call.put(result)

    def commit(self, table_id):
        self.versions[table_id] += 1
        if news := [(call, tag, self.update(table_id, seat)) for call, tag, seat in self.watches[table_id]]:
            self.spawn(self.tell(table_id, news))
        if self.people and self.versions[table_id] % 4 >= self.people:
            self.spawn(self.move_a_bot(table_id))

    async def tell(self, table_id, news):
        await self.trouble("update", table_id)
        for call, tag, update in news:
            call.put(api.PlayResult(tag=tag, update=update))
            if update.table.phase == PHASE_ABANDONED:
                call.put(api.PlayResult(tag=tag, status=api.WatchStatus(ended=True)))

    async def move_a_bot(self, table_id):
        await asyncio.sleep(self.think + 0.01)
        if not await self.trouble("bot", table_id) and table_id not in self.closed:
            self.commit(table_id)


class ModelCall:
    def __init__(self, model):
        self.model, self.responses = model, asyncio.Queue()
        self.read = self.responses.get
        model.spawn(self.send_heartbeats())

    def put(self, *results):
        self.responses.put_nowait(api.PlayResponse(results=results))

    async def send_heartbeats(self):
        while True:
            await asyncio.sleep(5)
            self.put()

    async def write(self, request):
        for command in request.commands:
            self.model.spawn(self.model.answer(self, command))

    def cancel(self):
        pass


async def no_trouble(kind, table_id):
    return None


def frozen(start, end, kinds=None):
    async def trouble(kind, table_id):
        if start <= time.time() < end and (not kinds or kind in kinds):
            await asyncio.sleep(end - time.time())

    return trouble


def refusing(error, start, kinds, table=""):
    async def trouble(kind, table_id):
        return error if time.time() >= start and kind in kinds and table in table_id else None

    return trouble


@pytest.fixture
def play(monkeypatch):
    clock = Skipping()
    monkeypatch.setattr(time, "time", lambda: clock.now)
    monkeypatch.setattr("random.uniform", lambda low, high: (low + high) / 2)

    async def play_share(plan, trouble, move_seconds):
        record, totals, lines = LoadRecord(load=Load(id="test", plan=plan)), ReportTotals(), {}
        model = Model(plan.people, plan.think_seconds, trouble, move_seconds)

        async def store(load_id, report, report_id):
            report.finished_shares[:] = range(plan.tables) if report.finished_shares else []
            totals.add(report)

        async def none_audited(slot):
            return 0

        async def move_for(*_, **__):
            return "hit"

        metrics = MetricsRecorder(SimpleNamespace(report=store), record, "worker", 0)
        player = (record, metrics, SimpleNamespace(move_for=move_for), none_audited, model.stream())
        player = (
            PeoplePlayer(*player, Connections(100, lambda _: model.stream))
            if has_people(plan)
            else BatchedPlayer(*player)
        )
        playing = asyncio.gather(*map(player.keep_playing, range(plan.tables)))
        while not (await asyncio.wait([playing], timeout=0.5))[0]:
            player.follow(metrics.timetable)
            await metrics.report()
            lines[round(clock.now, 1)] = progress_line(totals.response(record), None)
        playing.result()
        await metrics.report(is_last=True)
        seen = totals.response(record)
        results = results_of(seen, AuditLoadResponse(acknowledged=seen.acknowledged), [], kept=False)
        return results | {"lines": lines, "commands": model.commands}

    def run(kind, trouble=no_trouble, move_seconds=0.03, **shape):
        loop = asyncio.SelectorEventLoop(clock)
        loop.time = lambda: clock.now
        shape = shape or {"tables": 2, "seconds": SECONDS}
        plan = checked(LoadPlan(ramp_seconds=RAMP, **KINDS[kind] | shape))
        with asyncio.Runner(loop_factory=lambda: loop) as runner:
            return runner.run(play_share(plan, trouble, move_seconds))

    return run


def assert_both_p99s_show(results, least_ms):
    assert results["p99_ms"] > least_ms
    assert not results["people"] or results["seen_p99_ms"] > least_ms
    failures = failures_of(results, Limits(max_p99_ms=500, max_errors=10**6))
    assert sum("a p99 of" in failure for failure in failures) == (2 if results["people"] else 1)


@pytest.mark.parametrize("kind", KINDS)
def test_a_server_that_keeps_up_passes_with_its_true_latency(play, kind):
    results = play(kind)

    assert failures_of(results, Limits(max_p99_ms=500)) == []
    assert (results["p50_ms"], results["p99_ms"]) == pytest.approx((30, 30), rel=0.05)
    assert results["held_up_moves"] <= results["tables_at_once"]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "trouble",
    [
        pytest.param(frozen(END - 5, END + 0.2), id="frozen at the end"),
        pytest.param(frozen(RAMP + 2, RAMP + 7), id="frozen in the middle"),
        pytest.param(frozen(RAMP - 0.1, RAMP + 5), id="frozen since the ramp"),
        pytest.param(refusing(FULL, END - 5, ("act", "bot")), id="full at the end"),
        pytest.param(refusing(FULL, 0, ("create",), table="test-1-"), id="a table cannot open"),
        pytest.param(refusing(Forbidden("NO", "No."), 4, ("act",), table="test-1-"), id="refused for good"),
    ],
)
def test_a_stall_breaks_a_limit_on_the_p99(play, kind, trouble):
    assert_both_p99s_show(play(kind, trouble), 3_500)


def test_a_stall_of_the_bots_alone_does_too(play):
    assert_both_p99s_show(play("browsers with bots", frozen(END - 7, END + 60, kinds=("bot",))), 3_500)


def test_a_move_that_is_acknowledged_and_never_seen_is_timed(play):
    results = play("apps", frozen(END - 0.5, END + 60, kinds=("update",)))

    assert (results["max_ms"] < 35, results["seen_max_ms"] > 5_000) == (True, True)


def test_at_a_fixed_rate_every_move_that_was_due_is_made_or_held_up(play):
    results = play("at a rate", refusing(FULL, END - 5, ("act",)))

    assert (results["moves"], results["held_up_moves"]) == pytest.approx((200, 200), abs=2)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("since", "said"), [(RAMP - 0.1, "no move was"), (RAMP + 2, "that were due were made")]
)
def test_a_test_in_which_little_or_nothing_moved_fails_with_no_limits(play, kind, since, said):
    (failure,) = failures_of(play(kind, frozen(since, END + 0.2)), Limits())

    assert said in failure


def test_one_error_fails_a_test_unless_it_is_allowed(play):
    refusals = [Exhausted("OVERLOADED", "Busy.", retry_seconds=0.01)]

    async def trouble(kind, table_id):
        return refusals.pop() if refusals and kind == "act" else None

    results = play("apps", trouble)

    assert failures_of(results, Limits()) == ["1 errors is above 0, the --max-errors."]
    assert failures_of(results, Limits(max_errors=1)) == []


def test_progress_shows_the_last_interval(play):
    lines = play("at a rate", frozen(END - 5, END + 0.2))["lines"]

    assert lines[5.0].startswith("4 of 10 s: 40 moves a second and p99 3")
    assert (
        lines[9.0]
        == "8 of 10 s: 0 moves a second and p99 not known in the last 1 s, 0 errors in all, lag not known"
    )


@pytest.mark.parametrize(("kind", "is_on_the_site"), [("apps", False), ("browsers with bots", True)])
def test_people_send_what_their_real_clients_do(play, kind, is_on_the_site):
    commands = play(kind)["commands"]
    watches = [command for command in commands if command.HasField("watch")]
    moves = [command for command in commands if command.HasField("act")]

    assert {(each.watch.frames, each.watch.presence) for each in watches} == {(is_on_the_site,) * 2}
    assert {(each.watch_tag, each.credential.authorization) for each in moves} == {
        (each.tag, each.credential.authorization) for each in watches
    }


@pytest.mark.parametrize("kind", ["flat out", "at a rate"])
def test_a_table_plays_on_when_the_same_worker_has_already_made_another_move_there(play, kind):
    refusals = [BadInput("COMMAND_ID_REUSED", "Used.")]

    async def trouble(command, _table_id):
        return refusals.pop() if refusals and command == "act" and time.time() > 3 else None

    results = play(kind, trouble)

    assert results["errors_by_reason"] == {"COMMAND_ID_REUSED": 1}
    assert sum(command.HasField("leave") for command in results["commands"]) == 2
    assert results["max_ms"] < 500


# Level, a spike, a pause, a ramp up and a ramp down.
STAGES = [
    {"seconds": seconds, "tables": tables}
    for seconds, tables in [(0, 1), (20, 1), (0, 4), (20, 4), (0, 0), (20, 0), (20, 4), (20, 0)]
]


@pytest.fixture
def play_stages(play):
    """The stages are long, so the moves are slower than in the other tests, and fewer."""

    def run(kind, trouble=no_trouble):
        rate = {"rate": 8} if kind == "at a rate" else {}
        return play(kind, trouble, move_seconds=0.3, stages=STAGES, **rate)

    return run


@pytest.mark.parametrize("kind", KINDS)
def test_each_stage_has_the_load_that_was_planned_for_it(play_stages, kind):
    results = play_stages(kind)
    stages = results["stages"]
    rates = [stage["moves_per_second"] for stage in stages]

    assert [rate / rates[0] for rate in rates] == pytest.approx([1, 4, 0, 2, 2], rel=0.15, abs=0.1)
    assert [stage["p99_ms"] for stage in stages] == pytest.approx([300, 300, None, 300, 300], abs=70)
    assert sum(stage["moves"] for stage in stages) == results["moves"]
    assert failures_of(results, Limits(max_p99_ms=500)) == []
    kinds = [command.WhichOneof("command") for command in results["commands"]]
    assert kinds.count("create") == kinds.count("leave") + kinds.count("cancel") == 8
    assert "stage 2 of 5, 4 tables" in results["lines"][RAMP + 30]


def test_a_rate_is_for_the_most_tables(play):
    results = play("at a rate", stages=STAGES)

    for key in ("offered_per_second", "moves_per_second"):
        assert [stage[key] for stage in results["stages"]] == pytest.approx([10, 40, 0, 20, 20], abs=0.3)
        assert results[key] == pytest.approx(18, abs=0.3)


@pytest.mark.parametrize("kind", KINDS)
def test_a_stall_counts_in_its_own_stage_and_not_once_its_tables_should_have_closed(play_stages, kind):
    results = play_stages(kind, frozen(RAMP + 35, RAMP + 45))
    level, spike, pause, up, _ = results["stages"]

    # A wait for a bot ends when the table is taken away, five seconds into the stall.
    assert (spike["p99_ms"] > 3_500, spike["held_up_moves"] > 0) == (True, True)
    assert (pause["held_up_moves"], pause["p99_ms"]) == (0, None)
    assert max(level["p99_ms"], up["p99_ms"]) < 370
    assert any(each.startswith("in stage 2, a p99") for each in failures_of(results, Limits(max_p99_ms=500)))


def test_errors_count_in_their_own_stage(play_stages):
    refusals = [Exhausted("OVERLOADED", "Busy.", retry_seconds=0.01)] * 3

    async def trouble(kind, table_id):
        return refusals.pop() if refusals and time.time() > RAMP + 25 else None

    assert [stage["errors"] for stage in play_stages("apps", trouble)["stages"]] == [0, 3, 0, 0, 0]


@pytest.mark.parametrize("kind", ["flat out", "apps"])
def test_only_the_games_at_the_very_end_are_finished(play, kind):
    stages = [{"seconds": 2, "tables": 2}, {"seconds": 0, "tables": 0}, {"seconds": 2, "tables": 0}]
    commands = play(kind, stages=stages, finish=True)["commands"]

    assert sum(command.WhichOneof("command") in ("leave", "cancel") for command in commands) == 2
