import re
from concurrent.futures import ThreadPoolExecutor

import grpc
import httpx
import pytest
from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.grpc.trace_exporter import OTLPSpanExporter
from opentelemetry.proto.collector.metrics.v1 import metrics_service_pb2, metrics_service_pb2_grpc
from opentelemetry.proto.collector.trace.v1 import trace_service_pb2, trace_service_pb2_grpc
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor

from flipdeck.client import AsyncClient, new_guest_key
from flipdeck.client.play_stream import PlayStream
from flipdeck.errors import BadInput
from flipdeck.runtime.telemetry.setup import Telemetry
from flipdeck.runtime.telemetry.tracing import sampled_traceparent
from flipdeck.v1.table_service_pb2 import ActRequest
from flipdeck.v1.table_service_pb2_grpc import TableServiceStub
from flipdeck.wire.channels import open_channel
from flipdeck.wire.status import answer_to
from tests import ROOT
from tests.support import eventually
from tests.support.calling import bearer, outcome
from tests.support.metrics import samples, total
from tests.support.small_stack import small_stack

TRACE, SPAN = "4" * 32, "7" * 16
STORED_AND_PROJECTED = [
    ("flipdeck-table", "append FLIPDECK_TABLES"),
    ("flipdeck-stats", "project live"),
    ("flipdeck-stats", "transaction"),
]


class Receiver:
    """An OTLP collector that keeps what it gets."""

    def __init__(self):
        self.spans, self.metrics = [], {}
        self.server = grpc.server(ThreadPoolExecutor(2))
        trace_service_pb2_grpc.add_TraceServiceServicer_to_server(self, self.server)
        metrics_service_pb2_grpc.add_MetricsServiceServicer_to_server(self, self.server)
        self.url = f"http://127.0.0.1:{self.server.add_insecure_port('127.0.0.1:0')}"
        self.server.start()

    def Export(self, request, _context):
        if isinstance(request, metrics_service_pb2.ExportMetricsServiceRequest):
            for source in request.resource_metrics:
                self.metrics |= {m.name: m for scope in source.scope_metrics for m in scope.metrics}
            return metrics_service_pb2.ExportMetricsServiceResponse()
        for source in request.resource_spans:
            [service] = (a.value.string_value for a in source.resource.attributes if a.key == "service.name")
            self.spans += [(service, span) for scope in source.scope_spans for span in scope.spans]
        return trace_service_pb2.ExportTraceServiceResponse()

    def has_chain(self, trace_id, chain):
        """Whether the trace has these spans, each the child of the one before."""
        spans = [(service, span) for service, span in self.spans if span.trace_id.hex() == trace_id]
        parents = {span.parent_span_id for _, span in spans}
        for link in chain:
            parents = {s.span_id for at, s in spans if (at, s.name) == link and s.parent_span_id in parents}
        return bool(parents)


@pytest.fixture(scope="module")
def receiver():
    receiver = Receiver()
    yield receiver
    receiver.server.stop(None).wait()


@pytest.fixture(scope="module")
def watched(receiver, postgres, tmp_path_factory):
    env = {
        "OTEL_EXPORTER_OTLP_ENDPOINT": receiver.url,
        "OTEL_TRACES_SAMPLER": "parentbased_always_on",
        "OTEL_BSP_SCHEDULE_DELAY": "50",
        "OTEL_METRIC_EXPORT_INTERVAL": "250",
    }
    with small_stack(
        tmp_path_factory.mktemp("watched"), postgres, env, ("table", "bot", "stats", "web")
    ) as stack:
        yield stack


@pytest.fixture
def application(receiver, monkeypatch):
    """The tracer of a program that has set up OpenTelemetry. A real global could not be unset."""
    provider = TracerProvider(resource=Resource({"service.name": "app"}))
    provider.add_span_processor(SimpleSpanProcessor(OTLPSpanExporter(receiver.url)))
    monkeypatch.setattr(trace, "get_tracer_provider", lambda: provider)
    yield provider.get_tracer("test")
    provider.shutdown()


@pytest.fixture
async def seat(watched):
    """On turn in a game of Flinch, at a private table with nobody else to move."""
    async with AsyncClient(watched.table) as client:
        host = await client.create_table("Adalberta", game="flinch", seats=2, private=True, turn_seconds=600)
        guest = await client.join_table("Bartholomew", code=host.code)
        await host.refresh()
        if not host.update.HasField("view"):
            await host.start()
        await guest.refresh()
        yield host if host.update.view.legal else guest


async def test_one_trace_follows_a_move_from_the_client_into_postgres(receiver, application, seat):
    with application.start_as_current_span("turn") as turn:
        await seat.act(seat.update.view.legal[0])

    calls = [
        ("app", "turn"),
        ("app", "flipdeck Act"),
        ("flipdeck-table", "flipdeck.v1.TableService/Play act"),
    ]
    eventually(lambda: receiver.has_chain(f"{turn.context.trace_id:032x}", calls + STORED_AND_PROJECTED))


def test_a_move_through_the_web_service_keeps_its_trace(receiver, watched, seat):
    move = {"table_id": seat.table_id, "seat_token": seat.token, "version": seat.update.version}
    httpx.post(
        f"http://{watched.web.removeprefix('http://').rstrip('/')}/api/v1/TableService/Act",
        json=move | {"move": seat.update.view.legal[0]},
        headers={"traceparent": f"00-{TRACE}-{SPAN}-01"},
        trust_env=False,
    ).raise_for_status()

    calls = [
        ("flipdeck-web", "POST /api/v1/TableService/Act"),
        ("flipdeck-table", "flipdeck.v1.TableService/Act"),
    ]
    eventually(lambda: receiver.has_chain(TRACE, calls + STORED_AND_PROJECTED))


async def test_no_span_or_label_holds_a_secret_or_a_card(receiver, application, watched, seat):
    legal = list(seat.update.view.legal)
    with application.start_as_current_span("turn") as turn:
        with pytest.raises(BadInput) as refusal:
            await seat.act("play reserve 1")
        await seat.act(legal[0])
    assert legal[0] in refusal.value.message
    eventually(lambda: receiver.has_chain(f"{turn.context.trace_id:032x}", STORED_AND_PROJECTED))

    spans = [span for _, span in receiver.spans]
    everything = str(spans) + str(samples(watched))
    secrets = [seat.token, seat.code, seat.table_id, "Adalberta", "Bartholomew", *legal]
    assert [secret for secret in secrets if secret in everything] == []
    assert "ILLEGAL_MOVE" in everything
    assert [span.name for span in spans if span.status.code] == []
    # A card is a small number, which no search could find, so only these keys may be there.
    assert not any(span.events or span.links or span.status.message for span in spans)
    assert {attribute.key for span in spans for attribute in span.attributes} == {
        "rpc.system.name",
        "rpc.method",
        "messaging.system",
        "messaging.destination.name",
        "messaging.batch.message_count",
        "db.system.name",
        "flipdeck.refusal",
    }


async def test_a_move_is_counted_once_however_often_it_is_sent(receiver, watched, seat):
    def counts():
        moves = [total(watched, "flipdeck_moves_total", outcome=kind) for kind in ("stored", "refused")]
        return [*moves, total(watched, "flipdeck_calls_total", code="INVALID_ARGUMENT")]

    move = {"table_id": seat.table_id, "seat_token": seat.token, "version": seat.update.version}
    move["move"] = seat.update.view.legal[0]
    before = counts()

    async with open_channel(watched.table) as channel, PlayStream.over(channel) as stream:
        with pytest.raises(BadInput):
            await answer_to(TableServiceStub(channel).Act(ActRequest(**move | {"move": "nonsense"})))
        await stream.act(ActRequest(**move))
        await stream.act(ActRequest(**move))

    assert counts() == [count + 1 for count in before]
    timed = total(watched, "flipdeck_move_duration_seconds_count")
    pushed = receiver.metrics.get
    eventually(lambda: pushed("flipdeck_move_duration_seconds"))
    eventually(lambda: pushed("flipdeck_move_duration_seconds").histogram.data_points[0].count >= timed > 0)
    [point] = pushed("flipdeck_move_duration_seconds").histogram.data_points
    assert sum(point.bucket_counts) == point.count
    assert len(point.bucket_counts) == len(point.explicit_bounds) + 1


async def test_finished_games_are_counted_once_by_source(watched):
    async with AsyncClient(watched.table) as client:
        await client.create_bot_table(game="flip7", seats=3, bot_pace_seconds=0, rules={"target": 20})
        run = await client.start_run(["wildcard"] * 3, 40)
        async for _ in client.watch_run(run.id):
            pass
    assert watched.invoke("rebuild").returncode == 0

    assert total(watched, "flipdeck_games_total", game="flip7", source="arena") == 40
    eventually(lambda: total(watched, "flipdeck_games_total", game="flip7", source="live") == 1, interval=0.2)


def test_every_metric_that_is_named_anywhere_is_served(receiver, watched):
    files = [ROOT / "docs/operate/telemetry.md", *(ROOT / "deploy").rglob("*"), *(ROOT / "k8s").rglob("*")]
    named = {name for f in files if f.is_file() for name in re.findall(r"\bflipdeck_\w+", f.read_text())}
    histogram = "flipdeck_move_duration_seconds"

    def missing():
        served = {sample.name for sample in samples(watched)}
        return {name for name in named if served.isdisjoint({name, name + "_bucket"})}

    assert histogram in named
    eventually(lambda: not missing(), interval=0.2)
    assert {s.name for s in samples(watched) if re.match("flipdeck_(?!move_duration)", s.name)} <= named
    pushed = {re.sub("_(total|bucket|count|sum)$", "", name) for name in named}
    eventually(lambda: pushed <= set(receiver.metrics))


@pytest.mark.parametrize(
    ("variables", "ratio", "follows"),
    [
        ({}, 0.01, True),
        ({"OTEL_TRACES_SAMPLER_ARG": "0.5"}, 0.5, True),
        ({"OTEL_TRACES_SAMPLER": "parentbased_always_off"}, 0, True),
        ({"OTEL_TRACES_SAMPLER": "always_off"}, 0, False),
    ],
)
async def test_the_standard_variables_set_the_sampling(receiver, variables, ratio, follows):
    telemetry = Telemetry("table", "", {"OTEL_EXPORTER_OTLP_TRACES_ENDPOINT": receiver.url} | variables)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", receiver.url)
        telemetry.start()

    with telemetry.tracing.enter("call", f"00-{'5' * 32}-{SPAN}-01"):
        assert (telemetry.tracing.ratio, bool(sampled_traceparent())) == (ratio, follows)
    await telemetry.close()


async def test_no_trace_has_a_credential(receiver, watched):
    key, trace_id = new_guest_key(), "5" * 32
    traced = {"traceparent": f"00-{trace_id}-{SPAN}-01"}
    refused = await outcome(watched.table, "ListGames", bearer(key + "x" * 200, "ada") | traced)
    assert (refused, await outcome(watched.table, "GetMe", bearer(key) | traced)) == ("BAD_CREDENTIAL", "ok")

    eventually(lambda: receiver.has_chain(trace_id, [("flipdeck-table", "flipdeck.v1.PlayerService/GetMe")]))
    assert key not in str(receiver.spans)
