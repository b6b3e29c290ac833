"""The user's functions and slices, on their way into cuDF or pandas."""

import dis
import functools
from collections.abc import Callable
from types import CodeType, FunctionType
from typing import Any

from ...hooks import Arguments, Function, Instead, around, hook, patch
from ...placement.guards.traits import is_function, is_table
from ...record import sites
from . import upstream

#: The methods that call a function with their own frame, only to get an argument.
_TAKE_FUNCTIONS = {"__getitem__", "__setitem__", "where", "mask"}


def attach(proxies: Any) -> None:
    patch(proxies, "_fast_slow_function_call", _call_functions_here)
    patch(proxies, "_slow_arg", after=_finish_for_pandas)
    patch(proxies, "_replace_closurevars", after=_keep_variables)


@hook
def _call_functions_here(func: Any, /, *args: Any, **kwargs: Any) -> Instead | None:
    """Inside cuDF, a function in `pipe` or `assign` would get cuDF's own frame, which no guard watches."""
    method = upstream.method_call(func, args[upstream.first :])
    if method is None:
        return None
    name, (subject, *given), keywords = method
    if name == "pipe" and given and callable(given[0]):

        def piped(*_: object) -> tuple[Any, bool]:
            data = subject.copy(deep=False) if is_table(subject) else subject
            return sites.call_for_user(given[0], data, *given[1:], **keywords), False

        return Instead(piped)
    if name == "assign" and any(map(_is_called, keywords.values())):
        return Instead(
            lambda *_: (functools.reduce(_assign_one, keywords.items(), subject.copy(deep=False)), False)
        )
    if change_functions := function_changer(name, (subject, *given), keywords):
        data = upstream.receiver(func, args[upstream.first :])

        def with_results(*_: object) -> tuple[Any, bool]:
            called = change_functions(lambda function: function(data))
            return getattr(subject, name)(*called.args[1:], **called.kwargs), False

        return Instead(with_results)
    return None


def function_changer(
    method: str | None, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> Callable[[Function], Arguments] | None:
    """For a call with functions that stand for keys or values, as in `assign` and `.loc[lambda frame: …]`.

    What it returns gives the call's arguments again, with a change made to each of those functions.
    """
    if method == "assign" and any(map(_is_called, kwargs.values())):
        return lambda change: Arguments(
            args, {label: change(value) if _is_called(value) else value for label, value in kwargs.items()}
        )
    if method not in _TAKE_FUNCTIONS or len(args) < 2:
        return None
    has_axes = type(args[0]).__name__.endswith("LocIndexer")
    # A value that is being stored is no key.
    keys, stored = (args[1:2], args[2:]) if method == "__setitem__" else (args[1:], ())
    is_split = has_axes and type(keys[0]) is tuple
    parts = keys[0] if is_split else keys
    if not any(type(part) is FunctionType for part in parts) or not (has_axes or is_table(args[0])):
        return None

    def changed(change: Function) -> Arguments:
        new = tuple(change(part) if type(part) is FunctionType else part for part in parts)
        return Arguments((args[0], *((new,) if is_split else new), *stored), kwargs)

    return changed


def _assign_one(frame: Any, column: tuple[str, Any]) -> Any:
    label, value = column
    value = value(frame) if _is_called(value) else value
    if not _is_called(value):
        return frame.assign(**{label: value})
    frame = frame.copy()
    frame[label] = value
    return frame


def _is_called(value: object) -> bool:
    """To call what `pandas.col` gives only builds a longer expression."""
    return callable(value) and type(value).__name__ != "Expression"


@hook
def _finish_for_pandas(_given: Arguments, slow: Any, _error: object) -> tuple[Any, ...] | None:
    """Upstream leaves proxies in slices, and in what a function returns to `apply`."""
    if type(slow) is not tuple or len(slow) != 3 or type(slow[1]) is not tuple or len(slow[1]) < 2:
        return None
    function, (subject, first, *rest), keywords = slow
    name = getattr(function, "__name__", "")
    if name in ("__getitem__", "__setitem__"):
        first = _without_proxies(first)
    elif name in ("apply", "transform") and type(first) is FunctionType and "engine" not in keywords:
        is_by_value = is_table(subject) and subject.ndim == 1
        first = around(first, after=_unwrap) if is_function(first) and not is_by_value else first
    return function, (subject, first, *rest), keywords


def _without_proxies(key: Any) -> Any:
    if type(key) is slice:
        return slice(*(upstream.bare(end) for end in (key.start, key.stop, key.step)))
    return tuple(map(_without_proxies, key)) if type(key) is tuple else key


@hook
def _unwrap(_given: Arguments, result: Any, _error: object) -> Any:
    return result._fsproxy_slow if upstream.is_proxy(result) else None


@hook
def _keep_variables(given: Arguments, copy: Any, error: object) -> Any:
    """Upstream gives a function copies of its variables, so that what it stores in them would be lost."""
    function = given.args[0]
    if copy is function or error is not None:
        return None
    used = [
        (function.__globals__.get(name), copy.__globals__.get(name)) for name in function.__code__.co_names
    ]
    cells = zip(function.__closure__ or (), copy.__closure__ or (), strict=False)
    used += [(ours.cell_contents, theirs.cell_contents) for ours, theirs in cells]
    is_a_container_copied = any(type(ours) in (list, dict) and ours is not theirs for ours, theirs in used)
    return function if is_a_container_copied or _assigns_outside(function.__code__) else None


@functools.cache
def _assigns_outside(code: CodeType) -> bool:
    return any(
        step.opname == "STORE_GLOBAL" or (step.opname == "STORE_DEREF" and step.argval in code.co_freevars)
        for step in dis.get_instructions(code)
    )
