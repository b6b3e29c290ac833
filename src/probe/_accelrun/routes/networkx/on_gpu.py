"""The routes through nx-cugraph. It sees numbered nodes, and the script gets its own keys and order."""

import sys
from typing import Any

from ...costs import Parts, Work
from ...route import Refused, Rewritten
from ..borrowing import rebound
from .graphs import Edges, GraphCall, GraphRoute, edges_of, size_of


class _OnGpu(GraphRoute):
    needs = {"nx_cugraph": "CudaGraph.from_coo"}
    has_to_pay = True
    rewrites_as = "nx-cugraph's algorithm"


def _uploaded(graph: Any, edges: Edges) -> Any:
    """Loops are left out, since none of these algorithms counts them."""
    engine, is_kept = sys.modules["nx_cugraph"], edges.sources != edges.targets
    if not is_kept.any():
        raise Refused("the graph has no edges")
    ends = (sys.modules["cupy"].asarray(each[is_kept].astype("int32")) for each in edges)
    return engine.CudaGraph.from_coo(len(graph), *ends)


def _in_order(graph: Any, by_number: dict[int, Any]) -> dict[Any, Any]:
    return dict(zip(graph, map(by_number.__getitem__, range(len(graph))), strict=True))


class Triangles(_OnGpu):
    functions = "networkx.{triangles,clustering,average_clustering,transitivity}"

    def work(self, request: GraphCall) -> Work | None:
        if request.arg("nodes") is not None:
            return None
        (nodes, edges), is_quick = size_of(request.first), request.method == "triangles"
        # But for `triangles`, NetworkX makes a set of a node's neighbours for each of them.
        pairs = 0 if is_quick else sum(len(neighbours) ** 2 for neighbours in request.first._adj.values())
        return Work(
            "triangles", parts=Parts((1, nodes, edges, pairs), (), ()), gpu_bytes=100 * (nodes + edges)
        )

    def refusal(self, request: GraphCall) -> str | None:
        is_plain = request.arg("weight") is None and not request.first.is_directed()
        return None if is_plain else "the GPU counts triangles only without weights and directions"

    def run(self, request: GraphCall) -> Rewritten:
        graph, module = request.first, sys.modules[request.callee.__module__]
        result = counts = _in_order(
            graph, sys.modules["nx_cugraph"].triangles(_uploaded(graph, edges_of(graph)))
        )

        def counted(*_: object) -> Any:
            return (
                (node, len(others) - (node in others), 2 * counts[node], None)
                for node, others in graph._adj.items()
            )

        if request.method == "average_clustering":
            function = rebound(
                request.callee,
                clustering=rebound(module.clustering.orig_func, _triangles_and_degree_iter=counted),
            )
            result = function(*request.given.args, **request.given.kwargs)
        elif request.method != "triangles":
            result = rebound(request.callee, _triangles_and_degree_iter=counted)(
                *request.given.args, **request.given.kwargs
            )
        return Rewritten(result, self.rewrites_as, is_on_gpu=True)


class CoreNumbers(_OnGpu):
    functions = "networkx.core_number"

    def work(self, request: GraphCall) -> Work:
        nodes, edges = size_of(request.first)
        return Work("core numbers", parts=Parts((1, nodes, edges), (), ()), gpu_bytes=100 * (nodes + edges))

    def refusal(self, request: GraphCall) -> str | None:
        return "the GPU finds cores only without directions" if request.first.is_directed() else None

    def run(self, request: GraphCall) -> Rewritten:
        graph, edges = request.first, edges_of(request.first)
        if (edges.sources == edges.targets).any():
            raise Refused("the graph has loops")
        found = sys.modules["nx_cugraph"].core_number(_uploaded(graph, edges))
        return Rewritten(_in_order(graph, found), self.rewrites_as, is_on_gpu=True)
