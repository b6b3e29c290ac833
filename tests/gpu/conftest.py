import json
import os
import subprocess
import tempfile
import textwrap

import pytest


@pytest.fixture
def warm():
    """Tests of what a run reports replace this with both values."""
    return False


@pytest.fixture
def variables(warm):
    """Each test has warm servers of its own, at a path that is short enough for a socket."""
    with tempfile.TemporaryDirectory() as folder:
        variables = {**os.environ, "XDG_RUNTIME_DIR": folder, "ACCELRUN_WARM": str(warm)}
        yield variables
        subprocess.run([os.environ["ACCELRUN"], "warm", "stop"], env=variables, check=True)


@pytest.fixture
def accelrun(tmp_path, warm, variables):
    """Runs the binary in an empty folder. The result has the JSON report as `.report`."""

    def run(*args, command=(), status=0, code=None):
        if code is not None:
            (tmp_path / "script.py").write_text(textwrap.dedent(code))
            args = (*args, "script.py")
        words = [
            os.environ["ACCELRUN"],
            *command,
            "--device",
            "gpu",
            "--json",
            "report.json",
            *map(str, args),
        ]
        ran = subprocess.run(words, cwd=tmp_path, env=variables, capture_output=True, text=True, timeout=600)
        assert ran.returncode == status, ran.stdout + ran.stderr
        ran.report = json.loads((tmp_path / "report.json").read_text())
        assert ran.report.get("gpu_report", ran.report).get("warm", warm) == warm, ran.stderr
        totals = ran.report.get("totals", {})
        ran.counts = (totals.get("gpu_calls"), totals.get("cpu_calls"))
        ran.calls = {call["function"]: call for call in ran.report.get("calls", []) if "function" in call}
        print(ran.stdout + ran.stderr)
        return ran

    return run
