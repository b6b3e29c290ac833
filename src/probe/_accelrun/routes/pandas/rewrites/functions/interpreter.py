"""Runs a function's source once for many cases, each a row or a group, with whole columns for its values.

Where cases take different branches, it follows those of one branch to the end, and then starts again with
the others. So every value has one type, and no step is taken for a case that Python would not take it for.
"""

import ast
import inspect
import operator
import re
from collections.abc import Callable, Iterator
from types import FunctionType
from typing import Any

import numpy as np

from .....route import Refused
from . import definitions, harmless, purity
from .many import Cases, Many, Method, Operation, pack

MOST_PATHS, MOST_ROUNDS, MOST_DEPTH = 200, 100, 8
_NAMES = (
    "Add:add Sub:sub Mult:mul Div:truediv FloorDiv:floordiv Mod:mod Pow:pow BitAnd:and_ BitOr:or_ BitXor:xor"
)
_NAMES += (
    " LShift:lshift RShift:rshift USub:neg UAdd:pos Invert:invert Eq:eq NotEq:ne Lt:lt LtE:le Gt:gt GtE:ge"
)
_NAMES += " Is:is_ IsNot:is_not"
_OPERATORS = {
    getattr(ast, node): getattr(operator, name) for node, name in (pair.split(":") for pair in _NAMES.split())
}
_CONVERSIONS: dict[int, Any] = {ord("s"): str, ord("r"): repr, ord("a"): ascii}


def paths(
    function: Any, count: int, argument: Callable[[Cases], Any], extras: Any, allowance: float
) -> Iterator[tuple[Any, Any]]:
    """The positions of each set of cases that takes one way through the function, and what those return.

    `allowance` is how many steps it may take one case at a time, where it has no rule for whole columns.
    """
    cases = Cases(count, allowance)
    for _ in range(MOST_PATHS):
        if not cases.begin_next():
            return
        result = call(cases, function, [argument(cases), *extras.args], extras.kwargs, 0)
        yield cases.positions, cases.current(pack(cases, result))
    raise Refused("your function has too many branches")


def call(cases: Cases, function: Any, args: list[Any], kwargs: dict[str, Any], depth: int) -> Any:
    if purity.is_users(function):
        return _Frame(cases, function, args, kwargs, depth + 1).result()
    if inspect.ismethoddescriptor(function):
        function = Method(function.__name__)
    elif inspect.isbuiltin(function) and type(function.__self__) in (dict, str):
        function, args = Method(function.__name__), [function.__self__, *args]
    if function in (min, max) and not kwargs and len(items := args if args[1:] else _listed(args[0])) > 1:
        return _extreme(cases, operator.lt if function is min else operator.gt, items)
    if isinstance(function, Many):
        raise Refused("your function calls another function for each value")
    return cases.operate(Operation(function, args, kwargs))


def _listed(value: Any) -> list[Any]:
    return list(value) if type(value) is tuple else []


def _extreme(cases: Cases, is_beyond: Any, items: list[Any]) -> Any:
    """Python keeps the first of equals, whatever its type."""
    best = items[0]
    for item in items[1:]:
        best = item if cases.truth(cases.apply(is_beyond, item, best)) else best
    return best


class _Return(Exception):
    pass


class _Break(Exception):
    pass


class _Continue(Exception):
    pass


class _Frame:
    """One call of a function of the user's. Each kind of node has a method, named as its class is."""

    def __init__(self, cases: Cases, function: FunctionType, args: Any, kwargs: Any, depth: int) -> None:
        if depth > MOST_DEPTH:
            raise Refused("your function calls itself")
        bound = inspect.signature(function, follow_wrapped=False).bind(*args, **kwargs)
        bound.apply_defaults()
        self._cases, self._function, self._depth = cases, function, depth
        self._variables = dict(bound.arguments)

    def result(self) -> Any:
        try:
            self._run(definitions.body(definitions.of(self._function)))
        except _Return as returned:
            return returned.args[0]
        return None

    def _run(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            self._visit(statement)

    def _visit(self, node: ast.AST) -> Any:
        if (visit := getattr(self, f"on_{type(node).__name__}", None)) is None:
            # A report holds no text from a line that it does not name.
            code = re.sub(r"""(['"]).*\1""", "…", ast.unparse(node))[:40]
            raise Refused(f"your function has no form in column operations for `{code}`")
        return visit(node)

    def _is_true(self, node: ast.expr) -> bool:
        return self._cases.truth(self._visit(node))

    def _store(self, target: ast.expr, value: Any) -> None:
        if isinstance(target, ast.Name):
            self._variables[target.id] = value
            return
        if not isinstance(target, ast.Tuple):
            raise Refused("your function stores into a container")
        count = len(target.elts)
        if type(value) is not tuple:
            value = self._cases.apply(tuple, value)
        if self._cases.truth(self._cases.apply(operator.ne, self._length(value), count)):
            raise Refused("your function raises for some of its data")
        for position, part in enumerate(target.elts):
            self._store(part, self._item(value, position))

    def _length(self, value: Any) -> Any:
        return len(value) if type(value) is tuple else self._cases.apply(len, value)

    def _item(self, holder: Any, key: Any) -> Any:
        is_at_hand = type(holder) is tuple and type(key) is int
        return holder[key] if is_at_hand else self._cases.apply(operator.getitem, holder, key)

    def _rounds(self, target: ast.expr, iterable: ast.expr) -> Iterator[None]:
        """A loop is followed only where every case has the same items."""
        items = self._visit(iterable)
        if isinstance(items, Many) or len(items := list(items)) > MOST_ROUNDS:
            raise Refused("your function has a loop")
        for item in items:
            self._store(target, item)
            yield

    def on_Pass(self, node: ast.Pass) -> None:
        pass

    def on_Expr(self, node: ast.Expr) -> None:
        self._visit(node.value)

    def on_Return(self, node: ast.Return) -> None:
        raise _Return(node.value and self._visit(node.value))

    def on_Break(self, node: ast.Break) -> None:
        raise _Break

    def on_Continue(self, node: ast.Continue) -> None:
        raise _Continue

    def on_Assign(self, node: ast.Assign) -> None:
        value = self._visit(node.value)
        for target in node.targets:
            self._store(target, value)

    def on_AugAssign(self, node: ast.AugAssign) -> None:
        before = self._visit(node.target)
        if not (before.is_fixed() if isinstance(before, Many) else harmless.is_fixed(before)):
            raise Refused("your function changes a container")
        self._store(
            node.target, self._cases.apply(_OPERATORS[type(node.op)], before, self._visit(node.value))
        )

    def on_If(self, node: ast.If) -> None:
        self._run(node.body if self._is_true(node.test) else node.orelse)

    def on_Try(self, node: ast.Try) -> None:
        """Any exception ends the rewrite, so no handler is ever reached."""
        if node.finalbody:
            raise Refused("your function has a `finally`")
        self._run(node.body + node.orelse)

    def on_For(self, node: ast.For) -> None:
        for _ in self._rounds(node.target, node.iter):
            try:
                self._run(node.body)
            except _Continue:
                pass
            except _Break:
                return
        self._run(node.orelse)

    def on_Constant(self, node: ast.Constant) -> Any:
        return node.value

    def on_Name(self, node: ast.Name) -> Any:
        if node.id in definitions.outer_names(self._function.__code__):
            return definitions.value_of(node.id, self._function)
        value = self._variables[node.id] = self._cases.current(self._variables[node.id])
        return value

    def on_Attribute(self, node: ast.Attribute) -> Any:
        return self._cases.apply(getattr, self._visit(node.value), node.attr)

    def on_Subscript(self, node: ast.Subscript) -> Any:
        return self._item(self._visit(node.value), self._visit(node.slice))

    def on_Slice(self, node: ast.Slice) -> Any:
        parts = (part and self._visit(part) for part in (node.lower, node.upper, node.step))
        return self._cases.apply(slice, *parts)

    def on_Tuple(self, node: ast.Tuple) -> Any:
        return tuple(map(self._visit, node.elts))

    def on_List(self, node: ast.List) -> Any:
        return self._cases.apply(list, tuple(map(self._visit, node.elts)))

    def on_Set(self, node: ast.Set) -> Any:
        return self._cases.apply(set, tuple(map(self._visit, node.elts)))

    def on_Dict(self, node: ast.Dict) -> Any:
        keys = [self._visit(key) for key in node.keys if key is not None]
        if len(keys) < len(node.keys):
            raise Refused("your function joins dicts")
        pairs = zip(keys, map(self._visit, node.values), strict=True)
        return self._cases.apply(dict, tuple(pairs))

    def on_UnaryOp(self, node: ast.UnaryOp) -> Any:
        if isinstance(node.op, ast.Not):
            return not self._is_true(node.operand)
        return self._cases.apply(_OPERATORS[type(node.op)], self._visit(node.operand))

    def on_BinOp(self, node: ast.BinOp) -> Any:
        return self._cases.apply(_OPERATORS[type(node.op)], self._visit(node.left), self._visit(node.right))

    def on_BoolOp(self, node: ast.BoolOp) -> Any:
        for part in node.values[:-1]:
            if self._cases.truth(value := self._visit(part)) == isinstance(node.op, ast.Or):
                return value
        return self._visit(node.values[-1])

    def on_IfExp(self, node: ast.IfExp) -> Any:
        return self._visit(node.body if self._is_true(node.test) else node.orelse)

    def on_Compare(self, node: ast.Compare) -> Any:
        left, result = self._visit(node.left), True
        for sign, part in zip(node.ops, node.comparators, strict=True):
            if not self._cases.truth(result):
                break
            right = self._visit(part)
            if isinstance(sign, ast.In | ast.NotIn):
                result = self._cases.apply(operator.contains, right, left)
                result = self._cases.apply(operator.not_, result) if isinstance(sign, ast.NotIn) else result
            elif isinstance(sign, ast.Is | ast.IsNot) and not (right is None or type(right) is bool):
                # Of other objects, only those that pandas itself hands over have the same identity.
                if not (isinstance(right, type) or right is np.nan and self._cases.has_no_floats(left)):
                    raise Refused("your function compares identities")
                result = self._cases.apply(_OPERATORS[type(sign)], left, right)
            else:
                result = self._cases.apply(_OPERATORS[type(sign)], left, right)
            left = right
        return result

    def on_JoinedStr(self, node: ast.JoinedStr) -> Any:
        text: Any = ""
        for part in node.values:
            text = self._cases.apply(operator.add, text, self._visit(part))
        return text

    def on_FormattedValue(self, node: ast.FormattedValue) -> Any:
        value = self._visit(node.value)
        if node.conversion in _CONVERSIONS:
            value = self._cases.apply(_CONVERSIONS[node.conversion], value)
        return self._cases.apply(format, value, self._visit(node.format_spec) if node.format_spec else "")

    def on_Call(self, node: ast.Call) -> Any:
        own: list[Any] = []
        if not isinstance(node.func, ast.Attribute):
            function = self._visit(node.func)
        elif node.func.attr in harmless.CHANGING:
            raise Refused("your function changes a container")
        elif inspect.ismodule(holder := self._visit(node.func.value)) or isinstance(holder, type):
            function = getattr(holder, node.func.attr)
        else:
            function, own = Method(node.func.attr), [holder]
        if function in (any, all) and isinstance(node.args[0], ast.GeneratorExp):
            return self._search(node.args[0], wanted=function is any)
        args = [*own, *map(self._visit, node.args)]
        kwargs = {str(each.arg): self._visit(each.value) for each in node.keywords}
        return call(self._cases, function, args, kwargs, self._depth)

    def _search(self, node: ast.GeneratorExp, wanted: bool) -> bool:
        (loop, *others), before = node.generators, dict(self._variables)
        if others:
            raise Refused("your function has a loop")
        rounds = self._rounds(loop.target, loop.iter)
        is_found = any(
            all(map(self._is_true, loop.ifs)) and self._is_true(node.elt) == wanted for _ in rounds
        )
        self._variables = before
        return is_found == wanted
