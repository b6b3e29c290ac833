"""Drives real kernels through jupyter_client. ACCELRUN names the binary, and this Python has RAPIDS."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from jupyter_client.manager import KernelManager

PROJECT = Path(__file__).resolve().parents[2]
ACCELRUN = os.environ["ACCELRUN"]


class Outputs(NamedTuple):
    """What a cell has shown."""

    text: str
    #: Its last value, and each report, by their forms.
    value: dict
    reports: list
    error: str | None


class Notebook:
    def __init__(self, name, folder):
        self.manager = KernelManager(kernel_name=name)
        self.manager.start_kernel(cwd=str(folder))
        self.client = self.manager.client()
        self.client.start_channels()
        self.client.wait_for_ready(120)

    def run(self, source, when_it_prints=lambda: None, **options):
        text, value, reports = [], {}, []

        def take(message):
            content = message["content"]
            if message["msg_type"] == "stream":
                text.append(content["text"])
                when_it_prints()
            elif message["msg_type"] == "execute_result":
                value.update(content["data"])
            elif message["msg_type"] == "display_data" and "text/html" in content["data"]:
                reports.append(content["data"])
            elif message["msg_type"] == "display_data":
                text.append(content["data"]["text/plain"])

        options = {"output_hook": take, "timeout": 900, "stop_on_error": False, **options}
        reply = self.client.execute_interactive(source, **options)["content"]
        error = f"{reply['ename']}: {reply['evalue']}" if reply["status"] == "error" else None
        return Outputs("".join(text), value, reports, error)

    def value(self, source):
        outputs = self.run(source)
        assert outputs.error is None, outputs
        return outputs.value["text/plain"]

    def restart(self):
        self.manager.restart_kernel()
        self.client.wait_for_ready(120)


def accelrun(*words):
    return subprocess.run([ACCELRUN, *words], capture_output=True, text=True)


@pytest.fixture
def notebook(tmp_path, monkeypatch):
    """Opens a notebook. The kernel `accelrun` has to be installed first, and `plain` is Python's own."""
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    monkeypatch.chdir(tmp_path)
    opened = []

    def open_with(name, python=sys.executable):
        if name == "plain":
            subprocess.run([python, "-m", "ipykernel", "install", "--user", "--name", name], check=True)
        opened.append(Notebook(name, tmp_path))
        return opened[-1]

    yield open_with
    for each in opened:
        each.client.stop_channels()
        each.manager.shutdown_kernel()


@pytest.fixture
def wheel(tmp_path, monkeypatch):
    """Lays out the wheel's files. `tests/packaging` loads the extension from a real one."""
    site = tmp_path / "wheel"
    shutil.copytree(PROJECT / "python", site)
    (site / "bin").mkdir()
    (site / "bin/accelrun").symlink_to(ACCELRUN)
    (site / "accelrun-0.dist-info").mkdir()
    (site / "accelrun-0.dist-info/METADATA").write_text("Name: accelrun\nVersion: 0\n")
    (site / "accelrun-0.dist-info/RECORD").write_text("bin/accelrun,,\n")
    monkeypatch.setenv("PYTHONPATH", str(site))


@pytest.fixture(params=["kernel", "extension"])
def accelerated(request, notebook, wheel):
    if request.param == "kernel":
        installed = accelrun("kernel", "install", "--python", sys.executable)
        assert installed.returncode == 0, installed.stderr
        return notebook("accelrun")
    plain = notebook("plain")
    assert plain.run("%load_ext accelrun").error is None
    return plain
