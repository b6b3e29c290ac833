"""Looks for cases whose answer under accelrun is not plain Python's. It needs a GPU.

usage: hunt.py [--rows N] [--random COUNT] [--seed N] [FILE…] [-- ACCELRUN'S OPTIONS]

Each line of a FILE is a case, in which «a¦b» stands for each choice in turn. Run it with a Python that has
RAPIDS, and with ACCELRUN naming the binary.
"""

import argparse
import contextlib
import itertools
import json
import os
import pickle
import re
import subprocess
import sys
import tempfile
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import generate
from describe import differences

HERE = Path(__file__).parent
AT_ONCE = min(8, os.cpu_count())
#: Without this, each process has its own order for a set of strings.
SAME_SETS = {"PYTHONHASHSEED": "0"}


class Outcome(NamedTuple):
    source: str
    differences: list[str]
    #: Whether plain Python raises.
    is_mistake: bool
    #: From accelrun's report: what became of the case's calls, and what `--verify` flagged.
    gpu_calls: int
    kept_reasons: set[str]
    flagged: list[str]
    fallback_reasons: set[str]
    rewritten_calls: int


def choices(line):
    parts = re.split("«(.*?)»", line)
    options = [part.split("¦") if place % 2 else [part] for place, part in enumerate(parts)]
    return map("".join, itertools.product(*options))


def read(path):
    for line in Path(path).read_text().splitlines():
        if line.strip() and not line.startswith("#"):
            yield from choices(line.strip())


def accelerators(cases):
    """accelrun can't see what the cases import."""
    uses_polars = [re.search(r"\b(pl|lf|odd)\b", source) for _, source, _ in cases]
    return ["--accel", "polars" if all(uses_polars) else "both,polars" if any(uses_polars) else "both"]


def run(options, cases):
    """Each case's description, and the reports. No options means plain Python. A crash costs one case."""
    found, reports = {}, []
    with tempfile.TemporaryDirectory() as folder:
        todo, results, report = (Path(folder, name) for name in ("cases", "results", "report.json"))
        command = [sys.executable]
        if options is not None:
            command = [os.environ["ACCELRUN"], "-q", "--python", sys.executable, "--json", report]
            command += [*accelerators(cases), *options]
        while left := [case for case in cases if case[0] not in found]:
            todo.write_text(json.dumps(left))
            results.write_bytes(b"")
            words = [*command, HERE / "evaluate.py", todo, results]
            ran = subprocess.run(words, env=os.environ | SAME_SETS, capture_output=True, text=True)
            with results.open("rb") as file, contextlib.suppress(EOFError):
                while True:
                    found.update([pickle.load(file)])
            if ran.returncode > 0 and left[0][0] not in found:
                sys.exit(ran.stderr)
            reports += [json.loads(report.read_text())] if options is not None else []
            for number, *_ in [case for case in left if case[0] not in found][:1]:
                found[number] = {"raised": "crash", "message": f"a crash, with status {ran.returncode}"}
    return found, reports


def hunt(sources, rows=1_000, options=()):
    cases = [(number, source, rows) for number, source in enumerate(sources)]
    shards = [cases[start::AT_ONCE] for start in range(min(AT_ONCE, len(cases)))]
    with ThreadPoolExecutor(2 * AT_ONCE) as pool:
        sides = [pool.map(lambda shard, side=side: run(side, shard), shards) for side in (None, options)]
        plain, accelerated = map(list, sides)
    expected, given = (
        {n: found for shard, _ in side for n, found in shard.items()} for side in (plain, accelerated)
    )
    sites, flagged = {}, {}
    for report in (report for _, reports in accelerated for report in reports):
        for gap in report["gaps"]:
            warnings.warn(f"a report is incomplete: {gap}", stacklevel=1)
        for site in (site for call in report["calls"] for site in call["sites"]):
            sites.setdefault(site["file"], []).append(site)
        for each in report["differences"] or []:
            flagged.setdefault(each["file"], []).append(f"{each['function']}: {each['detail']}")
    for number, source, _ in cases:
        own = sites.get(f"case-{number}.py", [])
        yield Outcome(
            source,
            differences(expected[number], given[number]),
            "raised" in expected[number],
            sum(site["gpu_calls"] for site in own),
            {reason for site in own for reason in site["kept_reasons"]},
            flagged.get(f"case-{number}.py", []),
            {reason for site in own for reason in site["reasons"]},
            sum(site["rewritten_calls"] for site in own),
        )


def main():
    words = sys.argv[1:] + ["--"]
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("files", nargs="*")
    for name, default in (("--rows", 1_000), ("--random", 0), ("--seed", 0)):
        parser.add_argument(name, type=int, default=default)
    asked = parser.parse_args(words[: words.index("--")])
    sources = [*itertools.chain(*map(read, asked.files)), *generate.cases(asked.seed, asked.random)]
    outcomes = list(hunt(sources, asked.rows, words[words.index("--") + 1 : -1]))
    for each in outcomes:
        if each.differences or each.flagged:
            print(
                each.source,
                "::",
                " | ".join(each.differences[:8]),
                *(f"[{text}]" for text in each.flagged[:1]),
            )
    counts = {
        "cases": len(outcomes),
        "raise in plain Python": sum(each.is_mistake for each in outcomes),
        "have a kept call": sum(bool(each.kept_reasons) for each in outcomes),
        "have a rewritten call": sum(bool(each.rewritten_calls) for each in outcomes),
        "differ": sum(bool(each.differences) for each in outcomes),
        "are flagged by --verify": sum(bool(each.flagged) for each in outcomes),
    }
    print(", ".join(f"{count} {what}" for what, count in counts.items()))
    return bool(counts["differ"])


if __name__ == "__main__":
    sys.exit(main())
