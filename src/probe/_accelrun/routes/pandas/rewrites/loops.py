"""`iterrows` and `itertuples` in a loop that only reads some columns. Its rows then have only those."""

import ast
import collections
import functools
import itertools
import os
from collections.abc import Iterator
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from ....base.traits import is_pandas_2, on_host
from ....record import sites, source
from ....request import Request
from ....route import Refused, Rewritten
from . import sides
from .functions import lookups

HOW = "rows with only the columns that the loop reads"
#: So many rows are turned into Python's objects at a time.
ROWS_AT_ONCE = 20_000
_LOOK_AT_VARIABLES = ("eval", "exec", "globals", "locals", "vars", "query")


class Loop(NamedTuple):
    labels: set[Any]
    #: Whether its body stores into anything by a subscript, or changes something in place.
    may_write: bool


def loop_of(call: Request) -> Loop:
    """Raises `Refused` unless the call is that of such a loop."""
    frame: FrameType | None = sites.nearest_caller()[1]
    # In a notebook, a later cell may look at the row that a loop has stopped at.
    if frame is None or not (frame.f_code.co_name != "<module>" or os.path.isfile(frame.f_code.co_filename)):
        raise Refused("its rows may be used outside the loop")
    found = _loop_at(frame.f_code.co_filename, frame.f_lineno, call.method)
    labels = {"Index", *call.data.columns} if call.method == "itertuples" else set(call.data.columns)
    if found is None or not found.labels <= labels or not call.data.columns.is_unique:
        raise Refused("the loop does more with a row than read its columns by name")
    return found


@functools.lru_cache(maxsize=256)
def _loop_at(file: str, line: int, method: str) -> Loop | None:
    tree = source.tree_of(file)
    holders = {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}
    calls = [
        each for each in holders if isinstance(each, ast.Call) and getattr(each.func, "attr", "") == method
    ]
    calls = [each for each in calls if each.lineno <= line <= (each.end_lineno or 0)]
    if len(calls) != 1:
        return None
    iterable: ast.AST = calls[0]
    if isinstance(outer := holders[iterable], ast.Call) and ast.unparse(outer.func) in ("tqdm", "tqdm.tqdm"):
        iterable = outer
    loop = holders[iterable]
    if not isinstance(loop, ast.For | ast.comprehension) or loop.iter is not iterable:
        return None
    row = loop.target if method == "itertuples" else (getattr(loop.target, "elts", []) + [None, None])[1]
    if not isinstance(row, ast.Name):
        return None
    scope = holders[loop]
    while isinstance(loop, ast.For) and not isinstance(scope, ast.FunctionDef | ast.Module):
        scope = holders[scope]
    names = {getattr(each, "id", getattr(each, "attr", None)) for each in ast.walk(scope)}
    labels = lookups.within(_with_this_row(scope, loop, row.id), row.id)
    if labels is None or not names.isdisjoint(_LOOK_AT_VARIABLES):
        return None
    body = list(ast.walk(loop if isinstance(loop, ast.For) else scope))
    stored = [
        each.value for each in body if isinstance(each, ast.Subscript) and isinstance(each.ctx, ast.Store)
    ]
    of_the_frame = {each.id for each in ast.walk(iterable) if isinstance(each, ast.Name)}
    may_write = any(getattr(name, "id", None) in of_the_frame for each in stored for name in ast.walk(each))
    return Loop(labels, may_write or any(getattr(each, "arg", None) == "inplace" for each in body))


def _with_this_row(scope: ast.AST, loop: ast.AST, name: str) -> Iterator[ast.AST]:
    """The parts of the scope in which the variable may hold one of this loop's rows."""
    for node in ast.iter_child_nodes(scope):
        if node is loop or (isinstance(node, ast.For) and lookups.binds(node.target, name)):
            parts = [*getattr(node, "body", ()), *getattr(node, "ifs", ())] if node is loop else []
            yield from (ast.Expr(each) for each in [node.iter, *parts, *getattr(node, "orelse", ())])  # type: ignore[attr-defined]
        elif any(each is loop for each in ast.walk(node)):
            yield from _with_this_row(node, loop, name)
        else:
            yield ast.Expr(node)  # type: ignore[arg-type]


def rewrite(call: Request) -> Rewritten:
    loop, frame = loop_of(call), call.data
    row_type = on_host(frame.head(1)).to_numpy().dtype
    is_a_copy = row_type == "object" if call.method == "iterrows" else not is_pandas_2()
    if loop.may_write and not is_a_copy:
        raise Refused("the loop writes to its frame")
    labels = sorted(loop.labels)
    has_index = call.method == "iterrows" or "Index" in labels
    index: Any = on_host(frame.index) if has_index else None
    columns = [
        index if label not in frame.columns else on_host(sides.unlabelled(frame[label])) for label in labels
    ]
    if call.method == "itertuples":
        if (
            call.args
            or call.kwargs.keys() - {"index"}
            or (has_index and (call.kwargs or "Index" in frame.columns))
        ):
            raise Refused("its rows have other fields")
        make = functools.partial(tuple.__new__, collections.namedtuple("Pandas", labels))
        return Rewritten(
            map(make, zip(*map(_items, columns), strict=True)) if labels else iter([()] * len(frame)), HOW
        )
    if row_type == "object" and not any(_is_always_a_number(frame[label]) for label in frame.columns):
        raise Refused("pandas would infer a type for each row")
    values = [_items(each) if row_type == "object" else each.to_numpy(row_type) for each in columns]
    return Rewritten(
        zip(index, lookups.rows(labels, values) if labels else itertools.repeat(None), strict=False), HOW
    )


def _is_always_a_number(column: Any) -> bool:
    return isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf" and not column.hasnans


def _items(column: Any) -> Iterator[Any]:
    column = column.copy()
    parts = (
        column.take(np.arange(start, min(start + ROWS_AT_ONCE, len(column))))
        for start in range(0, len(column), ROWS_AT_ONCE)
    )
    return itertools.chain.from_iterable(part.tolist() for part in parts)
