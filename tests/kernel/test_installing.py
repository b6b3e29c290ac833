"""A project that has no RAPIDS yet. USERS_PYTHON has ipykernel and pandas, and no pip."""

import json
import os
import re
import subprocess
from pathlib import Path

from conftest import accelrun

PYTHON = os.environ["USERS_PYTHON"]


def test_with_no_gpu_it_says_so_once_and_installs_rapids_when_one_appears(notebook, monkeypatch, tmp_path):
    gpu = os.environ["CUDA_VISIBLE_DEVICES"]
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    installed = accelrun("kernel", "install", "--python", PYTHON, "--accel", "cudf", "--skip-cuda-check")
    assert 'the kernel "Python (accelrun)" is ready' in installed.stderr
    book = notebook("accelrun")
    assert book.run("1", store_history=False).text == ""
    assert "this kernel runs on the CPU" in book.run("import pandas, time").text
    assert book.run("time.sleep(1.1)")[:3] == ("", {}, [])
    assert "did not use a GPU" in book.run("%%accelrun --verify\n1").reports[0]["text/plain"]
    assert book.run("%load_ext accelrun").error is None

    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", gpu)
    book = notebook("accelrun")
    first = book.run("import pandas as pd, sys")
    assert first.error is None and re.search(r"\[\d+s\].*installed \d+ packages", first.text, re.S), first
    is_accelerated = "hasattr(pd.DataFrame, '_fsproxy_slow'), sys.executable == " + repr(PYTHON)
    assert book.value(is_accelerated) == "(True, True)"
    child = book.run("!{sys.executable} -c 'import cudf; print(cudf.__name__ * 2)'")
    assert "cudfcudf" in child.text
    book.restart()
    assert "install" not in book.run("import pandas as pd, sys").text
    assert book.value(is_accelerated) == "(True, False)"
    assert accelrun("env", "remove", "--all").returncode != 0

    assert book.run("%pip install -q inflection").error is None
    assert book.value("import inflection; inflection.pluralize('cell')") == "'cells'"
    subprocess.run([PYTHON, "-c", "import inflection"], check=True)
    folder = Path(
        json.loads(book.value("print(end=''); __import__('os').environ['_ACCELRUN_RUN']")[1:-1])["folder"]
    )
    book.manager.restart_kernel(now=True)
    book.client.wait_for_ready(120)
    assert "install" not in book.run("import pandas").text and not folder.exists()


def test_the_extension_lays_rapids_over_a_running_kernel(notebook, wheel, monkeypatch):
    monkeypatch.setenv("ACCELRUN_ACCEL", "cudf")
    monkeypatch.setenv("ACCELRUN_CUDA", "cu11")
    book = notebook("plain", PYTHON)
    refused = book.run("%load_ext accelrun")
    assert "could not be made ready" in refused.error and "error:" in refused.text
    book.run("del __import__('os').environ['ACCELRUN_CUDA']")
    assert book.run("%load_ext accelrun").error is None
    assert book.value("import pandas as pd; hasattr(pd.DataFrame, '_fsproxy_slow')") == "True"
