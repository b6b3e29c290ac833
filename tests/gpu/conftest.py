import json
import os
import subprocess
import textwrap

import pytest


@pytest.fixture
def accelrun(tmp_path):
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
        ran = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, timeout=600)
        assert ran.returncode == status, ran.stdout + ran.stderr
        ran.report = json.loads((tmp_path / "report.json").read_text())
        totals = ran.report.get("totals", {})
        ran.counts = (totals.get("gpu_calls"), totals.get("cpu_calls"))
        ran.calls = {call["function"]: call for call in ran.report.get("calls", []) if "function" in call}
        print(ran.stdout + ran.stderr)
        return ran

    return run
