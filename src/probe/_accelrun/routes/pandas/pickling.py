"""Makes a pickled frame plain pandas. It loads under any accelerator as an accelerated one again."""

import copyreg
import io
import operator
import pickle
import pkgutil
import sys
from typing import Any

from ...base import config, journal
from ...base.hooks import Instead, around, hook, patch
from ...base.traits import has_attrs
from ...entries import cudf as entry
from ...record import sites
from ...request import Request
from .. import saving

_PROTOCOL = 4


class _Named:
    """Pickles as a function of pandas, looked up where the pickle is loaded."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __call__(self, *args: Any) -> Any:
        return pkgutil.resolve_name(self.name)(*args)

    def __reduce__(self) -> tuple[Any, ...]:
        return pkgutil.resolve_name, (self.name,)


class _File(bytes):
    """Pickles as a file in memory, under every protocol."""

    def __reduce__(self) -> tuple[Any, ...]:
        return io.BytesIO, (bytes(self),)


class _SettingOfAttrs:
    """Pickles as the call that gives a frame its `attrs`."""

    def __init__(self, frame: Any, attrs: dict[Any, Any]) -> None:
        self.arguments = frame, "attrs", attrs

    def __reduce__(self) -> tuple[Any, ...]:
        return setattr, self.arguments


def attach(wrappers: Any) -> None:
    for proxy in (wrappers.DataFrame, wrappers.Series):
        patch(proxy, "__reduce_ex__", _keep_attrs_apart)
    for owner in (entry.proxies._FinalProxy, entry.proxies._IntermediateProxy):
        patch(owner, "__reduce__", _choose_form, encloses=True)
    patch(entry.proxies._FunctionProxy, "__reduce__", _name_function)
    table: dict[type, Any] = copyreg.dispatch_table
    for kind, reduce in list(table.items()):
        if reduce.__module__ == wrappers.__name__:
            table[kind] = around(reduce, _choose_form)
    table[wrappers.pd.arrays.ArrowStringArray] = around(
        lambda text: text.__reduce_ex__(_PROTOCOL), _drop_arrow
    )


def note_each_pickle() -> None:
    """Where pickles are left as upstream makes them, the report says so."""
    for owner in (entry.proxies._FinalProxy, entry.proxies._IntermediateProxy):
        patch(owner, "__reduce__", _note_if_saved, encloses=True)


def with_a_note(call: entry.ProxyCall) -> Request:
    if call.method == "to_pickle":
        _note_pickling()
    return call


@hook
def _note_if_saved(_proxy: object) -> None:
    """A proxy that is only copied, hashed or sent to a worker, needs no note."""
    if not saving.is_in_transit("copy", "joblib.hashing"):
        _note_pickling()


def _note_pickling() -> None:
    journal.tell(
        "note",
        f"{sites.of_caller().place() or 'a worker'} pickles a pandas object, which then loads only where "
        "cuDF is installed. `to_parquet` writes a file that loads anywhere",
    )


@hook
def _keep_attrs_apart(proxy: Any, _protocol: int) -> Instead | None:
    """A frame is a pickle within the pickle. Only the outer pickler may know how to save the script's
    functions and classes, and cuDF's own pickles have no `attrs` at all."""
    if not has_attrs(entry.bare(proxy)):
        return None
    with entry.real_pandas():
        data = proxy._fsproxy_slow.copy(deep=False)
    data.attrs = {}
    without = type(proxy)._fsproxy_wrap(data, None)
    steps = without, _SettingOfAttrs(without, entry.bare(proxy).attrs)
    return Instead(lambda *_: (operator.getitem, (steps, 0)))


@hook
def _choose_form(value: Any) -> Instead | None:
    if saving.is_in_transit("copy"):
        return None
    if entry.is_proxy(value):
        # The user's own subclass of a proxy has no plain class to be saved as.
        if type(value).__module__.partition(".")[0] in ("pandas", "cudf"):
            return Instead(_inside_read_pickle)
        _note_pickling()
        return None
    return Instead(_as_pandas_does if are_names_real() else _inside_read_pickle)


def are_names_real() -> bool:
    """Whether pickle, which checks each class against its name, would now find pandas's own classes."""
    return not hasattr(sys.modules["pandas"].DataFrame, "_fsproxy_slow")


def _as_pandas_does(value: Any) -> Any:
    return value.__reduce_ex__(_PROTOCOL)


def _inside_read_pickle(value: Any) -> tuple[Any, ...]:
    """The pickle that pandas would write, for `read_pickle` to open."""
    real = value._fsproxy_fast_to_slow() if entry.is_proxy(value) else value
    with entry.real_pandas():
        content = pickle.dumps(real, _PROTOCOL)
    return _Named("pandas:read_pickle"), (_File(content), None)


@hook
def _name_function(function: Any) -> Instead | None:
    slow = function._fsproxy_slow
    name = f"{slow.__module__}:{slow.__qualname__}"
    return None if "<" in name else Instead(lambda _: _Named(name).__reduce__())


@hook
def _drop_arrow(text: Any) -> Instead | None:
    """pandas keeps text in Arrow where it finds pyarrow, which RAPIDS has brought and the user lacks."""
    if config.current.user_has_pyarrow or saving.is_in_transit("copy"):
        return None
    plain = text.astype(type(text.dtype)("python", text.dtype.na_value))
    return Instead(lambda _: _as_pandas_does(plain))
