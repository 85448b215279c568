"""The launchers refuse a Python for which the pins have no wheels, and say which ones will do."""

import os
import re
import subprocess
import sys
import tomllib

import pytest

import launch
from tests.program import ROOT

VERSIONS = [f"3.{minor}" for minor in range(launch.OLDEST[1], launch.NEWEST[1] + 1)]


@pytest.mark.parametrize("minor", [10, 15])
def test_another_python_is_refused_before_anything_is_installed(monkeypatch, minor):
    monkeypatch.setattr(launch, "install", pytest.fail)
    with monkeypatch.context() as patch, pytest.raises(SystemExit) as refusal:
        patch.setattr(sys, "version_info", (3, minor, 0))
        launch.main([])
    assert refusal.value.code == f"Social Miner needs Python 3.11 to 3.14, and this is 3.{minor}."


@pytest.mark.skipif(os.name == "nt", reason="a shell script")
def test_run_names_the_range_when_the_only_python_is_too_new(tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.version_info = (3, 15, 0)")
    (tmp_path / "python3").symlink_to(sys.executable)
    environment = {"PATH": str(tmp_path), "PYTHONPATH": str(tmp_path)}
    done = subprocess.run([ROOT / "run"], env=environment, capture_output=True, text=True, check=False)
    assert (done.returncode, "needs Python 3.11 to 3.14" in done.stderr) == (1, True)


def test_an_environment_that_another_python_made_is_not_used(monkeypatch):
    pytest.importorskip("pip")
    monkeypatch.setattr(launch, "PYTHON", ROOT / sys.executable)
    assert launch.has_usable_environment()
    monkeypatch.setattr(launch, "NEWEST", (3, 10))
    assert not launch.has_usable_environment()


def test_every_file_has_the_same_range():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert project["requires-python"] == f">={VERSIONS[0]},<3.{launch.NEWEST[1] + 1}"
    assert f"Python {VERSIONS[0]} to {VERSIONS[-1]}" in (ROOT / "README.md").read_text(encoding="utf-8")
    for name in ("run", "run.cmd", ".ci/wheels"):
        assert sorted(set(re.findall(r"3\.\d\d", (ROOT / name).read_text(encoding="utf-8")))) == VERSIONS
