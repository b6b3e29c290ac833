"""The user's functions, on their way into cuDF or pandas."""

import dis
import functools
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType
from typing import Any

from ...base.hooks import Arguments, hook
from ...base.traits import is_pandas_2, is_table, pandas_itself
from ...entries.cudf import ProxyCall
from ...request import Request

#: The methods that call a function with their own frame, only to get an argument.
_TAKE_FUNCTIONS = {"__getitem__", "__setitem__", "where", "mask"}
RESPELT = {"pipe", "assign", *_TAKE_FUNCTIONS}


def with_functions_called_first(call: ProxyCall) -> Request:
    if call.function == "concat" and call.args and isinstance(call.args[0], Iterator):
        # Upstream would leave the proxies that it yields within the result.
        return _unreported("concat", functools.partial(_concat, call.raw[0], *call.given))
    if call.proxy is None or call.is_lookup or call.method not in RESPELT:
        return call
    return respelt(call.method, call.proxy, call.receiver, call.given) or call


def respelt(method: str, subject: Any, data: Any, given: Arguments) -> Request | None:
    """Inside cuDF, a function in `pipe`, `assign` or `.loc[…]` would get a frame that no guard watches.

    So it is called here, with the script's own frame `data`. The calls that this leads to are counted, and
    the call itself is not.
    """
    args, kwargs = given
    make: Callable[[], Any]
    if method == "pipe" and args and callable(args[0]):
        make = functools.partial(_pipe, subject, *args, **kwargs)
    elif method == "assign" and not args and any(map(_is_called, kwargs.values())):
        make = functools.partial(_assign, subject, kwargs)
    elif method in _TAKE_FUNCTIONS and args and _has_functions_for_keys(method, subject, args):
        make = functools.partial(_call_with_keys, method, subject, data, given)
    else:
        return None
    return _unreported(method, make)


def _concat(concat: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    return concat(list(args[0]), *args[1:], **kwargs)


def _unreported(method: str, make: Callable[[], Any]) -> Request:
    request = Request(method, callee=make)
    request.is_frame_call = True
    return request


def _pipe(subject: Any, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    return function(
        subject.copy(deep=False) if is_table(subject) and copies_on_write() else subject, *args, **kwargs
    )


def copies_on_write() -> bool:
    return not is_pandas_2() or pandas_itself().get_option("mode.copy_on_write") is True


def _assign(frame: Any, columns: dict[str, Any]) -> Any:
    # Without copy-on-write, a function that changes its frame would change the script's.
    frame = frame.copy(deep=not copies_on_write())
    for label, value in columns.items():
        value = value(frame) if _is_called(value) else value
        if _is_called(value):
            frame = frame.copy()
            frame[label] = value
        else:
            frame = frame.assign(**{label: value})
    return frame


def _is_called(value: object) -> bool:
    """To call what `pandas.col` gives only builds a longer expression."""
    return callable(value) and type(value).__name__ != "Expression"


def _has_axes(subject: Any, key: Any) -> bool:
    return type(key) is tuple and type(subject).__name__.endswith("LocIndexer")


def _has_functions_for_keys(method: str, subject: Any, args: tuple[Any, ...]) -> bool:
    # A value that is being stored is no key.
    keys = args[0] if _has_axes(subject, args[0]) else args[:1] if method == "__setitem__" else args
    return FunctionType in map(type, keys) and (is_table(subject) or _has_axes(subject, ()))


def _call_with_keys(method: str, subject: Any, data: Any, given: Arguments) -> Any:
    def called(key: Any) -> Any:
        return key(data) if type(key) is FunctionType else key

    first, *rest = given.args
    first = tuple(map(called, first)) if _has_axes(subject, first) else called(first)
    return getattr(subject, method)(
        first, *(rest if method == "__setitem__" else map(called, rest)), **given.kwargs
    )


@hook
def keep_variables(given: Arguments, copy: Any, error: object) -> Any:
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
