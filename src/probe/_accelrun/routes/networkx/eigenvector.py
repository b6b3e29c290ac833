"""Eigenvector centrality in arrays. Each sum is made in NetworkX's order, so that every digit is the same."""

import importlib
import math

from ...costs import Parts, Work
from ...route import Refused, Rewritten
from .graphs import GraphCall, GraphRoute, edges_of, size_of, weights_of


class Eigenvector(GraphRoute):
    functions = "networkx.eigenvector_centrality"
    needs = {"numpy": ""}
    needs_gpu = False
    rewrites_as = "its edges taken as arrays"

    def work(self, request: GraphCall) -> Work:
        return Work("eigenvector", parts=Parts(size_of(request.first), (), ()))

    def refusal(self, request: GraphCall) -> str | None:
        return None if request.arg("nstart") is None else "it has a start of its own"

    def run(self, request: GraphCall) -> Rewritten:
        numpy, graph, edges = importlib.import_module("numpy"), request.first, edges_of(request.first)
        nodes = len(graph)
        # A node's own score comes first in its sum, and then those of its neighbours, in the graph's order.
        sources, targets = (numpy.r_[numpy.arange(nodes), ends] for ends in edges)
        weights = numpy.ones(len(sources))
        if request.arg("weight"):
            weights[nodes:] = weights_of(graph, request.arg("weight"))
        order = sources[nodes:].argsort(kind="stable") + nodes
        targets[nodes:], weights[nodes:], sources[nodes:] = targets[order], weights[order], sources[order]
        scores = numpy.full(nodes, 1 / nodes)
        with numpy.errstate(all="ignore"):
            for _ in range(request.arg("max_iter")):
                sums = numpy.bincount(targets, scores[sources] * weights)
                before, scores = scores, sums / (math.hypot(*sums.tolist()) or 1)
                if sum(abs(scores - before).tolist()) < nodes * request.arg("tol"):
                    return Rewritten(dict(zip(graph, scores.tolist(), strict=True)), self.rewrites_as)
        raise Refused("it does not converge")
