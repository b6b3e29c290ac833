"""Turns a graph into SciPy's matrix without a Python step for each edge. PageRank spends its time there."""

import importlib
import sys
from typing import Any

from ... import verify
from ...costs import Parts, Work
from ...route import Refused, Rewritten, Route
from ...verify.differences import Difference
from ..borrowing import rebound
from .graphs import GraphCall, compare, edges_of, size_of, weights_of


class Matrices(Route):
    functions = "networkx.{to_scipy_sparse_array,pagerank}"
    needs = {"scipy.sparse": "coo_array", "networkx.algorithms.link_analysis.pagerank_alg": "_pagerank_scipy"}
    needs_gpu = False
    rewrites_as = "its edges taken as arrays"

    def work(self, request: GraphCall) -> Work:
        return Work("graph to a matrix", parts=Parts(size_of(request.first), (), ()))

    def run(self, request: GraphCall) -> Rewritten:
        function = _as_matrix
        if request.method == "pagerank":
            module = sys.modules[request.callee.__module__]
            function = rebound(
                request.callee, _pagerank_scipy=rebound(module._pagerank_scipy, nx=_WithOurMatrix())
            )
        return Rewritten(function(*request.given.args, **request.given.kwargs), self.rewrites_as)

    def twin(self, request: GraphCall) -> verify.Twin:
        return verify.Twin(request.as_written, compare if request.method == "pagerank" else _compare_matrices)


def _compare_matrices(cpu: Any, ours: Any) -> Difference | None:
    parts = (compare(getattr(cpu, name), getattr(ours, name)) for name in ("indptr", "indices", "data"))
    return next(filter(None, parts), None)


def _as_matrix(
    G: Any, nodelist: Any = None, dtype: Any = None, weight: Any = "weight", format: str = "csr"
) -> Any:
    if not (nodelist is None or (type(nodelist) is list and nodelist == list(G))):
        raise Refused("it takes other nodes, or another order")
    if format not in ("csr", "csc"):
        raise Refused("its format is unusual")
    edges, weights = edges_of(G), weights_of(G, weight)
    matrix = importlib.import_module("scipy.sparse").coo_array((weights, edges), (len(G), len(G)), dtype)
    # NetworkX counts a loop twice and then takes it off once.
    if any(weight + weight - weight != weight for weight in matrix.diagonal().tolist()):
        raise Refused("a loop's weight is not finite")
    return matrix.asformat(format)


class _WithOurMatrix:
    """The module `networkx`, as PageRank sees it."""

    to_scipy_sparse_array = staticmethod(_as_matrix)

    def __getattr__(self, name: str) -> Any:
        return getattr(sys.modules["networkx"], name)
