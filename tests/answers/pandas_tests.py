"""Runs pandas's own tests under accelrun, and lists those that pass only in plain Python. It needs a GPU.

usage: pandas_tests.py SECONDS PATH… [-- ACCELRUN'S OPTIONS]

It stops after SECONDS. Each PATH is a file or a folder in `pandas/tests`, such as `reshape/merge`. Run it
with a Python that has RAPIDS, pytest, hypothesis and tzdata, and with ACCELRUN naming the binary. Many of
the tests are about pandas's internals, so a failure is a lead, and not yet a fault.
"""

import collections
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

AT_ONCE = min(8, os.cpu_count())
#: Of a test with many sets of parameters, so many are run.
VARIANTS = 2


def pytest_collection_modifyitems(items):
    variants = collections.defaultdict(list)
    for item in items:
        variants[item.nodeid.partition("[")[0]].append(item)
    items[:] = [item for same in variants.values() for item in same[:: -(-len(same) // VARIANTS)]]


def pytest_runtest_logreport(report):
    if report.when == "call" or report.failed:
        crash = getattr(report.longrepr, "reprcrash", None)
        with open(os.environ["OUTCOMES"], "a") as file:
            message = " ".join(crash.message.split())[:300] if crash else ""
            print(report.nodeid, report.outcome, message, sep="\t", file=file)


def run(command, folder, files, outcomes, seconds):
    words = [*command, "-m", "pytest", "-p", "pandas_tests", "-p", "no:cacheprovider", "--tb=line", *files]
    variables = {**os.environ, "OUTCOMES": str(outcomes), "PYTHONPATH": str(Path(__file__).parent.resolve())}
    words = ["timeout", seconds, *words, "--continue-on-collection-errors"]
    subprocess.run(words, cwd=folder, env=variables, capture_output=True)


def read(outcomes):
    rows = (line.split("\t") for line in outcomes.read_text().split("\n")[:-1])
    return {row[0]: row[-2:] for row in rows}


def main():
    import pandas

    seconds, *words = sys.argv[1:] + ["--"]
    paths, options = words[: words.index("--")], words[words.index("--") + 1 : -1]
    accelrun = [os.environ["ACCELRUN"], "-q", "--python", sys.executable, "--accel", "cudf", *options]
    with tempfile.TemporaryDirectory() as name:
        # cudf.pandas leaves the code in pandas's own folder on the CPU, so the tests are copied out.
        folder, source = Path(name), Path(pandas.__file__).parent
        shutil.copytree(source / "tests", folder / "copied")
        shutil.copy(source / "conftest.py", folder)
        places = [folder / "copied" / path for path in paths]
        files = [file for path in places for file in (sorted(path.glob("test_*.py")) or [path])]
        files.sort(key=lambda file: file.stat().st_size)
        sides = {folder / "plain": [sys.executable], folder / "accelerated": accelrun}
        with ThreadPoolExecutor(2 * AT_ONCE) as pool:
            for outcomes, command in sides.items():
                for start in range(min(AT_ONCE, len(files))):
                    pool.submit(run, command, folder, files[start::AT_ONCE], outcomes, seconds)
        plain, accelerated = map(read, sides)
    passing = [test for test, (outcome, _) in plain.items() if outcome == "passed"]
    failing = [test for test in passing if test in accelerated and accelerated[test][0] == "failed"]
    for test in sorted(failing):
        print(test.removeprefix("copied/"), accelerated[test][1])
    unreached = sum(test not in accelerated for test in passing)
    print(
        f"{len(passing)} pass in plain Python. Of those, {len(failing)} fail and {unreached} were not reached"
    )


if __name__ == "__main__":
    main()
