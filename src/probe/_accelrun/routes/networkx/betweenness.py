"""Betweenness with SciPy: the searches from many nodes advance together, as products of matrices.

nx-cugraph is not used for this. Its answer is wrong where there are billions of shortest paths, as in a grid.
"""

import copy
import functools
import importlib
import sys
from typing import Any

from ... import verify
from ...costs import Parts, Work
from ...route import Refused, Rewritten, Route
from .. import cores
from ..borrowing import rebound, rewound_on_failure
from .graphs import GraphCall, compare, edges_of, size_of

#: Each step of a search goes through all edges, so with more steps than this Python's own search is quicker.
MOST_STEPS = 100
SOURCES_AT_ONCE, CELLS_AT_ONCE = 32, 1 << 22


class Betweenness(Route):
    functions = "networkx.betweenness_centrality"
    needs = {"scipy.sparse": "csr_array"}
    needs_gpu = False
    rewrites_as = "products of sparse matrices"

    def work(self, request: GraphCall) -> Work:
        nodes, edges = size_of(request.first)
        sources = request.arg("k") or nodes
        parts = Parts((1, nodes, edges, sources), (), (sources * nodes, sources * edges))
        return Work("betweenness", parts=parts)

    def refusal(self, request: GraphCall) -> str | None:
        return None if request.arg("weight") is None else "its paths have weights"

    def twin(self, request: GraphCall) -> verify.Twin:
        named = {name: request.arg(name) for name in ("k", "normalized", "endpoints")}
        run = functools.partial(
            request.callee, request.first, seed=copy.deepcopy(request.arg("seed")), **named
        )
        return verify.Twin(run, compare)

    def run(self, request: GraphCall) -> Rewritten:
        """NetworkX itself draws the sources and scales the sums."""
        graph, sources = request.first, []
        rescale = sys.modules[request.callee.__module__]._rescale

        def note(_graph: object, source: object) -> tuple[Any, ...]:
            sources.append(source)
            return [], {}, {}, {}

        def add_up(_zeros: object, *args: Any, **kwargs: Any) -> Any:
            return rescale(
                dict(zip(graph, _sums(graph, sources, request.arg("endpoints")), strict=True)),
                *args,
                **kwargs,
            )

        function = rebound(request.callee, _single_source_shortest_path_basic=note, _rescale=add_up)
        with rewound_on_failure(_generator_of(request)):
            return Rewritten(function(*request.given.args, **request.given.kwargs), self.rewrites_as)


def _generator_of(request: GraphCall) -> Any:
    """NetworkX has by now turned the seed into Python's `Random`, or into a wrapper of NumPy's."""
    generator = getattr(request.arg("seed"), "_rng", request.arg("seed"))
    if not (hasattr(generator, "getstate") or hasattr(generator, "get_state")):
        raise Refused("its random numbers could not be drawn again")
    return generator


def _sums(graph: Any, sources: list[Any], has_ends: bool) -> list[float]:
    numpy, edges, number_of = (
        importlib.import_module("numpy"),
        edges_of(graph),
        {node: at for at, node in enumerate(graph)},
    )
    back = sys.modules["scipy.sparse"].csr_array(
        (numpy.ones(len(edges.sources)), edges), (len(graph), len(graph))
    )
    onward, numbers = back.T.tocsr(), numpy.array([number_of[source] for source in sources], int)
    # How the sources are grouped decides the sums' last digits, so it must not depend on the cores.
    step = max(min(SOURCES_AT_ONCE, CELLS_AT_ONCE // len(graph), len(sources) // 8), 1)
    groups = [numbers[start : start + step] for start in range(0, len(numbers), step)]
    parts = cores.in_threads(functools.partial(_dependencies, onward, back, has_ends), groups)
    return sum(parts, numpy.zeros(len(graph))).tolist()  # type: ignore[no-any-return]


def _dependencies(onward: Any, back: Any, has_ends: bool, sources: Any) -> Any:
    """Brandes's algorithm, with a column for each source. A front has the nodes at one distance."""
    numpy, shape = sys.modules["numpy"], (back.shape[0], len(sources))
    paths, shares, sums = (numpy.zeros(shape[0] * shape[1]) for _ in range(3))
    fronts = [sources * len(sources) + numpy.arange(len(sources))]
    paths[fronts[0]] = 1
    while len(fronts[-1]):
        if len(fronts) > MOST_STEPS:
            raise Refused("its paths are long")
        # A node that has not been reached has no neighbour behind it but in the last front.
        arriving = (onward @ paths.reshape(shape)).ravel()
        fronts.append(numpy.flatnonzero((arriving > 0) & (paths == 0)))
        paths[fronts[-1]] = arriving[fronts[-1]]
    for far, near in zip(fronts[-2:1:-1], fronts[-3:0:-1], strict=True):
        shares[far] = (1 + sums[far]) / paths[far]
        sums[near] = paths[near] * (back @ shares.reshape(shape)).ravel()[near]
    if has_ends:
        sums += paths > 0
        sums[fronts[0]] = (paths > 0).reshape(shape).sum(axis=0) - 1
    return sums.reshape(shape).sum(axis=1)
