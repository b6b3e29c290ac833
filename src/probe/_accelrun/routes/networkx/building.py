"""Builds a graph from a frame in one tight loop. Its nodes, edges and their order are NetworkX's."""

import itertools
import sys
from typing import Any

from ... import accelerator, verify
from ...base.traits import as_list, on_host
from ...costs import Parts, Work
from ...route import Refused, Rewritten, Route
from ...verify import differences
from ..real_frames import rewriting
from .graphs import GraphCall


class FromFrame(Route):
    functions = "networkx.from_pandas_edgelist"
    needs_gpu = False
    rewrites_as = "one pass over its columns"

    def work(self, request: GraphCall) -> Work:
        rows, attributes = len(request.first), len(_attributes(request))
        return Work(
            "graph from a frame", parts=Parts((rows, rows * bool(attributes), rows * attributes), (), ())
        )

    def refusal(self, request: GraphCall) -> str | None:
        library, kind = sys.modules["networkx"], request.arg("create_using")
        if not (kind is None or {kind, type(kind)} & {library.Graph, library.DiGraph}):
            return "it makes a multigraph, or a graph of the script's own class"
        names, labels = (
            [request.arg("source"), request.arg("target"), *_attributes(request)],
            request.first.columns,
        )
        is_clear = labels.is_unique and labels.nlevels == 1 and all(name in labels for name in names)
        return (
            None
            if is_clear and (request.arg("edge_attr") is None or names[2:])
            else "its columns are not plainly named"
        )

    def run(self, request: GraphCall) -> Rewritten:
        names = _attributes(request)
        with rewriting(), accelerator.collector_held():
            ends = request.arg("source"), request.arg("target")
            sources, targets, *values = (_items(on_host(request.first[name])) for name in (*ends, *names))
            nodes = dict.fromkeys(itertools.chain.from_iterable(zip(sources, targets, strict=True)))
            if None in nodes:
                raise Refused("None can't be a node")
            graph = sys.modules["networkx"].empty_graph(0, request.arg("create_using"))
            graph.add_nodes_from(nodes)
            leaving, entering = graph._adj, graph._pred if graph.is_directed() else graph._adj
            if len(names) == 1:
                attributes = [{names[0]: value} for value in values[0]]
            else:
                rows = zip(*values, strict=True) if names else itertools.repeat((), len(sources))
                attributes = list(map(dict, map(zip, itertools.repeat(names), rows)))
            for source, target, data in zip(sources, targets, attributes, strict=True):
                # A later row has all of an earlier one's attributes, and so takes its place.
                leaving[source][target] = entering[target][source] = data
        return Rewritten(graph, self.rewrites_as)

    def twin(self, request: GraphCall) -> verify.Twin:
        frame, kind = (
            verify.host_copy(request.given.args[0] if request.given.args else request.first),
            request.arg("create_using"),
        )
        named = {name: request.arg(name) for name in ("source", "target", "edge_attr")}
        kind = kind if kind is None or isinstance(kind, type) else type(kind)
        return verify.Twin(lambda: request.callee(frame, create_using=kind, **named), _compare)


def _compare(*graphs: Any) -> differences.Difference | None:
    cpu, ours = (list(graph.edges(data=True)) for graph in graphs)
    return None if repr(cpu) == repr(ours) else differences.between(cpu, ours)


def _attributes(request: GraphCall) -> list[Any]:
    if request.arg("edge_attr") is not True:
        return as_list(request.arg("edge_attr"))
    return [
        name for name in request.first.columns if name not in (request.arg("source"), request.arg("target"))
    ]


def _items(column: Any) -> list[Any]:
    """As a loop over the column gives them. Equal texts share one object, which is hashed only once."""
    if str(column.dtype) != "str" or column.hasnans:
        return list(column)
    codes, texts = column.factorize()
    return texts.to_numpy(object)[codes].tolist()  # type: ignore[no-any-return]
