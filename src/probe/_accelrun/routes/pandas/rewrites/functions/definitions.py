"""Finds a function's definition in its source, and the values of the names that it takes from outside."""

import ast
import builtins
import copy
import dis
import functools
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Any

from .....record import source
from .....route import Refused

Definition = ast.FunctionDef | ast.Lambda
#: How Python compiles a call depends on the imports around it, and these steps differ with that.
_WITHOUT_MEANING = {"NOP", "PUSH_NULL", "EXTENDED_ARG"}


def of(function: FunctionType) -> Definition:
    if (found := _of_code(function.__code__, function.__code__.co_filename)) is None:
        raise Refused(f"the source of `{function.__name__}` can't be read")
    return found


@functools.lru_cache(maxsize=256)
def _of_code(code: CodeType, file: str) -> Definition | None:
    """A line may hold several lambdas, and a file may have changed, so each is compiled and compared."""
    for node in ast.walk(source.tree_of(file)):
        if isinstance(node, Definition):
            first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
            if first == code.co_firstlineno and _steps(code) in map(_steps, _compiled(node, code)):
                return node
    return None


def _compiled(node: Definition, like: CodeType) -> list[CodeType]:
    """The functions that come of compiling it within one that has the same free variables."""
    module = ast.parse(f"def outer({', '.join(like.co_freevars)}): pass")
    body = ast.copy_location(ast.Expr(node), node) if isinstance(node, ast.Lambda) else copy.copy(node)
    # Under its own name, a function that calls itself would find that among the outer one's variables.
    vars(body)["name"] = "<inner>"
    module.body[0].body = [body]  # type: ignore[attr-defined]
    try:
        (outer,) = _within(compile(module, "", "exec", dont_inherit=True))
    except SyntaxError:
        return []
    return _within(outer)[-1:]


def _within(code: CodeType) -> list[CodeType]:
    return [each for each in code.co_consts if isinstance(each, CodeType)]


def _steps(code: CodeType) -> list[object]:
    kept = [step for step in dis.get_instructions(code) if step.opname not in _WITHOUT_MEANING]

    def argument(step: dis.Instruction) -> object:
        if step.opcode in dis.hasjrel:
            return sum(each.offset < step.argval for each in kept)
        if isinstance(step.argval, CodeType):
            return _steps(step.argval)
        # Python 3.10 has the whole name of an inner function as a constant.
        return repr(step.argval).rpartition("<locals>")[2]

    steps = [(step.opname.replace("LOAD_METHOD", "LOAD_ATTR"), argument(step)) for step in kept]
    return [code.co_varnames, *steps]


@functools.lru_cache(maxsize=256)
def outer_names(code: CodeType) -> frozenset[str]:
    return frozenset((*code.co_freevars, *_global_names(code)))


def _global_names(code: CodeType) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL")
    for inner in _within(code):
        yield from _global_names(inner)


def value_of(name: str, function: FunctionType) -> Any:
    try:
        if name in function.__code__.co_freevars:
            value = (function.__closure__ or ())[function.__code__.co_freevars.index(name)].cell_contents
        else:
            value = function.__globals__[name] if name in function.__globals__ else vars(builtins)[name]
    except (KeyError, ValueError):
        raise Refused(f"it uses `{name}`, which has no value yet") from None
    return real(value)


def real(value: Any) -> Any:
    """A proxy of one of pandas's functions or classes gives way to the real one."""
    is_proxy = type(value).__name__ in ("_FunctionProxy", "_FastSlowProxyMeta")
    return value._fsproxy_slow if is_proxy else value


def parameters(node: Definition) -> list[str]:
    return [each.arg for each in (*node.args.posonlyargs, *node.args.args)]


def body(node: Definition) -> list[ast.stmt]:
    return [ast.Return(node.body)] if isinstance(node, ast.Lambda) else node.body
