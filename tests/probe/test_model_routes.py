"""Runs the scripts of `tests/answers/routes` with no GPU. `tests/gpu` runs them with one."""

import os

import pytest
from conftest import PROJECT

SEEDS = range(int(os.environ.get("SEEDS", "1")))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("script", "count"), [("trees", 8), ("arrays", 6), ("graphs", 4), ("preparing", 15)])
def test_a_route_gives_the_librarys_own_answer(probed, script, count, seed):
    folders = [str(PROJECT / "tests" / name) for name in ("probe", "answers/routes")]
    source = f"import sys; sys.path += {folders}; sys.argv[1:] = {seed}, {count}\n"
    source += f"import cupy_on_cpu, {script}" if script in ("trees", "arrays") else f"import {script}"
    assert probed(source, accelerators=["cuml", "networkx"], fastest=True, cores=2) == ""


def test_no_more_workers_start_than_there_are_folds_and_a_later_call_gets_more(probed):
    script = """
        import multiprocessing
        from sklearn.utils.parallel import Parallel, delayed

        def tasks(count):
            yield from (delayed(abs)(-number) for number in range(count))
            assert count, "no tasks"

        for count in (2, 1, 9):
            print(sum(Parallel(3)(tasks(count))), len(multiprocessing.active_children()))
        try:
            Parallel(3)(tasks(0))
        except AssertionError as error:
            print(error)
    """
    assert probed(script, accelerators=["cuml"], fastest=True, profile=False) == "1 2\n0 2\n36 3\nno tasks\n"


def test_distances_are_rewritten_only_where_searches_reach_far(probed, run):
    script = """
        import networkx as nx
        nx.closeness_centrality(nx.gnm_random_graph(400, 1_000, seed=0))
        nx.closeness_centrality(nx.gnm_random_graph(20_000, 5_000, seed=0))
        nx.closeness_centrality(nx.balanced_tree(4, 7, nx.DiGraph))
    """
    probed(script, accelerators=["networkx"], fastest=True)
    assert [call["line"] for call in run.records("call") if call["rewritten_as"]] == [3]
