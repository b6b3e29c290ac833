"""Finds out which of Polars's operations agree on the GPU, and writes the probe's list of them.

usage: learn_polars.py try OUTCOMES     on a GPU, with ACCELRUN naming the binary
       learn_polars.py list RELEASE OUTCOMES…   anywhere, with the version of Polars that was tried
"""

import collections
import json
import os
import sys
import warnings
from pathlib import Path

import polars_cases
from data import Names
from hunt import hunt

PROBE = Path(__file__).parents[2] / "src/probe"
sys.path.append(str(PROBE))

from _accelrun.routes.polars.plans import Plan  # noqa: E402

LIST = PROBE / "_accelrun/routes/polars/agreeing.json"
IN_MOST_QUERIES = ("a column", "agg", "group_by", "sort")
ROWS, RANDOM_QUERIES, AT_A_TIME = 600, 1_500, 7_000


def query_of(source):
    names = Names(ROWS)
    names.provide({"pl", "odd", "odd_file", "Decimal"})
    *statements, query = source.removesuffix(".collect()").split("; ")
    exec("\n".join(statements), names := dict(names))
    return eval(query, names)


def operations_of(source):
    """None for a query that Polars refuses, as it does the sum of a text."""
    try:
        return set(Plan([query_of(source)]).operations)
    except BaseException:
        return None


def repeats_itself(source):
    """A query whose result changes from run to run on the CPU shows nothing."""
    try:
        first = query_of(source).collect()
        return all(first.equals(query_of(source).collect()) for _ in range(5))
    except BaseException:
        return True


def try_all(path):
    os.environ["TRY_EVERY_OPERATION"] = "1"
    sources = [*polars_cases.one_operation_each(), *polars_cases.random_queries(0, RANDOM_QUERIES)]
    outcomes = []
    for start in range(0, len(sources), AT_A_TIME):
        outcomes += outcomes_of(sources[start : start + AT_A_TIME])
        Path(path).write_text(json.dumps(outcomes))


def outcomes_of(sources):
    return [
        {
            "source": each.source,
            "differences": each.differences[:2],
            "ran_on_gpu": each.gpu_calls > 0,
            "reasons": sorted(each.fallback_reasons | each.kept_reasons),
        }
        for each in hunt(sources, ROWS)
        if each.differences or not each.is_mistake
    ]


def blamed(agreeing, differing):
    """Few operations that between them are in every query that differs. The least reliable come first."""
    passes, faults = (
        collections.Counter(each for query in side for each in query) for side in (agreeing, differing)
    )
    culprits = set()
    for query in sorted(differing, key=len):
        if culprits.isdisjoint(query):
            suspects = [each for each in query if each.name not in IN_MOST_QUERIES] or query
            shares = {each: faults[each] / (faults[each] + passes[each]) for each in suspects}
            culprits.update(each for each in suspects if shares[each] == max(shares.values()))
    return culprits


def write_list(release, *paths):
    agreeing, differing, refused = [], [], []
    for outcome in (each for path in paths for each in json.loads(Path(path).read_text())):
        if (operations := operations_of(outcome["source"])) is None:
            continue
        if outcome["differences"] and repeats_itself(outcome["source"]):
            differing.append(operations)
        elif outcome["ran_on_gpu"] and not outcome["differences"]:
            agreeing.append(operations)
        refused += [each.name for each in operations if f"has no `{each.name}`" in str(outcome["reasons"])]
    agree = collections.defaultdict(list)
    for each in sorted(set().union(*agreeing) - blamed(agreeing, differing)):
        agree[f"{each.name} {each.details}".strip()].append(each.types)
    lacks = set(refused) - {each.name for query in (*agreeing, *differing) for each in query}
    lists = {**json.loads(LIST.read_text()), release: {"agree": agree, "lacks": sorted(lacks)}}
    # Each operation gets one line.
    LIST.write_text(json.dumps(dict(sorted(lists.items()))).replace('], "', '],\n"') + "\n")
    print(
        len(agreeing),
        "queries agree and",
        len(differing),
        "differ;",
        sum(map(len, agree.values())),
        "are listed",
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    {"try": try_all, "list": write_list}[sys.argv[1]](*sys.argv[2:])
