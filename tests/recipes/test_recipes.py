"""The recipes for CI and for production, followed as their guides say. `tests/packaging` gives the wheel."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

PROJECT = Path(__file__).parents[2]
WHEEL = Path(os.environ["WHEEL"])
TRAIN = """\
from sklearn.datasets import make_classification
from sklearn.decomposition import PCA
from sklearn.ensemble import {0}
PCA(2).fit([[0, 1], [2, 4], [3, 9]])
print("score", {0}().fit(*(data := make_classification(random_state=0))).score(*data))
"""
STORAGE = """\
[storage]
driver = "overlay"
graphroot = "{0}/graph"
runroot = "{0}/run"
"""
ENGINE = """\
[containers]
default_ulimits = ["nofile=1024:1024", "nproc=1024:1024"]
[engine]
runtime = "runc"
cgroup_manager = "cgroupfs"
events_logger = "none"
tmp_dir = "{0}/tmp"
"""
#: The base is made here, with this machine's certificates, so that no registry of images is needed.
MAKE_BASE = f"""\
{PROJECT}/tests/slurm/make-image base {sys.executable}
certificates=/etc/ssl/certs/ca-certificates.crt
chmod 1777 base/tmp
cp -L --parents $certificates base
chroot base /opt/python/bin/python3 -m ensurepip
tar -C base -c . | podman import -c 'ENV PATH=/opt/python/bin:/bin' -c 'ENV ACCELRUN_NVIDIA_INDEX=none' \\
  -c 'ENV UV_COMPILE_BYTECODE=0' \\
  -c "ENV SSL_CERT_FILE=$certificates" -c "ENV PIP_CERT=$certificates" - localhost/base
"""


def shell(line, folder, **variables):
    inherited = {name: value for name, value in os.environ.items() if name != "ACCELRUN_DEVICE"}
    return subprocess.run(
        ["bash", "-ec", line],
        cwd=folder,
        env=inherited | variables,
        capture_output=True,
        text=True,
        check=False,
    )


def succeed(line, folder, **variables):
    ran = shell(line, folder, **variables)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran


def need(program):
    if shutil.which(program) is None or os.geteuid() != 0:
        assert "CI" not in os.environ, f"it needs root and {program}"
        pytest.skip(f"it needs root and {program}")


@pytest.fixture
def repository(tmp_path):
    folder = tmp_path / "repository"
    (folder / "vendor").mkdir(parents=True)
    shutil.copy(WHEEL, folder / "vendor")
    (folder / "train.py").write_text(TRAIN.format("RandomForestClassifier"))
    return folder


def test_actionlint_accepts_the_workflows(tmp_path):
    need("micromamba")
    succeed("micromamba create -qy --override-channels -c conda-forge -p ./tools actionlint", tmp_path)
    succeed(f"{tmp_path}/tools/bin/actionlint examples/ci/github.yml .github/workflows/ci.yml", PROJECT)


def test_the_forecast_job_passes_until_a_forest_gives_way_to_a_model_with_no_gpu_path(repository, tmp_path):
    guide = (PROJECT / "docs/guides/ci.md").read_text().splitlines()
    for line in guide[: guide.index("## Other checks")]:
        if line.startswith("accelrun "):
            succeed(line, repository, PATH=f"{Path(sys.executable).parent}:{os.environ['PATH']}")
    github, gitlab = (
        yaml.safe_load((PROJECT / f"examples/ci/{name}.yml").read_text()) for name in ("github", "gitlab")
    )
    steps = [step["run"] for step in github["jobs"]["forecast"]["steps"] if "run" in step]
    assert steps[1:] == [gitlab["default"]["before_script"][1], *gitlab["forecast"]["script"]]
    # The runner has a bare Python, and an empty store.
    succeed(f"{sys.executable} -m venv runner", tmp_path)
    runner = {name: str(value) for name, value in github["env"].items()} | {
        "PATH": f"{tmp_path}/runner/bin:/usr/bin:/bin",
        "RUNNER_TEMP": str(tmp_path),
        "ACCELRUN_CACHE_DIR": str(tmp_path / "store"),
    }
    assert "no new fallback" in succeed("\n".join(steps), repository, **runner).stderr
    assert (tmp_path / ".python-version").read_text() == "{}.{}\n".format(*sys.version_info)
    (repository / "train.py").write_text(TRAIN.format("AdaBoostClassifier"))
    swapped = shell(steps[-1], repository, **runner)
    assert swapped.returncode == 123
    assert "work has left the GPU: AdaBoostClassifier" in " ".join(swapped.stderr.split())


def test_the_image_runs_offline_and_read_only(repository, tmp_path):
    """`LOCK_OPTIONS='--cuda cu13'` builds it with RAPIDS, which takes minutes and 20 GB."""
    need("podman")
    (tmp_path / "storage.conf").write_text(STORAGE.format(tmp_path))
    (tmp_path / "containers.conf").write_text(ENGINE.format(tmp_path))
    podman = {
        "CONTAINERS_STORAGE_CONF": str(tmp_path / "storage.conf"),
        "CONTAINERS_CONF": str(tmp_path / "containers.conf"),
    }
    succeed(MAKE_BASE, tmp_path, **podman)
    shutil.copy(PROJECT / "examples/production/Dockerfile", repository)
    options = os.environ.get("LOCK_OPTIONS", "--device cpu")
    accelrun = Path(sys.executable).with_name("accelrun")
    succeed(f"{accelrun} lock --python {sys.executable} --isolated {options} train.py", repository)
    succeed("podman build --network host --build-arg BASE=localhost/base -t train .", repository, **podman)
    run = "podman run --rm --network none --read-only --tmpfs /tmp"
    assert succeed(f"{run} -e ACCELRUN_DEVICE=cpu train", repository, **podman).stdout == "score 1.0\n"
    without_gpu = shell(f"{run} train", repository, **podman)
    assert without_gpu.returncode == 125
    assert "GPU" in without_gpu.stderr
