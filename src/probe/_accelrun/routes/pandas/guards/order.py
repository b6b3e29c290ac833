"""The order of ties, and samples."""

from typing import Any

from ....base.traits import as_list, columns, has, has_gaps, is_frame, is_on_gpu, is_table, on_host
from ....guards import Guard
from ....request import Request


def _only_key(call: Request) -> Any:
    """The one column that is sorted by. With several keys, or text, pandas's sort is stable too."""
    if call.method == "sort_index":
        return call.data.index if call.data.index.nlevels == 1 else None
    if not is_frame(call.data):
        return call.data
    by = as_list(call.arg("by"))
    return next(columns(call.data, by), call.data.index) if len(by) == 1 else None


def _has_unstable_ties(call: Request) -> bool:
    if call.arg("kind") in ("stable", "mergesort") or call.arg("axis") in (1, "columns"):
        return False
    key = _only_key(call)
    if key is None or str(key.dtype) in ("str", "string") or key.is_unique:
        return False
    return not (call.method == "sort_index" and key.is_monotonic_increasing and call.arg("ascending") is True)


def _rows(call: Request, positions: Any) -> Any:
    rows = call.data.take(positions.to_numpy())
    return rows.reset_index(drop=True) if call.arg("ignore_index") else rows


def _sorted_by_pandas(call: Request) -> Any:
    is_plain_sort = call.method != "argsort" and not call.arg("inplace") and not call.arg("key")
    if not (is_plain_sort and is_table(call.data) and is_on_gpu(call.data)):
        return NotImplemented
    import pandas

    key, how = _only_key(call), {name: call.arg(name) for name in ("ascending", "kind", "na_position")}
    if call.method == "sort_index":
        numbers = pandas.Series(range(len(key)), on_host(key))
        return _rows(call, numbers.sort_index(**how, level=call.arg("level")))
    return _rows(call, on_host(key.reset_index(drop=True)).sort_values(**how).index)


def _drawn_by_pandas(call: Request) -> Any:
    import pandas

    is_plain_draw = call.parent is None and call.arg("weights") is None and call.arg("axis") in (None, 0)
    if not (is_plain_draw and is_on_gpu(call.data)):
        return NotImplemented
    how = {name: call.arg(name) for name in ("n", "frac", "replace", "random_state")}
    return _rows(call, pandas.Series(range(len(call.data))).sample(**how))


def _from_rows_with_values(call: Request, _result: Any) -> Any:
    rows = (
        call.data.dropna(subset=as_list(call.arg("columns"))) if is_frame(call.data) else call.data.dropna()
    )
    if len(rows) <= call.arg("n") or len(as_list(call.arg("columns"))) > 1:
        raise ValueError("pandas goes on to the rows with gaps")
    return getattr(rows, call.method)(*call.args, **call.kwargs)


GUARDS = [
    Guard(
        "{Series,DataFrame,Index}.{sort_values,argsort} {Series,DataFrame}.sort_index",
        when=_has_unstable_ties,
        shortcut=_sorted_by_pandas,
        why="on the GPU, ties come out in another order. With `kind='stable'` both sides agree",
        example="df.sort_values('i')",
    ),
    Guard(
        "{Series,DataFrame}.{nlargest,nsmallest}",
        when=lambda call: (
            has_gaps(call.data, labels=call.arg("columns")) and not has(call.data.index, "other")
        ),
        mend=_from_rows_with_values,
        why="the GPU takes missing values for the largest",
        example="g.nlargest(3)",
    ),
    Guard(
        "{Series,DataFrame,GroupBy}.sample",
        shortcut=_drawn_by_pandas,
        why="the GPU draws other rows from the same seed",
        example="df.sample(5, random_state=0)",
    ),
]
