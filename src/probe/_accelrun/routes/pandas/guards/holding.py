"""Data that does not come back from the GPU as it went in, and the calls that make such data."""

from typing import Any

from ....base.traits import (
    as_list,
    dtypes,
    has,
    has_attrs,
    has_gaps,
    has_nullable,
    has_unaligned,
    is_data,
    is_frame,
    is_list,
    is_on_gpu,
    is_pandas_2,
    is_table,
    kind,
    name_of,
)
from ....guards import Guard
from ....request import ITEMS_SEEN, Request

#: In pandas 3, these return their object even with `inplace=True`.
_RETURN_THEIR_OBJECT = {"bfill", "clip", "ffill", "fillna", "interpolate", "mask", "replace", "where"}


def _holds_objects(value: Any) -> bool:
    """Whether data on the host has Python objects other than text, going by its first values."""
    if is_on_gpu(value) or not is_data(value):
        return False
    if is_table(value) and not hasattr(type(value.index), "step") and _holds_objects(value.index):
        return True
    for position, dtype in enumerate(dtypes(value)):
        if dtype != "object" or hasattr(type(value), "levels"):
            continue
        column = value.iloc[:, position] if is_frame(value) else value
        first = column.to_numpy()[: 20 * ITEMS_SEEN]
        gaps = [item is None or (isinstance(item, float) and item != item) for item in first]
        if all(gaps) or not all(gap or type(item) is str for item, gap in zip(first, gaps, strict=True)):
            return True
        # The GPU has one kind of gap, which comes back as NaN.
        if any(item is None for item in first):
            return True
    return False


def _is_plain(value: Any) -> bool:
    """Whether the GPU makes the same column as pandas does from this value."""
    if is_data(value) or isinstance(value, (str, int, float, range)):
        return True
    if hasattr(type(value), "dtype") and getattr(value.dtype, "kind", "O") != "O":
        return True
    if not is_list(value) and getattr(value, "ndim", None) != 1:
        return False
    kinds = {
        float if isinstance(item, float) else int if kind(type(item).__name__) == "int" else type(item)
        for item in value[: 20 * ITEMS_SEEN]
        if item is not None
    }
    if kinds == {str} and is_pandas_2() and None in value:
        return False
    if not is_list(value):
        return kinds == {str}
    return bool(kinds) and (kinds <= {int, float} or kinds == {str} or {*map(type, value)} == {bool})


def _is_made_of_objects(call: Request) -> bool:
    data = call.arg("data")
    if call.function == "DataFrame" and isinstance(data, dict):
        return not data or not all(map(_is_plain, data.values()))
    if call.function == "DataFrame" and is_list(data) and data and is_list(data[0]):
        return not all(map(_is_plain, zip(*data[:ITEMS_SEEN], strict=False)))
    if isinstance(data, dict):
        return not (_is_plain(list(data)) and _is_plain(list(data.values())))
    return not _is_plain(data)


def _adds_empty_columns(call: Request) -> bool:
    data, wanted = call.arg("data"), call.arg("columns")
    known = data.columns if is_frame(data) else data if isinstance(data, dict) else None
    return known is not None and wanted is not None and any(label not in known for label in wanted)


def _stores_objects(call: Request) -> bool:
    values = call.kwargs.values() if call.method == "assign" else [call.arg("value")]
    return not all(map(_is_plain, values))


def _has_booleans_with_gaps(value: Any) -> bool:
    return is_on_gpu(value) and name_of(getattr(value, "dtype", "")) == "bool" and value.hasnans


def _is_nested(dtype: object) -> bool:
    return type(dtype).__name__ in ("ListDtype", "StructDtype")


def _as_pandas_returns(call: Request, _result: Any) -> Any:
    return call.subject if call.method in _RETURN_THEIR_OBJECT and not is_pandas_2() else None


def _fills_with_another_kind(call: Request) -> bool:
    value = call.arg("other" if call.method in ("where", "mask") else "value")
    if isinstance(value, dict) and is_frame(call.data):
        pairs = [(call.data[label], item) for label, item in value.items() if label in call.data.columns]
    else:
        pairs = [(call.data, item) for item in as_list(value)[:ITEMS_SEEN]]
    check = has_gaps if call.method == "fillna" else has
    return any(
        check(data, "int", "float") if isinstance(item, str) else check(data, "text")
        for data, item in pairs
        if isinstance(item, (int, float, str)) and item == item
    )


def _replaces_with_none(call: Request) -> bool:
    old = call.arg("to_replace")
    is_given = "value" in call.kwargs or len(call.args) > 1
    new = as_list(call.arg("value")) or [None] if is_given else list(old.values())
    items = [each for item in new for each in (item.values() if isinstance(item, dict) else [item])]
    return any(type(item).__name__ in ("NoneType", "NAType") for item in items)


def _sets_what_the_gpu_loses(call: Request) -> bool:
    if is_frame(call.data):
        return call.first not in ("index", "columns") and call.first not in call.data.columns
    return call.first not in ("index", "name")


GUARDS = [
    Guard(
        "*",
        when=lambda call: any(map(_holds_objects, call.operands())),
        why="its data or an argument holds Python objects, such as dates or tuples, which the GPU changes",
        example="df.groupby('k').i.agg(tuple).head()",
    ),
    Guard(
        "*",
        when=lambda call: any(is_data(each) and len(each) == 0 for each in call.operands()),
        why="on the GPU, empty data gives columns of other types",
        example="pd.concat([nf.head(0), lk])",
    ),
    Guard(
        "*",
        when=lambda call: any(map(has_attrs, call.operands())),
        why="its data has `attrs`, which the GPU leaves out of files and of many results",
        example="nf.attrs['a'] = 1; parquet(nf).attrs",
    ),
    Guard(
        "{DataFrame,Series}.__setattr__",
        when=_sets_what_the_gpu_loses,
        why="data loses such an attribute as it leaves the GPU",
        example="nf.title = 'one'; nf.expanding(); nf.title",
    ),
    Guard(
        "Series.* str.* loc.* iloc.*",
        when=lambda call: (
            is_on_gpu(call.data)
            and call.data.ndim == 1
            and _is_nested(call.data.dtype)
            and call.method not in ("explode", "str", "get", "__getitem__", "len", "__len__")
        ),
        why="on the GPU, a column of lists is no column of Python objects",
        example="s.str.split(',').str.join('|')",
    ),
    Guard(
        "Series.*",
        when=lambda call: any(map(_has_booleans_with_gaps, call.operands())),
        why="pandas holds booleans with gaps as Python objects, and the GPU does not",
        example="b.shift().fillna(False)",
    ),
    Guard(
        "DataFrame Series Index",
        when=_is_made_of_objects,
        why="the GPU makes other columns from dates, tuples, None, nested or mixed values",
        example="pd.Series([(1, 2), (3, 4)])",
    ),
    Guard(
        "DataFrame Series Index",
        when=lambda call: call.arg("dtype") is not None and is_list(call.arg("data")),
        why="the GPU casts values that do not fit their `dtype`",
        example="pd.Series([1.5], dtype=int)",
    ),
    Guard(
        "DataFrame",
        when=lambda call: _adds_empty_columns(call) or has_unaligned(call.operands()),
        why="on the GPU, a column with no values holds text",
        example="pd.DataFrame(nf, columns=['x', 'z'])",
    ),
    Guard(
        "DataFrame.{__setitem__,insert,assign}",
        when=_stores_objects,
        why="the GPU makes other columns from dates, tuples, None, nested or mixed values",
        example="nf['z'] = None; nf",
    ),
    Guard(
        "{DataFrame,Series}.{fillna,where,mask}",
        when=_fills_with_another_kind,
        why="the GPU turns numbers into text, and text into numbers, to fit them into a column",
        example="kn.fillna(0)",
    ),
    Guard(
        "{DataFrame,Series}.replace",
        when=_replaces_with_none,
        why="the GPU stores None as a gap, and pandas as an object",
        example="g.replace(0.5, None)",
    ),
    Guard(
        "{DataFrame,Series}.replace",
        when=lambda call: has_nullable(call.data),
        why="the GPU replaces nothing in a column of the `string` type",
        example="k.astype('string').replace({'a': 'z'})",
    ),
    Guard(
        "{DataFrame,Series,Index}.astype",
        when=lambda call: "object" in str(call.arg("dtype")) or call.arg("dtype") == "O",
        why="the GPU has no Python objects but text",
        example="kn.astype(object).str.contains('p')",
    ),
    Guard(
        "DataFrame.* Series.*",
        when=lambda call: call.kwargs.get("inplace") is True,
        mend=_as_pandas_returns,
        why="on the GPU, `inplace=True` returns something else",
        example="df.rename(columns={'i': 'j'}, inplace=True) is None",
    ),
    Guard(
        "DataFrame.{values,to_numpy,to_records}",
        when=lambda call: (
            (has_nullable(call.data) or {kind(dtype) for dtype in dtypes(call.data)} - {"int", "float"})
            and len(set(map(str, dtypes(call.data)))) > 1
        ),
        why="the GPU makes another array from columns of several kinds",
        example="df.head(3).to_numpy().tolist()",
    ),
    Guard(
        "{DataFrame,Series,Index}.{memory_usage,nbytes,__sizeof__}",
        why="the GPU stores data in another way",
        example="df.memory_usage()",
    ),
]
