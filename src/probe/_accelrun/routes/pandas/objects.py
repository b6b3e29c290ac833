"""Makes the objects that cudf.pandas hands out behave as pandas's and NumPy's do."""

import copy
import functools
import sys
from types import FunctionType
from typing import Any

from ...base import config, interruptions
from ...base.hooks import Arguments, Instead, Raise, hook, patch, patch_later
from ...base.traits import dtypes, is_data, is_on_gpu, is_table, kind, make_gaps_nan, pandas_itself
from ...entries import cudf as entry
from ...record import calls, sites
from ...route import Refused

GIVE_ITEMS = ("itertuples", "tolist", "to_list", "to_dict")


def attach(wrappers: Any) -> None:
    types = entry.proxies.get_final_type_map()
    patch(types[sys.modules["numpy"].ndarray], "_fsproxy_wrap", _give_a_real_array)
    for proxy in (wrappers.DataFrame, wrappers.Series):
        patch(proxy, "_fsproxy_fast_to_slow", _note_fetch, _restore_gaps)
        patch(proxy, "_fsproxy_slow_to_fast", _refuse_none)
    for proxy in (wrappers.DataFrame, wrappers.Series, wrappers.DataFrameGroupBy, wrappers.SeriesGroupBy):
        # From 26.06 on, upstream's `__getattr__` tries the other side after any exception.
        if isinstance(vars(proxy).get("__getattr__"), FunctionType):
            patch(proxy, "__getattr__", after=_raise_a_hidden_interruption)
            patch(proxy, "_fsproxy_fast_to_slow", _raise_a_caught_interruption)
            patch(proxy, "_fsproxy_slow_to_fast", _raise_a_caught_interruption)
    for proxy in (wrappers.Series, wrappers.Index):
        # Up to 26.06, upstream's own version of this goes around its dispatcher.
        if isinstance(vars(proxy).get("argsort"), FunctionType):
            proxy.argsort = entry.proxies._FastSlowAttribute("argsort")
    for proxy in (wrappers.Series, wrappers.Index):
        patch(proxy, "__iter__", _go_through_plain_items)
    if _do_real_objects_pass() and (text := types.get(wrappers.pd.arrays.ArrowStringArray)):
        patch(text, "_fsproxy_wrap", _give_real_text)
    patch_later("cudf.utils.ioutils", "_update_pandas_metadata_types_inplace", _keep_pandass_types)
    if hasattr(wrappers, "_DataFrame_dtypes_apply_func"):
        patch(wrappers, "_DataFrame_dtypes_apply_func", after=_with_pandass_categories)
    # Its proxy is no list, and the GPU has no use for it.
    types.pop(type(wrappers.pd.Index([]).names), None)


@functools.cache
def _do_real_objects_pass() -> bool:
    """Whether `isinstance` takes one of pandas's own objects for an instance of its class's proxy."""
    real = pandas_itself().Timestamp
    with entry.real_pandas():
        return isinstance(real(0), entry.proxies.get_final_type_map()[real])


def has_plain_items(data: Any) -> bool:
    """Whether its values need no proxies."""
    if not is_data(data):
        return False
    plain = ("int", "float", "bool", "text", *("time", "zoned", "span", "category") * _do_real_objects_pass())
    return all(kind(dtype) in plain for dtype in (*dtypes(data), *dtypes(getattr(data, "index", None))))


@hook
def _go_through_plain_items(proxy: Any) -> Instead | None:
    return Instead(lambda proxy: iter(proxy._fsproxy_slow)) if has_plain_items(entry.bare(proxy)) else None


@hook
def _give_real_text(_array: object, _made_by: object) -> Instead:
    return Instead(lambda array, _: array)


@hook
def _keep_pandass_types(frame: Any, _metadata: object) -> Instead | None:
    """cuDF would have a column with gaps read back as `Float64` or the like."""
    call = calls.local.thread.call
    is_flat = all(kind(dtype) != "other" for dtype in dtypes(frame))
    return Instead(lambda *_: None) if call and call.request.method == "to_parquet" and is_flat else None


@hook
def _raise_a_caught_interruption(_proxy: object) -> Raise | None:
    error = sys.exc_info()[1]
    catcher = error and error.__traceback__ and error.__traceback__.tb_frame
    is_upstreams = catcher and catcher.f_globals is vars(entry.proxies)
    return Raise(error) if error and is_upstreams and interruptions.is_from_signal_handler(error) else None


@hook
def _raise_a_hidden_interruption(_given: Arguments, _result: object, error: BaseException | None) -> None:
    if isinstance(error, AttributeError):
        interruptions.pass_on(error)


@hook
def _give_a_real_array(array: Any, _made_by: object) -> Instead | None:
    """The proxy of an array breaks `numpy.ma`, among others. Only a GPU library gains by it."""
    if type(array) is sys.modules["numpy"].ndarray:
        return Instead(lambda array, _: array)
    frame = sites.nearest_caller()[1]
    package = str(frame.f_globals.get("__name__")).partition(".")[0] if frame else ""
    if array.ndim == 0 or package in config.current.gpu_packages:
        return None
    return Instead(lambda array, _: array.get(order="A"))


@hook
def _with_pandass_categories(given: Arguments, _dtype: object, _error: object) -> Any:
    dtype = given.args[0]
    if not is_on_gpu(getattr(dtype, "categories", None)):
        return None
    with entry.real_pandas():
        return pandas_itself().CategoricalDtype(dtype.categories.to_pandas(), dtype.ordered)


@hook
def _note_fetch(proxy: Any) -> bool:
    return is_on_gpu(entry.bare(proxy))


@hook
def _restore_gaps(is_fetched: bool, data: Any, error: object) -> None:
    if is_fetched and error is None:
        make_gaps_nan(data)


@hook
def _refuse_none(proxy: Any) -> Raise | None:
    """Guards see only a column's first values. A later None would come back from the GPU as NaN."""
    data = entry.bare(proxy)
    for block in () if is_on_gpu(data) else data._mgr.blocks:
        if block.dtype == "object" and type(None) in map(
            type, block.values[pandas_itself().isna(block.values)]
        ):
            entry.keep_off_the_gpu(proxy)
            return Raise(Refused("its data holds None, which the GPU would turn into NaN"))
    return None


def make_gaps_floats(data: Any) -> None:
    """The GPU lets whole numbers have gaps, and then computes and prints them as whole numbers."""
    if is_table(data) and is_on_gpu(data):
        numpy = sys.modules["numpy"]
        for label, column in list(data._data.items()):
            if isinstance(column.dtype, numpy.dtype) and column.dtype.kind in "iu" and column.null_count:
                data._data[label] = column.astype(numpy.dtype("float64"))


def make_nans_gaps(frame: Any) -> None:
    """pandas writes NaN to a Parquet file as a gap. To the script, the two are the same."""
    if is_on_gpu(frame):
        frame._data = frame._data.copy(deep=False)
        for label, column in list(frame._data.items()):
            if kind(column.dtype) == "float":
                frame._data[label] = column.nans_to_nulls()


def stop_sharing(request: entry.ProxyCall) -> None:
    """Give a frame its own columns before a write. The GPU's frames share theirs where pandas's do not."""
    data = request.data
    if not (is_table(data) and is_on_gpu(data)):
        return
    # Its own `copy` would make a new object for each column, which a wide frame waits for.
    data._data = copy.copy(data._data)
    data._data._data = dict(data._data._data)
    key = request.args[0] if request.args else None
    if (
        data.ndim == 2
        and request.parent is None
        and (isinstance(key, (str, int)) or request.method == "insert")
    ):
        # A whole column is replaced or removed, and none is written into.
        return
    is_one_column = request.function in ("loc.__setitem__", "at.__setitem__") and type(key) is tuple
    label = key[-1] if is_one_column and isinstance(key[-1], str) and key[-1] in data._data else None  # type: ignore[index]
    for each in list(data._data) if label is None else [label]:
        data._data[each] = data._data[each].copy(deep=True)
