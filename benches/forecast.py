"""Holds `--forecast` against real runs on a GPU, call by call.

usage: forecast.py FORECASTS RUNS

Both are folders of JSON reports, with one file name for each script. Make the first with
`accelrun --forecast --json FORECASTS/NAME.json NAME.py`, and the second with `--device gpu` in its place.
"""

from __future__ import annotations

import collections
import json
import sys
from pathlib import Path

#: The fields of a call that say where it went: to the GPU, to a fallback, or kept on the CPU.
SIDES = ("gpu_calls", "cpu_calls", "kept_calls")

Places = dict[str, collections.Counter[str]]


def places(report: Path) -> Places:
    """Count the calls of each estimator method by where they went."""
    found: Places = collections.defaultdict(collections.Counter)
    for call in json.loads(report.read_text())["calls"]:
        if call["accelerator"] == "cuml":
            found[call["function"]].update({side: call.get(side) or 0 for side in SIDES})
    return found


def main(forecasts: Path, runs: Path) -> None:
    scripts = calls = right_calls = methods = right_methods = 0
    for run in sorted(runs.glob("*.json")):
        forecast = forecasts / run.name
        if not forecast.exists():
            continue
        foreseen, real = places(forecast), places(run)
        scripts += bool(foreseen or real)
        for method in sorted({*foreseen, *real}):
            # A call that only one of the two reports has counts as a miss.
            calls += max(foreseen[method].total(), real[method].total())
            right_calls += (foreseen[method] & real[method]).total()
            methods += 1
            if +foreseen[method] == +real[method]:
                right_methods += 1
            else:
                print(f"{run.stem}: {method}: foreseen {dict(+foreseen[method])}, ran {dict(+real[method])}")
    if not calls:
        sys.exit("No script has estimator calls and a report in both folders.")
    print(f"{scripts} scripts; right for {right_calls} of {calls} calls ({right_calls / calls:.1%})")
    print(f"right for every call of {right_methods} of {methods} methods ({right_methods / methods:.1%})")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
