"""Loads a pickle that pandas wrote. Built from the proxies' classes, it loses names and levels, or fails."""

import io
import pickle
from typing import Any

from ... import saving
from ...hooks import Arguments, Instead, around, hook, patch
from . import pickling, upstream

#: An unpickler has this attribute once it has met a class of pandas.
_HAS_PANDAS = "_accelrun_has_pandas"
#: Frames are accelerated again within so many levels of lists, tuples and dicts. Deeper ones stay plain.
_DEPTH = 3


def attach() -> None:
    # joblib's unpickler derives from the one that is written in Python.
    for unpickler in (_Unpickler, pickle._Unpickler):
        patch(unpickler, "find_class", after=_give_the_real_class)
        patch(unpickler, "load", after=_accelerate_again)
    for name, choose in (("load", _load_a_file), ("loads", _load_bytes)):
        replacement = around(getattr(pickle, name), choose)
        # With this, the function can itself be pickled.
        replacement.__module__ = "pickle"
        setattr(pickle, name, replacement)


class _Unpickler(pickle.Unpickler):
    """Unlike its base, this class can be patched."""


@hook
def _load_a_file(*args: Any, **kwargs: Any) -> Instead:
    return Instead(lambda file, **options: _Unpickler(file, **options).load())


@hook
def _load_bytes(data: Any = None, /, **kwargs: Any) -> Instead | None:
    if type(data) is bytes and b"pandas" in data:
        return Instead(lambda data, **options: _Unpickler(io.BytesIO(data), **options).load())
    return None


@hook
def _give_the_real_class(given: Arguments, found: Any, error: object) -> Any:
    unpickler, module, name = given.args
    if error is not None or module.partition(".")[0] != "pandas" or pickling.are_names_real():
        return None
    if saving.is_in_transit():
        # A function that is sent to a worker keeps the accelerated classes that it names.
        return None
    vars(unpickler)[_HAS_PANDAS] = True
    is_proxy = isinstance(found, (upstream.proxies._FastSlowProxyMeta, upstream.proxies._FunctionProxy))
    return found._fsproxy_slow if is_proxy else None


@hook
def _accelerate_again(given: Arguments, loaded: Any, error: object) -> Any:
    return _wrapped(loaded, _DEPTH) if error is None and _HAS_PANDAS in vars(given.args[0]) else None


def _wrapped(value: Any, depth: int) -> Any:
    if upstream.proxies._is_final_type(value) or upstream.proxies._is_final_class(value):
        return upstream.proxies._maybe_wrap_result(value, None)
    if depth and type(value) is tuple:
        return tuple(_wrapped(item, depth - 1) for item in value)
    if depth and type(value) in (list, dict):
        for key, item in list(value.items() if type(value) is dict else enumerate(value)):
            value[key] = _wrapped(item, depth - 1)
    return value
