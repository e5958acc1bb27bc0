"""The benchmarks run only by hand, so a module that no longer loads would go unnoticed."""

from importlib import import_module

import pytest

from tests import ROOT

MODULES = sorted((ROOT / "benchmarks").glob("[!_]*.py"))


@pytest.mark.parametrize("path", MODULES, ids=lambda path: path.stem)
def test_a_benchmark_loads_and_no_folder_hides_it(path):
    assert import_module(f"benchmarks.{path.stem}").__file__ == str(path)
