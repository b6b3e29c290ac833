"""Every example runs, and does on the GPU what it says."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize("script", sorted(EXAMPLES.glob("benchmarks/*.py")), ids=lambda path: path.stem)
def test_benchmarks_never_fall_back(accelrun, script):
    assert accelrun("--fail-on-fallback", script).counts[0] >= 1


def test_quickstart(accelrun):
    assert accelrun(EXAMPLES / "quickstart.py").counts == (2, 2)


def test_embeddings(accelrun):
    ran = accelrun("--fail-on-fallback", EXAMPLES / "embeddings.py")
    assert ran.counts == (4, 0)
    assert all(float(line.split()[2].rstrip(",")) > 0.95 for line in ran.stdout.splitlines())


def test_grid_search(accelrun):
    fits = accelrun(EXAMPLES / "grid_search.py").calls["RandomForestClassifier.fit"]
    assert min(fits["gpu_calls"], fits["cpu_calls"]) == 6


def test_pandas_pipeline(accelrun):
    on_gpu = accelrun("--fail-on-fallback", "--allow", "*.itertuples", EXAMPLES / "pandas_pipeline.py").stdout
    plain = subprocess.check_output(
        [os.environ["ACCELRUN_PYTHON"], EXAMPLES / "pandas_pipeline.py"], text=True
    )
    assert on_gpu == plain


def test_native_cuml(accelrun):
    ran = accelrun(EXAMPLES / "native_cuml.py")
    assert "the features that matter" in ran.stdout and ran.counts == (None, None)


def test_a_model_from_the_gpu_loads_without_it(accelrun, tmp_path):
    trained = accelrun("--fail-on-fallback", EXAMPLES / "save_and_load/train.py", "model.pkl")
    predict = [os.environ["ACCELRUN_PYTHON"], EXAMPLES / "save_and_load/predict.py", tmp_path / "model.pkl"]
    assert subprocess.check_output(predict, text=True) == trained.stdout + "cuML was loaded: False\n"


def test_notebook(accelrun):
    sites = accelrun(EXAMPLES / "notebook.ipynb").calls["Ridge.fit"]["sites"]
    assert [(site["cell"], site["line"], site["gpu_calls"]) for site in sites] == [(3, 1, 0), (2, 2, 1)]


def test_tutorial(tmp_path):
    follow = [sys.executable, EXAMPLES.parent / "tests/data/follow_tutorial.py", os.environ["ACCELRUN"]]
    _, first, cured, verified, compared = json.loads(subprocess.check_output(follow, cwd=tmp_path))
    print(first, cured, verified, compared, sep="\n")
    assert "Nothing of yours ran on the GPU" in first and "`criterion='entropy'`" in first
    assert "2 GPU calls, 0 CPU calls" in cured and "2 GPU calls, 0 CPU calls" in verified
    assert "RandomForestClassifier.fit" in compared
