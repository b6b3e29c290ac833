"""NetworkX. The script keeps its own graphs, and a call takes a graph's edges to SciPy or nx-cugraph."""

import importlib
from functools import partial
from types import FunctionType
from typing import Any

from ... import route
from ...accelerator import Accelerator
from ...base import config
from ...base.hooks import Arguments, Function, hook
from ...base.traits import is_frame
from ...entries import function, timed
from ...guards import spelt_out
from ...request import Request
from .betweenness import Betweenness
from .building import FromFrame
from .distances import Distances
from .eigenvector import Eigenvector
from .graphs import GraphCall, is_plain
from .matrices import Matrices
from .on_gpu import CoreNumbers, Triangles

ROUTES = (FromFrame, Matrices, Betweenness, Distances, Eigenvector, Triangles, CoreNumbers)
#: Calls on fewer nodes or rows are not even counted. Algorithms make thousands of them.
LEAST_NODES = 200


class Adapter(Accelerator):
    def add_routes(self, corrects: bool) -> None:
        has_gpu = self.row.name not in config.current.left_off
        self._routes = [kind(self) for kind in ROUTES if (has_gpu if kind.needs_gpu else corrects)]
        for each in self._routes:
            route.add(each)

    @hook
    def wrap_functions(self, library: Any) -> None:
        """However such a function is imported or decorated, NetworkX ends up calling its `orig_func`."""
        known = getattr(library.utils.backends, "_registered_algorithms", {})
        names = {name.partition(".")[2] for each in self._routes for name in spelt_out(each.functions)}
        for name in names & known.keys():
            # Later releases register a function that wraps the object.
            owner = known[name].__wrapped__ if isinstance(known[name], FunctionType) else known[name]
            owner.orig_func = function.wrap(owner.orig_func, partial(_describe, name), "networkx")

    def import_upstream(self) -> None:
        importlib.import_module("nx_cugraph")


@hook
def _describe(name: str, plain: Function, args: Any, kwargs: Any, _caller: object) -> Request | None:
    if timed.open_library() == "networkx":
        return None
    call = GraphCall(name, Arguments(args, kwargs), plain)
    return call if (is_plain(call.first) or is_frame(call.first)) and len(call.first) >= LEAST_NODES else None
