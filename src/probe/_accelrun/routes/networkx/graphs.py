"""A call on a graph, and a graph's edges as arrays."""

import importlib
import itertools
import sys
from typing import Any, NamedTuple

from ... import accelerator, verify
from ...base.hooks import Arguments
from ...request import Request
from ...route import Refused, Route
from ...verify.differences import Difference, between


class GraphCall(Request):
    accelerator = library = package = "networkx"
    is_users_object = True

    def __init__(self, name: str, given: Arguments, callee: Any) -> None:
        super().__init__(f"networkx.{name}", None, *accelerator.bare_arguments(given), callee)
        self.given, self.reported = given, self.function


class GraphRoute(Route):
    def twin(self, request: GraphCall) -> verify.Twin:
        return verify.Twin(request.as_written, compare)


def is_plain(graph: Any) -> bool:
    """Not a multigraph, a view or a class of the user's."""
    library = sys.modules["networkx"]
    return type(graph) in (library.Graph, library.DiGraph) and type(graph._adj) is dict


def size_of(graph: Any) -> tuple[int, int]:
    """Its nodes, and its edges counted from each end that they leave."""
    return len(graph), sum(map(len, graph._adj.values()))


def compare(cpu: Any, gpu: Any) -> Difference | None:
    """For a number, or a dict that has one for each node."""
    if type(cpu) is dict and list(cpu) == list(gpu):
        cpu, gpu = (sys.modules["numpy"].array(list(each.values())) for each in (cpu, gpu))
    return between(cpu, gpu)


class Edges(NamedTuple):
    """Nodes are numbered in the graph's order. Without direction, each edge is there both ways."""

    sources: Any
    targets: Any


def edges_of(graph: Any) -> Edges:
    numpy, number_of = importlib.import_module("numpy"), dict(zip(graph, itertools.count()))
    sources = numpy.fromiter(map(number_of.__getitem__, graph._adj), int)
    targets = numpy.fromiter(
        map(number_of.__getitem__, itertools.chain.from_iterable(graph._adj.values())), int
    )
    return Edges(sources.repeat(numpy.fromiter(map(len, graph._adj.values()), int)), targets)


def weights_of(graph: Any, name: object) -> list[float]:
    """In the order of `edges_of`. An edge that has none weighs 1."""
    if not (name is None or isinstance(name, str)):
        raise Refused("its weight is not given by name")
    data = itertools.chain.from_iterable(map(dict.values, graph._adj.values()))
    weights = list(map(dict.get, data, itertools.repeat(name), itertools.repeat(1)))
    if not weights or not set(map(type, weights)) <= {int, float}:
        raise Refused("its weights are not all plain numbers")
    return weights
