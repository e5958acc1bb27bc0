import random
from collections import Counter

import pytest

from flipdeck.loadtest.measuring.recorder import bucket_of, quantile_ms
from flipdeck.loadtest.measuring.totals import ReportTotals
from flipdeck.v1.load_log_pb2 import LoadRecord, LoadReport


def test_latencies_are_kept_to_one_percent():
    buckets = {bucket_of(0.002): 98, bucket_of(0.05): 1, bucket_of(3): 1}

    assert [quantile_ms(buckets, share) for share in (0.5, 0.99, 1)] == pytest.approx([2, 50, 3000], rel=0.01)


def test_saved_totals_give_the_same_figures_in_far_less_room():
    rng, totals = random.Random(1), ReportTotals()
    record = LoadRecord(
        load={"plan": {"tables": 1, "seconds": 300, "stages": [{"seconds": 300, "tables": 1}]}}
    )
    buckets = [bucket_of(rng.lognormvariate(-5, 1)) for _ in range(3000)]
    for number in range(300):
        latencies = Counter(rng.choices(buckets, k=300))
        counts = {"moves": 300, "latencies": latencies, "seen_latencies": latencies}
        parts = {"intervals": {number: counts}, "stages": {0: counts | {"errors": 1}}, "errors": {"A": 1}}
        totals.add(LoadReport(worker="w", finished_shares=[0], held_up_moves=1, **counts, **parts))

    saved = totals.saved()

    assert ReportTotals(saved).response(record) == totals.response(record)
    assert (saved.ByteSize() < 100_000, len(totals.response(record).timeline)) == (True, 300)
