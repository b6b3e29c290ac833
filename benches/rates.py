"""Measures the routes that are taken only where they pay, and updates their rates in the file of costs.

usage: python rates.py cpu [GROUP…] >> TIMES
       accelrun --accel ALL rates.py gpu|rewritten [GROUP…] >> TIMES
       accelrun --accel ALL --forecast rates.py fit TIMES

ALL is `cuml,lightgbm,catboost,networkx`. Run the first two on eight cores of one quiet machine with a GPU.
`GROUP:TEXT` times only the calls whose names have that text.
`fit` prints each call's seconds on each side, and the side that the new rates choose.
"""

import collections
import importlib
import json
import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import costs
import numpy as np
from rated_calls import GROUPS

#: A call that takes fewer seconds is timed twice. So is any that may have compiled kernels.
QUICK, COMPILE_AHEAD = 0.3, ("lightgbm", "catboost")


def part_of_probe(name: str) -> Any:
    return importlib.import_module(f"_accelrun.{name}")


def prefer(side: str) -> None:
    """This side's routes are taken whatever they cost."""
    policy = part_of_probe("policy.default")
    policy.Policy._why_it_does_not_pay = lambda *_: None
    policy.Policy.judge_rewrite = lambda *_: policy.Decision("kept", policy.REWRITTEN_FOR_THE_CPU)
    policy.Policy.seconds_on_gpu = lambda _, route, request: route.needs_gpu != (side == "gpu")


def calls_answered_by(side: str) -> float:
    records = (each for each in part_of_probe("record.snapshot").take() if each["kind"] == "call")
    own = (each for each in records if each["rewritten_as"] and (each["outcome"] == "gpu") == (side == "gpu"))
    return float(sum(each["count"] for each in own))


def seconds(call: Callable[[], object]) -> float:
    began = time.perf_counter()
    call()
    return time.perf_counter() - began


def measure(side: str, groups: list[str]) -> None:
    if side != "cpu":
        prefer(side)
    for group, _, text in (word.partition(":") for word in groups or GROUPS):
        for at, (name, prepare) in enumerate(case for case in GROUPS[group]() if text in case[0]):
            call, before = prepare(), side != "cpu" and calls_answered_by(side)
            taken = seconds(call)
            if side != "cpu" and calls_answered_by(side) == before:
                continue
            if taken < QUICK or (side == "gpu" and not (at and group in COMPILE_AHEAD)):
                taken = min(taken, seconds(call))
            print(json.dumps({"name": name, "side": side, "seconds": taken}), flush=True)


class Found(BaseException):
    """Ends a call once its size is known."""


def work_of(call: Callable[[], object]) -> Any:
    dispatch = part_of_probe("dispatch")

    def find(open_call: Any) -> None:
        routes = part_of_probe("route")._for_function(
            open_call.request.accelerator, open_call.request.function
        )
        sizes = (route.work(open_call.request) for route in routes)
        raise Found(next(size for size in sizes if size and size.parts))

    usual, dispatch._try_routes = dispatch._try_routes, find
    try:
        call()
    except Found as found:
        return found.args[0]
    finally:
        dispatch._try_routes = usual


def fit(file: str) -> None:
    """The rates that miss by the least share of each time, with none below zero."""
    times: dict[str, dict[str, float]] = collections.defaultdict(dict)
    for line in map(json.loads, Path(file).read_text().splitlines()):
        times[line["name"]][line["side"]] = line["seconds"]
    cases = [
        (name, work_of(prepare())) for group in GROUPS.values() for name, prepare in group() if name in times
    ]
    rows = collections.defaultdict(list)
    for name, work in cases:
        for side, taken in times[name].items():
            rows[work.curve, side].append(np.array(work.parts.on(side)) * work.times / taken)
    rates: dict[str, dict[str, list[float]]] = collections.defaultdict(dict)
    for (curve, side), found in rows.items():
        scale = np.max(found, axis=0) + 1e-30
        best = importlib.import_module("scipy.optimize").nnls(found / scale, np.ones(len(found)))[0] / scale
        rates[curve][side] = [float(f"{rate:.3g}") for rate in best]
    costs.save("rates", whole=rates)
    part_of_probe("costs").measured()["rates"].update(rates)
    machine = part_of_probe("costs").Machine(8, "9.0")
    for name, work in cases:
        if "gpu" in rates[work.curve]:
            side, saving = "gpu", part_of_probe("policy.placement")._saving(work, machine)
        else:
            by_rates = part_of_probe("costs")
            side, saving = "rewritten", by_rates.on_cpu(work, machine) - by_rates.rewritten(work)
        sides = "  ".join(f"{side} {taken:6.3f}" for side, taken in sorted(times[name].items()))
        print(f"{sides:45} {side if saving > 0.01 else 'cpu':9}  {name}")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    if sys.argv[1:2] == ["fit"]:
        fit(sys.argv[2])
    elif sys.argv[1:2] in (["cpu"], ["gpu"], ["rewritten"]):
        measure(sys.argv[1], sys.argv[2:])
    else:
        sys.exit(__doc__)
