"""In pandas 2, a column, a slice and `.values` are views, and a write to one shows in the others.

The GPU's frames share nothing with pandas's, so each write is passed on here.
"""

import ast
import contextlib
import functools
import operator
import weakref
from typing import Any

from ...base.hooks import Arguments, hook, patch
from ...base.traits import dtypes, is_frame, is_on_gpu, is_pandas_2, is_table
from ...entries import cudf as entry
from ...entries.cudf import ProxyCall
from ...record import sites, source
from .callbacks import copies_on_write

#: The attribute of a view's proxy that says what it is a part of, and that of a proxy with its views.
_ORIGIN, _VIEWS = "_accelrun_origin", "_accelrun_views"
_CHANGE_VALUES = {"__setitem__", "update", "fillna", "replace", "clip", "where", "mask", "interpolate"}
_CHANGE_VALUES |= {"ffill", "bfill", *(name for name in entry.WRITES if name.startswith("__i"))}
ARRAYS = ("values", "to_numpy")
_CHANGE_AN_ARRAY = {"fill", "sort", "shuffle", "fill_diagonal", "put", "putmask", "place", "copyto"}
_IS_LENT = "the script writes into its `.values`, which only the CPU can share with it"
#: The arrays that the script writes into, each with the proxies whose data it is.
_lent: list[tuple[weakref.ref[Any], list[Any]]] = []


def attach(wrappers: Any) -> None:
    patch(wrappers.DataFrame, "__getattr__", after=_link_attribute)


def follow(call: ProxyCall) -> None:
    if _lent:
        _lent[:] = [each for each in _lent if each[0]() is not None]
        data = [id(each) for each in call.operands()]
        if any(id(entry.bare(proxy)) in data for _, proxies in _lent for proxy in proxies):
            call.kept_because = _IS_LENT
    if call.function in ("Series", "DataFrame") and _shares_its_argument(call):
        call.afterwards = _link_new
    if call.proxy is None or not is_table(call.data) or (call.parent and call.function[0].isupper()):
        return
    if call.method in ARRAYS and _is_written_into(*sites.of_caller()[:2]):
        # pandas 3 refuses such a write.
        call.kept_because = _IS_LENT
        if not copies_on_write():
            _share_on_the_cpu(call.proxy)
            call.afterwards = _lend
    elif not is_pandas_2():
        return
    elif call.is_writing:
        call.afterwards = _pass_on
        is_of_rows = any(callable(key) for _, key in _origins(call.receiver))
        if is_of_rows and _changes_values(call) and not copies_on_write():
            _share_on_the_cpu(call.receiver)
            call.kept_because = "it writes through a view, which only the CPU can share with its frame"
    elif (
        call.method in ("__getitem__", "head", "tail", "to_frame")
        or call.method == "copy"
        and not call.arg("deep")
    ):
        call.afterwards = _link_part


def _label(call: ProxyCall) -> Any:
    """That of the whole column which the call reads or replaces, if it is such a call."""
    key = call.args[0] if call.args and is_frame(call.data) and call.parent is None else None
    return key if isinstance(key, (str, int)) else None


def _changes_values(call: ProxyCall) -> bool:
    """Whether it writes into the columns that there are, as opposed to replacing or rearranging them."""
    return call.method in _CHANGE_VALUES and not (call.method == "__setitem__" and _label(call) is not None)


@hook
def _link_attribute(given: Arguments, column: Any, _error: object) -> None:
    if entry.is_proxy(column) and getattr(entry.bare(column), "name", None) == given.args[1]:
        _link(given.args[0], given.args[1], column)


@hook
def _link_part(call: ProxyCall, part: Any) -> None:
    if not entry.is_proxy(part) or not is_table(data := entry.bare(part)):
        return
    key = call.first
    if call.method != "__getitem__":
        _link(call.receiver, operator.methodcaller(call.method, *call.args, **call.kwargs), part)
        if call.method == "to_frame":
            # The column is the only way from here to its frame, and the script may not hold on to it.
            vars(part)["_accelrun_column"] = call.receiver
    elif (
        type(key) is tuple and type(key[0]) is slice and key[0] == slice(None) and data.ndim < call.data.ndim
    ):
        _link(call.receiver, data.name, part)
    elif type(key) is slice and call.function == "loc.__getitem__":
        _link(call.receiver, lambda whole: whole.loc[key], part)
    elif type(key) is slice:
        _link(call.receiver, operator.itemgetter(key), part)
    elif _label(call) is not None and data.ndim == 1:
        _link(call.receiver, key, part)


def _shares_its_argument(call: ProxyCall) -> bool:
    return len(call.args) == 1 and not call.kwargs and type(call.first).__name__ == call.function


@hook
def _link_new(call: ProxyCall, made: Any) -> None:
    new = made if call.filled_proxy is None else call.filled_proxy
    if entry.is_proxy(new) and entry.is_proxy(call.given.args[0]):
        _link(call.given.args[0], operator.methodcaller("copy", deep=False), new)


def _link(whole: Any, key: Any, view: Any) -> None:
    """`key` is a column's label, or else a function that makes the view from the whole."""
    vars(view)[_ORIGIN] = weakref.ref(whole), key
    vars(whole).setdefault(_VIEWS, weakref.WeakValueDictionary())[id(view)] = view


def _unlink(view: Any) -> None:
    if whole := vars(view).pop(_ORIGIN, None):
        getattr(whole[0](), "__dict__", {}).get(_VIEWS, {}).pop(id(view), None)


def _origins(view: Any) -> list[tuple[Any, Any]]:
    """What it is a part of, with its key there, and so on outwards."""
    reference, key = vars(view).get(_ORIGIN, (lambda: None, None))
    return [] if (whole := reference()) is None else [(whole, key), *_origins(whole)]


def _views_of(whole: Any) -> list[tuple[Any, Any]]:
    return [(view, vars(view)[_ORIGIN][1]) for view in list(vars(whole).get(_VIEWS, {}).values())]


def _part(data: Any, key: Any) -> Any:
    return key(data) if callable(key) else data[key]


@hook
def _pass_on(call: ProxyCall, _result: Any) -> None:
    written = call.receiver
    origins, views = _origins(written), _views_of(written)
    if not (origins or views) or call.method == "__setattr__" or copies_on_write():
        return
    if not _changes_values(call):
        _unlink(written)
        for view, key in views:
            if callable(key):
                _unlink(view)
            elif _label(call) in (None, key):
                # The column no longer follows the frame. But pandas 2 still stores what is written to it.
                del vars(written)[_VIEWS][id(view)]
    elif not origins:
        _refresh(written)
    elif not callable(origins[0][1]):
        _store(*origins[0], written, is_arithmetic=call.method.startswith("__i"))


def _store(frame: Any, label: Any, column: Any, is_arithmetic: bool) -> None:
    data, is_current = entry.bare(frame), id(column) in vars(frame)[_VIEWS]
    if (
        label not in data.columns
        or len(data) != len(entry.bare(column))
        or (is_arithmetic and not is_current)
    ):
        return _unlink(column)
    if not (is_on_gpu(entry.bare(frame)) and is_on_gpu(entry.bare(column))):
        entry.proxies._slow_arg((frame, column))
    data, values = entry.bare(frame), entry.bare(column)
    # Where both have stayed on the CPU, pandas has seen to it.
    if vars(data).get("_item_cache", {}).get(label) is values:
        return None
    with entry.real_pandas():
        if is_arithmetic and data[label].dtype != values.dtype:
            return _unlink(column)
        if is_on_gpu(data):
            data._data = data._data.copy(deep=False)
        values = values.copy(deep=False)
        values.index = data.index
        data[label] = values
    return _refresh(frame, but=column)


def _refresh(whole: Any, but: Any = None) -> None:
    for view, key in _views_of(whole):
        new, old = _part(entry.bare(whole), key), entry.bare(view)
        if view is not but and (len(new), str(dtypes(new))) == (len(old), str(dtypes(old))):
            vars(view)["_fsproxy_wrapped"] = new


def _share_on_the_cpu(view: Any) -> None:
    for whole, key in _origins(view)[:1]:
        if id(view) not in vars(whole)[_VIEWS]:
            return
        _share_on_the_cpu(whole)
        vars(view)["_fsproxy_wrapped"] = _part(whole._fsproxy_slow, key)


@hook
def _lend(call: ProxyCall, array: Any) -> None:
    with contextlib.suppress(TypeError):
        _lent.append((weakref.ref(array), [call.proxy, *(whole for whole, _ in _origins(call.proxy))]))


def _is_written_into(file: str | None, line: int) -> bool:
    return file is not None and line in _lines_of_written_arrays(file)


@functools.cache
def _lines_of_written_arrays(file: str) -> set[int]:
    """The lines that take an array from pandas, where the file writes into it at once or through its name."""
    nodes = list(ast.walk(source.tree_of(file)))
    written: list[ast.AST] = []
    for node in nodes:
        if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store):
            written.append(node.value)
        elif isinstance(node, ast.AugAssign):
            written.append(node.target)
        elif isinstance(node, ast.Call):
            written += [each.value for each in node.keywords if each.arg == "out"]
            if isinstance(node.func, ast.Attribute) and node.func.attr in _CHANGE_AN_ARRAY:
                written += [node.func.value, *node.args[: node.func.attr != "sort"]]
    names = {each.id for each in written if isinstance(each, ast.Name)}
    for node in nodes:
        if isinstance(node, ast.Assign) and names & {getattr(each, "id", None) for each in node.targets}:
            written.append(node.value)
    taken = (each.func if isinstance(each, ast.Call) else each for each in written)
    return {each.end_lineno or 0 for each in taken if isinstance(each, ast.Attribute) and each.attr in ARRAYS}
