"""What the report says on a real GPU, cold and warm."""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest
import tomllib

PROJECT = Path(__file__).parents[2]
WORKLOADS = PROJECT / "tests/data/workloads"


@pytest.fixture(params=[False, True], ids=["cold", "warm"])
def warm(request):
    return request.param


def test_estimators(accelrun):
    ran = accelrun(WORKLOADS / "estimators.py")
    assert (ran.counts, ran.stdout, ran.report["complete"]) == ((4, 1), "done\n", True)
    assert ran.calls["Ridge.fit"]["reasons"] == ["`positive=True` is not supported"]
    assert [site["line"] for site in ran.calls["Ridge.fit"]["sites"]] == [13, 12]


def test_frames(accelrun):
    ran = accelrun(WORKLOADS / "frames.py")
    assert ran.counts == (7, 3)
    assert all(call["reasons"] for call in ran.calls.values() if call["cpu_calls"])


def test_mixed(accelrun):
    ran = accelrun(WORKLOADS / "mixed.py")
    estimators = [call for call in ran.calls.values() if call["accelerator"] == "cuml"]
    assert ran.report["accelerators"] == ["cudf", "cuml"]
    assert [sum(call[side] for call in estimators) for side in ("gpu_calls", "cpu_calls")] == [4, 4]
    assert ran.counts[1] == 4 and ran.report["folded_calls"]


def test_a_neighbour_is_found_from_another_folder(accelrun):
    assert accelrun(WORKLOADS / "sibling/main.py", "--", "a").stdout == "found my neighbour ['--', 'a']\n"


def test_workers(accelrun):
    ran = accelrun(WORKLOADS / "workers.py")
    assert (ran.counts, ran.report["complete"]) == ((8, 8), True)


@pytest.mark.parametrize(
    ("ending", "status"),
    [("raise", 1), ("exit", 3), ("hard-exit", 4), ("term", -signal.SIGTERM), ("kill", -signal.SIGKILL)],
)
def test_every_ending(accelrun, ending, status):
    ran = accelrun(WORKLOADS / "ending.py", ending, status=status)
    assert (ran.counts, ran.stdout) == ((1, 1), "no newline after this")


POOL = """
    import multiprocessing
    import pandas as pd
    from sklearn.linear_model import Ridge

    pd.Series([1.0]).sum()

    def work(_):
        import cupy
        free, total = cupy.cuda.runtime.memGetInfo()
        Ridge().fit([[1.0], [2.0], [3.0]], [1.0, 2.0, 3.0])
        return free > total / 2 and pd.DataFrame({{"a": [1, 2]}}).groupby("a").ngroups

    if __name__ == "__main__":
        multiprocessing.set_forkserver_preload(["script"])
        with multiprocessing.get_context("{}").Pool(2) as pool:
            print(pool.map(work, range(2)))
"""


@pytest.mark.parametrize("method", ["spawn", "forkserver"])
def test_workers_share_the_gpu(accelrun, method):
    ran = accelrun("--no-managed-memory", code=POOL.format(method))
    assert ran.stdout == "[2, 2]\n"
    assert (ran.calls["Ridge.fit"]["gpu_calls"], ran.calls["DataFrame.groupby"]["gpu_calls"]) == (2, 2)


def test_a_fork_servers_child_that_is_first_to_import_gets_the_gpu(accelrun):
    code = """
        import multiprocessing

        def work(_):
            import pandas as pd
            return pd.DataFrame({"a": [1, 2]}).groupby("a").ngroups

        if __name__ == "__main__":
            with multiprocessing.get_context("forkserver").Pool(1) as pool:
                print(pool.map(work, [0]))
    """
    ran = accelrun("--no-managed-memory", code=code)
    assert (ran.stdout, ran.calls["DataFrame.groupby"]["gpu_calls"]) == ("[2]\n", 1)


def test_pythons_own_flags_apply(accelrun):
    code = """
        import sys
        import pandas as pd
        assert False
        print(pd.Series([1, 2]).sum(), sys.flags.optimize, sys.dont_write_bytecode, sys.warnoptions)
    """
    ran = accelrun("-O", "-B", "-W", "ignore", code=code)
    assert (ran.stdout, ran.counts) == ("3 1 True ['ignore']\n", (2, 0))


def test_cumls_own_warnings_stay_off_stdout(accelrun):
    code = """
        from sklearn.datasets import make_classification
        from sklearn.linear_model import LogisticRegression
        LogisticRegression(max_iter=1).fit(*make_classification(500))
    """
    assert accelrun(code=code).stdout == ""


def test_gates_pass_and_fail(accelrun, tmp_path):
    script = WORKLOADS / "estimators.py"
    accelrun("--fail-on-fallback", script, status=123)
    (tmp_path / "report.json").rename(tmp_path / "baseline.json")
    gates = [
        "--fail-on-fallback",
        "--allow",
        "Ridge.*",
        "--min-gpu-share",
        "10",
        "--baseline",
        "baseline.json",
    ]
    assert [gate["passed"] for gate in accelrun(*gates, script).report["gates"]] == [True] * 3


def test_each_piece_of_advice_works(accelrun):
    prelude = (PROJECT / "tests/data/advice_prelude.py").read_text().splitlines()
    entries = tomllib.loads((PROJECT / "src/report/advice.toml").read_text())["advice"]
    lines = [entry.get(key, "pass") for entry in entries for key in ("before", "after")]
    ran = accelrun(code="\n".join(prelude + lines))
    fallbacks = [
        (site["line"], call) for call in ran.calls.values() for site in call["sites"] if site["cpu_calls"]
    ]
    for number, entry in enumerate(entries):
        before = len(prelude) + 2 * number + 1
        given = [text for line, call in fallbacks if line == before for text in call["advice"]]
        follows_a_cause = any(call["caused_by"] for line, call in fallbacks if line == before)
        assert entry["text"] in given or follows_a_cause, entry
        assert not [call["function"] for line, call in fallbacks if line == before + 1], entry


@pytest.mark.parametrize("warm", [True])
def test_a_server_holds_no_gpu_after_its_runs(accelrun, variables):
    devices = """
        import os, pandas, sklearn
        print(any("nvidia-uvm" in os.path.realpath(file) for file in os.scandir("/proc/self/fd")))
    """
    assert [accelrun(code=devices).stdout for _ in range(2)] == ["True\n"] * 2
    status = subprocess.check_output([os.environ["ACCELRUN"], "warm", "status", "--json", "-"], env=variables)
    [server] = json.loads(status)["servers"]
    files = [os.readlink(file) for file in Path(f"/proc/{server['pid']}/fd").iterdir()]
    assert files and not [file for file in files if "nvidia" in file]


@pytest.mark.parametrize("warm", [False])
def test_doctor_runs_a_kernel(accelrun):
    checks = {check["name"]: check for check in accelrun("--offline", command=["doctor"]).report["checks"]}
    assert checks["kernel"]["detail"] == "ran through the driver, cupy, cudf"


def test_compare_times_each_estimator(accelrun):
    ran = accelrun("--runs", 2, "--warmup", 0, WORKLOADS / "estimators.py", command=["compare"])
    assert {call["name"] for call in ran.report["calls"]} >= {"KMeans.fit", "PCA.fit_transform"}
    assert ran.report["same_output"] and ran.report["whole_process"]["speedup"]["deviation"] is not None
