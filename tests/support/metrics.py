"""Reads what a stack's services serve to Prometheus."""

import httpx
from prometheus_client.parser import text_string_to_metric_families


def samples(stack, *replicas):
    """Of the replicas with these names, or else of all."""
    # With no certificates to load, which takes longer than the requests.
    with httpx.Client(trust_env=False, verify=False) as http:
        pages = [http.get(f"http://{stack.metrics[name]}/metrics") for name in replicas or stack.metrics]
    families = [family for page in pages for family in text_string_to_metric_families(page.text)]
    return [sample for family in families for sample in family.samples]


def total(stack, name, **labels):
    return sum_of(samples(stack), name, **labels)


def sum_of(found, name, **labels):
    return sum(s.value for s in found if s.name == name and labels.items() <= s.labels.items())
