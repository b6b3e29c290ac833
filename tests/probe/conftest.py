import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
import tomli

PROJECT = Path(__file__).resolve().parents[2]
PROBE = PROJECT / "src/probe"
sys.path.append(str(PROBE))

from _accelrun import start  # noqa: E402
from _accelrun.record import calls, sites, snapshot  # noqa: E402

ROWS = tomli.loads((PROJECT / "src/config/accelerators.toml").read_text())["accelerator"]
UNSET = {"package": None, "launcher": None, "loads_first": False, "optional": False}
ROWS = {row["name"]: {**UNSET, **row} for row in ROWS}


class Run:
    """A run's folder."""

    def __init__(self, folder):
        self.folder = folder

    def settings(self, accelerators=(), **changes):
        rows = [ROWS[name] for name in accelerators]
        return json.dumps({"accelerators": rows, "folder": str(self.folder), "profile": True, **changes})

    def configure(self, **settings):
        start.configure(self.settings(**settings))
        sites.forget_files()

    def records(self, kind):
        return [record for record in snapshot.take() if record["kind"] == kind]

    def calls(self, *fields):
        """These fields of each kind of call that has been counted."""
        return [tuple(record[name] for name in fields) for record in self.records("call")]

    def texts(self, kind):
        return [record["text"] for record in self.records(kind)]

    def is_intact(self):
        return (self.folder / "intact").exists()


@pytest.fixture(autouse=True)
def run(tmp_path_factory):
    """Makes this process the main one of a new run."""
    run = Run(tmp_path_factory.mktemp("run"))
    (run.folder / "intact").touch()
    run.configure()
    calls.start_new_journal()
    calls.make_main()
    calls.begin()
    return run


@pytest.fixture
def python(tmp_path):
    """Runs a new interpreter in `tmp_path`, with the probe on its PYTHONPATH."""

    def start(*words, stdin="", **variables):
        return subprocess.run(
            [sys.executable, *words],
            cwd=tmp_path,
            env={**os.environ, "PYTHONPATH": str(PROBE), **variables},
            input=stdin,
            capture_output=True,
            text=True,
        )

    return start


@pytest.fixture
def probed(run, python, tmp_path):
    """Runs a script as the main process of a run with these settings, and returns its output."""

    def start(script, *words, **settings):
        (tmp_path / "s.py").write_text(textwrap.dedent(script))
        variables = {"_ACCELRUN_RUN": run.settings(**settings), "_ACCELRUN_MAIN": "1", "OMP_NUM_THREADS": "1"}
        ran = python(str(PROBE / "entry.py"), "--", *words, "s.py", **variables)
        assert (ran.returncode, run.texts("incomplete")) == (0, []), ran.stderr
        return ran.stdout

    return start
