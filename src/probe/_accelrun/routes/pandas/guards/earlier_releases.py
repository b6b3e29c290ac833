"""The faults of RAPIDS 26.06 and before, which is what users of pandas 2 get."""

import datetime
from typing import Any

from ....base.traits import (
    are_aligned,
    as_list,
    columns,
    dtypes,
    has,
    has_frequency,
    has_gaps,
    has_nullable,
    is_frame,
    is_on_gpu,
    is_table,
    on_host,
)
from ....guards import Guard
from ....request import Request
from .dates import as_int32
from .indexing import row_key
from .joins import sides
from .numbers import operators


def _in_pandass_order(call: Request, result: Any) -> Any:
    """pandas lists the values as they first appear, and then sorts by count with no care for ties."""
    counts = on_host(result).reindex(on_host(call.data.dropna().drop_duplicates()).to_numpy())
    counts = counts.rename_axis(call.data.name)
    return counts.sort_values(ascending=call.arg("ascending")) if call.arg("sort") else counts


def _has_keys_of_two_types(call: Request) -> bool:
    left, right = (side if is_frame(side) else side.to_frame() for side in sides(call))
    shared = call.arg("on") or [label for label in left.columns if label in right.columns]
    ours, theirs = (as_list(call.arg(name) or shared) for name in ("left_on", "right_on"))
    pairs = zip(columns(left, ours), columns(right, theirs), strict=False)
    return any(one.dtype != other.dtype or has(one, "category") for one, other in pairs)


def _picks_by_unaligned_mask(call: Request) -> bool:
    key = row_key(call)
    return is_table(key) and has(key, "bool") and not are_aligned(call.data, key)


def _has_long_numbers(call: Request) -> bool:
    return has(call.first, "text") and call.first.str.len().max() > 18


#: These follow from pandas 2 itself, which RAPIDS 26.08 no longer has.
_OF_PANDAS_2 = [
    Guard(
        "read_parquet read_orc read_json str.{split,rsplit} {Series,DataFrame}.shift"
        " GroupBy.{first,last,aggregate,agg,transform}",
        is_wrong=lambda call, result: is_table(result) and has_gaps(result, "text"),
        why="pandas 2 gives None here for missing text, and the GPU NaN",
        example="k.shift()",
    ),
    Guard(
        "to_datetime",
        when=lambda call: call.arg("unit") and is_table(call.first) and has(call.first, "int"),
        mend=lambda call, result: result.astype("datetime64[ns]"),
        why="the GPU keeps the unit, and pandas 2 gives nanoseconds",
        example="pd.to_datetime(i, unit='s')",
    ),
    Guard(
        "to_datetime",
        when=lambda call: call.arg("unit") and has(call.first, "float"),
        why="the GPU rounds fractions of the unit in another way",
        example="pd.to_datetime(x + 1700000000, unit='s')",
    ),
    Guard(
        "{Series,DataFrame,Index}.astype",
        when=lambda call: "str" in str(call.arg("dtype")) and has_gaps(call.data),
        why="pandas 2 writes a gap as the text 'nan', and the GPU leaves it",
        example="c.astype(str)",
    ),
    Guard(
        "Series.value_counts",
        when=lambda call: (
            has(call.data, "category", "zoned") or not call.arg("dropna") and has_gaps(call.data)
        ),
        why="on the GPU, values with the same count come in another order",
        example="g.value_counts(dropna=False)",
    ),
    Guard(
        "Series.value_counts",
        mend=_in_pandass_order,
        why="on the GPU, values with the same count come in another order",
        example="i.value_counts()",
    ),
    Guard(
        "{DataFrame,Index,GroupBy}.value_counts {Series,Index}.argsort",
        why="on the GPU, ties come out in another order",
        example="df[['i', 'k2']].value_counts()",
    ),
]
_OF_26_06 = [
    Guard(
        "{Series,DataFrame}.resample",
        why="the GPU gives the bins another unit of time, and can lose their frequency",
        example="ts.resample('D').sum()",
    ),
    Guard(
        "Series.* DataFrame.*",
        when=lambda call: has_frequency(call.data) and not call.method.startswith("__"),
        why="the GPU keeps the frequency of an index that no longer has it",
        example="ts.sort_index(ascending=False)",
    ),
    Guard(
        "{Series,DataFrame,GroupBy}.rolling",
        when=lambda call: type(call.arg("window")) is not int,
        why="on the GPU, a window of time has other edges",
        example="ir.rolling('2D').count()",
    ),
    Guard(
        "{dt,Index}.{dayofweek,day_of_week,weekday,seconds,microseconds,nanoseconds}",
        mend=as_int32,
        why="the GPU gives whole numbers of another width",
        example="t.dt.dayofweek",
    ),
    Guard(
        "{dt,Index}.isocalendar {cat,Index}.codes",
        why="the GPU gives whole numbers of another type",
        example="t.dt.isocalendar()",
    ),
    Guard(
        "Series.{__eq__,__ne__,__lt__,__le__,__gt__,__ge__}",
        when=lambda call: type(call.first) is datetime.date,
        why="the GPU takes a date for a time, and pandas does not",
        example="t > dt.date(2024, 6, 1)",
    ),
    Guard(
        "DataFrame.*",
        when=lambda call: is_frame(call.data) and call.data.columns.name is not None,
        why="the GPU drops the name of the columns",
        example="nf.rename_axis(columns='v').describe()",
    ),
    Guard(
        "{Series,loc,iloc,at,iat}.__getitem__",
        when=lambda call: has(call.data, "category"),
        is_wrong=lambda call, result: type(result).__name__ == "NAType",
        why="the GPU gives a missing category as `pandas.NA`",
        example="c.set_axis(mi.index).iloc[int(c.isna().argmax())]",
    ),
    Guard(
        "DataFrame.stack",
        why="the GPU sorts the columns",
        example="nf.stack()",
    ),
    Guard(
        "{Series,DataFrame,loc}.{__getitem__,__setitem__}",
        when=_picks_by_unaligned_mask,
        why="the mask has its rows in another order, and the GPU would not line them up",
        example="pi[x > 0]",
    ),
    Guard(
        "{Series,loc}.{__getitem__,__setitem__} {Series,DataFrame}.{reindex,unstack,xs}",
        when=lambda call: call.data.index.nlevels > 1 and not is_table(row_key(call)),
        why="the GPU finds other rows in an index of several levels",
        example="ms.loc[(['c', 'a'], [4, 3]), :]",
    ),
    Guard(
        "DataFrame.reindex",
        when=lambda call: call.differs_from_default("fill_value"),
        why="on the GPU, a new column holds floats, whatever it is filled with",
        example="df[['i']].reindex(columns=['i', 'new'], fill_value=0)",
    ),
    Guard(
        "loc.__setitem__",
        when=lambda call: is_frame(call.data) and is_table(call.args[1]) and type(call.first) is not tuple,
        why="the GPU does not line a row's values up with the columns",
        example="nf.loc[3] = pd.Series({'x': 1, 'i': 2, 'g': 3}); nf",
    ),
    Guard(
        "merge DataFrame.merge",
        when=_has_keys_of_two_types,
        why="the GPU gives another type to keys that are categories, or of two types",
        example="nf.astype({'i': 'int32'}).merge(pd.DataFrame({'i': [1, 2]}))",
    ),
    Guard(
        "DataFrame.join",
        when=lambda call: call.arg("how") == "right",
        why="on the GPU, a right join puts the right side's columns first",
        example="ki.join(lk.set_index('k'), how='right')",
    ),
    Guard(
        "concat",
        when=lambda call: (
            len(kinds := {str(each) for part in call.operands() for each in dtypes(part)}) > 1
            and "bool" in kinds
            and not any(map(is_frame, call.operands()))
        ),
        why="the GPU makes numbers of booleans, where pandas makes objects",
        example="pd.concat([i, b])",
    ),
    Guard(
        operators("add", "sub", "mul", "truediv", "floordiv", "mod", "pow")
        + " Series.{pct_change,replace,isin,map,quantile,skew,kurt}",
        when=lambda call: has(call.data, "bool"),
        why="the GPU computes with booleans in eight bits, and does not take them for 0 and 1",
        example="b * 1.5",
    ),
    Guard(
        operators("add", "sub", "mul", "truediv", "div"),
        when=lambda call: call.arg("fill_value") is not None,
        why="the GPU does not fill a NaN",
        example="x.mask(x.abs() > 2).add(g, fill_value=0)",
    ),
    Guard(
        "Series.isin",
        when=lambda call: has_gaps(call.data) and not is_on_gpu(call.first),
        why="the GPU matches a gap with None and NaN in another way",
        example="gc.isin([nan, 0.5])",
    ),
    Guard(
        "Series.*",
        when=lambda call: has_nullable(call.data),
        why="on the GPU, `pandas.NA` is ranked, matched and typed in another way",
        example="I.rank()",
    ),
    Guard(
        "DataFrame.quantile",
        when=lambda call: call.arg("interpolation") != "linear",
        why="the GPU makes floats of whole numbers",
        example="nf.quantile([0.3, 0.6], interpolation='lower')",
    ),
    Guard(
        "factorize {Series,Index}.{factorize,to_numpy,values}",
        when=lambda call: (
            has_gaps(call.first if call.data is None else call.data, "category", "float")
            if call.method == "factorize"
            else has_gaps(call.data, "category")
        ),
        why="the GPU gives a gap another code or value",
        example="pd.factorize(g, sort=True)",
    ),
    Guard(
        "to_numeric",
        when=lambda call: call.arg("downcast") == "float" or _has_long_numbers(call),
        why="the GPU takes numbers that do not fit their type",
        example="pd.to_numeric(rep('99999999999999999999', '1'), errors='coerce')",
    ),
    Guard(
        "pivot_table DataFrame.{pivot_table,pivot}",
        when=lambda call: has(call.first if call.data is None else call.data, "category"),
        why="on the GPU, labels that come from categories are plain ones",
        example="wide.pivot_table(index='cu', columns='k2', values='x')",
    ),
]
_OF_26_02 = [
    Guard(
        "{dt,Index}.{year,month,day,hour,minute,second,microsecond,nanosecond}",
        mend=as_int32,
        why="the GPU's result has so few bits that arithmetic on it overflows",
        example="t.dt.year * 10000",
    ),
    Guard(
        "{Series,DataFrame,GroupBy}.rolling",
        when=lambda call: call.arg("min_periods") == 0,
        why="the GPU gives a number for a window with no values",
        example="g.rolling(3, min_periods=0).max()",
    ),
]
GUARDS = [
    *(guard._replace(mended_in=(26, 8)) for guard in _OF_PANDAS_2),
    *(guard._replace(mended_in=(26, 10)) for guard in _OF_26_06),
    *(guard._replace(mended_in=(26, 6)) for guard in _OF_26_02),
]
