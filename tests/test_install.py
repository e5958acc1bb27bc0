"""Installs Flipdeck as a user would, outside the checkout. Slow, so only `make check-install` runs it."""

import json
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from flipdeck_web.pages import STATIC
from tests.support import Stack, clean_env

pytestmark = [pytest.mark.install, pytest.mark.timeout(900)]

ROOT = Path(__file__).parent.parent


def run(*command, cwd):
    result = subprocess.run(command, cwd=cwd, env=clean_env(), capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def wheel(pip, folder):
    # Built from a clone, so that no ignored or uncommitted file can make it work.
    run("git", "clone", ROOT, "clone", cwd=folder)
    run(pip, "wheel", "--no-deps", "--wheel-dir", "dist", "./clone", cwd=folder)
    (built,) = folder.glob("dist/*.whl")
    return built


def git_url(pip, folder):
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_a_clean_install_plays_an_arena_run_and_serves_the_site(tmp_path, source):
    run(sys.executable, "-m", "venv", "venv", cwd=tmp_path)
    pip, flipdeck = tmp_path / "venv/bin/pip", tmp_path / "venv/bin/flipdeck"

    run(pip, "install", source(pip, tmp_path), cwd=tmp_path)

    assert "(compiled engine)" in run(flipdeck, "--version", cwd=tmp_path)
    results = json.loads(run(flipdeck, "arena", "--games", "2000", "--data", "data", "--json", cwd=tmp_path))
    assert results["games"] == 2000

    stack = Stack(tmp_path / "data", flipdeck=[flipdeck], cwd=tmp_path)
    try:
        site = stack.wait_until_ready().web
        shipped = [path.relative_to(STATIC).as_posix() for path in STATIC.rglob("*") if path.is_file()]
        for path in ("", "api/v1/rules/flinch", *(f"static/{name}" for name in shipped)):
            httpx.get(f"{site}/{path}", trust_env=False).raise_for_status()
    finally:
        stack.stop()
