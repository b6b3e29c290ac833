"""Holds the verdict and the range of `--forecast` against timed runs. Needs a GPU, and RAPIDS in --python.

usage: verdicts.py [--accelrun PATH] [--python PATH] [--runs N] [SCRIPT...]

With no script, it takes the nine large ones and row_loop.py, and about ten minutes a run.
"""

from __future__ import annotations

import argparse
import json
import sys
import tempfile
from pathlib import Path

from speed import LARGE, PROJECT, WORKLOADS, Words, in_turn, output, timed, with_jobs_data

#: A GPU is worth it from this speed-up on, with or without --fastest.
WORTHWHILE = 1.2


def judge(ours: Words, python: str, runs: int, script: Path, report: Path) -> tuple[bool, bool]:
    """Whether the verdict on the script is right, and whether the range holds its speed-up."""
    on_gpu = [*ours, "--device", "gpu"]
    # This run compiles the GPU's code, and is the one that --fastest remembers.
    output([*on_gpu, "--fastest", script])
    commands: list[Words] = [
        [python],
        [*ours, "--forecast", "--json", report],
        on_gpu,
        [*on_gpu, "--fastest"],
    ]
    measures = (timed([*command, script]) for command in commands)
    plain, forecasting, default, fastest = in_turn(runs, *measures, warm_up=False)
    forecast = json.loads(report.read_text())["forecast"]
    low, high = forecast["speedup"]["low"], forecast["speedup"]["high"]
    is_right = forecast["worth_it"] == (plain / min(default, fastest) >= WORTHWHILE)
    is_held = low <= plain / default <= high
    print(
        f"{script.name:24} plain {plain:6.2f} s, --forecast {forecasting:6.2f} s, GPU {default:6.2f} s,",
        f"--fastest {fastest:6.2f} s; speed-up {plain / default:.2f}, foreseen {low:.2f} to {high:.2f}:",
        "held;" if is_held else "MISSED;",
        "worth it:" if forecast["worth_it"] else "not worth it:",
        "right" if is_right else "WRONG",
        flush=True,
    )
    return is_right, is_held


def main() -> None:
    usual = [WORKLOADS / name for name in (*LARGE, "jobs/row_loop.py")]
    usual += sorted(PROJECT.glob("examples/benchmarks/*.py"))
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--accelrun", default=str(PROJECT / "target/release/accelrun"))
    parser.add_argument("--python", default=sys.executable)
    parser.add_argument("--runs", type=int, default=1)
    parser.add_argument("scripts", nargs="*", type=Path, default=usual)
    args = parser.parse_args()
    ours = [args.accelrun, "--python", args.python]
    with tempfile.TemporaryDirectory() as scratch:
        with_jobs_data(args.python, Path(scratch))
        report = Path(scratch, "forecast.json")
        judged = [judge(ours, args.python, args.runs, script, report) for script in args.scripts]
    right, held = map(sum, zip(*judged, strict=True))
    print(f"of {len(judged)} scripts, the verdict is right for {right}, and the range holds {held}")


if __name__ == "__main__":
    main()
