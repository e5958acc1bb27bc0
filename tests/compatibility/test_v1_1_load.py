"""A load test prints what release 1.1's did. If this fails, mend the code: the file never changes."""

import json
from pathlib import Path

import pytest

from tests.compatibility.comparing import keys

LOADS = json.loads((Path(__file__).parent / "v1.1/load.json").read_text("utf-8"))


@pytest.mark.parametrize("outcome", LOADS)
def test_a_load_test_prints_the_same_keys(stack, outcome):
    """Some of the keys are only for the embedded stack."""
    then = LOADS[outcome]

    result = stack.invoke(*then["command"].split(), "--json")

    assert result.returncode == then["exit"], result.stderr
    assert keys(json.loads(result.stdout)) >= keys(then["printed"])
