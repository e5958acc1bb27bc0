"""What `make check-deploy` runs: the checks that need kustomize, Compose or Kubernetes' schemas."""

import json
import os
import subprocess

import pytest

from tests.deploy.deployments import K8S, OVERLAYS, ROOT, SECRETS, built, from_manifests, of_kind, with_keda
from tests.deploy.rehearsal import Rehearsal, new_database, play_through, run_load_job


def schema_faults(objects):
    command = [ROOT / ".tools/schemas/bin/python", ROOT / "tests/deploy/schemas.py"]
    return json.loads(subprocess.check_output(command, input=json.dumps(objects), text=True))


def compose_config(secrets):
    command = ["docker-compose", "--env-file", os.devnull, "--profile", "observe", "config", "--services"]
    env = {"PATH": os.environ["PATH"], **secrets}
    return subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True, timeout=60)


def test_compose_accepts_its_file():
    result = compose_config(SECRETS)

    assert (result.returncode, result.stderr) == (0, "")
    assert {"table", "grafana"} < set(result.stdout.split())


def test_compose_will_not_start_without_secrets():
    result = compose_config({})

    assert result.returncode != 0
    assert "run make secrets" in result.stderr


@pytest.mark.parametrize("overlay", OVERLAYS)
def test_an_overlay_fits_the_schemas_with_and_without_keda(overlay, tmp_path):
    plain, scaled = built(K8S / "overlays" / overlay), built(with_keda(overlay, tmp_path))

    assert schema_faults(plain + [found for found in scaled if found not in plain]) == []
    assert of_kind(scaled, "Secret") == {}
    assert {found["metadata"].get("namespace", "flipdeck") for found in scaled} == {"flipdeck"}
    assert list(of_kind(scaled, "ScaledObject")) == ["bot"]
    assert "replicas" not in of_kind(scaled, "Deployment")["bot"]["spec"]


def test_the_load_job_fits_the_schemas():
    assert schema_faults(built(K8S / "load")) == []


def test_the_schemas_catch_a_misspelt_field(tmp_path):
    objects = built(with_keda("trial", tmp_path))
    spoilt = [of_kind(objects, kind)["bot"] for kind in ("Deployment", "ScaledObject")]
    for found in spoilt:
        found["spec"]["replicaz"] = 2

    assert ["replicaz" in fault for fault in schema_faults(spoilt)] == [True, True]


def test_production_plays_on_its_three_nats_servers(stack, tmp_path):
    containers = from_manifests(built(K8S / "overlays/production") + built(K8S / "load"))
    assert [c.name for c in containers if "nats" in c.hosts] == ["nats-0", "nats-1", "nats-2"]

    with Rehearsal(containers, tmp_path, new_database(stack)).running() as rehearsal:
        play_through(rehearsal)
        run_load_job(rehearsal)
