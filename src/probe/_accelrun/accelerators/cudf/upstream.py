"""Reads what cudf.pandas passes to its dispatcher: which call it is, and on what."""

import contextlib
import functools
import inspect
import sys
from typing import Any

from ...placement import Request
from ...placement.request import ITEMS_SEEN

#: The module `cudf.pandas.fast_slow_proxy`.
proxies: Any = None
#: Where a call's own arguments start. From 25.12 a parameter stands between them and the function.
first = 0
#: The attribute of an intermediate proxy that says why it was made on the CPU.
KEPT = "_accelrun_kept_because"
NOT_IMPLEMENTED = "cuDF does not implement this"

#: What guards call each class, by a part of its name. The first that fits counts.
_OWNERS = {
    "iLocIndexer": "iloc",
    "LocIndexer": "loc",
    "iAtIndexer": "iat",
    "AtIndexer": "at",
    "Index": "Index",
    "Rolling": "Rolling",
    "Resampler": "Resampler",
    "GroupBy": "GroupBy",
    "StringMethods": "str",
    "Properties": "dt",
    "CategoricalAccessor": "cat",
}
_WRITES = {"__setitem__", "__setattr__", "__delitem__", "insert", "pop", "update"}
_OPERATORS = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "and", "or", "xor")
_WRITES.update(f"__i{name}__" for name in _OPERATORS)


def attach(module: Any) -> None:
    global proxies, first
    if proxies is module:
        return
    position = len(inspect.signature(module._fast_slow_function_call).parameters) - 3
    # Upstream's wrappers import the function by name, so it has to be patched before they load.
    if position not in (0, 1) or "cudf.pandas._wrappers.pandas" in sys.modules:
        raise TypeError("_fast_slow_function_call has an unknown form, or is already in use")
    proxies, first = module, position


def real_pandas() -> contextlib.AbstractContextManager[object]:
    """Within this block, `import pandas` gives the real one."""
    for finder in sys.meta_path:
        if type(finder).__name__ == "ModuleAccelerator":
            return finder.disabled()  # type: ignore[attr-defined,no-any-return]
    return contextlib.nullcontext()


def is_proxy(value: object) -> bool:
    return proxies._FastSlowProxy in type(value).__mro__


def is_intermediate(value: object) -> bool:
    """Whether it is the proxy of a group-by, an accessor or an indexer, which is made anew on each side."""
    return proxies._IntermediateProxy in type(value).__mro__


def is_writing(request: Request) -> bool:
    """Whether the call changes its object."""
    return request.kwargs.get("inplace") is True or (
        request.method in _WRITES and request.subject is not None
    )


def reported_name(func: Any, args: tuple[Any, ...]) -> tuple[str | None, bool]:
    """The call's name as upstream's table has it, and whether it is an attribute look-up."""
    try:
        subject = args[first]
        if func is proxies.call_operator:
            is_method = type(subject) is proxies._MethodProxy
            return (subject._fsproxy_slow.__qualname__ if is_method else subject.__name__), False
        if isinstance(subject, type):
            return (None if func is getattr else subject.__name__), False
        if func is getattr:
            attribute = args[first + 1]
        elif func.__name__ == "<lambda>":
            attribute = func.__code__.co_names[-1]
        else:
            return f"numpy.{func.__self__.__name__}", False
        return (None if attribute.startswith("_") else f"{type(subject).__name__}.{attribute}"), True
    except Exception:
        return "(unnamed pandas call)", False


def method_call(func: Any, given: tuple[Any, ...]) -> tuple[str, tuple[Any, ...], dict[str, Any]] | None:
    """For a method of a proxy: its name, its arguments with the proxy first, and its keywords."""
    if func is proxies.call_operator and type(given[0]) is proxies._MethodProxy and given[1]:
        slow = given[0]._fsproxy_slow
        if not inspect.ismethod(slow) and is_proxy(given[1][0]):
            return slow.__name__, given[1], given[2]
    return None


def receiver(func: Any, given: tuple[Any, ...]) -> Any:
    """The proxy of the frame or the column that a method works on, through any indexer."""
    method = method_call(func, given)
    subject: Any = method[1][0] if method else given[0] if func is getattr else None
    return receiver(*subject._method_chain[:2]) if is_intermediate(subject) else subject


def class_that_led_to(proxy: Any) -> type | None:
    """For an indexer or an accessor, the class of the frame, the column or the index that it belongs to."""
    chain = vars(proxy).get("_method_chain")
    return type(chain[1][0]) if chain and chain[0] is getattr else None


def request(func: Any, given: tuple[Any, ...], **caller: Any) -> Request:
    """`given` are the dispatcher's arguments from `first` on."""
    kwargs: dict[str, Any] = {}
    subject, args, callee = None, given, None
    if method := method_call(func, given):
        (name, (subject, *args), kwargs), callee = method, given[0]._fsproxy_slow  # type: ignore[assignment]
    elif func is proxies.call_operator:
        callee, args, kwargs = given[0]._fsproxy_slow, *given[1:]
        name = getattr(callee, "__name__", "")
    elif func is getattr:
        subject, name, args = given[0] if is_proxy(given[0]) else None, given[1], ()
    elif given and isinstance(given[0], type) and len(given) == 3:
        callee, args, kwargs = given[0]._fsproxy_slow, *given[1:]  # type: ignore[attr-defined]
        name = owner(callee)
    else:
        name = getattr(func, "__name__", "")
    parent = kept_because = None
    if subject is not None:
        name = f"{owner(type(subject)._fsproxy_slow_type)}.{name}"
        if is_intermediate(subject):
            parent = request(*subject._method_chain[:2])
            kept_because = vars(subject).get(KEPT) or parent.kept_because
    keywords = {key: bare(value) for key, value in kwargs.items()}
    return Request(
        name,
        bare(subject),
        tuple(map(bare, args)),
        keywords,
        callee,
        parent,
        kept_because=kept_because,
        **caller,
    )


@functools.cache
def owner(slow_type: type) -> str:
    """What guards call one of pandas's classes."""
    name = slow_type.__name__
    # "DatetimeIndexResampler" is no index.
    parts = (part for part in _OWNERS if (name.endswith(part) if part == "Index" else part in name))
    return _OWNERS.get(next(parts, ""), name)


def bare(value: Any) -> Any:
    """The object behind a proxy, on whichever side it is."""
    kind = type(value)
    if kind is list or kind is tuple:
        return kind(map(bare, value)) if any(map(is_proxy, value[:ITEMS_SEEN])) else value
    if kind is dict:
        return {key: bare(item) for key, item in value.items()} if len(value) <= ITEMS_SEEN else value
    return vars(value).get("_fsproxy_wrapped") if is_proxy(value) else value
