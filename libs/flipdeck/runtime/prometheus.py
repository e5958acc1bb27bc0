"""Serves the metrics to Prometheus from a thread, so that a service which is overloaded can still say so."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from prometheus_client import CollectorRegistry, ProcessCollector, start_http_server
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.core import Metric as Family
from prometheus_client.registry import Collector

from flipdeck.errors import Unavailable
from flipdeck.runtime.metrics import Counter, Histogram, Metric
from flipdeck.wire.addresses import split_address


def serve(address: str, metrics: Sequence[Metric]) -> None:
    """Until the process ends."""
    registry = CollectorRegistry()
    registry.register(_Collector(metrics))
    ProcessCollector(registry=registry)
    host, port = split_address(address)
    try:
        start_http_server(port, host, registry)
    except OSError:
        message = f"Cannot listen on {address}: it is in use, or not this machine's. Set --metrics-listen."
        raise Unavailable("CANNOT_LISTEN", message) from None


class _Collector(Collector):
    def __init__(self, metrics: Sequence[Metric]) -> None:
        self._metrics = metrics

    def collect(self) -> Iterator[Family]:
        return map(_family, self._metrics)


def _family(metric: Metric) -> Family:
    if isinstance(metric, Histogram):
        bounds = (*map(str, metric.BOUNDS), "+Inf")
        buckets = list(zip(bounds, accumulate(metric.counts), strict=True))
        return HistogramMetricFamily(metric.name, metric.help, buckets, metric.sum)
    kind = CounterMetricFamily if isinstance(metric, Counter) else GaugeMetricFamily
    family = kind(metric.name, metric.help, labels=metric.labels)
    for labels, value in metric.values.copy().items():
        family.add_metric(labels, value)
    return family
