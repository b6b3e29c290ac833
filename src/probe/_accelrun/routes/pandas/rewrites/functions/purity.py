"""Tells from its code whether a function has no side effect and no hidden input.

Only such a function may be called less often, in another order or in another process than pandas would.
"""

import ast
import functools
from collections.abc import Iterable
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

import numpy as np

from .....record import ownership
from .....route import Refused
from . import definitions, harmless
from .definitions import Definition

#: Roughly how many seconds Python takes for one node of the source, and how often a loop goes round.
SECONDS_OF_A_NODE, ROUNDS = 1.5e-8, 8
_REFUSED: dict[Any, str] = {
    **dict.fromkeys((ast.Global, ast.Nonlocal), "assigns to a variable outside itself"),
    **dict.fromkeys((ast.Import, ast.ImportFrom), "imports a module"),
    **dict.fromkeys(
        (ast.Yield, ast.YieldFrom, ast.Await, ast.AsyncFunctionDef), "is a generator or a coroutine"
    ),
    **dict.fromkeys(
        (ast.With, ast.ClassDef, ast.Delete, ast.Match), "has a `with`, `class`, `del` or `match`"
    ),
}
_LOOPS = (ast.For, ast.While, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
#: The expressions that always give a new object, or one that can't be changed.
_NEW = (
    ast.Constant,
    ast.JoinedStr,
    ast.BinOp,
    ast.UnaryOp,
    ast.Compare,
    ast.List,
    ast.Set,
    ast.Dict,
    *_LOOPS,
)
_MAKE_NEW = set(
    "abs copy dict findall float int len list lower round set sorted split str strip upper".split()
)


def seconds_each(function: Any, extras: Iterable[Any] = (), takes_a_scalar: bool = False) -> float:
    """Roughly how long one call takes. Raises `Refused`, with the reason, unless the function is pure."""
    examination = _Examination()
    for value in extras:
        examination.value(value, "an argument")
    if is_users(function):
        seconds = examination.function(function, takes_a_scalar)
    else:
        seconds = examination.value(function, f"`{getattr(function, '__name__', type(function).__name__)}`")
    if examination.updated and (examination.has_containers or not takes_a_scalar):
        raise _refuse(f"may change `{examination.updated}`")
    return seconds


def is_users(value: Any) -> bool:
    if type(value) is not FunctionType:
        return False
    return ownership.classify(value.__code__.co_filename) in (ownership.USER, ownership.UNNAMED)


def _refuse(what: str) -> Refused:
    return Refused(f"your function {what}")


class _Examination:
    def __init__(self) -> None:
        self._seen: set[FunctionType] = set()
        #: A name that is given `+=` or the like. That changes a list or an array in place, if it holds one.
        self.updated: str | None = None
        #: Whether anything that can be changed comes from outside.
        self.has_containers = False

    def value(self, value: Any, words: str) -> float:
        """For something that the function takes from outside. Gives the seconds of a call of it."""
        if is_users(value):
            return self.function(value, takes_a_scalar=False)
        if (seconds := harmless.seconds_of_function(value)) is not None:
            return seconds
        if type(value) is functools.partial:
            return sum(
                self.value(each, words) for each in (value.func, *value.args, *value.keywords.values())
            )
        if type(value) is BuiltinFunctionType and not isinstance(value.__self__, ModuleType | None):
            seconds = harmless.seconds_of_attribute(value.__name__, True)
            if seconds is not None:
                return seconds + self.value(value.__self__, words)
        elif harmless.is_plain_data(value):
            self.has_containers |= not harmless.is_fixed(value)
            return 0.0
        raise _refuse(f"uses {words}, which may have a side effect or a hidden input")

    def function(self, function: FunctionType, takes_a_scalar: bool) -> float:
        if function in self._seen:
            return 0.0
        self._seen.add(function)
        for default in (*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()):
            self.value(default, "a default")
        node = definitions.of(function)
        return sum(map(_Code(self, function, node, takes_a_scalar).seconds, definitions.body(node)))


class _Code:
    """The definition of one function, with any that are nested in it."""

    def __init__(self, whole: _Examination, function: FunctionType, node: Definition, scalar: bool) -> None:
        self._whole, self._function = whole, function
        self._outer = definitions.outer_names(function.__code__)
        nodes = list(ast.walk(node))
        given = [each.arg for each in nodes if isinstance(each, ast.arg)]
        stored = [each for each in nodes if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)]
        if both := self._outer & {*given, *(each.id for each in stored)}:
            raise _refuse(f"has two variables named `{min(both)}`")
        new = {id(name) for each in nodes for name in _given_something_new(each)}
        shared = {each.id for each in stored if id(each) not in new} | {*given[scalar:]}
        #: The names that only ever hold an object of the function's own making, or a scalar.
        self._own = {*given, *(each.id for each in stored)} - shared

    def seconds(self, node: ast.AST, is_called: bool = False) -> float:
        if type(node) in _REFUSED:
            raise _refuse(_REFUSED[type(node)])
        if isinstance(node, ast.Constant) and node.value in ("now", "today"):
            raise _refuse("may read the clock")
        if (found := self._outer_value(node)) is not None:
            return self._whole.value(found[0], f"`{ast.unparse(node)}`")
        if isinstance(node, ast.Call):
            self._check_call(node)
            arguments = (*node.args, *node.keywords)
            return self.seconds(node.func, is_called=True) + sum(map(self.seconds, arguments))
        own = SECONDS_OF_A_NODE
        if isinstance(node, ast.Attribute):
            own = self._of_attribute(node, is_called)
        elif isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store):
            self._check_is_own(node.value)
        elif isinstance(node, ast.AugAssign):
            self._check_update(node)
        inner = sum(map(self.seconds, ast.iter_child_nodes(node)))
        return own + inner * (ROUNDS if isinstance(node, _LOOPS) else 1)

    def _outer_value(self, node: ast.AST) -> tuple[Any] | None:
        """For a name from outside, or a dotted one that leads through modules."""
        if isinstance(node, ast.Name):
            return (definitions.value_of(node.id, self._function),) if node.id in self._outer else None
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load):
            holder = self._outer_value(node.value)
            if holder and isinstance(holder[0], ModuleType):
                return (definitions.real(getattr(holder[0], node.attr, holder[0])),)
        return None

    def _of_attribute(self, node: ast.Attribute, is_called: bool) -> float:
        if isinstance(node.ctx, ast.Store):
            raise _refuse(f"sets `{ast.unparse(node)}`")
        if node.attr in harmless.CHANGING:
            self._check_is_own(node.value)
            return harmless.LIGHT
        if (seconds := harmless.seconds_of_attribute(node.attr, is_called)) is None:
            raise _refuse(f"uses `.{node.attr}`, which may have a side effect or a hidden input")
        return seconds

    def _check_is_own(self, node: ast.expr) -> None:
        if not (isinstance(node, ast.Name) and node.id in self._own):
            raise _refuse(f"may change `{ast.unparse(node)}`")

    def _check_update(self, node: ast.AugAssign) -> None:
        if getattr(node.target, "id", None) not in self._own:
            self._whole.updated = ast.unparse(node.target)

    def _check_call(self, node: ast.Call) -> None:
        callee = (self._outer_value(node.func) or (None,))[0]
        writes_into_an_argument = isinstance(callee, np.ufunc) and len(node.args) > callee.nin
        # An array has a method of this name too, which rearranges it.
        is_of_text = all(isinstance(each, ast.Constant) and type(each.value) is str for each in node.args)
        is_rearranging = getattr(node.func, "attr", "") == "partition" and not is_of_text
        changes = any(each.arg in ("inplace", "out", "overwrite_input", None) for each in node.keywords)
        if changes or writes_into_an_argument or is_rearranging:
            raise _refuse(f"may change something in `{ast.unparse(node.func)}`")


def _given_something_new(node: ast.AST) -> list[ast.expr]:
    """The targets of a statement that gives them no object which anything else holds."""
    if isinstance(node, ast.AugAssign):
        return [node.target]
    if not isinstance(node, ast.Assign):
        return []
    pairs = [(target, node.value) for target in node.targets]
    if isinstance(node.value, ast.Tuple) and isinstance(first := node.targets[0], ast.Tuple):
        pairs = (
            [*zip(first.elts, node.value.elts, strict=False)]
            if len(first.elts) == len(node.value.elts)
            else []
        )
    return [target for target, value in pairs if _is_new(value)]


def _is_new(node: ast.expr) -> bool:
    callee = node.func if isinstance(node, ast.Call) else None
    return isinstance(node, _NEW) or getattr(callee, "attr", getattr(callee, "id", "")) in _MAKE_NEW
