"""Times accelrun and the command that one would type by hand, in turn, and prints ratios of medians.

usage: speed.py [--accelrun PATH] [--python PATH] [--runs N] GROUP...

gpu      whole runs, cold and warm. Needs a GPU, and RAPIDS in --python
workers  the same, for a script with worker processes
probe    what counting calls costs, on a GPU too
fastest  --fastest against the better of plain Python and accelrun without it. Needs a GPU, and 15 minutes
small    the part of that which --fastest keeps on the CPU, against plain Python. Needs RAPIDS in --python
forecast --forecast against plain Python. It needs no GPU
engines  XGBoost and Polars, against the same script with the GPU typed in, and against the CPU. Needs a GPU
upload   PCA's call, against --stock. Needs a GPU
models   `accelrun compare` on each of examples/benchmarks. Needs a GPU
cpu      accelrun's own time and memory, and `report` on a 1 GB log
install  a cold install of cuML with uv, against pip. Downloads several GB for each run
calls    memory and disk over ten million calls. Needs RAPIDS in --python
"""

from __future__ import annotations

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

PROJECT = Path(__file__).resolve().parents[1]
WORKLOADS = PROJECT / "tests/data/workloads"
CUML = ["-m", "cuml.accel", "--profile"]
CUDF = ["-m", "cudf.pandas"]
SMALL = ["estimators.py", "frames.py", "workers.py", "chatty.py"]
SMALL += ["jobs/row_loop.py", "jobs/linear_svc.py", "jobs/small_lasso_loop.py"]
LARGE = ("jobs/large_groups.py", "jobs/tabular_model.py", "jobs/small_search.py")

Words = Sequence[str | Path]
Measure = Callable[[], float]


def output(words: Words, **variables: str) -> str:
    ran = subprocess.run(words, capture_output=True, text=True, env={**os.environ, **variables})
    if ran.returncode != 0:
        sys.exit(f"{words} failed:\n{ran.stdout}{ran.stderr}")
    return ran.stdout


def timed(words: Words, **variables: str) -> Measure:
    def measure() -> float:
        start = time.perf_counter()
        output(words, **variables)
        return time.perf_counter() - start

    return measure


def in_turn(runs: int, *measures: Measure, warm_up: bool = True) -> list[float]:
    rounds = [[measure() for measure in measures] for _ in range(runs + warm_up)]
    return [statistics.median(side) for side in zip(*rounds[warm_up:], strict=True)]


def show(case: str, ours: float, theirs: float, target: float) -> None:
    verdict = "met" if ours / theirs <= target else "MISSED"
    print(f"{case:26} {ours:8.3f} s {theirs:8.3f} s  ratio {ours / theirs:.2f}, at most {target}: {verdict}")


def peak_megabytes(words: Words) -> float:
    """Of the process itself and its own copies, read while it runs: a wait would count Python too."""
    process = subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    peaks: dict[str, int] = {}
    while process.poll() is None:
        try:
            children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
            for pid in [str(process.pid), *children]:
                if os.path.samefile(f"/proc/{pid}/exe", words[0]):
                    peaks[pid] = int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0])
        except (OSError, IndexError):
            pass
        time.sleep(0.01)
    return sum(peaks.values()) * 1024 / 1e6


def whole_run(
    accelrun: str, python: str, runs: int, name: str, launcher: Words, targets: tuple[float | None, float]
) -> None:
    script = WORKLOADS / name
    ours = [accelrun, "--python", python, "--device", "gpu"]
    commands: list[Words] = [[*ours, script], [*ours, "--warm", script], [python, *launcher, script]]
    cold, warm, theirs, plain = in_turn(runs, *map(timed, commands), timed([python, script]))
    output([accelrun, "warm", "stop"])
    if targets[0] is not None:
        show(name, cold, theirs, targets[0])
    show(f"{name} --warm", warm, theirs, targets[1])
    print(f"{name + ', plain':26} {plain:8.3f} s")


def gpu(accelrun: str, python: str, runs: int, scratch: Path) -> None:
    whole_run(accelrun, python, runs, "estimators.py", CUML, (0.95, 0.20))
    whole_run(accelrun, python, runs, "frames.py", CUDF, (None, 0.35))


def workers(accelrun: str, python: str, runs: int, scratch: Path) -> None:
    whole_run(accelrun, python, runs, "workers.py", CUML, (1.0, 0.30))


def probe(accelrun: str, python: str, runs: int, scratch: Path) -> None:
    def own_figure(words: Words) -> Measure:
        return lambda: float(output([*words, WORKLOADS / "chatty.py"]).split()[1])

    ours = [accelrun, "--python", python, "--device", "gpu"]
    probed, unprofiled = in_turn(runs, own_figure(ours), own_figure([python, *CUDF]))
    show("chatty.py's own figure", probed, unprofiled, 1.05)


def with_jobs_data(python: str, scratch: Path) -> None:
    os.environ["JOBS_DATA"] = str(scratch / "data")
    output([python, WORKLOADS / "jobs/make_data.py"])


def fastest(accelrun: str, python: str, runs: int, scratch: Path) -> None:
    """The round that is not timed is the one that --fastest remembers."""
    with_jobs_data(python, scratch)
    ours = [accelrun, "--python", python, "--device", "gpu"]
    scripts = [WORKLOADS / name for name in (*SMALL, *LARGE)] + sorted(
        PROJECT.glob("examples/benchmarks/*.py")
    )
    for script in scripts:
        commands: list[Words] = [[*ours, "--fastest", script], [*ours, script], [python, script]]
        placed, *others = in_turn(runs, *map(timed, commands))
        needs_both = script.name == "small_search.py"
        show(script.name, placed, min(others), 0.90 if needs_both else round(1.10 + 0.1 / min(others), 2))


def small(accelrun: str, python: str, runs: int, scratch: Path) -> None:
    with_jobs_data(python, scratch)
    ours = [accelrun, "--python", python, "--device", "gpu", "--fastest"]
    for script in (WORKLOADS / name for name in SMALL):

        def first_run(script: Path = script) -> float:
            # Another argument makes it a run that is not remembered.
            return timed([*ours, script, str(time.time())])()

        first, second, plain = in_turn(runs, first_run, timed([*ours, script]), timed([python, script]))
        factor, allowance = (2.0, 2.5) if "import pandas" in script.read_text() else (1.10, 0.1)
        show(f"{script.name}, first", first, plain, round(factor + allowance / plain, 2))
        show(f"{script.name}, second", second, plain, round(1.10 + 0.1 / plain, 2))


def forecast(accelrun: str, python: str, runs: int, scratch: Path) -> None:
    with_jobs_data(python, scratch)
    for script in (WORKLOADS / name for name in (*SMALL, *LARGE)):
        commands: list[Words] = [[accelrun, "--python", python, "--forecast", script], [python, script]]
        ours, plain = in_turn(runs, *map(timed, commands))
        show(script.name, ours, plain, round(1.10 + 0.1 / plain, 2))


def engines(accelrun: str, python: str, runs: int, scratch: Path) -> None:
    """Each script prints the seconds of its own work, and then its result."""

    def own_figure(words: Words) -> Measure:
        def measure() -> float:
            figure, result = output(words, POLARS_GPU_ENABLE_CUDA_MANAGED_MEMORY="0").splitlines()
            print(f"{'':26} {figure}, {result}", flush=True)
            return float(figure.split()[1])

        return measure

    typed_in = {
        "boosting.py": ("XGBClassifier(", "device='cuda', "),
        "polars_query.py": (".collect(", "engine='gpu'"),
    }
    for name, (call, argument) in typed_in.items():
        script, typed = PROJECT / "examples" / name, scratch / name
        typed.write_text(script.read_text().replace(call, call + argument))
        commands: list[Words] = [[accelrun, "--python", python, "--device", "gpu", script], [python, typed]]
        ours, theirs = in_turn(runs, *map(own_figure, commands), warm_up=False)
        show(name, ours, theirs, 1.10)
        print(f"{name + ', plain':26} {own_figure([python, script])():8.3f} s")


def upload(accelrun: str, python: str, runs: int, scratch: Path) -> None:
    def call(*options: str) -> Measure:
        def measure() -> float:
            words = [accelrun, "--python", python, "--json", str(scratch / "r.json"), *options]
            output([*words, PROJECT / "examples/benchmarks/pca.py"])
            return float(json.loads((scratch / "r.json").read_text())["totals"]["gpu_seconds"])

        return measure

    ours, stock = in_turn(runs, call(), call("--stock"))
    show("PCA's call", ours, stock, 0.30)


def models(accelrun: str, python: str, runs: int, scratch: Path) -> None:
    def ratio(timing: dict[str, Any]) -> str:
        cpu, gpu, speedup = (timing[key] for key in ("cpu_seconds", "gpu_seconds", "speedup"))
        spread = "" if speedup["deviation"] is None else f" ± {speedup['deviation']:.2f}"
        return f"{timing['name']:36} {cpu['mean']:8.3f} s {gpu['mean']:8.3f} s  {speedup['mean']:.2f}{spread}"

    compare = [accelrun, "compare", "--python", python, "--runs", str(runs), "--json", "-"]
    for script in sorted((PROJECT / "examples/benchmarks").glob("*.py")):
        comparison = json.loads(output([*compare, script]))
        for timing in (comparison["whole_process"], *comparison["calls"]):
            print(f"{script.name:26} {ratio(timing)}", flush=True)


def cpu(accelrun: str, python: str, runs: int, scratch: Path) -> None:
    empty, log = scratch / "empty.py", scratch / "big.log"
    empty.touch()
    ours = [accelrun, "--python", python, "--device", "cpu"]
    with_us, bare = in_turn(20 * runs, timed([*ours, empty]), timed([python, empty]))
    memory = peak_megabytes([*ours, "-c", "import time; time.sleep(0.3)"])
    print(f"{'empty script':26} {1e3 * (with_us - bare):.1f} ms over {1e3 * bare:.1f} ms, in {memory:.1f} MB")
    lines = (
        f"2026-01-01T00:00:00.{n:06}Z epoch {n} loss 0.{n * 7919 % 9973} accuracy rising\n"
        for n in range(20_000)
    )
    block = "".join(lines).encode()
    with log.open("wb") as file:
        while file.tell() < 10**9:
            file.write(block)
        file.write((PROJECT / "tests/data/profiles/both-mixed.txt").read_bytes())
    report = [accelrun, "report", str(log)]
    reading, searching = in_turn(runs, timed(report), timed(["grep", "-c", "cuml.accel profile", log]))
    show("report on a 1 GB log", reading, searching, 5)
    print(f"{'':26} in {peak_megabytes(report):.1f} MB")


def install(accelrun: str, python: str, runs: int, scratch: Path) -> None:
    ours = [accelrun, "install", "--python", python, "--isolated", "--cuda", "cu13", "--installer", "uv"]
    wanted = json.loads(output([*ours, "--dry-run", "--json", "-"], ACCELRUN_CACHE_DIR=str(scratch)))
    folder = scratch / "cold"

    def with_uv() -> float:
        shutil.rmtree(folder, ignore_errors=True)
        return timed(ours, ACCELRUN_CACHE_DIR=f"{folder}/store", UV_CACHE_DIR=f"{folder}/uv")()

    def with_pip() -> float:
        shutil.rmtree(folder, ignore_errors=True)
        output([python, "-m", "venv", folder])
        pip: list[str | Path] = [folder / "bin/python", "-m", "pip", "install", "--no-cache-dir"]
        output([*pip, "--upgrade", "pip"])
        return timed([*pip, *wanted["requirements"]])()

    fast, slow = in_turn(runs, with_uv, with_pip, warm_up=False)
    show("cold install of cuML", fast, slow, 0.5)


def calls(accelrun: str, python: str, runs: int, scratch: Path) -> None:
    report = scratch / "report.json"
    ours = [accelrun, "--python", python, "--skip-cuda-check", "--json", str(report)]
    print(output([*ours, Path(__file__).with_name("many_calls.py")]), end="")
    totals = json.loads(report.read_text())["totals"]
    print(f"the report has {totals['gpu_calls'] + totals['cpu_calls']:,} calls")


def main() -> None:
    groups = {
        group.__name__: group
        for group in (
            gpu,
            workers,
            probe,
            fastest,
            small,
            forecast,
            engines,
            upload,
            models,
            cpu,
            install,
            calls,
        )
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--accelrun", default=str(PROJECT / "target/release/accelrun"))
    parser.add_argument("--python", default=sys.executable)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("groups", nargs="+", choices=groups)
    args = parser.parse_args()
    for name in args.groups:
        with tempfile.TemporaryDirectory() as scratch:
            groups[name](args.accelrun, args.python, args.runs, Path(scratch))
        sys.stdout.flush()


if __name__ == "__main__":
    main()
