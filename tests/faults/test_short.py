import subprocess
import sys

import pytest

from tests.program import ROOT
from tests.servers import program


@pytest.mark.processes
@pytest.mark.parametrize("setup", ["single", "distributed"])
def test_a_round_of_faults_changes_nothing(setup):
    if setup == "distributed":
        program("initdb"), program("redis-server")
    command = [sys.executable, "-m", "tests.faults", setup, "--faults", "4", "--rows", "2200"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=600)
    assert "4 faults in" in done.stdout, done.stdout + done.stderr
