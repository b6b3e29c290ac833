"""Making and parsing dates, their fields and time zones, and resampling."""

import sys
from typing import Any

from .... import accelerator
from ....base.traits import any_has, as_list, has, has_gaps, is_frame, is_table
from ....guards import Guard
from ....request import Request

_LOSES_BINS = "on the GPU, grouping by a frequency loses the empty bins and the order"
_CALENDAR = (
    "dayofyear,day_of_year,quarter,days_in_month,daysinmonth,is_month_start,is_month_end,"
    "is_quarter_start,is_quarter_end,is_year_start,is_year_end,is_leap_year"
)


def _groups_by_frequency(grouping: Request | None) -> bool:
    keys = as_list(grouping and grouping.arg("by"))
    return any("Grouper" in type(key).__name__ and key.freq for key in keys)


def _stand_in_for(keys: Any) -> Any:
    """The frame then stays where it is until the next guard has seen which columns are wanted."""
    if any(type(accelerator.bare(key)).__name__ == "TimeGrouper" for key in as_list(keys)):
        raise ValueError("it has options that the GPU's grouper would drop")
    return sys.modules["cudf"].Grouper(level=0)


def _is_weekly(frequency: object) -> bool:
    return str(frequency).lstrip("-0123456789")[:1] in ("W", "w")


def _has_odd_format(call: Request) -> bool:
    pattern = call.arg("format") or ""
    return "%" in pattern and ("%j" in pattern or "%y" not in pattern.lower())


def _starts_otherwise(call: Request, result: Any) -> bool:
    """Whether pandas, given the first values alone, makes something else of them."""
    import pandas

    values = call.first.head(100).to_pandas()
    options = {name: value for name, value in call.kwargs.items() if name != "arg"}
    return not pandas.to_datetime(values, *call.args[1:], **options).equals(result.head(100).to_pandas())


def as_int32(call: Request, result: Any) -> Any:
    widened = result if has_gaps(result) else result.astype("int32")
    widened.name = call.data.name
    return widened


GUARDS = [
    Guard(
        "date_range",
        when=lambda call: _is_weekly(call.arg("freq")),
        why="on the GPU, a weekly range starts on another day",
        example="pd.date_range('2024-01-01', periods=3, freq='W-WED')",
    ),
    Guard(
        "to_datetime",
        when=_has_odd_format,
        why="the GPU ignores `%j`, and starts in 1970 where a format has no year",
        example="pd.to_datetime(rep('10:30', '23:59'), format='%H:%M')",
    ),
    Guard(
        "to_datetime",
        when=lambda call: is_table(call.first) and has(call.first, "text", "float", "zoned"),
        is_wrong=_starts_otherwise,
        why="the GPU makes other times from these values",
        example="pd.to_datetime(tz, utc=True)",
    ),
    Guard(
        f"{{dt,Index}}.{{{_CALENDAR},floor,ceil,round}} {{Series,Index}}.{{mean,median,astype,quantile}}",
        when=lambda call: has(call.data, "zoned"),
        why="the GPU works this out in UTC, and not in the data's time zone",
        example="tz.dt.dayofyear",
    ),
    Guard(
        "{dt,Index}.{dayofyear,day_of_year,quarter,days_in_month,daysinmonth}",
        mend=as_int32,
        why="the GPU's result has so few bits that arithmetic on it overflows",
        example="t.dt.quarter * 100",
    ),
    Guard(
        "{dt,Index}.tz_localize",
        when=lambda call: has(call.data, "time"),
        is_wrong=lambda call, result: result.isna().sum() != call.data.isna().sum(),
        why="the GPU drops times that a change of clocks skips or repeats, where pandas raises",
        example="rep('2024-03-31 02:30').astype('M8[us]').dt.tz_localize('Europe/Berlin')",
    ),
    Guard(
        "{dt,Index}.strftime",
        when=lambda call: "%z" in call.first.lower(),
        why="the GPU writes a time zone where there is none",
        example="t.dt.strftime('%H%z')",
    ),
    Guard(
        "Index.{inferred_freq,freq,freqstr}",
        why="the GPU gives a frequency in another form",
        example="ts.index.inferred_freq",
    ),
    Guard(
        "{Series,DataFrame}.resample",
        when=lambda call: _is_weekly(call.arg("rule")) or call.arg("closed") == "right",
        why="on the GPU, weeks and bins that are closed on the right have other edges",
        example="ts.resample('W').sum()",
    ),
    Guard(
        "Resampler.*",
        when=lambda call: call.method == "__getitem__" or call.parent and call.parent.method != "resample",
        why="on the GPU, picking a column after resampling loses the empty bins",
        example="df.head(50).resample('D', on='t')['x'].mean()",
    ),
    Guard(
        "GroupBy.*",
        when=lambda call: call.earlier("resample"),
        why="on the GPU, picking a column after resampling loses the empty bins",
        example="df.head(50).resample('D', on='t').x.mean()",
    ),
    Guard(
        "Resampler.{sum,prod,count,size,nunique,aggregate,agg}",
        is_wrong=lambda call, result: has_gaps(result),
        why="on the GPU, an empty bin is NaN where pandas has 0",
        example="ir.head(50).resample('min').count()",
    ),
    Guard(
        "{Series,DataFrame}.groupby",
        when=_groups_by_frequency,
        prepare=_stand_in_for,
        why=_LOSES_BINS,
        example="df.groupby(pd.Grouper(key='t', freq='W')).i.sum()",
    ),
    Guard(
        "GroupBy.*",
        when=lambda call: call.method != "__getitem__" and _groups_by_frequency(call.earlier("groupby")),
        why=_LOSES_BINS,
        example="df.groupby(pd.Grouper(key='t', freq='W'))['i'].count()",
    ),
    Guard(
        "{Series,DataFrame}.rolling",
        when=lambda call: isinstance(call.arg("window"), str) and not call.data.index.is_unique,
        why="on the GPU, a window of time takes in later rows of the same instant",
        example="x.set_axis(pd.DatetimeIndex(t.dt.normalize()).sort_values()).rolling('2D').count()",
    ),
    Guard(
        "{Series,Index,DataFrame}.astype",
        when=lambda call: (
            any_has(call.operands(), "span") or not is_frame(call.data) and has_gaps(call.data, "time")
        ),
        why="the GPU converts negative spans and missing times in another way",
        example="td.astype(str)",
    ),
]
