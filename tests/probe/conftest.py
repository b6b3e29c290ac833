import json
import os
import struct
import subprocess
import sys
from pathlib import Path

import pytest

PROBE = Path(__file__).resolve().parents[2] / "src/probe"
sys.path.append(str(PROBE))

from _accelrun.record import calls, journal, sites  # noqa: E402
from _accelrun.runtime import config  # noqa: E402


class Run:
    """A run's folder, read as `profile::journal` reads it."""

    def __init__(self, folder):
        self.folder = folder

    def configure(self, **settings):
        config.load(json.dumps({"accelerators": [], "folder": str(self.folder), **settings}))
        sites.forget_files()

    def records(self, kind):
        found = []
        for path in self.folder.glob("*.journal"):
            content = path.read_bytes()
            for start in range(0, len(content), journal.CHUNK):
                rest = content[start : start + journal.CHUNK]
                while len(rest) >= 24 and (length := struct.unpack_from("<Q", rest)[0]):
                    count, seconds = struct.unpack_from("dd", rest, 8)
                    found.append({**json.loads(rest[24 : 24 + length]), "count": count, "seconds": seconds})
                    rest = rest[24 + length + -length % 8 :]
        return [record for record in found if record["kind"] == kind]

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
    calls.start(is_main=True)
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
