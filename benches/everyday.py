"""Times the everyday scripts as whole processes, and checks what they print and write against plain Python.

usage: everyday.py [--accelrun PATH] [--python PATH] [--cores LIST] [--ways WAY,...] [--runs N] [SCRIPT...]

It needs a GPU, and RAPIDS in --python. The ways are `plain`, `accelrun`, and `stock` for NVIDIA's launcher.
A script is named by the first word of its file, and `pandas` or `models` names a group. Their data is made in
JOBS_DATA, or in a temporary folder, and JOBS_SCALE multiplies its size.
"""

import argparse
import math
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).resolve().parents[1] / "tests/data/workloads/everyday"
GROUPS = {
    "pandas": "helpdesk library meter parcel pharmacy toll wafer".split(),
    "models": "hotel loan payment product subscription truck".split(),
}
#: A run is stopped after so many seconds.
LIMIT = 60 * float(os.environ.get("JOBS_SCALE", 1))
#: cuDF's compiler crashes the GPU on a lambda of this script's, so the stock launcher is not given it.
CRASHES_STOCK = "helpdesk"
#: Prints each file that differs between two folders. The GPU may round a sum otherwise.
COMPARE = """
import pathlib, sys, pandas
ours, theirs = ({file.name: file for file in pathlib.Path(each).glob("tmp*/*.*")} for each in sys.argv[1:])
for name in sorted(ours | theirs):
    if name not in ours or name not in theirs:
        print(name, "is missing")
    elif ours[name].read_bytes() != theirs[name].read_bytes():
        read = pandas.read_csv if name.endswith(".csv") else pandas.read_parquet
        try:
            pandas.testing.assert_frame_equal(read(ours[name]), read(theirs[name]), rtol=1e-9, atol=1e-6)
        except AssertionError:
            print(name, "differs")
"""


class Run(NamedTuple):
    #: Infinite if it was stopped or failed.
    seconds: float
    printed: str
    folder: str


def run(command: list[str], cores: str, scratch: str) -> Run:
    folder = tempfile.mkdtemp(dir=scratch)
    words, began = ["timeout", str(LIMIT), "taskset", "-c", cores, *command], time.perf_counter()
    ran = subprocess.run(words, env={**os.environ, "TMPDIR": folder}, capture_output=True, text=True)
    return Run(math.inf if ran.returncode else time.perf_counter() - began, ran.stdout, folder)


def differences(python: str, ours: Run, plain: Run) -> str:
    files = subprocess.check_output(
        [python, "-c", COMPARE, ours.folder, plain.folder], text=True
    ).splitlines()
    return "; ".join(["its output differs"] * (ours.printed != plain.printed) + files) or "the same"


def main(asked: argparse.Namespace, scratch: str) -> None:
    if not os.path.isdir(os.environ.setdefault("JOBS_DATA", f"{scratch}/data")):
        subprocess.run([asked.python, FOLDER / "make_data.py"], check=True)
    commands = {
        "plain": [asked.python],
        "stock": [asked.python, "-m", "cudf.pandas"],
        "accelrun": [asked.accelrun, "--python", asked.python, "--device", "gpu"],
    }
    speedups: dict[str, list[float]] = {}
    for name in (name for word in asked.scripts or ["pandas"] for name in GROUPS.get(word, [word])):
        (script,) = FOLDER.glob(f"{name}_*.py")
        plain = None
        for way in asked.ways.split(","):
            if (way, name) == ("stock", CRASHES_STOCK):
                continue
            more = ["-m", "cuml.accel"] if way == "stock" and name in GROUPS["models"] else []
            runs = [
                run([*commands[way], *more, str(script)], asked.cores, scratch) for _ in range(asked.runs)
            ]
            seconds, words = statistics.median(each.seconds for each in runs), ""
            if way == "plain":
                plain = runs[0]._replace(seconds=seconds)
            elif plain is not None and math.isfinite(seconds):
                speedups.setdefault(way, []).append(plain.seconds / seconds)
                words = f"{plain.seconds / seconds:5.2f} times  {differences(asked.python, runs[0], plain)}"
            print(f"{name:12} {way:9} {seconds:6.2f} s  {words}", flush=True)
    for way, each in speedups.items():
        print(f"{way}: {statistics.geometric_mean(each):.2f} times, as the geometric mean of {len(each)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("scripts", nargs="*")
    parser.add_argument("--accelrun", default=shutil.which("accelrun"))
    parser.add_argument("--python", default=sys.executable)
    parser.add_argument("--cores", default="0-7")
    parser.add_argument("--ways", default="plain,stock,accelrun")
    parser.add_argument("--runs", type=int, default=1)
    with tempfile.TemporaryDirectory() as temporary:
        main(parser.parse_args(), temporary)
