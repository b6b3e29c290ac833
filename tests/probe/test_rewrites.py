"""Holds each rewrite to the call as written, bit for bit, on plain pandas."""

import os
import sys

import numpy as np
import pandas as pd
import pytest
from _accelrun.request import Request
from _accelrun.routes.pandas.rewrites import correlations, row_sums
from conftest import PROJECT

sys.path.append(str(PROJECT / "tests/answers"))

import rewritten  # noqa: E402
from hunt import choices  # noqa: E402

#: More seeds are a longer search.
SEEDS = range(int(os.environ.get("SEEDS", "2")))
#: Runs each case as written, and then with every rewrite taken whatever it costs. Prints what differs.
SCRIPT = """
    import ast, linecache, os, sys, warnings
    sys.path.append({folder!r})
    import numpy as np, pandas as pd
    from _accelrun.policy import default
    from _accelrun.record import calls
    from _accelrun.routes import cores
    from _accelrun.routes.pandas.rewrites.functions import columns
    from data import Names

    default.LEAST_SAVING, columns.FEW, cores.LEAST_SECONDS_EACH = -1e9, 50, {seconds_of_a_fork}

    cores.LEAST_ROWS_EACH = 250

    def exactly(value):
        if isinstance(value, pd.DataFrame):
            return exactly(value.columns), [exactly(column) for _, column in value.items()]
        if isinstance(value, pd.Series | pd.Index):
            labels = exactly(value.index) if isinstance(value, pd.Series) else value.names
            values = [(type(each), repr(each)) for each in value.tolist()]
            return value.name, repr(value.dtype), labels, values
        return value if isinstance(value, str) else repr(value)

    def outcome(file, source):
        linecache.cache[file] = (len(source), None, [source], file)
        with calls.aside("verifying"):
            names = Names(600)
            names.provide({{node.id for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)}})
        with warnings.catch_warnings(record=True) as seen:
            warnings.simplefilter("always")
            try:
                result = eval(compile(source, file, "eval"), dict(names, __name__="__main__"))
            except Exception as error:
                result = error
        with calls.aside("verifying"):
            return exactly(result), {{
                (each.category, each.category is UserWarning and each.filename)
                for each in seen
                if each.category in (RuntimeWarning, UserWarning)
            }}

    for source in {cases!r}:
        with calls.aside("verifying"):
            expected = outcome(source, source)
        if (found := outcome(source, source)) != expected:
            at = max(len(os.path.commonprefix([str(found), str(expected)])) - 60, 0)
            print(source, *(str(each)[at : at + 150] for each in (expected, found)), sep="\\n    ")
"""


@pytest.fixture
def ways(probed, run):
    """Checks the cases, and gives the way in which each was rewritten."""

    def check(cases, seconds_of_a_fork):
        script = SCRIPT.format(
            folder=str(PROJECT / "tests/answers"), cases=cases, seconds_of_a_fork=seconds_of_a_fork
        )
        assert probed(script, accelerators=["cudf"], fastest=True, left_off=["cudf"], cores=2) == ""
        return {call["file"]: call["rewritten_as"] for call in run.records("call")}

    return check


def test_chosen_cases_are_all_rewritten_and_give_the_same(ways):
    cases = [case for line in rewritten.CHOSEN.strip().splitlines() for case in choices(line.strip())]
    found = ways(cases, seconds_of_a_fork=1e-6)
    assert [case for case in cases if case not in found and "U.totals" not in case] == []
    assert len(set(found.values())) >= 9


@pytest.mark.parametrize("seed", SEEDS)
def test_random_functions_give_the_same_and_most_are_rewritten(ways, seed):
    cases = rewritten.cases(seed, 200)
    found = list(ways(cases, seconds_of_a_fork=1.0).values())
    assert len(found) > len(cases) / 2
    assert found.count("column operations") > len(cases) / 4
    assert found.count("operations on all groups at once") > len(cases) / 10


def test_correlations_are_pandass_to_rounding():
    chance = np.random.default_rng(0)
    frame = pd.DataFrame(chance.normal(size=(9_000, 4)), columns=list("abcd")).assign(
        far=lambda frame: frame.a + 1e9,
        gaps=lambda frame: frame.b.where(frame.a > 0),
        step=lambda frame: (frame.a > 0) * 0.1,
        wild=lambda frame: frame.c.where(frame.c < 2, np.inf) * 1e200,
        twice=lambda frame: frame.d * -2,
        few=lambda frame: frame.d.where(frame.index == 7),
        flag=lambda frame: frame.b > frame.c,
        **{"same": 0.3, "none": np.nan, "text": "x"},
    )
    found = correlations.rewrite(Request("DataFrame.corr", frame, (), {"numeric_only": True})).result
    pd.testing.assert_frame_equal(found, frame.corr(numeric_only=True), rtol=0, atol=1e-13)
    whole = frame[["a", "far", "step", "flag"]].sort_values("a")
    found = correlations.rewrite(Request("DataFrame.corr", whole)).result
    pd.testing.assert_frame_equal(found, whole.corr(), rtol=0, atol=1e-13)


@pytest.mark.parametrize("width", [2, 7, 8, 9, 18, 24, 128])
@pytest.mark.parametrize("gaps", [0, 0.3])
def test_sums_of_rows_are_pandass_to_the_last_bit(width, gaps):
    chance = np.random.default_rng(0)
    values = np.where(chance.random((500, width)) < gaps, np.nan, chance.normal(size=(500, width)))
    values[0], values[1, :2] = -0.0, np.inf
    frame = pd.DataFrame(values, index=chance.integers(0, 9, 500))
    frame[0] = frame[0] / 3
    for method in ("sum", "mean"):
        found, expected = row_sums.of_rows(frame, method), getattr(frame, method)(axis=1)
        pd.testing.assert_series_equal(found, expected, check_exact=True)
