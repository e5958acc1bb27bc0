"""The commands and settings of the Compose file and the manifests make a stack that works."""

import pytest

from tests.deploy.deployments import K8S, ROOT, compose_services, from_compose, from_manifests, unbuilt
from tests.deploy.rehearsal import Rehearsal, new_database, play_through, run_load_job
from tests.support import free_address, refusal


def test_the_services_of_the_compose_file_play(stack, tmp_path):
    with Rehearsal(from_compose(), tmp_path, new_database(stack)).running() as rehearsal:
        play_through(rehearsal)


def test_the_services_of_the_manifests_play_and_pass_the_load_job(stack, tmp_path):
    containers = from_manifests(unbuilt(K8S / "base") + unbuilt(K8S / "load"))

    with Rehearsal(containers, tmp_path, new_database(stack)).running() as rehearsal:
        play_through(rehearsal)
        run_load_job(rehearsal)


def test_compose_publishes_only_on_loopback_and_mounts_only_what_exists():
    services = compose_services().values()
    ports = [port for service in services for port in service.get("ports", [])]
    sources = [volume.split(":")[0] for service in services for volume in service.get("volumes", [])]

    assert {port.split(":")[0] for port in ports} == {"127.0.0.1"}
    assert [path for path in sources if path.startswith("./") and not (ROOT / path).is_file()] == []


@pytest.mark.parametrize("scheme", ["", "http://"])
def test_health_fails_where_nothing_serves(cli, scheme):
    result = cli("health", scheme + free_address())

    assert (result.returncode, result.stdout) == (1, "not serving\n")


def test_health_refuses_what_is_not_an_address(cli):
    assert "HOST:PORT" in refusal(cli("health", "table"))
