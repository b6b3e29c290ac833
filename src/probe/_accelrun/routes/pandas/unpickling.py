"""Loads a pickle that pandas wrote. Built from the proxies' classes, it loses names and levels, or fails."""

import contextlib
import io
import pickle
from collections.abc import Callable
from types import FunctionType, MemberDescriptorType, ModuleType
from typing import Any

from ...base.hooks import Arguments, hook, look_like, patch, unseen
from ...entries import cudf as entry
from .. import saving
from . import pickling

#: An unpickler has this attribute once it has met a class of pandas.
_HAS_PANDAS = "_accelrun_has_pandas"
_HOLD_NO_FRAMES = (str, bytes, int, float, type(None), type, FunctionType, ModuleType)
_pickles_own_loads = pickle.loads


def attach() -> None:
    # joblib's unpickler derives from the one that is written in Python.
    for unpickler in (_Unpickler, pickle._Unpickler):
        patch(unpickler, "find_class", after=_give_the_real_class)
        patch(unpickler, "load", after=_accelerate_again)
    for name, function in (("load", _load), ("loads", _loads)):
        look_like(getattr(pickle, name), function)
        # With this, the function can itself be pickled.
        function.__module__ = "pickle"
        setattr(pickle, name, function)


class _Unpickler(pickle.Unpickler):
    """Unlike its base, this class can be patched."""


@unseen
def _load(file: Any, **options: Any) -> Any:
    return _Unpickler(file, **options).load()


@unseen
def _loads(data: Any, /, **options: Any) -> Any:
    has_pandas = type(data) is bytes and b"pandas" in data
    return _load(io.BytesIO(data), **options) if has_pandas else _pickles_own_loads(data, **options)


@hook
def _give_the_real_class(given: Arguments, found: Any, error: object) -> Any:
    unpickler, module, name = given.args
    if error is not None or module.partition(".")[0] != "pandas" or pickling.are_names_real():
        return None
    if saving.is_in_transit():
        # A function that is sent to a worker keeps the accelerated classes that it names.
        return None
    vars(unpickler)[_HAS_PANDAS] = True
    is_proxy = isinstance(found, (entry.proxies._FastSlowProxyMeta, entry.proxies._FunctionProxy))
    return found._fsproxy_slow if is_proxy else None


@hook
def _accelerate_again(given: Arguments, loaded: Any, error: object) -> Any:
    """Each frame has to become a proxy, since a real one would not line its rows up with a proxy's."""
    if error is not None or _HAS_PANDAS not in vars(given.args[0]):
        return None
    # Each object is held beside its replacement, so that no other takes its id.
    seen: dict[int, tuple[Any, Any]] = {}
    pending: list[Any] = []

    def replaced(value: Any) -> Any:
        if entry.proxies._is_final_class(value):
            return entry.proxies._maybe_wrap_result(value, None)
        if isinstance(value, _HOLD_NO_FRAMES) or entry.is_proxy(value):
            return value
        if id(value) not in seen:
            new = value
            if entry.proxies._is_final_type(value):
                new = entry.proxies._maybe_wrap_result(value, None)
            elif type(value) is tuple or (isinstance(value, tuple) and hasattr(value, "_fields")):
                new = tuple.__new__(type(value), map(replaced, value))
            elif type(value).__module__.partition(".")[0] not in ("pandas", "cudf"):
                pending.append(value)
            seen[id(value)] = value, new
        return seen[id(value)][1]

    result = replaced(loaded)
    while pending:
        _replace_within(pending.pop(), replaced)
    return result


def _replace_within(holder: Any, replaced: Callable[[Any], Any]) -> None:
    """This goes around the holder's own methods, which may refuse a change or have side effects."""
    for container in (holder, holder.__dict__ if type(holder).__dictoffset__ else None):
        kind: Any = dict if isinstance(container, dict) else list if isinstance(container, list) else None
        items = dict.items(container) if kind is dict else enumerate(list.copy(container)) if kind else ()  # type: ignore[arg-type]
        for key, item in list(items):
            if (new := replaced(item)) is not item:
                kind.__setitem__(container, key, new)
    for owner in (owner for owner in type(holder).__mro__ if "__slots__" in vars(owner)):
        for slot in (slot for slot in vars(owner).values() if type(slot) is MemberDescriptorType):
            with contextlib.suppress(AttributeError):
                slot.__set__(holder, replaced(slot.__get__(holder)))
