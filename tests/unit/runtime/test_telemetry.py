import asyncio
import json
import logging
import os
import subprocess
import sys
from unittest.mock import patch

import grpc
import pytest
import structlog
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from structlog.testing import capture_logs

from flipdeck.client import new_guest_key
from flipdeck.errors import BadInput, Conflict, Unavailable
from flipdeck.eventlog.streams.service_secret import ServiceSecret
from flipdeck.runtime.settings import Settings
from flipdeck.runtime.telemetry.logs import configure_logs
from flipdeck.runtime.telemetry.setup import DEFAULT_RATIO, Telemetry
from flipdeck.runtime.telemetry.tracing import Tracing, passed_on, sampled_traceparent
from tests.support import clean_env, free_address
from tests.support.calling import BACKEND_KEY
from tests.support.login_provider import LoginProvider

TRACE, SPAN = "4" * 32, "7" * 16


def test_an_unsampled_trace_is_passed_on_but_not_stored():
    with Tracing().enter("call", f"00-{TRACE}-{SPAN}-00"):
        assert passed_on([("traceparent", "old")]) == (("traceparent", f"00-{TRACE}-{SPAN}-00"),)
        assert sampled_traceparent() == ""


@pytest.mark.parametrize("header", ["", "x", f"00-{'0' * 32}-{SPAN}-01", f"00-{TRACE}-{SPAN}-01\r\nA: b"])
def test_a_malformed_traceparent_counts_as_none(header):
    with Tracing().enter("call", header):
        assert passed_on() == ()


async def test_a_task_that_outlives_a_call_leaves_its_trace():
    async def later():
        return sampled_traceparent()

    with Tracing().enter("call", f"00-{TRACE}-{SPAN}-01"):
        task = asyncio.create_task(later())

    assert await task == ""


def test_logs_carry_the_trace(capsys, monkeypatch):
    monkeypatch.setattr("logging.root.handlers", [])
    monkeypatch.setattr("logging.root.level", 0)
    configure_logs("table", Settings())
    try:
        with Tracing().enter("call", f"00-{TRACE}-{SPAN}-01"):
            structlog.get_logger().info("hello")
    finally:
        structlog.reset_defaults()

    assert json.loads(capsys.readouterr().err).items() >= {"trace_id": TRACE, "span_id": SPAN}.items()


@pytest.mark.parametrize(
    ("variable", "value", "warns"),
    [
        ("METRICS_EXPORTER", "prometheus", True),
        ("TRACES_EXPORTER", "otlp,zipkin", True),
        ("TRACES_SAMPLER", "parentbased_jaeger_remote", True),
        ("TRACES_SAMPLER_ARG", "endpoint=elsewhere", True),
        ("EXPORTER_OTLP_PROTOCOL", "http/json", True),
        ("EXPORTER_OTLP_COMPRESSION", "zstd", True),
        ("EXPORTER_OTLP_COMPRESSION", "none", False),
        ("METRIC_EXPORT_INTERVAL", "often", True),
        ("SPAN_EVENT_COUNT_LIMIT", "-1", True),
        ("BSP_MAX_QUEUE_SIZE", "100", False),
        ("TRACES_EXPORTER", " OTLP ", False),
    ],
)
async def test_a_standard_variable_stops_no_service(variable, value, warns):
    environ = {"OTEL_EXPORTER_OTLP_ENDPOINT": f"http://{free_address()}", f"OTEL_{variable}": value}
    # Nothing listens there. Without this, each exporter would go on trying for ten seconds.
    environ["OTEL_EXPORTER_OTLP_TIMEOUT"] = "0.01"

    with patch.dict(os.environ, environ), capture_logs() as logs:
        (telemetry := Telemetry("table", "")).start()
        await telemetry.close()

    assert [line["variable"] for line in logs] == [f"OTEL_{variable}"] * warns
    assert telemetry.tracing.tracer and telemetry.tracing.ratio == DEFAULT_RATIO


def relayed(code):
    error = grpc.aio.AbortError()
    error.__context__ = grpc.aio.AioRpcError(code, grpc.aio.Metadata(), grpc.aio.Metadata())
    return error


@pytest.mark.parametrize(
    ("error", "attributes"),
    [
        (BadInput("ILLEGAL_MOVE", ""), {"flipdeck.refusal": "ILLEGAL_MOVE"}),
        (Conflict("STALE_VERSION", ""), {"flipdeck.refusal": "STALE_VERSION"}),
        (relayed(grpc.StatusCode.NOT_FOUND), {"flipdeck.refusal": "NOT_FOUND"}),
        (relayed(grpc.StatusCode.INTERNAL), {"error.type": "INTERNAL"}),
        (Unavailable("LOG_UNAVAILABLE", ""), {"error.type": "LOG_UNAVAILABLE"}),
        (KeyError(), {"error.type": "KeyError"}),
    ],
)
def test_only_a_fault_of_the_server_marks_a_span_as_an_error(error, attributes):
    provider, ended = TracerProvider(), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(ended))

    with pytest.raises(type(error)), Tracing(provider.get_tracer("test"), ratio=1).enter("call", ""):
        raise error

    (span,) = ended.get_finished_spans()
    assert (dict(span.attributes), span.status.is_ok) == (attributes, "error.type" not in attributes)


def test_nothing_loads_telemetry_that_it_does_not_need():
    code = """
import sys, flipdeck.cli.main, flipdeck.client.blocking
print([name for name in sys.modules if name.startswith(("opentelemetry", "prometheus"))])
import flipdeck_table.app
print([name for name in sys.modules if name.startswith("opentelemetry")])
"""

    assert subprocess.check_output([sys.executable, "-c", code], env=clean_env(None), text=True) == "[]\n[]\n"


def test_a_credential_that_a_library_logs_is_cut_out(capsys, monkeypatch):
    secrets = [new_guest_key(), LoginProvider("ES256").token("ada"), BACKEND_KEY]
    secrets.append(ServiceSecret(None, Settings()).value)
    monkeypatch.setattr(logging.root, "handlers", [])
    monkeypatch.setattr(logging.root, "level", logging.root.level)
    monkeypatch.setattr(structlog, "configure", lambda **_: None)
    configure_logs("table", Settings(backend_key=BACKEND_KEY))
    logging.getLogger("library").error("got %s and %s and %s and %s", *secrets)

    assert json.loads(capsys.readouterr().err)["event"] == "got *** and *** and *** and ***"
