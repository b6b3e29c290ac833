"""Finds the columns that code reads from a row, where it does nothing else with the row."""

import ast
from collections.abc import Iterable, Iterator
from itertools import repeat
from types import FunctionType
from typing import Any

from .....route import Refused
from ..sides import pd
from . import definitions, purity

_SCOPES = (ast.Lambda, ast.FunctionDef)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


class Row(dict[Any, Any]):
    """Stands for a row that is only looked into. It is made ten times sooner than pandas's."""

    __slots__ = ()
    __getattr__ = dict.__getitem__


def rows(labels: list[Any], columns: Iterable[Iterable[Any]]) -> Iterator[Row]:
    return map(Row, map(zip, repeat(labels), zip(*columns, strict=True)))


def of_function(function: Any, position: int = 0, depth: int = 0) -> set[Any] | None:
    """For one parameter. None if the function does more with it."""
    if not purity.is_users(function) or depth > 5:
        return None
    node = definitions.of(function)
    names = definitions.parameters(node)
    return within(definitions.body(node), names[position], function, depth) if names[position:] else None


def of_any_function(function: Any) -> set[Any] | None:
    """None too if its source can't be read."""
    try:
        return of_function(function)
    except Refused:
        return None


def within(
    code: Iterable[ast.AST], name: str, function: FunctionType | None = None, depth: int = 0
) -> set[Any] | None:
    """With `function`, whose code it is, the row may also be handed to a helper."""
    labels: set[Any] = set()
    for holder, use in (pair for node in code for pair in uses(node, name)):
        found: set[Any] | None = None
        if not isinstance(getattr(holder, "ctx", use.ctx), ast.Load):
            return None
        if isinstance(holder, ast.Subscript) and holder.value is use:
            found = _label(holder.slice, function)
        elif isinstance(holder, ast.Attribute):
            is_a_column = not (hasattr(pd.Series, holder.attr) or hasattr(dict, holder.attr))
            found = {holder.attr} if is_a_column else None
        elif isinstance(holder, ast.Call) and use in holder.args and function:
            helper, before = getattr(holder.func, "id", ""), holder.args[: holder.args.index(use)]
            if helper in definitions.outer_names(function.__code__) and ast.Starred not in map(type, before):
                found = of_function(definitions.value_of(helper, function), len(before), depth + 1)
        if found is None:
            return None
        labels |= found
    return labels


def _label(key: ast.expr, function: FunctionType | None) -> set[Any] | None:
    is_outer = function and isinstance(key, ast.Name) and key.id in definitions.outer_names(function.__code__)
    label = definitions.value_of(key.id, function) if is_outer else getattr(key, "value", None)  # type: ignore[attr-defined,arg-type]
    return {label} if type(label) is str else None


def uses(node: ast.AST, name: str) -> Iterator[tuple[ast.AST, ast.Name]]:
    """Each use of the variable, with the node that holds it. Code that has its own of that name has none."""
    if isinstance(node, _SCOPES) and name in definitions.parameters(node):
        return
    children = list(ast.iter_child_nodes(node))
    if isinstance(node, _COMPREHENSIONS) and any(binds(each.target, name) for each in node.generators):
        children, node = [node.generators[0].iter], node.generators[0]
    for child in children:
        if isinstance(child, ast.Name) and child.id == name:
            yield node, child
        yield from uses(child, name)


def binds(target: ast.AST, name: str) -> bool:
    return any(getattr(each, "id", None) == name for each in ast.walk(target))
