"""Lets a route run a library's own function with one step replaced, and change nothing for other callers."""

import contextlib
import functools
from collections.abc import Iterator
from types import CellType, CodeType, FunctionType
from typing import Any

from ..route import Refused


def rebound(function: Any, **names: object) -> Any:
    """A copy of the function, decorators and all, that finds these in place of its module's own names."""
    inner = getattr(function, "__wrapped__", None)
    closure, scope = function.__closure__, function.__globals__
    if inner is not None:
        is_inner = [cell.cell_contents is inner for cell in closure or ()]
        if not any(is_inner):
            return rebound(inner, **names)
        cell = CellType(rebound(inner, **names))
        closure = tuple(cell if is_it else own for own, is_it in zip(closure, is_inner, strict=True))
    elif unused := names.keys() - _names_in(function.__code__):
        raise Refused(f"in this release, `{function.__name__}` does not use `{min(unused)}`")
    else:
        scope = {**scope, **names}
    twin = FunctionType(function.__code__, scope, function.__name__, function.__defaults__, closure)
    twin.__kwdefaults__ = function.__kwdefaults__
    return twin


def _names_in(code: CodeType) -> set[str]:
    return set(code.co_names).union(*(_names_in(each) for each in code.co_consts if type(each) is CodeType))


@contextlib.contextmanager
def methods_replaced(model: Any, **methods: Any) -> Iterator[None]:
    """Each is given the model first, as a method is."""
    vars(model).update({name: functools.partial(method, model) for name, method in methods.items()})
    yield
    for name in methods:
        del vars(model)[name]


@contextlib.contextmanager
def rewound_on_failure(generator: Any) -> Iterator[None]:
    """The next route then draws the numbers that this one drew. It is Python's `Random`, or NumPy's."""
    is_numpys = hasattr(generator, "get_state")
    state = generator.get_state(legacy=False) if is_numpys else generator.getstate()
    try:
        yield
    except Exception:
        generator.set_state(state) if is_numpys else generator.setstate(state)
        raise
