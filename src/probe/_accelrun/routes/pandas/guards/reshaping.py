"""Pivots, dummies and summaries in the form of a table."""

from typing import Any

from ....base.traits import any_has, as_list, has, has_gaps, has_unaligned, is_frame, is_list, is_table
from ....guards import Guard
from ....request import Request


def _frame(call: Request) -> Any:
    return call.arg("data") if call.data is None else call.data


def _has_another_layout(call: Request) -> bool:
    values = call.arg("values")
    is_one_value = values is not None and len(as_list(values)) == 1
    is_one_function = isinstance(call.arg("aggfunc"), str)
    return not (
        call.arg("index") is not None and call.arg("columns") is not None and is_one_value and is_one_function
    )


def _repeats_a_name(call: Request) -> bool:
    names = [each.name for each in call.operands() if is_table(each) and each.name is not None]
    return len(set(names)) < len(names)


def _is_unsorted(call: Request) -> bool:
    return has_gaps(call.data.index) or not call.data.index.is_monotonic_increasing


GUARDS = [
    Guard(
        "pivot_table DataFrame.pivot_table",
        when=_has_another_layout,
        why="on the GPU, a table with no `columns`, or with several values or functions, has another layout",
        example="df.pivot_table(index=['k', 'k2'], values=['x', 'i'])",
    ),
    Guard(
        "pivot_table DataFrame.pivot_table",
        when=lambda call: has_gaps(_frame(call), labels=call.arg("values")),
        why="the GPU keeps rows that have no values, and does not sum them to 0",
        example="df.head(60).pivot_table(index='i', columns='k', values='g')",
    ),
    Guard(
        "crosstab get_dummies",
        when=lambda call: any_has(call.operands(), "category") and not is_frame(call.first),
        why="on the GPU, labels that come from categories are plain ones",
        example="pd.crosstab(k, c)",
    ),
    Guard(
        "crosstab",
        when=lambda call: _repeats_a_name(call) or has_unaligned(call.operands()),
        why="the GPU takes two columns of the same name for one, and does not line up their rows",
        example="pd.crosstab(t.dt.month, t.dt.hour // 6)",
    ),
    Guard(
        "DataFrame.{add_prefix,add_suffix}",
        when=lambda call: call.data.columns.name is not None,
        why="the GPU drops the name of the columns",
        example="nf.rename_axis(columns='v').add_prefix('a')",
    ),
    Guard(
        "melt DataFrame.{melt,fillna}",
        when=lambda call: (call.first if call.data is None else call.data).columns.nlevels > 1,
        why="the GPU overlooks the levels of the columns",
        example="df.groupby('k').agg({'x': ['min', 'max']}).melt()",
    ),
    Guard(
        "Index.droplevel",
        when=lambda call: not call.args and not call.kwargs,
        why="with no argument, pandas drops the first level and the GPU the last",
        example="mi.index.droplevel()",
    ),
    Guard(
        "get_dummies",
        when=lambda call: call.arg("dummy_na"),
        why="the GPU gives the column for gaps another name, or leaves it out",
        example="pd.get_dummies(df[['kn']], dummy_na=True)",
    ),
    Guard(
        "{Series,DataFrame}.unstack",
        when=_is_unsorted,
        why="the GPU puts unsorted and missing labels in another order",
        example="df.groupby(['k', 'kn'], dropna=False).size().unstack()",
    ),
    Guard(
        "DataFrame.{aggregate,agg}",
        when=lambda call: is_list(call.arg("func")),
        why="the GPU sorts the columns, and makes floats of whole numbers",
        example="nf.agg(['sum', 'max'])",
    ),
    Guard(
        "{Series,DataFrame}.describe",
        when=lambda call: call.arg("percentiles") is not None and has(call.data, "int", "float"),
        why="the GPU cuts the labels of percentiles short",
        example="x.describe(percentiles=[0.025, 0.999])",
    ),
]
