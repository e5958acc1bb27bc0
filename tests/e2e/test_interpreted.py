"""The engine's tests, pinned events included, pass on its source as they do on its compiled form."""

import shutil
import subprocess
import sys

import pytest

from tests import ROOT
from tests.support import clean_env, cli, invoke


def test_the_engine_under_test_is_compiled():
    assert "(compiled engine)" in invoke("--version").stdout


@pytest.mark.slow
def test_the_engine_passes_its_tests_interpreted(tmp_path):
    shutil.copytree(ROOT / "libs", tmp_path / "libs", ignore=shutil.ignore_patterns("*.so", "*.egg-info"))
    env = {"PYTHONPATH": tmp_path / "libs"}
    assert "(interpreted engine)" in cli("--version", env=env).stdout

    tests = subprocess.run(
        [
            sys.executable,
            "-m",
            "pytest",
            "-q",
            "-p",
            "no:cacheprovider",
            "tests/unit/engine",
            "tests/unit/games",
        ],
        cwd=ROOT,
        env=clean_env(env),
        capture_output=True,
        text=True,
    )

    assert tests.returncode == 0, tests.stdout
