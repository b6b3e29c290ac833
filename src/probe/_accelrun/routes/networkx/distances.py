"""Measures that need the distance between every two nodes. A search is one bit, so many go at once."""

import functools
import importlib
import itertools
import statistics
import sys
from typing import Any, NamedTuple

from ...costs import Parts, Work
from ...route import Refused, Rewritten
from .. import cores
from .graphs import Edges, GraphCall, GraphRoute, edges_of, size_of

#: Each step of a search goes through all edges, so with more steps than this Python's own search is quicker.
MOST_STEPS, SEARCHES_SEEN = 1000, 8
#: A group of searches has at most so many 64-bit words for all edges together, and for each.
WORDS_AT_ONCE, MOST_WORDS = 1 << 19, 8


class Distances(GraphRoute):
    functions = "networkx.{closeness_centrality,eccentricity,average_shortest_path_length}"
    needs = {"numpy": "bitwise_count"}
    needs_gpu = False
    rewrites_as = "many searches at once"

    def is_for(self, request: GraphCall) -> bool:
        if any(request.arg(name) is not None for name in ("u", "v", "sp")):
            return False
        library, graph = sys.modules["networkx"], request.first
        is_connected = library.is_strongly_connected if graph.is_directed() else library.is_connected
        # The others raise for a graph in pieces.
        return request.method == "closeness_centrality" or bool(is_connected(graph))

    def work(self, request: GraphCall) -> Work | None:
        """NetworkX goes only through what a search reaches. Here each step goes through the whole graph."""
        (nodes, edges), (reached, steps) = size_of(request.first), _a_typical_search(request.first)
        # From another node, a search can take twice the steps. With only two, NetworkX sees few of the edges.
        if not 2 < steps <= MOST_STEPS / 2:
            return None
        ours, theirs = nodes * steps * (nodes + edges), (reached * nodes, reached * edges)
        return Work("distances in a graph", parts=Parts((1, nodes + edges), (), (ours,), theirs))

    def refusal(self, request: GraphCall) -> str | None:
        if request.arg("weight") is not None or request.arg("distance") is not None:
            return "its paths have weights"
        return None if request.arg("method") in (None, "unweighted") else "it names a method"

    def run(self, request: GraphCall) -> Rewritten:
        graph, edges, others = request.first, edges_of(request.first), len(request.first) - 1
        if request.method == "closeness_centrality":
            found = _paths_to_each_node(len(graph), edges)
            scaled = functools.partial(_closeness, others, request.arg("wf_improved"))
            values = map(scaled, found.count.tolist(), found.total.tolist())
            return Rewritten(dict(zip(graph, values, strict=True)), self.rewrites_as)
        found = _paths_to_each_node(len(graph), Edges(edges.targets, edges.sources))
        if request.method == "eccentricity":
            return Rewritten(dict(zip(graph, found.longest.tolist(), strict=True)), self.rewrites_as)
        return Rewritten(int(found.total.sum()) / (len(graph) * others), self.rewrites_as)


def _a_typical_search(graph: Any) -> tuple[float, int]:
    """The nodes that it reaches, and the most steps. The largest does not count: it may be from a root."""
    starts = itertools.islice(graph, 0, None, len(graph) // SEARCHES_SEEN + 1)
    searches = (sys.modules["networkx"].single_source_shortest_path_length(graph, node) for node in starts)
    sizes, steps = zip(*((len(found), max(found.values()) + 1) for found in searches), strict=True)
    return statistics.mean(sorted(sizes)[:-1]), max(steps)


def _closeness(others: int, is_scaled_by_reach: bool, count: int, total: int) -> float:
    return count / total * (count / others if is_scaled_by_reach else 1) if total else 0.0


class Paths(NamedTuple):
    """For each node, the shortest paths that lead to it from other nodes."""

    count: Any
    total: Any
    longest: Any


def _paths_to_each_node(nodes: int, edges: Edges) -> Paths:
    numpy = importlib.import_module("numpy")
    # With a loop at each node, none lacks an edge that enters it.
    sources, targets = (numpy.r_[ends, numpy.arange(nodes)] for ends in edges)
    order = targets.argsort()
    search = functools.partial(_search, sources[order], targets[order].searchsorted(numpy.arange(nodes)))
    step = 64 * max(min(WORDS_AT_ONCE // len(sources), MOST_WORDS), 1)
    groups = [numpy.arange(start, min(start + step, nodes)) for start in range(0, nodes, step)]
    count, total, longest = numpy.zeros((3, nodes), int)
    for part in cores.in_threads(search, groups):
        count, total, longest = count + part.count, total + part.total, numpy.maximum(longest, part.longest)
    return Paths(count, total, longest)


def _search(sources: Any, first_edges: Any, starts: Any) -> Paths:
    """The edges are in the order of their targets. A node's bits say which searches have reached it."""
    numpy = sys.modules["numpy"]
    words, bits = numpy.divmod(numpy.arange(len(starts), dtype="uint64"), numpy.uint64(64))
    reached = numpy.zeros((int(words[-1]) + 1, len(first_edges)), "uint64")
    reached[words, starts] = numpy.uint64(1) << bits
    count, total, longest = numpy.zeros((3, len(first_edges)), int)
    for distance in range(1, MOST_STEPS):
        before, reached = reached, numpy.bitwise_or.reduceat(reached.take(sources, 1), first_edges, 1)
        arrived = numpy.bitwise_count(reached ^ before).sum(axis=0, dtype=int)
        if not arrived.any():
            return Paths(count, total, longest)
        count += arrived
        total += arrived * distance
        longest[arrived > 0] = distance
    raise Refused("its paths are long")
