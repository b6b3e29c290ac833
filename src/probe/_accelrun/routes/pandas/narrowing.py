"""Fetches only the columns or the row that a call on the CPU reads. The frame stays on the GPU."""

import importlib
from typing import Any

from ...base.hooks import hook
from ...base.traits import as_list, has_attrs, is_frame, is_function, is_on_gpu, kind, on_host
from ...entries import cudf as entry
from ...entries.cudf import ProxyCall
from ...policy.cliffs import IS_REPEATED
from ...record import calls

#: A smaller frame is fetched whole.
LEAST_CELLS = 100_000
#: The parameters that name all the columns which a method reads. The first has to be given.
_NAMING = {
    "pivot_table": "values index columns",
    "pivot": "values index columns",
    "melt": "value_vars id_vars",
    "value_counts": "subset",
    "duplicated": "subset",
    "to_csv": "columns",
}
_READ_ONLY_KEYS = ("size", "cumcount", "ngroup", "ngroups", "groups", "indices", "__len__")


@hook
def operands(call: ProxyCall) -> tuple[Any, ...] | None:
    """Those of the call for pandas, or None if it needs all of its data."""
    data, open_call = call.data, calls.local.thread.call
    if not (is_frame(data) and is_on_gpu(data)) or data.size < LEAST_CELLS or call.is_writing:
        return None
    # A selection on the GPU might lose them.
    if has_attrs(data):
        return None
    # A loop's calls are better served by a frame that has come once.
    if call.func is not entry.proxies.call_operator or (open_call and open_call.reason == IS_REPEATED):
        return None
    if call.function in ("iloc.__getitem__", "loc.__getitem__"):
        return _of_one_row(call)
    if (labels := _labels_read(call)) is None or not data.columns.is_unique:
        return None
    part = _fetched(data[[label for label in data.columns if label in labels]])
    return _rebuilt(call.raw, call.receiver, part)  # type: ignore[no-any-return]


def _fetched(data: Any) -> Any:
    with entry.real_pandas():
        return on_host(data)


def _of_one_row(call: ProxyCall) -> tuple[Any, ...] | None:
    data, key = call.data, call.first
    row, *columns = key if type(key) is tuple and key else (key,)
    is_whole_number = kind(type(row).__name__) == "int"
    if call.function.startswith("iloc") and is_whole_number and -len(data) <= row < len(data):
        indexer, row = _fetched(data.take([row % len(data)])).iloc, 0
    elif call.function.startswith("loc") and data.index.nlevels == 1:
        if kind(data.index.dtype) != ("int" if is_whole_number else "text" if type(row) is str else None):
            return None
        indexer = _fetched(data[data.index == row]).loc
    else:
        return None
    key = (row, *entry.proxies._slow_arg(columns)) if type(key) is tuple else row
    return call.raw[0]._fsproxy_slow, (indexer, key), {}


def _names(values: list[Any]) -> set[Any] | None:
    """None unless each is a label, a list of them, a `Grouper` or a column of its own."""
    keys = [each for value in values for each in as_list(value)]
    if any(callable(key) or isinstance(key, dict) for key in keys):
        return None
    labels = (key.key if "Grouper" in type(key).__name__ else key for key in keys)
    return {label for label in labels if isinstance(label, str | int | tuple)}


def _labels_read(call: ProxyCall) -> set[Any] | None:
    if call.data.columns.nlevels > 1:
        return None
    if call.parent is not None:
        return _read_by_groups(call)
    if call.method in _NAMING:
        given = [call.arg(name) for name in _NAMING[call.method].split()]
        return None if given[0] is None else _names(given)
    if call.method == "apply" and call.arg("axis") in (1, "columns") and is_function(call.first):
        return _read_from_rows(call)
    return None


def _read_by_groups(call: ProxyCall) -> set[Any] | None:
    grouping, parent = call.earlier("groupby"), call.parent
    if (
        grouping is None
        or parent is None
        or call.method in ("__getitem__", "resample")
        or "on" in call.kwargs
    ):
        return None
    if parent.parent is grouping and parent.function.startswith("GroupBy."):
        picked = parent.args[0] if parent.method == "__getitem__" else parent.method
        return (
            _names([grouping.first, picked]) if parent.method in ("__getitem__", *call.data.columns) else None
        )
    if parent is not grouping:
        return None
    if call.method in _READ_ONLY_KEYS:
        return _names([grouping.first])
    if call.method in ("agg", "aggregate") and isinstance(call.first, dict | None):
        named = [
            getattr(pair, "column", None) or pair[0] for pair in call.kwargs.values() if call.first is None
        ]
        return _names([grouping.first, [*(call.first or named)]])
    return None


def _read_from_rows(call: ProxyCall) -> set[Any] | None:
    """The type of a row follows from all of its columns, so it has to stay the same."""
    lookups = importlib.import_module(f"{__package__}.rewrites.functions.lookups")
    labels: set[Any] | None = lookups.of_any_function(call.first)
    if not labels or not labels <= set(call.data.columns) or call.kwargs.keys() & {"raw", "result_type"}:
        return None
    first = _fetched(call.data.head(1))
    with entry.real_pandas():
        for more in ([], *([label] for label in first.columns)):
            if first[[*{*labels, *more}]].iloc[0].dtype == first.iloc[0].dtype:
                return {*labels, *more}
    return None


def _rebuilt(value: Any, whole: Any, part: Any) -> Any:
    """For pandas, with `part` in place of the proxy `whole`, also within a group-by."""
    if value is whole:
        return part
    if type(value) is tuple:
        return tuple(_rebuilt(each, whole, part) for each in value)
    if not entry.is_intermediate(value):
        return entry.proxies._slow_arg(value)
    func, args, kwargs = value._method_chain
    args = _rebuilt(args, whole, part)
    with entry.real_pandas():
        return func(*args, **entry.proxies._slow_arg(kwargs))
