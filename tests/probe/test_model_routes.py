"""Runs the scripts of `tests/answers/routes` with no GPU. `tests/gpu` runs them with one."""

import os

import pytest
from conftest import PROJECT

SEEDS = range(int(os.environ.get("SEEDS", "1")))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("script", "count"), [("trees", 8), ("arrays", 6), ("graphs", 6)])
def test_a_route_gives_the_librarys_own_answer(probed, script, count, seed):
    folders = [str(PROJECT / "tests" / name) for name in ("probe", "answers/routes")]
    source = f"import sys; sys.path += {folders}; sys.argv[1:] = {seed}, {count}\n"
    source += f"import {script}" if script == "graphs" else f"import cupy_on_cpu, {script}"
    assert probed(source, accelerators=["cuml", "networkx"], fastest=True, cores=2) == ""
