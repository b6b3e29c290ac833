"""The attributes that pandas does not define: those that the script sets, and those that nobody has."""

from typing import Any

from ...base.hooks import Raise, hook, patch, unseen
from ...base.traits import is_on_gpu, is_table
from ...entries import cudf as entry


def attach(wrappers: Any) -> None:
    for proxy in (wrappers.DataFrame, wrappers.Series):
        if callable(vars(proxy).get("__getattr__")):
            patch(proxy, "__getattr__", _refuse_an_unknown_name)
    base = entry.proxies._FastSlowProxy
    upstreams_own = base.__setattr__

    @unseen
    def __setattr__(proxy: Any, name: str, value: Any) -> None:
        # Upstream searches a proxy's classes whenever it stores its data, which slows each call.
        if name.startswith("_fsproxy_") or name == "_method_chain" or _is_the_scripts(proxy, name):
            object.__setattr__(proxy, name, value)
        else:
            upstreams_own(proxy, name, value)
            _move_to_the_proxy(proxy, name, value)

    base.__setattr__ = __setattr__


def _is_the_scripts(proxy: Any, name: str) -> bool:
    return name in vars(proxy) and not hasattr(type(proxy), name)


@hook
def _move_to_the_proxy(proxy: Any, name: str, value: Any) -> None:
    """After `frame.name = "train"`, the data has the attribute, and would lose it as it changes sides."""
    data = entry.bare(proxy)
    if not is_table(data) or is_on_gpu(data) or hasattr(type(data), name) or name in data._metadata:
        return
    if not name.startswith("_") and name in vars(data):
        del vars(data)[name]
        vars(proxy)[name] = value


@hook
def _refuse_an_unknown_name(proxy: Any, name: str) -> Raise | None:
    """Libraries ask a frame for `fit` or `_repr_png_`. Upstream would copy it, to ask the other side too."""
    cls = type(proxy)
    is_ipythons = name.startswith(("_repr_", "_ipython_"))
    if not name.startswith("_"):
        # Upstream remembers a missing name, even once the script has added a column or a row of that name.
        vars(proxy).get("_fsproxy_missing_attrs", set()).discard(name)
    if hasattr(cls._fsproxy_slow_type, name) or not (is_ipythons or _is_surely_missing(proxy, name)):
        return None
    return Raise(AttributeError(f"'{cls.__name__}' object has no attribute '{name}'", name=name, obj=proxy))


def _is_surely_missing(proxy: Any, name: str) -> bool:
    """Whether it is no name of cuDF's, of this very object's, or of a column or a row."""
    data, is_private = entry.bare(proxy), name.startswith("_") and not name.startswith("__")
    if (
        is_private
        or not is_table(data)
        or name in vars(data)
        or hasattr(type(proxy)._fsproxy_fast_type, name)
    ):
        return False
    labels = data.columns if data.ndim == 2 else data.index
    if labels.nlevels > 1:
        return False
    return labels.dtype.kind in "iuf" or not (is_on_gpu(labels) or name in labels)
