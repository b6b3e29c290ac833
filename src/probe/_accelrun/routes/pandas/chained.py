"""Gives pandas 3's warning that a chained assignment, as in `frame["a"][0] = 1`, has changed nothing.

pandas tells one by counting references to the object, and a proxy adds to those.
"""

import ast
import functools
from typing import Any

from ...base.hooks import hook
from ...base.traits import pandas_itself
from ...dispatch import dispatch
from ...entries.cudf import ProxyCall
from ...record import sites, source
from ...request import Request

_INDEXERS = ("loc", "iloc", "at", "iat")
#: The attribute of a proxy that says on which line it was picked out of another.
_PICKED_AT = "_accelrun_picked_at"


def with_a_warning(call: ProxyCall) -> Request | None:
    """None for a call that needs no warning."""
    if call.method != "__getitem__" and not call.is_writing:
        return None
    file, line = sites.of_caller()[:2]
    if file is None or line not in _chained_lines(file):
        return None
    if not call.is_writing:
        call.afterwards = _mark
    elif vars(call.receiver).pop(_PICKED_AT, None) == (file, line) and not call.method.startswith("__i"):
        return Request(call.method, callee=functools.partial(_warn_and_write, call))
    return None


@hook
def _mark(_call: ProxyCall, part: Any) -> None:
    if hasattr(type(part), "_fsproxy_slow"):
        vars(part)[_PICKED_AT] = sites.of_caller()[:2]


def _warn_and_write(call: ProxyCall) -> Any:
    errors = pandas_itself().errors
    kind = {"__setitem__": "", "update": "_method_update"}.get(call.method, "_method")
    sites.warn_the_caller(
        getattr(errors.cow, f"_chained_assignment{kind}_msg"), errors.ChainedAssignmentError
    )
    return dispatch(call).result


@functools.cache
def _chained_lines(file: str) -> set[int]:
    """The lines that write into something which they have just picked out with brackets."""
    lines = set()
    for node in ast.walk(source.tree_of(file)):
        if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store):
            written = node.value
            is_through_indexer = isinstance(written, ast.Attribute) and written.attr in _INDEXERS
            written = written.value if is_through_indexer else written  # type: ignore[attr-defined]
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            is_in_place = node.func.attr == "update" or "inplace" in [each.arg for each in node.keywords]
            written = node.func.value if is_in_place else node
        else:
            continue
        if isinstance(written, ast.Subscript):
            lines.add(written.lineno)
    return lines
