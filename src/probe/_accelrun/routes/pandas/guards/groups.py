"""Groups and windows."""

from collections.abc import Iterator
from typing import Any

from ....base.traits import (
    as_list,
    columns,
    each_column,
    has,
    has_gaps,
    has_infinity,
    is_data,
    is_frame,
    is_function,
    is_list,
)
from ....guards import Guard
from ....request import Request


def _keys(call: Request) -> list[Any]:
    """The columns that the call's groups go by."""
    grouping = call.earlier("groupby")
    if grouping is None:
        return []
    by = as_list(grouping.arg("by"))
    return [each for key in by for each in ([key] if is_data(key) else _named(call.data, key))]


def _named(data: Any, label: Any) -> list[Any]:
    return list(columns(data, [label])) if is_frame(data) and isinstance(label, (str, int)) else []


def _words(value: Any) -> set[str]:
    """The names of the functions in an argument of `agg` or `transform`."""
    if isinstance(value, dict) or is_list(value):
        return {
            word for item in (value.values() if isinstance(value, dict) else value) for word in _words(item)
        }
    if hasattr(value, "aggfunc"):
        return _words(value.aggfunc)
    if is_function(value):
        return {"<function>"}
    return {value if isinstance(value, str) else getattr(value, "__name__", "")}


def _asks_for(call: Request, *names: str) -> bool:
    if call.method in ("aggregate", "agg", "transform", "apply", "filter"):
        return bool(_words([call.args[:1], call.kwargs]) & {*names})
    return call.method in names


def _values(call: Request) -> Iterator[tuple[Any, Any]]:
    """Each column that the call sums up, and its groups."""
    data, groups, parent = call.data, call.subject, call.parent
    if not is_frame(data):
        yield data, groups
        return
    assert parent is not None
    picked = parent.args[0] if parent.method == "__getitem__" else parent.method
    if parent.method != "groupby" and isinstance(picked, (str, int)):
        yield data[picked], groups
        return
    how = call.first
    labels = how if isinstance(how, dict) else data.columns if parent.method == "groupby" else picked
    if how is None and call.method in ("aggregate", "agg"):
        labels = {getattr(pair, "column", None) or pair[0] for pair in call.kwargs.values()}
    keys = {key.name for key in _keys(call)}
    yield from ((data[label], groups[label]) for label in labels if label not in keys)


def _last(summary: Any) -> Any:
    """With `as_index=False`, a column's summary comes in a frame after the keys."""
    return summary.iloc[:, -1] if is_frame(summary) else summary


def _has_an_empty_group(call: Request) -> bool:
    return any(column.hasnans and (_last(groups.count()) == 0).any() for column, groups in _values(call))


def _with_empty_sums(call: Request, result: Any) -> Any:
    """Raises where it is not plain which of the result's gaps stand for an empty sum."""
    if call.arg("min_count") or not _has_an_empty_group(call):
        return result
    gappy = [column for column, _ in _values(call) if column.hasnans]
    are_numbers = all(column.dtype.name.startswith("float") and not has_infinity(column) for column in gappy)
    if _asks_for(call, "prod") or not are_numbers or any(map(has_gaps, _keys(call))):
        raise ValueError("another gap may be in the result")
    how = call.kwargs if call.first is None else call.first
    if call.method == "sum" or how == "sum":
        return each_column(result, lambda column: column.fillna(0.0) if has(column, "float") else column)
    if result.columns.nlevels > 1:
        raise ValueError("the GPU does not store by labels of several levels")
    is_a_sum = {
        label: _words([each[-1] if type(each) is tuple else each]) == {"sum"} for label, each in how.items()
    }
    return result.fillna({label: 0.0 for label in is_a_sum if is_a_sum[label] and result[label].hasnans})


def _loses_digits(call: Request, _result: Any) -> bool:
    """The GPU takes a variance from the sum of squares, which fails where values lie close together."""
    for column, groups in _values(call):
        if has(column, "int", "float"):
            low, high = (_last(each).astype("float64") for each in (groups.min(), groups.max()))
            count = _last(groups.count())
            is_close = (high - low < high.abs() * 1e-3) & (count > 1)
            if str(column.dtype) == "float32" or is_close.any():
                return True
            if has(column, "int") and float(column.abs().max()) ** 2 * int(count.max()) > 2**62:
                return True
    return False


def _overflows(call: Request, _result: Any) -> bool:
    whole = (column for column, _ in _values(call) if has(column, "int"))
    return any(max(abs(float(each.max())), abs(float(each.min()))) * len(each) > 2**63 for each in whole)


def _has_a_tie(call: Request, result: Any) -> bool:
    extremes = [name[3:] for name in ("idxmax", "idxmin") if _asks_for(call, name)]
    return any(
        (column == groups.transform(extreme)).sum() > len(result)
        for column, groups in _values(call)
        for extreme in extremes
    )


def _has_unsorted_levels(call: Request) -> bool:
    """Whether the result has an index of several keys, whose levels pandas would not have in order."""
    grouping = _made_by(call)
    if call.method not in _REDUCTIONS or not grouping.arg("as_index") or len(as_list(grouping.arg("by"))) < 2:
        return False
    return not grouping.arg("sort") or (not grouping.arg("dropna") and any(map(has_gaps, _keys(call))))


_REDUCTIONS = """
    agg aggregate all any count describe first idxmax idxmin last max mean median min nunique prod quantile
    sem size skew std sum value_counts var
""".split()
_SUMMARIES = "GroupBy.{aggregate,agg,transform}"

GUARDS = [
    Guard(
        f"{_SUMMARIES} GroupBy.{{apply,filter}} {{Rolling,Resampler}}.{{apply,aggregate,agg}}",
        when=lambda call: _asks_for(call, "<function>"),
        why="on the GPU, your function would be given objects that are not pandas's",
        example="df.groupby('k').apply(lambda part: int((part.kn != 'p').sum()))",
    ),
    Guard(
        f"{_SUMMARIES} GroupBy.{{sum,prod}}",
        when=lambda call: _asks_for(call, "sum", "prod"),
        mend=_with_empty_sums,
        why="on the GPU, the sum of a group with no values is NaN where pandas has 0",
        example="g.where(k != 'a').groupby(k).sum()",
    ),
    Guard(
        f"{_SUMMARIES} GroupBy.{{std,var,sem,describe}}",
        when=lambda call: _asks_for(call, "std", "var", "sem", "describe"),
        is_wrong=_loses_digits,
        why="on the GPU, the variance of values that lie close together is far off",
        example="(x + 1e9).groupby(k).std()",
    ),
    Guard(
        f"{_SUMMARIES} GroupBy.{{idxmax,idxmin}}",
        when=lambda call: _asks_for(call, "idxmax", "idxmin"),
        is_wrong=_has_a_tie,
        why="pandas picks the first of tied rows, and the GPU any of them",
        example="df.groupby('k').b.idxmin()",
    ),
    Guard(
        f"{_SUMMARIES} GroupBy.{{mean,median}}",
        when=lambda call: _asks_for(call, "mean", "median") and "float32" in map(str, _dtypes(call)),
        why="on the GPU, the mean of float32 is float64",
        example="x.astype('float32').groupby(k).mean()",
    ),
    Guard(
        f"{_SUMMARIES} GroupBy.mean",
        when=lambda call: _asks_for(call, "mean"),
        is_wrong=_overflows,
        why="on the GPU, the mean of large whole numbers overflows",
        example="(i + 2**61).groupby(k).mean()",
    ),
    Guard(
        "GroupBy.describe",
        mend=lambda call, result: result.astype("float64"),
        why="on the GPU, counts and extremes stay whole numbers",
        example="df.groupby('k2')[['i', 'g']].describe()",
    ),
    Guard(
        f"{_SUMMARIES} GroupBy.unique",
        when=lambda call: _asks_for(call, "unique"),
        why="pandas lists values as they first appear, and the GPU in any order",
        example="df.groupby('k').i.unique()",
    ),
    Guard(
        "GroupBy.{groups,indices}",
        why="the GPU gives its own kinds of index and array",
        example="list(df.groupby('k').groups['a'])",
    ),
    Guard(
        "GroupBy.diff",
        when=lambda call: any(has(column, "bool") for column, _ in _values(call)),
        why="on the GPU, the difference of booleans is a boolean",
        example="df.groupby('k').b.diff()",
    ),
    Guard(
        "GroupBy.quantile",
        when=lambda call: is_list(call.arg("q")) and not _made_by(call).arg("as_index"),
        why="on the GPU, several quantiles with `as_index=False` have another shape",
        example="df.groupby('k', as_index=False).x.quantile([0.2, 0.7])",
    ),
    Guard(
        "GroupBy.__iter__",
        when=lambda call: not all(has(key, "text") for key in _keys(call) or [call.data.index]),
        why="on the GPU, a key that is not text is NumPy's and not Python's",
        example="[key is True for key, _ in df.groupby('b')]",
    ),
    Guard(
        "GroupBy.*",
        when=lambda call: len(names := [key.name for key in _keys(call)]) > len(set(names)),
        why="the GPU drops the names of keys that share one",
        example="df.groupby([df.t.dt.year, df.t.dt.quarter]).i.max()",
    ),
    Guard(
        "GroupBy.{__repr__,__str__}",
        why="the GPU's groups are of another class",
        example="repr(df.groupby('k')).split()[0]",
    ),
    Guard(
        "GroupBy.*",
        when=_has_unsorted_levels,
        why="the GPU forgets in which order unsorted or missing keys came, which `unstack` goes by. "
        "With `as_index=False` both sides agree",
        example="df.groupby(['k2', 'k'], sort=False).size().unstack()",
    ),
    Guard(
        "GroupBy.rolling",
        when=lambda call: any(map(has_gaps, _keys(call))),
        why="the GPU keeps the rows whose key is missing",
        example="df.groupby('kn').x.rolling(3).mean()",
    ),
    Guard(
        "Rolling.{std,var}",
        when=lambda call: call.args,
        why="the GPU takes the first argument for something other than `ddof`",
        example="x.rolling(4).std(0)",
    ),
    Guard(
        "{Series,DataFrame}.rolling",
        when=lambda call: has_infinity(call.data),
        why="pandas takes an infinite value in a window for a missing one",
        example="rep(1.0, 2.0, inf, 3.0).rolling(2).sum()",
    ),
]


def _dtypes(call: Request) -> list[Any]:
    return [column.dtype for column, _ in _values(call)]


def _made_by(call: Request) -> Request:
    return call.earlier("groupby") or call
